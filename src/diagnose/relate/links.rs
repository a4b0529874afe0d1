//! The ways in which one series can account for another.
//!
//! Each way has a test of the pair, and keys by which the pairs worth testing are found: whenever the test holds, one
//! of the cause's keys is among the symptom's.

use super::{
    stops::{
        LAST_WORDS, are_last_words, is_about_other_pods, is_of_another_pod, is_pasted_from_another_pod, is_right_above,
        keys_of_last_words, keys_of_stop, stops_another,
    },
    structure::Structure,
};
use crate::{
    aggregate::ansible::attempt::TaskResult,
    catalogue::language::pattern::{Pattern, Reach},
    diagnose::judge::instance::Instance,
    model::id::PatternId,
    report::Severity,
    resolve::{case::Case, index::Key, series::PlacedSeries},
};

/// Logs are excerpts, so a cause may be logged some way to either side of its symptom.
const NEAR: i64 = 3600;
const NEAR_IN_ANY_ZONE: i64 = 15 * 3600;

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
                    && (reach(case, cause.pattern) == Reach::Cluster
                        || !are_of_other_namespaces(case, from, to) && !is_about_other_pods(from, to))
                    // What a container logs does not stop a unit of its host.
                    && (!theirs.names_program() || from.place().container.is_empty())
                    && !(theirs.outcome && is_pasted_from_another_pod(case, from, to))
                    && !(theirs.outcome && (stops_another(ours, from, to) || is_of_another_pod(ours, theirs, from, to)))
            }
            Self::LastWords => {
                // What healthy programs log too counts only as the very last trouble of a container or a unit.
                let is_telling = !ours.routine
                    || from.is_last_trouble && !from.place().container.is_empty()
                    || theirs.names_program() && is_right_above(from, to);
                is_weighty && is_telling && are_last_words(case, from, to)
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
    // Events are no excerpt, so one that had ceased when a condition began is not why it began.
    let lapse = if cause.tallied.object.is_some() && symptom.tallied.holds_at_collection { LAST_WORDS } else { near };
    // What stands in the status goes on until collection.
    (symptom.tallied.holds_at_collection || began <= to + near)
        && (cause.tallied.holds_at_collection || from <= ended + lapse)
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
