//! The ways in which one series can account for another.
//!
//! Each way has a test of the pair, and keys by which the pairs worth testing are found: whenever the test holds, one
//! of the cause's keys is among the symptom's.

use super::structure::Structure;
use crate::{
    aggregate::ansible::attempt::TaskResult,
    catalogue::language::pattern::{Pattern, Reach},
    diagnose::judge::{
        instance::Instance,
        programs::{never_stops, program_names},
    },
    model::id::PatternId,
    report::Severity,
    resolve::{case::Case, index::Key, series::PlacedSeries},
};

/// Logs are excerpts, so a cause may be logged some way to either side of its symptom.
const NEAR: i64 = 3600;
const NEAR_IN_ANY_ZONE: i64 = 15 * 3600;
/// A program's last errors before it stopped.
const LAST_WORDS: i64 = 300;
const LAST_LINES: u64 = 50;

/// What ties a cause to a symptom, strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Link {
    SameRecord,
    SameTask,
    /// The cause's pattern says that it explains the symptom.
    Declared,
    LastWords,
    /// The symptom is about what the cause shows to be down, or waits for it.
    Structure,
}

/// The case, and what is known of how its patterns stand to each other.
pub type Setting<'a> = (&'a Case<'a>, &'a Structure);

/// One series of an instance.
#[derive(Clone, Copy)]
pub struct End<'a> {
    pub pattern: PatternId,
    pub instance: &'a Instance<'a>,
    pub series: &'a PlacedSeries<'a>,
}

impl Link {
    pub const ALL: [Self; 5] = [Self::SameRecord, Self::SameTask, Self::Declared, Self::LastWords, Self::Structure];

    /// Whether any instance of the one pattern could account for one of the other in this way.
    pub fn joins(self, (case, structure): Setting, cause: PatternId, symptom: PatternId) -> bool {
        let (ours, theirs) = (case.catalogue.pattern(cause), case.catalogue.pattern(symptom));
        // Of two outcomes, the one that goes by the message's words says more.
        let vagueness = |it: &Pattern| u8::from(it.outcome) + u8::from(it.outcome && it.matches[0].signal.is_some());
        let is_declared = || case.catalogue.links.explains(cause, symptom);
        match self {
            Self::SameRecord | Self::SameTask => {
                vagueness(ours) < vagueness(theirs) && !structure.is_upside_down(cause, symptom) || is_declared()
            }
            Self::Declared => is_declared(),
            Self::LastWords => theirs.outcome && !ours.outcome,
            Self::Structure => {
                cause != symptom
                    && structure.may_be_symptom(symptom)
                    && !case.catalogue.links.explains(symptom, cause)
                    && !structure.is_upside_down(cause, symptom)
            }
        }
    }

    /// The keys under which a cause is filed.
    pub fn keys_of_cause(self, (case, structure): Setting, cause: End) -> Vec<Key> {
        let End { pattern, series, .. } = cause;
        match self {
            Self::SameRecord => vec![Key::of((series.tallied.stream, &series.source, pattern))],
            Self::SameTask => {
                let failure = series.attempt.and_then(|attempt| match attempt.outcome {
                    TaskResult::PrecededFailure { failure } => Some(failure),
                    _ => None,
                });
                series
                    .tallied
                    .attempt
                    .into_iter()
                    .chain(failure)
                    .map(|task| Key::of((series.tallied.stream, task)))
                    .collect()
            }
            Self::Declared if reach(case, pattern) == Reach::Cluster => vec![Key::of(())],
            Self::Declared => series.host.groups().map(Key::of).collect(),
            Self::LastWords => keys_of_last_words(series),
            Self::Structure => structure.down(case, pattern, series).iter().map(Key::of).collect(),
        }
    }

    /// The keys under which to look for a symptom's cause.
    pub fn keys_of_symptom(self, (case, structure): Setting, symptom: End) -> Vec<Key> {
        let (series, tallied) = (symptom.series, symptom.series.tallied);
        match self {
            Self::SameRecord => {
                tallied.patterns.iter().map(|id| Key::of((tallied.stream, &series.source, id))).collect()
            }
            Self::SameTask => tallied.attempt.map(|task| Key::of((tallied.stream, task))).into_iter().collect(),
            Self::Declared => series.host.may_be_in().map(Key::of).into_iter().chain([Key::of(())]).collect(),
            Self::LastWords => keys_of_stop(series),
            Self::Structure => structure.awaited(case, symptom.pattern, series).iter().map(Key::of).collect(),
        }
    }

    /// How far apart in time the two may be at most. None where time does not matter.
    pub fn margin(self, is_any_zone_assumed: bool) -> Option<i64> {
        match self {
            Self::SameRecord | Self::SameTask => None,
            Self::Declared | Self::Structure => Some(if is_any_zone_assumed { NEAR_IN_ANY_ZONE } else { NEAR }),
            Self::LastWords => Some(LAST_WORDS),
        }
    }

