//! Who logged, and until when. One stray date is no sign that anything went on.

use std::collections::{BTreeSet, HashMap};

use super::{Settings, cluster::Cluster, files::File, hosts::Hosts};
use crate::{
    aggregate::tally::{Activity, Tally},
    model::{
        id::StreamId,
        place::{Place, is_anonymous},
        stamp::{Clock, DAY},
    },
};

/// A last line that is so much later than every other stands alone.
const ALONE: i64 = 600;

/// What logs: a container or a host, or one log where it does not say whose it is.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Source {
    pub place: Place,
    pub stream: Option<StreamId>,
}

impl Source {
    /// Of a record at this place whose line names this host.
    pub fn new(mut place: Place, logged: &str, file: &File, cluster: &Cluster, hosts: &Hosts) -> Self {
        place.host = hosts.canonical(file.host_of(&place, logged, cluster)).to_owned();
        // The files of one bundle share a host even when it is called `localhost`.
        let stream = (is_anonymous(&place.host) && place.pod.is_empty()).then_some(file.machine);
        Self { place, stream }
    }

    /// The host that it is on, as a source of its own.
    pub fn node(&self) -> Self {
        Self { place: Place { host: self.place.host.clone(), ..Place::default() }, stream: None }
    }
}

/// One of those who write to a source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Writer<'a> {
    Program(&'a str),
    /// Where lines name no program, their kind of time tells programs apart, and on a host so does their log.
    Unnamed(Clock, Option<StreamId>),
}

impl<'a> Writer<'a> {
    /// Of a line with this program, which may be none.
    pub fn new(program: &'a str, clock: Clock, source: &Source, file: &File) -> Self {
        let is_container = !source.place.pod.is_empty() || !source.place.container.is_empty();
        if program.is_empty() {
            Self::Unnamed(clock, (!is_container).then_some(file.log))
        } else {
            Self::Program(program)
        }
    }
}

/// The two latest of some times.
#[derive(Debug, Clone, Copy, Default)]
struct Latest([Option<i64>; 2]);

impl Latest {
    /// The same line in another file bears nothing out.
    fn add(&mut self, [last, before]: [Option<i64>; 2]) {
        let earlier = self.0[0].min(last).filter(|_| self.0[0] != last);
        self.0 = [self.0[0].max(last), self.0[1].max(before).max(earlier)];
    }

    /// The latest, unless it is more than `gap` beyond the next.
    fn borne_out(self, gap: i64) -> Option<i64> {
        let [last, before] = self.0;
        if last? - before? > gap { before } else { last }
    }

    fn up_to(self, end: i64) -> Option<i64> {
        self.0.into_iter().flatten().find(|&time| time <= end)
    }
}

/// When one source logged.
#[derive(Debug, Default)]
pub struct SourceActivity<'a> {
    pub first: i64,
    pub last: i64,
    latest: Latest,
    writers: HashMap<Writer<'a>, Latest>,
    /// Its times may be hours out.
    is_zone_assumed: bool,
    /// Its bundle was collected then, or the case ends then, so no time before that is a stray.
    collected: Option<i64>,
}

impl SourceActivity<'_> {
    /// Until when it surely logged.
    pub fn end(&self) -> Option<i64> {
        self.latest.borne_out(ALONE).max(self.collected.and_then(|time| self.latest.up_to(time + ALONE)))
    }

    /// How many write to it.
    pub fn writer_count(&self) -> usize {
        self.writers.len()
    }

    /// Until when one of its writers surely logged.
    pub fn last_heard(&self, writer: Writer) -> Option<i64> {
        self.writers.get(&writer)?.up_to(self.end()?)
    }
}

/// All sources, and what had to be assumed of their times. `collected` gives the time of a file's bundle.
pub fn gather<'a>(
    (tally, files): (&'a Tally, &[Option<File>]),
    source_of: impl Fn(&Activity, &File) -> Source,
    collected: impl Fn(&File) -> Option<i64>,
    settings: &Settings,
) -> (HashMap<Source, SourceActivity<'a>>, BTreeSet<String>) {
    let (mut sources, mut assumptions) = (HashMap::new(), BTreeSet::new());
    let (since, until) = settings.window().into_inner();
    for activity in &tally.activities {
        let Some(file) = files[activity.stream].as_ref().filter(|it| !it.is_users_own(activity.passage)) else {
            continue;
        };
        let utc = |seconds| file.timing.to_utc(activity.clock, activity.passage, seconds);
        let Some((first, last)) = utc(activity.first).zip(utc(activity.last)) else { continue };
        if first > until || last < since {
            continue;
        }
        let (first, last) = (first.max(since), last.min(until));
        let times = [Some(last), activity.before_last.and_then(utc).map(|time| time.min(until))];
        let source = source_of(activity, file);
        let writer = Writer::new(&activity.program, activity.clock, &source, file);
        let assumed_zone = file.timing.assumed_zone.filter(|_| activity.clock != Clock::Utc);
        let heard = sources.entry(source).or_insert(SourceActivity { first, last, ..SourceActivity::default() });
        (heard.first, heard.last) = (heard.first.min(first), heard.last.max(last));
        heard.latest.add(times);
        heard.writers.entry(writer).or_default().add(times);
        heard.is_zone_assumed |= assumed_zone.is_some();
        heard.collected = heard.collected.max(collected(file));
        assumptions.extend(assumed_zone.map(str::to_owned));
        assumptions.extend(file.timing.assumed_year.clone().filter(|_| activity.clock == Clock::Yearless));
    }
    (sources, assumptions)
}

/// A container may be silent for long, and one clock dates all its lines. So none before the end of the case is a stray.
pub fn trust_containers(sources: &mut HashMap<Source, SourceActivity>, end: Option<i64>) {
    for (_, heard) in sources.iter_mut().filter(|(source, _)| !source.place.container.is_empty()) {
        heard.collected = heard.collected.or(end);
    }
}

/// The end of a case that gives no time of collection: of its logs, or of what its objects speak of.
pub fn end_of_case(sources: &HashMap<Source, SourceActivity>, time_of_status: Option<i64>) -> Option<i64> {
    let is_any_firm = time_of_status.is_some() || sources.values().any(|heard| !heard.is_zone_assumed);
    let (mut ends, mut lines) = (Latest([time_of_status, None]), Latest::default());
    for heard in sources.values().filter(|heard| !is_any_firm || !heard.is_zone_assumed) {
        ends.add([heard.end(), None]);
        lines.add(heard.latest.0);
    }
    // One source whose clock is far ahead must not make all that a status vouches for look old.
    if time_of_status.is_some() { ends.borne_out(DAY).max(time_of_status) } else { lines.borne_out(ALONE) }
}
