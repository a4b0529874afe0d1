//! Settles the year and zone that a stream's times lack.

use chrono::Datelike;

use super::{Settings, bundle::Bundle};
use crate::{
    aggregate::tally::{Passage, Stream},
    input::layout::container_of,
    model::{
        place::Place,
        stamp::{self, Clock, DAY, LEAP_YEAR},
        zone::Zone,
    },
};

/// About the longest that collecting a bundle takes.
const COLLECTING: i64 = 1800;

/// How one stream's times become UTC, and what had to be assumed for that.
#[derive(Debug)]
pub struct Timing {
    zone: Zone,
    /// The year of yearless time 0.
    year: i32,
    pub assumed_zone: Option<&'static str>,
    pub assumed_year: Option<String>,
}

/// What the rest of the case tells of a stream's times.
pub struct Hints<'a> {
    pub bundle: Option<&'a Bundle>,
    /// Clusters log in UTC.
    pub is_cluster: bool,
    /// The latest full date in the stream, or else in the case.
    pub nearby: Option<i64>,
    /// The offset from UTC that other logs of its host give.
    pub offset: Option<i64>,
}

impl Timing {
    pub fn new(stream: &Stream, hints: &Hints, settings: &Settings) -> Self {
        let bundle_zone = hints.bundle.and_then(|bundle| bundle.zone.clone().map(|zone| (zone, bundle.zone_is_offset)));
        let (zone, assumed_zone) = match (settings.zone.clone(), bundle_zone, stream.offset) {
            (Some(zone), ..) | (None, Some((zone, false)), _) => (zone, None),
            (None, Some((zone, true)), _) => {
                (zone, Some("The zone's offset at collection was used for all local times; --timezone names the zone"))
            }
            (None, None, Some(offset)) => {
                let why =
                    "A log's offset from UTC changes, and its first was used throughout; --timezone names the zone";
                (Zone::Fixed(offset), stream.has_other_offsets.then_some(why))
            }
            (None, None, None) if hints.is_cluster => (Zone::UTC, None),
            (None, None, None) => match hints.offset.filter(|&offset| offset != 0) {
                Some(offset) => {
                    let why =
                        "Times with no zone were read in that of their host's other logs; --timezone changes that";
                    (Zone::Fixed(offset), Some(why))
                }
                None => (Zone::UTC, Some("Times with no zone were read as UTC; --timezone changes that")),
            },
        };
        let (year, why) = stream.latest_yearless.map_or((0, None), |latest| year(latest, stream, hints, settings));
        let latest_year = stamp::calendar(stamp::in_year(stream.latest_yearless.unwrap_or(0), year)).year();
        let assumed_year =
            why.map(|why| format!("Times with no year were read as {latest_year}, {why}; --year changes that"));
        let timing = Self { zone, year, assumed_zone, assumed_year };
        if settings.zone.is_none() && timing.is_container_on_utc(stream, hints) {
            let why = "A container's times were read as UTC, not in its host's zone, since that fits the collection";
            return Self { zone: Zone::UTC, assumed_zone: Some(why), ..timing };
        }
        timing
    }

    /// A container keeps UTC unless the host's zone is mounted in it. Only where its log ends tells which.
    fn is_container_on_utc(&self, stream: &Stream, hints: &Hints) -> bool {
        let Some(collected) = hints.bundle.and_then(|bundle| bundle.collected) else { return false };
        let latest = stream.latest_yearless.map(|latest| stamp::in_year(latest, self.year));
        let Some(latest) = latest.or(hints.nearby) else { return false };
        let (in_zone, is_at_collection) = (self.zone.to_utc(latest), |time: i64| (time - collected).abs() < COLLECTING);
        let is_impossible = |time: i64| time >= collected + COLLECTING;
        (is_at_collection(latest) && !is_at_collection(in_zone) || is_impossible(in_zone) && !is_impossible(latest))
            && container_of(&stream.path) != Place::default()
    }

    /// None for what has no time.
    pub fn to_utc(&self, clock: Clock, passage: Passage, seconds: i64) -> Option<i64> {
        let local = match clock {
            Clock::None => return None,
            Clock::Utc => return Some(seconds),
            Clock::Local => seconds,
            Clock::Yearless => stamp::in_year(seconds, self.year),
        };
        Some(if passage.is_hour_repeated { self.zone.to_later_utc(local) } else { self.zone.to_utc(local) })
    }
}

/// The year of yearless time 0, and why if it is only assumed.
fn year(latest: i64, stream: &Stream, hints: &Hints, settings: &Settings) -> (i32, Option<&'static str>) {
    let new_years = |yearless: i64| yearless.div_euclid(LEAP_YEAR) as i32;
    let around = |yearless, time| (-1..=1).map(move |step| stamp::calendar(time).year() + step - new_years(yearless));
    let nearest =
        |yearless, time| around(yearless, time).min_by_key(|&year| (stamp::in_year(yearless, year) - time).abs());
    // Zones and clocks that are a little off may put a record after the collection.
    let up_to = |time| around(latest, time).rfind(|&year| stamp::in_year(latest, year) <= time + 2 * DAY);
    let ceiling = hints.bundle.and_then(|bundle| bundle.collected).or(stream.journal_end);
    let (year, why) = match (settings.year, stream.dated, ceiling, hints.nearby) {
        (Some(year), ..) => (Some(year - new_years(latest)), None),
        (_, Some((yearless, local)), ..) => (nearest(yearless, local), None),
        (_, _, Some(ceiling), _) => (up_to(ceiling), None),
        (.., Some(nearby)) => (nearest(latest, nearby), Some("going by the full dates beside them")),
        _ => (up_to(settings.today.timestamp()), Some("for want of any full date")),
    };
    (year.unwrap_or(1970), why)
}
