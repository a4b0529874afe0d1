//! Groups series into instances, and drops those whose conditions fail or whose records another pattern takes.

use std::collections::BTreeMap;

use super::{
    conditions,
    confidence::{self, Assessment},
    instance::{ClaimedRecords, DraftFinding},
    standing::Standing,
    units::Units,
    weight,
};
use crate::{
    catalogue::{
        Purpose,
        language::pattern::{Block, Pattern},
    },
    diagnose::settings::Settings,
    model::{glob, id::PatternId},
    report::{Confidence, Kind, Severity},
    resolve::{case::Case, count, facts::Facts, series::PlacedSeries},
};

/// A draft for each pattern that is raised by the series which `counts` admits. Adds the records that they are sure of.
pub fn drafts<'a>(
    case: &'a Case<'a>,
    facts: &Facts,
    settings: &Settings,
    claimed: &mut ClaimedRecords<'a>,
    counts: impl Fn(&Pattern, &PlacedSeries, &ClaimedRecords) -> bool,
) -> Vec<DraftFinding<'a>> {
    let (standing, units) = (Standing::new(case), Units::new(case));
    let mut places: BTreeMap<_, Vec<&PlacedSeries>> = BTreeMap::new();
    for placed in &case.series {
        let Some(Purpose::Pattern { pattern, block: Block::Match, .. }) = case.purpose(placed) else { continue };
        if !counts(case.catalogue.pattern(pattern), placed, claimed) {
            continue;
        }
        if case.is_selected(placed) {
            let own = standing.home_of(case, pattern, placed);
            let place = (pattern, own.place(), own.task(), &own.tallied.key, own.tallied.is_overflow);
            places.entry(place).or_default().push(placed);
        } else {
            say_dropped(case, pattern, placed, "--host or --namespace leaves its place out");
        }
    }

    let mut raised = Vec::new();
    for ((pattern, ..), mut series) in places {
        count::drop_undated_copies(&mut series);
        if let Some(reason) = unmet_condition(case, pattern, &series) {
            say_dropped(case, pattern, series[0], &reason);
            continue;
        }
        let assessment = assess(case, pattern, &series, facts);
        // A fallback takes only some of its records at a place.
        if assessment.confidence >= Confidence::Likely && !case.catalogue.pattern(pattern).fallback {
            claimed.add(pattern, &series);
        }
        raised.push((pattern, series, assessment));
    }

    let mut drafts: Vec<DraftFinding> = Vec::new();
    for (pattern, mut series, assessment) in raised {
        series.retain(|placed| {
            let Some(taker) = claimed.on(placed).find(|&other| takes(case, other, pattern)) else { return true };
            say_dropped(case, pattern, placed, format_args!("{} says more of it", case.catalogue.entries[taker].id));
            false
        });
        if series.is_empty() {
            continue;
        }
        if drafts.last().is_none_or(|draft| draft.pattern != pattern) {
            let entry = &case.catalogue.entries[pattern];
            let is_ignored = entry.names().any(|id| glob::any_matches(&settings.ignore, id));
            drafts.push(DraftFinding {
                pattern,
                instances: Vec::new(),
                suppressed_by: is_ignored.then_some("ignore"),
                cause: None,
            });
        }
        let last = drafts.len() - 1;
        let mut instance = weight::judge(case, (&standing, &units), pattern, series, assessment);
        instance.is_alarm &= drafts[last].suppressed_by.is_none() && settings.alarms_on(instance.severity);
        drafts[last].instances.push(instance);
    }
    drafts
}

/// An outcome stays on record under its cause, unless that is harmless or says the same in more words.
fn takes(case: &Case, specific: PatternId, general: PatternId) -> bool {
    let (ours, theirs) = (case.catalogue.pattern(specific), case.catalogue.pattern(general));
    let says_as_much = ours.severity >= Severity::Error && !ours.routine && theirs.matches[0].signal.is_none();
    case.catalogue.links.refines(specific, general)
        && (!theirs.outcome || ours.outcome || ours.kind == Kind::Noise || says_as_much)
}

fn say_dropped(case: &Case, pattern: PatternId, placed: &PlacedSeries, reason: impl std::fmt::Display) {
    let (id, line) = (&case.catalogue.entries[pattern].id, placed.tallied.first.line);
    log::debug!("{}:{line}: {id} matched and was dropped: {reason}", placed.path);
}

/// Why the pattern is not raised here, if it is not.
fn unmet_condition(case: &Case, id: PatternId, series: &[&PlacedSeries]) -> Option<String> {
    let (catalogue, pattern) = (case.catalogue, case.catalogue.pattern(id));
    if let Some(threshold) = pattern.threshold.as_ref().filter(|it| !conditions::reaches(it, &count::distinct(series)))
    {
        return Some(format!("it does not reach its threshold of {}", threshold.count));
    }
    let is_met = |rule, silences| conditions::is_met(case, rule, series, silences);
    let told = |rule| confidence::describe(catalogue.test(rule));
    // Evidence from one of the overflow's many hosts must not rule out the rest.
    let excluded =
        catalogue.block(id, Block::Exclude).find(|&rule| !series[0].tallied.is_overflow && is_met(rule, true));
    let missing = || catalogue.block(id, Block::Require).find(|&rule| !is_met(rule, pattern.kind == Kind::Noise));
    (excluded.map(|rule| format!("it is ruled out by {}", told(rule))))
        .or_else(|| missing().map(|rule| format!("it also requires {}", told(rule))))
}

fn assess(case: &Case, id: PatternId, series: &[&PlacedSeries], facts: &Facts) -> Assessment {
    let (catalogue, pattern) = (case.catalogue, case.catalogue.pattern(id));
    let is_met = |&rule: &_| conditions::is_met(case, rule, series, pattern.kind == Kind::Noise);
    let supports = catalogue.block(id, Block::Support).filter(is_met).map(|rule| catalogue.test(rule));
    let support = supports.min_by_key(|test| test.check.is_none());
    let host = Some(series[0].place().host.as_str()).filter(|host| !host.is_empty());
    confidence::assess(pattern, support, facts, host)
}
