//! A pure function from the case to the [`Report`].
//!
//! `judge` gives each instance its confidence and state, `relate` puts symptoms under causes and ranks them, and
//! `write` words the result. `past` always rests on a sign of recovery, and a cap may shorten a list but never a
//! search.
//! A refused connection that its program outlived by an hour is past; one in the log's last minute is active.

mod earlier;
pub mod judge;
mod relate;
mod settings;
mod write;

pub use self::{earlier::Baseline, settings::Settings};
use self::{
    judge::{grounds, group, instance::ClaimedRecords},
    relate::{baseline, causes, fallbacks, last_words, leftovers, rank},
    write::{advice, boots, changes, coverage, finding, parts, unexplained},
};
use crate::{
    data::RISKS,
    model::{parallel, stamp::moment},
    report::{self, Report, State, Verdict},
    resolve::{case::Case, facts::Facts, series::PlacedSeries},
};

/// So many findings repay a thread.
const FINDINGS_EACH: usize = 16;

/// Each file may bring one of its own, such as its year.
const MOST_ASSUMPTIONS: usize = 20;

/// The report on a case.
pub fn diagnose(case: &Case, settings: &Settings) -> Report {
    diagnose_noting(case, settings, None)
}

/// The report, and for each series of the tally whether it counts there: in a finding, or as unexplained.
pub fn diagnose_with_series(case: &Case, settings: &Settings) -> (Report, Vec<bool>) {
    let mut reported = vec![false; case.tally.series.len()];
    (diagnose_noting(case, settings, Some(&mut reported)), reported)
}

fn diagnose_noting(case: &Case, settings: &Settings, reported: Option<&mut [bool]>) -> Report {
    let (catalogue, tally) = (case.catalogue, case.tally);
    let facts = Facts::new(case);
    let mut assumptions: Vec<String> = case.assumptions.iter().take(MOST_ASSUMPTIONS).cloned().collect();
    if let further @ 1.. = case.assumptions.len() - assumptions.len() {
        assumptions.push(format!("Further assumptions, which are not listed: {further}"));
    }

    let mut claimed = ClaimedRecords::default();
    let mut drafts = group::drafts(case, &facts, settings, &mut claimed, |pattern, _, _| !pattern.fallback);
    drafts.extend(fallbacks::outcomes(case, &facts, settings, &mut claimed, &drafts));
    last_words::find(case, &claimed, &mut drafts);
    drafts.extend(fallbacks::causes(case, &facts, settings, &mut claimed, &drafts));
    if let Some(baseline) = &settings.baseline {
        assumptions.extend(baseline::silence(case, baseline, &mut drafts));
    }
    rank::by_merit(case, &mut drafts);
    causes::link(case, &mut drafts);
    let has_leftovers = leftovers::demote(case, settings, &mut drafts);
    if has_leftovers {
        rank::by_merit(case, &mut drafts);
        causes::link(case, &mut drafts);
    }
    fallbacks::link(case, &mut drafts);
    drafts.iter_mut().for_each(rank::unexplained_first);
    let drafts = rank::by_cause(case, drafts);
    let facts = facts.into_reported();
    let platform = advice::platform(case, &facts);
    let findings: Vec<_> = parallel::map(drafts.iter().collect(), (case.settings.threads, FINDINGS_EACH), |draft| {
        finding::write(case, draft, platform)
    });
    let failure = drafts.iter().find(|draft| draft.is_alarm()).map(|draft| draft.instances[0].lead());
    let taken = fallbacks::taken(case, &drafts);
    let is_taken =
        |placed: &PlacedSeries| claimed.on(placed).next().is_some() || taken.contains(&fallbacks::last_record(placed));
    let (unexplained, unexplained_total) = unexplained::rank(case, is_taken, failure);
    if let Some(reported) = reported {
        let in_findings = drafts.iter().flat_map(|draft| &draft.instances).flat_map(|it| it.series.iter().copied());
        let errors = case.series.iter().filter(|placed| case.purpose(placed).is_none() && !is_taken(placed));
        let counted = in_findings.chain(errors).filter_map(|placed| tally.series.element_offset(placed.tallied));
        counted.for_each(|at| reported[at] = true);
    }

    if tally.series.iter().any(|series| series.is_overflow) {
        assumptions
            .push("There were too many places or kinds of error to follow each; the rest are counted together".into());
    }
    if findings.iter().any(|finding| !finding.count_exact) {
        assumptions.push(
            "There were too many events to tell copies in different files apart; some counts are approximate".into(),
        );
    }
    let (gaps, incomplete) = (coverage::gaps(case), coverage::incomplete(case));
    let complete = gaps.is_empty() && incomplete.is_empty();
    let verdict = match failure {
        Some(_) => Verdict::Alarm,
        None if !complete || unexplained.iter().any(|errors| errors.state != State::Past) => Verdict::Inconclusive,
        None if has_leftovers || !grounds::suffice(case, &drafts) => Verdict::Inconclusive,
        None => Verdict::Clean,
    };
    let mut alarms = drafts.iter().flat_map(|draft| &draft.instances).filter(|instance| instance.is_alarm);
    let state_alarms = alarms.any(|instance| instance.series.iter().any(|series| series.tallied.holds_at_collection));
    let boots = boots::all(case);
    Report {
        schema: report::SCHEMA,
        version: env!("CARGO_PKG_VERSION").into(),
        catalogue: catalogue.digest(),
        catalogue_date: catalogue.has_builtin.then(|| RISKS.as_of.clone()),
        inputs: tally.inputs.clone(),
        verdict,
        complete,
        incomplete,
        assumptions,
        healthy: case.cluster.good_news().filter(|_| !state_alarms),
        checked: coverage::checked(case),
        unchecked: coverage::unchecked(case),
        parts: parts::list(case, &drafts),
        totals: coverage::totals(case),
        first: case.sources.values().map(|heard| heard.first).min().map(moment),
        last: case.sources.values().map(|heard| heard.last).max().map(moment),
        collected: case.collected().map(moment),
        risks: judge::risks::of_case(case, &facts),
        boots: boots::listed(&boots),
        changes: changes::list(case, boots),
        facts,
        gone: settings
            .baseline
            .as_ref()
            .map(|baseline| baseline::gone(case, baseline.report(), &findings))
            .unwrap_or_default(),
        differences: settings.baseline.as_ref().map(|baseline| baseline.differences(case)).unwrap_or_default(),
        findings,
        unexplained,
        unexplained_total,
        gaps,
    }
}
