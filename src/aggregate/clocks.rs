//! Follows the times of one stream in order, to learn what each lacks by itself: its year, its zone, and which of the
//! two readings it is in the hour that clocks repeat.

use super::tally::Stream;
use crate::{
    decode::journal::notes::Note,
    detect::hits::Hit,
    model::stamp::{self, Clock, DAY, LEAP_YEAR, QUARTER, Stamp},
};

const MAX_BOOTS: usize = 200;
const HOUR: i64 = 3600;
/// Lines are out of order by less than this, and neighbours of one program are no further apart.
const CLOSE: i64 = 300;

/// What the lines so far have shown.
#[derive(Default)]
pub struct Clocks {
    last_yearless: Option<i64>,
    /// The last time with no zone.
    last_local: Option<i64>,
    /// The hour in which that went back.
    repeated_hour: Option<i64>,
    last_utc: Option<i64>,
    /// A yearless time that has come since the last one in UTC.
    enclosed: Option<i64>,
}

impl Clocks {
    /// Learns what the hit tells of year and zone. Returns whether it was only journalctl's note.
    pub fn take_time(&mut self, stream: &mut Stream, hit: &mut Hit, line: u64) -> bool {
        match hit.extras.as_mut().and_then(|extras| extras.note.take()) {
            Some(Note::Boot { host, mut stamp }) if stream.boots.len() < MAX_BOOTS => {
                self.count_on(stream, &mut stamp);
                stream.boots.push((host, stamp, line));
            }
            Some(Note::End { stamp, local }) if stamp.is_dated() => {
                stream.journal_end = stream.journal_end.max(Some(stamp.seconds));
                stream.offset = stream.offset.or((stamp.clock == Clock::Utc).then_some(local.seconds - stamp.seconds));
            }
            Some(_) => {}
            None => {
                self.count_on(stream, &mut hit.stamp);
                self.follow(stream, hit);
                return false;
            }
        }
        true
    }

    /// A yearless time counted on from the one before it, across New Year.
    pub fn counted_on(&self, stamp: Stamp) -> Stamp {
        if stamp.clock != Clock::Yearless {
            return stamp;
        }
        // Half a year back is New Year. Only nearly a whole year forward is a reversed log crossing it.
        let last = self.last_yearless.unwrap_or(stamp.seconds);
        let step = stamp::apart(stamp.seconds, last);
        let is_leap_back = step < -31 * DAY && (last + step).div_euclid(LEAP_YEAR) < last.div_euclid(LEAP_YEAR);
        Stamp { seconds: last + step + if is_leap_back { LEAP_YEAR } else { 0 }, ..stamp }
    }

    /// Counts the time on, and makes it the one that the next is counted from.
    fn count_on(&mut self, stream: &mut Stream, stamp: &mut Stamp) {
        if stamp.clock == Clock::Yearless {
            *stamp = self.counted_on(*stamp);
            self.last_yearless = Some(stamp.seconds);
            stream.latest_yearless = stream.latest_yearless.max(self.last_yearless);
        }
    }

    fn follow(&mut self, stream: &mut Stream, hit: &Hit) {
        let Stamp { clock, seconds } = hit.stamp;
        match clock {
            Clock::None => return,
            Clock::Utc => {
                // A yearless time between two close ones in UTC is as good as one on the same line.
                let before = self.last_utc.replace(seconds).filter(|before| (0..=CLOSE).contains(&(seconds - before)));
                if let Some((yearless, before)) = self.enclosed.take().zip(before).filter(|_| stream.dated.is_none()) {
                    calibrate(stream, yearless, before.midpoint(seconds), (seconds - before + 1) / 2);
                }
            }
            Clock::Yearless if hit.inner_stamp.clock == Clock::Utc => {
                calibrate(stream, seconds, hit.inner_stamp.seconds, 60)
            }
            Clock::Yearless => self.enclosed = Some(seconds),
            Clock::Local => {}
        }
        stream.passage.is_hour_repeated = self.is_hour_repeated(hit.stamp);
    }

    /// Whether the stream's next time, which is dated, is in the second reading of an hour.
    pub fn is_hour_repeated(&mut self, Stamp { clock, seconds }: Stamp) -> bool {
        let hour = seconds.div_euclid(HOUR);
        if clock != Clock::Utc
            && let Some(last) = self.last_local.replace(seconds)
            && last - seconds > CLOSE
            && last.div_euclid(HOUR) == hour
            // Clocks go back only at night.
            && matches!(hour.rem_euclid(24), 23 | 0..=3)
        {
            self.repeated_hour = Some(hour);
        }
        clock != Clock::Utc && self.repeated_hour == Some(hour)
    }
}

/// A yearless time and a full one that are this close give the stream's year and zone.
fn calibrate(stream: &mut Stream, yearless: i64, utc: i64, slack: i64) {
    // Most lines only repeat what is known, and need no calendar.
    if stream
        .offset
        .is_some_and(|offset| stream.dated.is_some() && (utc + offset - yearless + slack).rem_euclid(DAY) <= 2 * slack)
    {
        return;
    }
    let apart = stamp::apart(yearless, stamp::without_year(utc));
    let offset = (apart + QUARTER / 2).div_euclid(QUARTER) * QUARTER;
    if (apart - offset).abs() > slack || offset.abs() > 14 * HOUR {
        return;
    }
    if stream.dated.is_none() {
        (stream.dated, stream.offset) = (Some((yearless, utc + offset)), Some(offset));
    }
    stream.has_other_offsets |= stream.offset != Some(offset);
}
