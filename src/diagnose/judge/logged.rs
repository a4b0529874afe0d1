//! What one program logged at one source, and at what pace. `status`, `silence` and `retries` judge it.

use crate::{
    aggregate::events::total,
    catalogue::language::pattern::Pattern,
    input::layout,
    model::place::Place,
    report::State,
    resolve::{case::Case, count, series::PlacedSeries},
};

/// How long a source must go on without a message before that means anything.
pub const QUIET: i64 = 600;
/// Events closer than this are one burst.
pub const BURST: i64 = 60;
/// systemd tells of an exit in several lines, all within so many seconds of the program's last.
pub const EXIT: i64 = 2;
/// A controller waits no longer than this before it tries again.
const LONGEST_BACK_OFF: i64 = 1000;
/// A cluster keeps its events for so long, so they show a longer pause only if it was switched off.
const EVENTS_KEPT: i64 = 3 * 3600;

/// A state, and why.
pub type Judgement = (State, String);

/// What one program logged at one source.
pub struct Logged<'a> {
    pub(super) case: &'a Case<'a>,
    pub(super) pattern: Option<&'a Pattern>,
    pub latest: &'a PlacedSeries<'a>,
    /// What the message is about: where it stands, or the pod that it names.
    pub(super) subject: Place,
    /// How long the silence must be to count.
    pub long_enough: i64,
    pub(super) is_fatal: bool,
}

impl<'a> Logged<'a> {
    /// Of series that share a source and a program.
    pub fn new(case: &'a Case<'a>, pattern: Option<&'a Pattern>, series: &[&'a PlacedSeries<'a>]) -> Self {
        let order =
            |placed: &&&PlacedSeries| (placed.last, !layout::is_previous_run(placed.path), placed.tallied.last.line);
        let latest = if let [only] = series { only } else { series.iter().max_by_key(order).unwrap_or(&series[0]) };
        let is_fatal = pattern.is_some_and(|pattern| pattern.fatal) || latest.tallied.is_fatal;
        let subject = named_pod(case, pattern, latest).unwrap_or_else(|| latest.place().clone());
        let long_enough = (usual_interval(series) * 3 / 2).max(back_off(latest));
        Self { case, pattern, latest, subject, long_enough, is_fatal }
    }

    /// The program that stopped, where the message is another's report of it.
    pub(super) fn named_program(&self) -> Option<&'a str> {
        self.pattern.filter(|pattern| pattern.names_program()).map(|_| &*self.latest.tallied.key)
    }

    pub(super) fn is_of_previous_run(&self) -> bool {
        !self.subject.container.is_empty() && layout::is_previous_run(self.latest.path)
    }

    /// Whether more lines stand below it than usually part its records.
    pub fn is_overdue_by_lines(&self) -> bool {
        let tallied = self.latest.tallied;
        let below = self.case.file_of(self.latest).last_line_at(tallied.passage).saturating_sub(tallied.last.line);
        let count = total(&self.latest.events);
        below > tallied.last.line.saturating_sub(tallied.first.line) / count.saturating_sub(1).max(1) * 3 / 2
    }
}

/// The pod that another's message is about, where the pattern tells instances apart by it.
fn named_pod(case: &Case, pattern: Option<&Pattern>, placed: &PlacedSeries) -> Option<Place> {
    let is_by_pod = pattern?.instance.iter().any(|name| name == "pod") && placed.place().pod.is_empty();
    placed.tallied.key.split(' ').filter(|_| is_by_pod).find_map(|name| case.cluster.pod_named(name))
}

/// The middle one of the pauses between bursts.
fn usual_interval(series: &[&PlacedSeries]) -> i64 {
    let events = count::distinct(series).events;
    let longest = if series[0].tallied.object.is_some() { EVENTS_KEPT } else { i64::MAX };
    let pauses = events.array_windows().map(|[a, b]| b.second - a.second);
    let mut pauses: Vec<i64> = pauses.filter(|pause| (BURST..longest).contains(pause)).collect();
    pauses.sort_unstable();
    pauses.get(pauses.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}

/// How long a controller may wait before it repeats an event that gives only a count. The kubelet waits less.
fn back_off(placed: &PlacedSeries) -> i64 {
    let is_controllers =
        placed.tallied.began.is_some() && placed.place().pod.is_empty() && placed.place().host.is_empty();
    let lasted = placed.first.zip(placed.last).filter(|_| is_controllers).map_or(0, |(first, last)| last - first);
    lasted.min(LONGEST_BACK_OFF)
}
