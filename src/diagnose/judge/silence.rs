//! What it means that a message has not come again: by the status of what it is about, or by who logged on.

use super::programs::{never_stops, program_names};
use crate::{
    catalogue::language::pattern::Pattern,
    data::PROGRAMS,
    detect::documents::health::Readiness,
    input::layout,
    model::place::Place,
    report::State,
    resolve::{
        case::Case,
        count,
        series::PlacedSeries,
        sources::{Source, Writer},
    },
};

/// How long a source must go on without a message before that means anything.
pub const QUIET: i64 = 600;
/// Events closer than this are one burst.
const BURST: i64 = 60;
/// Clients try again sooner than this, unless they have shown a longer back-off.
const RETRY: i64 = 120;
/// A controller waits no longer than this before it tries again.
const LONGEST_BACK_OFF: i64 = 1000;
/// A cluster keeps its events for so long, so they show a longer pause only if it was switched off.
const EVENTS_KEPT: i64 = 3 * 3600;

/// A state, and why.
pub type Judgement = (State, String);

/// What one program logged at one source.
pub struct Logged<'a> {
    case: &'a Case<'a>,
    pattern: Option<&'a Pattern>,
    pub latest: &'a PlacedSeries<'a>,
    /// What the message is about: where it stands, or the pod that it names.
    subject: Place,
    /// How long the silence must be to count.
    pub long_enough: i64,
    is_fatal: bool,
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
    fn named_program(&self) -> Option<&'a str> {
        self.pattern.filter(|pattern| pattern.instance == ["program"]).map(|_| &*self.latest.tallied.key)
    }

    fn is_of_previous_run(&self) -> bool {
        !self.subject.container.is_empty() && layout::is_previous_run(self.latest.path)
    }

    /// What the status says whatever the time.
    pub fn by_last_words(&self) -> Option<Judgement> {
        let is_down = self.case.cluster.readiness(&self.subject) == Some(Readiness::Unwell);
        (is_down && self.latest.is_last_trouble && self.is_of_previous_run())
            .then(|| (State::Active, "the container's previous run ended with it, and it is not Ready".into()))
    }

    /// For a log with no times, where only a Ready container shows that it is over.
    pub fn by_lines(&self) -> Option<Judgement> {
        let (cluster, tallied) = (&self.case.cluster, self.latest.tallied);
        if self.subject.pod.is_empty() || self.subject != *self.latest.place() {
            return None;
        }
        cluster.readiness(&self.subject).filter(|readiness| *readiness == Readiness::Well)?;
        let ready_for =
            self.case.now(self.latest).zip(cluster.ready_since(&self.subject)).map(|(now, since)| now - since);
        if tallied.object.is_some() {
            // Other events, such as a failed probe, may be as new as they like.
            let time = ready_for.filter(|&time| time > QUIET && self.pattern.is_some_and(|it| it.outcome))?;
            return Some((State::Past, format!("the pod has been Ready for {}", span(time))));
        }
        if self.is_of_previous_run() {
            let reason = "it stands in the container's previous run, and the container is Ready";
            return ready_for.is_none_or(|time| time > QUIET).then(|| (State::Past, reason.into()));
        }
        self.is_overdue_by_lines().then(|| (State::Past, "the container logged on without it, and is Ready".into()))
    }

    /// Whether more lines stand below it than usually part its records.
    fn is_overdue_by_lines(&self) -> bool {
        let tallied = self.latest.tallied;
        let below = self.case.file_of(self.latest).last_line_at(tallied.passage).saturating_sub(tallied.last.line);
        let count: u64 = self.latest.events.iter().map(|event| u64::from(event.count)).sum();
        below > tallied.last.line.saturating_sub(tallied.first.line) / count.saturating_sub(1).max(1) * 3 / 2
    }

    /// For a line with no time in a host's bundle, such as a command's output that a program copied into its log.
    pub fn by_surroundings(&self) -> Option<Judgement> {
        let (case, file) = (self.case, self.case.file_of(self.latest));
        // With no times, only the lines below show that a unit has stopped restarting.
        let has_ceased = self.latest.tallied.first.line == self.latest.tallied.last.line || self.is_overdue_by_lines();
        if let Some(judgement) = self.by_failed_units(if has_ceased { i64::MAX } else { 0 }) {
            return Some(judgement);
        }
        case.tally.layout.bundle(self.latest.path).filter(|(_, kind)| kind.of_host)?;
        let silence = file.end? - case.time_below(self.latest)?;
        (silence > QUIET && self.is_overdue_by_lines())
            .then(|| (State::Past, format!("its log goes on for {} or more without it", span(silence))))
    }

    /// For what was last seen at one time, and is judged at another.
    pub fn by_status(&self, last: i64, now: i64) -> Option<Judgement> {
        self.by_failed_units(now - last).or_else(|| self.by_readiness(last, now))
    }

    fn by_failed_units(&self, silence: i64) -> Option<Judgement> {
        let (unit, failed) = (self.named_program()?, self.case.bundle_of(self.latest)?.failed_units.as_ref()?);
        if failed.iter().any(|name| name == unit) {
            return Some((State::Active, "systemd lists the unit as failed at collection".into()));
        }
        // A unit that restarts in a loop is never listed as failed.
        let reason = "systemd does not list the unit as failed at collection";
        (silence > QUIET.max(self.long_enough)).then(|| (State::Past, reason.into()))
    }

    fn by_readiness(&self, last: i64, now: i64) -> Option<Judgement> {
        let (cluster, place) = (&self.case.cluster, &self.subject);
        let (is_pod, is_event) = (!place.pod.is_empty(), self.latest.tallied.object.is_some());
        let what = if !is_pod {
            "node"
        } else if place.container.is_empty() {
            "pod"
        } else {
            "container"
        };
        let (is_silent, silence) = (now - last > QUIET, span(now - last));
        let became_ready = cluster.ready_since(place) > Some(last);
        // A Ready node shows that its kubelet and runtime are back, and that it got over what went before.
        let program = self.named_program().unwrap_or(&self.latest.tallied.program);
        let runs_pods = || PROGRAMS.run_pods.iter().any(|unit| program_names(unit).any(|name| name == program));
        // Only a bundle lists all of a namespace's pods.
        let is_in_bundle = self.case.file_of(self.latest).root.is_some();
        let is_replaced = || is_in_bundle && cluster.has_well_replica(place).is_some();
        // A container that crashes is Ready for a moment each time, unless a probe says otherwise.
        let may_be_between_crashes =
            self.pattern.is_some_and(|it| it.outcome) && cluster.ready_since(place) > Some(now - 2 * BURST);
        // Trouble of another sort on a Ready node says nothing of its programs.
        let is_node_ready = !is_event && cluster.is_ready_node(place);
        let reason = match cluster.readiness(place).map(|it| if is_node_ready { Readiness::Well } else { it }) {
            Some(Readiness::Well) if is_silent && (is_pod || !self.is_fatal || became_ready || runs_pods()) => {
                format!("the {what} is Ready or finished at collection, after {silence} without it")
            }
            Some(Readiness::Well) if !self.is_fatal && is_pod && became_ready && !may_be_between_crashes => {
                "the pod became Ready after it".into()
            }
            Some(Readiness::Ended) | None if is_silent && is_pod && cluster.has_healthy_operator(place) => {
                format!("the pod has ended, and its operator is healthy {silence} later")
            }
            None if is_pod && (is_event || is_silent) && is_replaced() => {
                "the pod is gone, and others have taken its place".into()
            }
            None if is_pod && is_event && is_in_bundle && cluster.has_pods_in(&place.namespace) => {
                "the pod is gone at collection".into()
            }
            Some(Readiness::Unwell)
                if is_silent && is_event && cluster.pod(place).is_some_and(|pod| pod.since > Some(last)) =>
            {
                format!("not seen for {silence}, and the pod's present trouble began after it")
            }
            Some(Readiness::Unwell) if is_silent && (self.is_fatal || is_event) => {
                return Some((
                    State::Unknown,
                    format!("last seen {silence} before collection, but the {what} is not Ready"),
                ));
            }
            _ => return None,
        };
        Some((State::Past, reason))
    }

    /// Whether its retries have ceased, and its program logged more, or else the node that would tell of its crash.
    pub fn is_outlived(&self) -> bool {
        let (case, PlacedSeries { source, tallied, .. }) = (self.case, self.latest);
        let Some((last, now)) = self.latest.last.zip(case.now(self.latest)) else { return false };
        let writer = Writer::new(&tallied.program, tallied.clock, source, case.file_of(self.latest));
        let went_on = case.sources.get(source).and_then(|it| it.last_heard(writer)) > Some(last);
        let node = Source { place: Place { host: source.place.host.clone(), ..Place::default() }, stream: None };
        let is_watched =
            !source.place.container.is_empty() && case.sources.get(&node).and_then(|it| it.end()) > Some(last + RETRY);
        let has_ceased = now - last > RETRY.max(self.long_enough) || case.has_later_run(self.latest);
        has_ceased && !self.is_fatal && tallied.object.is_none() && (went_on || is_watched || self.has_host_gone_on())
    }

    /// Whether the host that it was logged on went on for long without it, and so would have told of a crash.
    pub fn has_host_gone_on(&self) -> bool {
        let end = self.case.sources.get(&self.latest.source).and_then(|it| it.end());
        let silence = end.zip(self.latest.last).map(|(end, last)| end - last);
        self.latest.place().container.is_empty() && !self.latest.place().host.is_empty() && silence > Some(QUIET)
    }

    /// Whether a controller that has failed since that time would have tried again by now.
    pub fn has_stopped_retrying(&self, first: i64) -> bool {
        let Some((last, now)) = self.latest.last.zip(self.case.now(self.latest)) else { return false };
        // A back-off is never longer than all that went before it.
        now - last > (last - first).clamp(RETRY, count::SPELL_PAUSE).max(self.long_enough)
    }

    /// For what no status speaks of.
    pub fn by_logging_on(&self, last: i64, now: i64) -> Judgement {
        let (case, PlacedSeries { source, tallied, .. }) = (self.case, self.latest);
        let activity = case.sources.get(source);
        let heard = |writer: Writer| activity?.last_heard(writer);
        let own = &*tallied.program;
        let (program, went_on) = match self.named_program() {
            Some(unit) => (unit, program_names(unit).filter_map(|name| heard(Writer::Program(&name))).max()),
            None if self.pattern.is_some_and(|pattern| pattern.outcome && !pattern.clear.is_empty()) => {
                return (State::Unknown, "nothing later shows success".into());
            }
            // Events are recorded for as long as the cluster answers, but a list of them alone does not show that.
            None if tallied.object.is_some() => {
                ("the cluster", case.tally.time_of_status.or(case.collected()).map(|_| now))
            }
            None if !self.is_fatal && never_stops(own) => ("the host", activity.and_then(|it| it.end())),
            None => {
                let writer = Writer::new(own, tallied.clock, source, case.file_of(self.latest));
                (if own.is_empty() { "the source" } else { own }, heard(writer))
            }
        };
        let silence = went_on.unwrap_or(last) - last;
        if silence <= QUIET {
            (State::Unknown, format!("{program} logged little or nothing after it"))
        } else if silence <= self.long_enough {
            (State::Unknown, format!("not seen for {}, but it has paused as long before", span(silence)))
        } else {
            (State::Past, format!("{program} logged on for {} without it", span(silence)))
        }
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
    let is_controllers = placed.tallied.began.is_some() && placed.place().pod.is_empty() && placed.place().host.is_empty();
    let lasted = placed.first.zip(placed.last).filter(|_| is_controllers).map_or(0, |(first, last)| last - first);
    lasted.min(LONGEST_BACK_OFF)
}

/// A length of time in round words.
pub fn span(seconds: i64) -> String {
    match seconds / 60 {
        minutes @ ..120 => format!("{minutes} minutes"),
        minutes @ ..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    }
}
