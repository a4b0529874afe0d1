//! Finds what a program logged last, where the record of its stop gives no reason.

use std::cell::LazyCell;

use super::stops::{self, LAST_WORDS};
use crate::{
    catalogue::language::pattern::Pattern,
    diagnose::judge::{
        instance::{ClaimedRecords, DraftFinding},
        programs::never_stops,
    },
    report::Kind,
    resolve::{
        case::Case,
        index::{ANY_TIME, Index},
        quote::unmasked,
        series::{End, PlacedSeries},
    },
};

/// In a paste, an error this many lines above a stop goes with it, whichever program it names.
const NEAR_IN_PASTE: u64 = 5;

/// Gives each stop that alarms the last error of its program, unless a pattern took that.
pub fn find<'a>(case: &'a Case<'a>, claimed: &ClaimedRecords, drafts: &mut [DraftFinding<'a>]) {
    let errors = || case.series.iter().filter(|placed| is_error(case, placed));
    let filed = |placed: &'a PlacedSeries<'a>| {
        stops::keys_of_last_words(placed).into_iter().map(move |key| (key, placed.period(LAST_WORDS), placed))
    };
    let index: LazyCell<Index<_, _>, _> = LazyCell::new(|| errors().flat_map(filed).collect());
    // A command's `Error:` says more than the advice that it prints afterwards.
    let is_closing = |said: &PlacedSeries| {
        let mut patterns = said.tallied.patterns.iter().map(|&it| case.catalogue.pattern(it));
        case.tally.is_paste && patterns.any(|it| it.is_general_outcome() && !it.routine)
    };
    let latest =
        |said: &&PlacedSeries| (is_closing(said), said.last, said.tallied.last.line, said.tallied.rule.is_none());

    for draft in drafts {
        let pattern = case.catalogue.pattern(draft.pattern);
        for instance in draft.instances.iter_mut().filter(|it| it.is_alarm && gives_no_reason(case, pattern, it.lead()))
        {
            instance.is_bare_stop = true;
            let stop = instance.lead();
            let is_status = stop.tallied.holds_at_collection;
            let period = if is_status { ANY_TIME } else { stop.period(0) };
            let own = stops::keys_of_stop(stop).into_iter().flat_map(|key| index.find(key, &period).copied());
            let own =
                own.filter(|said| stops::are_last_words(case, said, stop) && (is_status || is_before(said, stop)));
            let above = errors().take_while(|_| case.tally.is_paste).filter(|said| is_just_above(said, stop));
            let last = own.max_by_key(latest).or_else(|| above.max_by_key(latest));
            instance.last_words = last.filter(|said| said.tallied.rule.is_none() && claimed.on(said).next().is_none());
        }
    }
}

/// Whether the series holds a program's own errors, explained or not.
fn is_error(case: &Case, placed: &PlacedSeries) -> bool {
    let is_cause = |pattern: &Pattern| !pattern.outcome && !pattern.fallback && pattern.kind != Kind::Noise;
    let is_of_cause = |rule| case.catalogue.raised_by(rule).is_some_and(|it| is_cause(case.catalogue.pattern(it)));
    placed.tallied.rule.is_none_or(is_of_cause) && !placed.tallied.is_overflow && !never_stops(&placed.tallied.program)
}

/// Whether the series is a stop that a container's status or another program reports, or that ends in a generic clause.
fn gives_no_reason(case: &Case, pattern: &Pattern, stop: &PlacedSeries) -> bool {
    let is_of_container = stop.tallied.holds_at_collection && !stop.place().container.is_empty();
    let is_bare = || !stop.tallied.key.is_empty() || unmasked(case, stop, End::Last).has_generic_tail();
    pattern.outcome && (is_of_container || pattern.fatal && is_bare())
}

/// Within a second, the journal may file a program's output after the report of its exit.
fn is_before(said: &PlacedSeries, stop: &PlacedSeries) -> bool {
    let is_own_stop = said.tallied.program == stop.tallied.program;
    if said.is_in_stream_of(stop) && said.last == stop.last && (is_own_stop || stop.last.is_none()) {
        return said.tallied.last.line < stop.tallied.last.line;
    }
    said.last <= stop.last
}

fn is_just_above(said: &PlacedSeries, stop: &PlacedSeries) -> bool {
    let lines = stop.tallied.last.line.checked_sub(said.tallied.last.line);
    said.is_in_stream_of(stop) && lines.is_some_and(|lines| (1..=NEAR_IN_PASTE).contains(&lines))
}
