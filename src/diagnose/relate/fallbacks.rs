//! Raises the general patterns, for the few records where they are worth saying.
//!
//! `no such file or directory` fills healthy logs, and is the answer when it is why something failed. So a general
//! cause alarms only as the root of an outcome that alarms, and a general outcome only where nothing else does.

use std::collections::{HashMap, HashSet};

use crate::{
    catalogue::language::pattern::Pattern,
    diagnose::{
        judge::{
            group,
            instance::{ClaimedRecords, DraftFinding},
        },
        settings::Settings,
    },
    model::{
        id::StreamId,
        record::{Level, Record},
    },
    report::{Kind, Severity},
    resolve::{
        case::Case,
        facts::Facts,
        quote::unmasked,
        series::{End, PlacedSeries},
    },
};

/// An error among the last so many lines of what the user gave is the one that ended it.
const CLOSING_LINES: u64 = 3;

/// The general outcomes, such as a command's closing error, if no other finding is an alarm.
pub fn outcomes<'a>(
    case: &'a Case<'a>,
    facts: &Facts,
    settings: &Settings,
    claimed: &mut ClaimedRecords<'a>,
    others: &[DraftFinding],
) -> Vec<DraftFinding<'a>> {
    if has_failure(others) {
        return Vec::new();
    }
    let is_closing = |placed: &PlacedSeries| {
        let stream = &case.tally.streams[placed.tallied.stream];
        stream.is_named && placed.tallied.last.line + CLOSING_LINES > stream.lines
    };
    group::drafts(case, facts, settings, claimed, |pattern, placed, claimed| {
        let matters = || case.tally.is_paste || is_closing(placed);
        let is_daily = pattern.routine && !is_printed_failure(placed);
        pattern.is_general_outcome()
            && !placed.tallied.is_overflow
            && !is_daily
            && matters()
            && claimed.on(placed).next().is_none()
    })
}

/// A silenced alarm counts, or silencing it would raise another.
fn has_failure(drafts: &[DraftFinding]) -> bool {
    drafts.iter().flat_map(|draft| &draft.instances).any(|it| it.is_open() && it.severity >= Severity::Error)
}

/// The general causes of the outcomes among these drafts that alarm. In a paste, the rest too, as warnings.
pub fn causes<'a>(
    case: &'a Case<'a>,
    facts: &Facts,
    settings: &Settings,
    claimed: &mut ClaimedRecords<'a>,
    others: &[DraftFinding],
) -> Vec<DraftFinding<'a>> {
    let (mut failures, mut tasks, mut last_words) = (HashSet::new(), HashSet::new(), HashSet::new());
    for draft in others.iter().filter(|draft| case.catalogue.pattern(draft.pattern).outcome) {
        for instance in draft.instances.iter().filter(|instance| instance.is_alarm) {
            failures.extend(
                instance.series.iter().map(|it| (draft.pattern, it.tallied.stream, it.place(), it.tallied.attempt)),
            );
            tasks.extend(instance.series.iter().filter_map(|it| Some((it.tallied.stream, it.tallied.attempt?))));
            last_words.extend(instance.last_words.map(last_record));
        }
    }
    let explains = |placed: &PlacedSeries| {
        let (stream, task) = (placed.tallied.stream, placed.tallied.attempt);
        placed.tallied.patterns.iter().any(|&pattern| failures.contains(&(pattern, stream, placed.place(), task)))
            || task.is_some_and(|task| tasks.contains(&(stream, task)))
            || last_words.contains(&last_record(placed))
    };
    let says_why = |pattern: &Pattern| !pattern.outcome || pattern.kind == Kind::Noise;
    let mut drafts = group::drafts(case, facts, settings, claimed, |pattern, placed, claimed| {
        pattern.is_general_cause()
            && !placed.tallied.is_overflow
            && (case.tally.is_paste || explains(placed))
            && !claimed.on(placed).any(|other| says_why(case.catalogue.pattern(other)))
    });
    // Where all that alarms ends in the likes of `exit status 32`, the command's output near it is the best lead.
    let is_bare = |draft: &DraftFinding| {
        let lead = &draft.instances[0];
        case.catalogue.pattern(draft.pattern).outcome
            && lead.last_words.is_none()
            && unmasked(case, lead.lead(), End::First).has_generic_tail()
    };
    let lacks_cause = !failures.is_empty() && others.iter().filter(|draft| draft.is_alarm()).all(is_bare);
    let is_quiet = case.tally.is_paste && others.iter().all(|draft| says_no_more(case, draft));
    for instance in drafts.iter_mut().flat_map(|draft| &mut draft.instances) {
        instance.series.sort_by_key(|placed| !explains(placed));
        let is_from_command = is_quiet && is_printed_failure(instance.lead());
        if !explains(instance.lead()) && !lacks_cause && !is_from_command {
            instance.severity = instance.severity.min(Severity::Warning);
            instance.is_alarm &= settings.alarms_on(instance.severity);
        }
    }
    drafts
}

/// A line with no time is what a command printed, where a log's line may be one of its daily errors.
fn is_printed_failure(placed: &PlacedSeries) -> bool {
    placed.last.is_none() && Record::parse(&placed.sample(End::First).text).level != Level::Warning
}

/// Whether the draft is no failure, or one whose records tell no more than its pattern, as that a unit failed.
fn says_no_more(case: &Case, draft: &DraftFinding) -> bool {
    let (pattern, lead) = (case.catalogue.pattern(draft.pattern), &draft.instances[0]);
    let is_by_words = || lead.lead().tallied.rule.is_some_and(|rule| case.catalogue.test(rule).as_regex().is_some());
    let is_bare =
        || is_by_words() && lead.last_words.is_none() && unmasked(case, lead.lead(), End::First).reaches_root();
    !has_failure(std::slice::from_ref(draft)) || pattern.outcome && !pattern.fallback && is_bare()
}

/// Puts each stop that has no cause yet under the general cause that its program's last words have.
pub fn link(case: &Case, drafts: &mut [DraftFinding]) {
    let causes = drafts.iter().filter(|draft| case.catalogue.pattern(draft.pattern).is_general_cause());
    let causes: HashMap<_, _> = causes.flat_map(|draft| records(draft).map(|record| (record, draft.pattern))).collect();
    for draft in drafts.iter_mut().filter(|draft| draft.cause.is_none()) {
        for instance in draft.instances.iter_mut().filter(|instance| instance.cause.is_none()) {
            instance.cause = instance.last_words.and_then(|said| causes.get(&last_record(said)).copied());
        }
        let first = draft.instances[0].cause.filter(|&cause| case.catalogue.pattern(cause).is_general_cause());
        let explains_all = draft.instances.iter().all(|instance| !instance.is_alarm || instance.cause == first);
        draft.cause = first.filter(|_| explains_all && draft.is_alarm());
    }
}

/// The last record of each series that a general pattern has taken. An error's own series ends in the same one.
pub fn taken(case: &Case, drafts: &[DraftFinding]) -> HashSet<(StreamId, u64)> {
    drafts.iter().filter(|draft| case.catalogue.pattern(draft.pattern).fallback).flat_map(records).collect()
}

/// Where the series ends.
pub fn last_record(placed: &PlacedSeries) -> (StreamId, u64) {
    (placed.tallied.stream, placed.tallied.last.line)
}

fn records(draft: &DraftFinding) -> impl Iterator<Item = (StreamId, u64)> {
    draft.instances.iter().flat_map(|instance| &instance.series).map(|placed| last_record(placed))
}
