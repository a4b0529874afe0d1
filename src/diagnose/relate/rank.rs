//! The order of findings: alarms first, a cause before its symptoms, specific before general.

use std::{cmp::Reverse, collections::HashMap};

use super::{
    structure::shows_part_down,
    urgency::{Urgency, bystanders},
};
use crate::{
    diagnose::judge::instance::{DraftFinding, Instance},
    report::{Confidence, Kind, Severity, State},
    resolve::{case::Case, quote::unmasked, series::End},
};

/// Sorts instances and drafts by their own merits, before causes are known.
pub fn by_merit(case: &Case, drafts: &mut [DraftFinding]) {
    for draft in drafts.iter_mut() {
        draft.instances.sort_by_key(|it| {
            let is_sure = it.assessment.confidence != Confidence::Possible;
            Reverse((
                it.is_alarm,
                it.kind != Kind::Noise,
                it.state != State::Past,
                is_sure,
                !is_of_earlier_run(case, it),
                it.severity,
                it.state,
                it.assessment.confidence,
                // The status names what is there now.
                it.series.iter().any(|placed| placed.tallied.holds_at_collection),
                it.distinct.count,
            ))
        });
    }
    drafts.sort_by_cached_key(|draft| {
        let (pattern, lead, links) =
            (case.catalogue.pattern(draft.pattern), &draft.instances[0], &case.catalogue.links);
        let is_sure = lead.assessment.confidence != Confidence::Possible;
        let readiness = (lead.is_alarm, lead.kind != Kind::Noise, lead.state != State::Past, is_sure, !lead.is_routine);
        let in_record = lead.lead().tallied.patterns.iter().map(|&pattern| case.catalogue.pattern(pattern));
        let causes = in_record.filter(|it| !it.outcome && !it.fallback);
        let telling = (
            !pattern.outcome,
            !pattern.fallback,
            pattern.kind == Kind::Bug,
            lead.severity.min(Severity::Error),
            // Of two patterns on one chain, the one that covers its root says why.
            causes.count() < 2 || unmasked(case, lead.lead(), End::First).reaches_root(),
            !pattern.routine,
        );
        let specific = (Reverse(links.breadth(draft.pattern)), lead.severity, lead.state, links.depth(draft.pattern));
        // Of a command's several complaints the first is the cause, and the rest follow from it.
        let place = (case.tally.is_paste && pattern.is_general_cause()).then(|| Reverse(lead.lead().tallied.last.line));
        Reverse((readiness, telling, place, specific, lead.distinct.count))
    });
}

/// A finding that stands on its own is worded after the instances that no other finding explains.
pub fn unexplained_first(draft: &mut DraftFinding) {
    let alarms = draft.instances.iter().take_while(|it| it.is_alarm).count();
    if draft.cause.is_none() {
        draft.instances[..alarms].sort_by_key(|it| it.cause.is_some());
    }
}

/// Whether Ansible ran again after it, in the same log. The last run is the one that people ask about.
fn is_of_earlier_run(case: &Case, instance: &Instance) -> bool {
    instance.series.iter().all(|placed| {
        let is_ansibles = placed.attempt.is_some() || placed.tallied.program.is_empty();
        let file = case.file_of(placed);
        let is_earlier_command = placed.attempt.is_some_and(|it| it.is_ad_hoc) && !placed.is_last_trouble;
        is_earlier_command || is_ansibles && placed.tallied.last.line < file.stream.run_starts.last_of_several()
    })
}

/// Moves each symptom to below its cause. A chain that holds an alarm goes before one that holds none, and one that
/// hangs from an earlier run, a routine error, one that has ceased or a fault that brought nothing down goes after those
/// that are more pressing.
pub fn by_cause<'a>(case: &Case, drafts: Vec<DraftFinding<'a>>) -> Vec<DraftFinding<'a>> {
    let positions: HashMap<_, usize> = drafts.iter().enumerate().map(|(at, draft)| (draft.pattern, at)).collect();
    let causes: Vec<Option<usize>> = drafts.iter().map(|draft| draft.cause.map(|cause| positions[&cause])).collect();
    let chain = |at| {
        let mut chain: Vec<usize> = std::iter::successors(Some(at), |&at| causes[at]).collect();
        chain.reverse();
        chain
    };
    let chains: Vec<Vec<usize>> = (0..drafts.len()).map(chain).collect();
    // Of the finding, and of anything beneath it.
    let mut urgencies = vec![Urgency::NoAlarm; drafts.len()];
    for (draft, chain) in drafts.iter().zip(&chains) {
        let urgency = Urgency::of(case, draft);
        chain.iter().for_each(|&at| urgencies[at] = urgencies[at].max(urgency));
    }
    let utmost = urgencies.iter().copied().max();
    let bystanders = bystanders(case, &drafts, &chains, &urgencies);
    let is_routine = |at: usize| case.catalogue.pattern(drafts[at].pattern).routine;
    // Retries that go on may be all that is left of what has ceased.
    let is_fault = |&at: &usize| !is_routine(at) || shows_part_down(case.catalogue, drafts[at].pattern);
    let utmost_fault = chains.iter().map(|chain| chain[0]).filter(is_fault).map(|at| urgencies[at]).max();
    let is_minor = |at: usize| {
        is_routine(at) && Some(urgencies[at]) < utmost
            || urgencies[at] == Urgency::Ceased && Some(Urgency::Ceased) < utmost_fault
            || bystanders[at]
    };
    // Of earlier runs, the latest comes first.
    let earlier_run = |at: usize| {
        let lead = &drafts[at].instances[0];
        (lead.is_alarm && is_of_earlier_run(case, lead)).then(|| Reverse(lead.lead().tallied.last.line))
    };
    let key = |(at, chain): (usize, Vec<usize>)| {
        (urgencies[at] == Urgency::NoAlarm, earlier_run(chain[0]), is_minor(chain[0]), chain)
    };
    let keys: Vec<_> = chains.into_iter().enumerate().map(key).collect();
    let mut keyed: Vec<_> = keys.into_iter().zip(drafts).collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    keyed.into_iter().map(|(_, draft)| draft).collect()
}
