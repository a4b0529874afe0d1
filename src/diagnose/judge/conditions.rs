//! Thresholds, and the further evidence that a pattern requires, welcomes or rules out.

use crate::{
    aggregate::events::total,
    catalogue::language::pattern::{Scope, Test, Threshold, When},
    model::{duration::Duration, id::RuleId},
    resolve::{case::Case, count::Distinct, series::PlacedSeries},
};

/// Longer than any log, and short enough to add to a time.
const FOR_EVER: i64 = i64::MAX / 4;

/// Whether the rule has a hit where and when its test wants it, relative to any of `matches`.
/// Evidence that `silences` must stand by the last match, or one hit would hide all that came after.
pub fn is_met(case: &Case, rule: RuleId, matches: &[&PlacedSeries], silences: bool) -> bool {
    find(case, rule, matches, silences).is_some()
}

/// The series that meets it.
pub fn find<'c, 'a>(
    case: &'c Case<'a>,
    rule: RuleId,
    matches: &[&PlacedSeries],
    silences: bool,
) -> Option<&'c PlacedSeries<'a>> {
    let (test, latest) = (case.catalogue.test(rule), matches.iter().map(|placed| placed.last).max().flatten());
    matches.iter().filter(|placed| !silences || placed.last == latest).find_map(|matched| {
        let host = (test.scope != Some(Scope::Anywhere)).then_some(matched.host);
        let period = |margin| matched.period(margin).into_inner();
        let (before, after) = reach(test);
        let mut nearby = case.occurrences(rule, host, period(before).0..=period(after).1);
        // What is true of one host does not speak for a log that may be another's.
        let is_foreign = |other: &PlacedSeries| {
            test.check.is_some() && host.is_some() && matched.place().host.is_empty() && !other.place().host.is_empty()
        };
        nearby.find(|other| !is_foreign(other) && fits(test, matched, other, silences))
    })
}

/// How long before and after a match the evidence may stand.
fn reach(test: &Test) -> (i64, i64) {
    let unless = |when| if test.when == Some(when) { 0 } else { test.within.map_or(FOR_EVER, Duration::seconds) };
    (unless(When::After), unless(When::Before))
}

fn fits(test: &Test, matched: &PlacedSeries, other: &PlacedSeries, last_only: bool) -> bool {
    if test.check.is_none() && is_of_another_instance(matched, other) {
        return false;
    }
    if matched.last.is_none() || other.last.is_none() {
        let (ours, theirs) = (matched.tallied, other.tallied);
        return match test.when.filter(|_| matched.is_in_stream_of(other)) {
            Some(When::Before) => theirs.first.line <= ours.last.line,
            Some(When::After) => theirs.last.line >= ours.first.line,
            None => true,
        };
    }
    let slack = matched.tallied.events.stretch.max(other.tallied.events.stretch);
    let (before, after) = reach(test);
    let (before, after) = (before + slack, after + slack);
    matched.events.iter().rev().take(if last_only { 1 } else { usize::MAX }).any(|event| {
        let next = other.events.partition_point(|it| it.second < event.second - before);
        other.events.get(next).is_some_and(|it| it.second <= event.second + after)
    })
}

/// A check cannot read logs, so what it finds is joined to a message by the captures of `instance`.
fn is_of_another_instance(matched: &PlacedSeries, other: &PlacedSeries) -> bool {
    let (ours, theirs) = (&matched.tallied.key, &other.tallied.key);
    !matched.tallied.captures.is_empty() && !ours.is_empty() && !theirs.is_empty() && ours != theirs
}

/// Whether there are enough events, close enough together.
pub fn reaches(threshold: &Threshold, distinct: &Distinct) -> bool {
    let events = &distinct.events;
    let Some(window) = threshold.within.map(Duration::seconds) else { return distinct.count >= threshold.count };
    // Undated events may have been at any time.
    let mut inside = distinct.count - total(events);
    let mut oldest = 0;
    inside >= threshold.count
        || events.iter().any(|event| {
            inside += u64::from(event.count);
            while events[oldest].second < event.second - window {
                inside -= u64::from(events[oldest].count);
                oldest += 1;
            }
            inside >= threshold.count
        })
}