    /// Whether it holds between two series that share a key, of patterns that it joins.
    pub fn holds(self, case: &Case, cause: End, symptom: End) -> bool {
        let (from, to) = (cause.series, symptom.series);
        let (ours, theirs) = (case.catalogue.pattern(cause.pattern), case.catalogue.pattern(symptom.pattern));
        // A warning does not account for a failure that it merely stands near.
        let is_weighty = cause.instance.severity >= symptom.instance.severity.min(Severity::Error);
        match self {
            Self::SameRecord => {
                from.is_in_stream_of(to) && to.tallied.patterns.contains(&cause.pattern) && from.source == to.source
            }
            Self::SameTask => is_same_task(from, to),
            Self::Declared => {
                is_weighty
                    && is_near(case, reach(case, cause.pattern), from, to)
                    && (reach(case, cause.pattern) == Reach::Cluster || !are_of_other_namespaces(case, from, to))
                    && !(theirs.outcome && is_pasted_from_another_pod(case, from, to))
                    && !(theirs.outcome && (stops_another(ours, from, to) || is_of_another_pod(ours, theirs, from, to)))
            }
            Self::LastWords => {
                // What healthy programs log too counts only as the very last trouble of a container.
                let is_telling = !ours.routine || from.is_last_trouble && !from.place().container.is_empty();
                is_weighty && is_telling && are_last_words(from, to)
            }
            // The key that found the cause is the thing that they share.
            Self::Structure => {
                let (here, there) = (&to.place().container, &from.place().container);
                // A container stops for a reason of its own, which its last words or its state give.
                let is_its_own = here.is_empty() || here == there;
                let outranks_words = symptom.instance.last_words.is_none() || from.tallied.holds_at_collection;
                // A part that is down accounts for the whole, though alone it would be only a warning.
                let is_part_down = ours.outcome && from.tallied.holds_at_collection && here.is_empty();
                (is_weighty || is_part_down && from.place() != to.place())
                    && (!theirs.outcome || is_its_own && outranks_words)
                    && is_near(case, Reach::Cluster, from, to)
            }
        }
    }
}

/// A refinement inherits its links, and how far they reach.
fn reach(case: &Case, pattern: PatternId) -> Reach {
    let is_far = case.catalogue.links.lineage(pattern).any(|it| case.catalogue.pattern(it).reach == Reach::Cluster);
    if is_far { Reach::Cluster } else { Reach::Host }
}

/// The keys under which a series is filed as what a program may have logged last.
pub fn keys_of_last_words(series: &PlacedSeries) -> Vec<Key> {
    program_keys(series, [&*series.tallied.program, &series.tallied.key])
}

/// The keys under which to look for the last words of the program that the series says has stopped.
pub fn keys_of_stop(series: &PlacedSeries) -> Vec<Key> {
    let tallied = series.tallied;
    let units: Vec<String> = program_names(&tallied.key).filter(|_| !tallied.key.is_empty()).collect();
    let mut keys = program_keys(series, units.iter().map(String::as_str).chain([&*tallied.program]));
    keys.extend(tallied.key.split(' ').next().map(Key::of));
    keys
}

/// For the series' pod or container, and for these programs at its source.
fn program_keys<'a>(series: &PlacedSeries, programs: impl IntoIterator<Item = &'a str>) -> Vec<Key> {
    let place = series.place();
    let pod = (!place.pod.is_empty()).then(|| Key::of(&place.pod));
    let container = (!place.container.is_empty()).then(|| Key::of(place));
    programs.into_iter().map(|program| Key::of((&series.source, program))).chain(pod).chain(container).collect()
}

fn is_same_task(cause: &PlacedSeries, symptom: &PlacedSeries) -> bool {
    let (Some(attempt), Some(failed)) = (cause.attempt, symptom.tallied.attempt) else { return false };
    cause.is_in_stream_of(symptom)
        && (cause.tallied.attempt == Some(failed) || attempt.outcome == TaskResult::PrecededFailure { failure: failed })
}

fn is_near(case: &Case, reach: Reach, cause: &PlacedSeries, symptom: &PlacedSeries) -> bool {
    // Two tasks that each failed with a message of their own are two failures.
    if reach == Reach::Host && !cause.host.may_be(symptom.host) || cause.attempt.is_some() && symptom.attempt.is_some()
    {
        return false;
    }
    let (Some(began), Some(ended), Some(from), Some(to)) = (cause.first, cause.last, symptom.first, symptom.last)
    else {
        return true;
    };
    let is_vague = !cause.is_in_stream_of(symptom) && (case.is_zone_assumed(cause) || case.is_zone_assumed(symptom));
    let near = if is_vague { NEAR_IN_ANY_ZONE } else { NEAR };
    // What stands in the status goes on until collection.
    (symptom.tallied.holds_at_collection || began <= to + near)
        && (cause.tallied.holds_at_collection || from <= ended + near)
}

/// An object that a check points at is on no host, and its namespace bounds a link instead.
fn are_of_other_namespaces(case: &Case, cause: &PlacedSeries, symptom: &PlacedSeries) -> bool {
    let is_bounded = |it: &PlacedSeries| case.is_from_check(it) && it.place().host.is_empty();
    let is_in_namespace = |it: &PlacedSeries| it.tallied.object.is_some() && !it.place().namespace.is_empty();
    (is_bounded(cause) || is_bounded(symptom))
        && is_in_namespace(cause)
        && is_in_namespace(symptom)
        && cause.place().namespace != symptom.place().namespace
}

/// What stops one known program or pod does not stop another.
fn stops_another(pattern: &Pattern, cause: &PlacedSeries, outcome: &PlacedSeries) -> bool {
    let is_about_one =
        outcome.place().object.is_empty() && (!outcome.place().pod.is_empty() || !outcome.tallied.key.is_empty());
    let is_of_one =
        !cause.place().pod.is_empty() || !cause.tallied.program.is_empty() && !never_stops(&cause.tallied.program);
    // A bare fatal line in a log of its own is of the program that the log is named after.
    let is_of_other_log = pattern.outcome
        && cause.tallied.program.is_empty()
        && cause.path.contains("/log/")
        && !cause.is_in_stream_of(outcome)
        && !cause.path.contains(&*outcome.tallied.key);
    pattern.fatal
        && pattern.reach == Reach::Host
        && is_about_one
        && (is_of_one || is_of_other_log)
        && !is_of_same_program(cause, outcome)
}

/// What one container logs does not crash another that merely shares its host.
fn is_of_another_pod(ours: &Pattern, theirs: &Pattern, cause: &PlacedSeries, outcome: &PlacedSeries) -> bool {
    let (container, named) = (&cause.place().container, &outcome.tallied.key);
    let is_named = !outcome.place().pod.is_empty() || !named.is_empty();
    let is_same = is_of_same_program(cause, outcome)
        || !cause.place().pod.is_empty() && cause.place().pod == outcome.place().pod
        || cause.place().pod.is_empty() && (*container == outcome.place().container || named.ends_with(container));
    let is_about_pod = theirs.instance.iter().any(|name| name == "pod") && is_named;
    ours.reach == Reach::Host && !container.is_empty() && is_about_pod && !is_same
}

/// Whether the cause stands under a pasted `oc logs` of a pod that is not the outcome's, nor a replica of it.
fn is_pasted_from_another_pod(case: &Case, cause: &PlacedSeries, outcome: &PlacedSeries) -> bool {
    let (said, pod) = (cause.tallied, &outcome.place().pod);
    let above =
        case.tally.logs_commands.iter().rfind(|(stream, line, _)| *stream == said.stream && *line < said.first.line);
    let workload = |name: &str| name.rsplit_once('-').map_or(name, |(stem, _)| stem).to_owned();
    said.object.is_none() && !pod.is_empty() && above.is_some_and(|(.., logged)| workload(logged) != workload(pod))
}

/// Whether the one was logged by the program that the other says has stopped, shortly before.
pub fn are_last_words(cause: &PlacedSeries, outcome: &PlacedSeries) -> bool {
    let (said, stopped) = (cause.tallied, outcome.tallied);
    let is_just_before = match (cause.first.zip(cause.last), outcome.last) {
        _ if stopped.holds_at_collection => true,
        (Some((began, ended)), Some(end)) => began <= end && ended >= end - LAST_WORDS,
        _ => {
            cause.is_in_stream_of(outcome)
                && said.first.line <= stopped.last.line
                && said.last.line + LAST_LINES >= stopped.last.line
        }
    };
    // A program that reports its own end, as by a panic, got over what it logged long above.
    let is_far_above = said.program == stopped.program
        && stopped.key.is_empty()
        && stopped.object.is_none()
        && cause.is_in_stream_of(outcome)
        && said.first.line + LAST_LINES < stopped.first.line
        && said.last.line + LAST_LINES < stopped.last.line;
    outcome.attempt.is_none() && is_just_before && !is_far_above && is_of_same_program(cause, outcome)
}

fn is_of_same_program(cause: &PlacedSeries, outcome: &PlacedSeries) -> bool {
    let (said, stopped, here, there) = (cause.tallied, outcome.tallied, outcome.place(), cause.place());
    // The kubelet's events name a pod, and its log names the pod and the container in the message.
    let is_one_pod =
        here.pod == there.pod && here.container.is_empty() || stopped.key.split(' ').next() == Some(&there.pod);
    let is_named = !stopped.key.is_empty()
        && (said.key == stopped.key || program_names(&stopped.key).any(|name| name == *said.program));
    let is_one_program =
        cause.source == outcome.source && !stopped.holds_at_collection && (is_named || said.program == stopped.program);
    !there.pod.is_empty() && is_one_pod || !here.container.is_empty() && here == there || is_one_program
}
