//! Whether a problem is still there. `past` always rests on a sign of recovery.

use std::collections::BTreeMap;

use super::{
    logged::{Judgement, Logged, QUIET},
    programs::is_ansible_error,
    restarts,
};
use crate::{
    aggregate::ansible::attempt::TaskResult,
    catalogue::language::pattern::Block,
    model::id::PatternId,
    report::State,
    resolve::{case::Case, series::PlacedSeries, sources::Writer},
};

/// The worst state among series of one pattern, or of one template if there is no pattern.
pub fn judge(case: &Case, pattern: Option<PatternId>, series: &[&PlacedSeries]) -> Judgement {
    let mut by_writer: BTreeMap<_, Vec<&PlacedSeries>> = BTreeMap::new();
    let mut judgements = Vec::new();
    for &placed in series {
        let PlacedSeries { source, tallied, last, .. } = placed;
        let log = match Writer::new(&tallied.program, tallied.clock, source, case.file_of(placed)) {
            Writer::Unnamed(_, log) => log,
            Writer::Program(_) => None,
        };
        match as_history(case, placed)
            .or_else(|| as_earlier_run(case, placed))
            .or_else(|| restarts::as_earlier_run(case, placed))
            .or_else(|| settled(placed).map(|(state, reason)| (state, reason.into())))
        {
            Some(judgement) => judgements.push(judgement),
            None => {
                let writer = (source, &tallied.program, log, tallied.object.is_some(), last.is_some());
                by_writer.entry(writer).or_default().push(placed);
            }
        }
    }
    judgements.extend(by_writer.values().map(|series| by_time(case, pattern, series)));
    judgements.into_iter().rev().max_by_key(|judgement| judgement.0).unwrap_or((State::Unknown, String::new()))
}

/// The state of what later evidence supersedes.
fn as_history(case: &Case, placed: &PlacedSeries) -> Option<Judgement> {
    if case.bundle_of(placed).is_some_and(|bundle| bundle.is_superseded) {
        return Some((State::Past, "it stands in an older snapshot, which the bundle around it supersedes".into()));
    }
    if case.file_of(placed).is_of_installation {
        return Some((State::Past, "it stands in a log of the installation, and the system has run since".into()));
    }
    let success = case.later_success(placed).filter(|_| placed.attempt.is_none() && placed.tallied.object.is_none())?;
    Some((State::Past, format!("the run succeeded later ({}:{})", success.path, success.tallied.last.line)))
}

/// The state of an error outside any task, which a later Ansible run of the same log supersedes.
fn as_earlier_run(case: &Case, placed: &PlacedSeries) -> Option<Judgement> {
    let (starts, last) = (&case.file_of(placed).stream.run_starts, &placed.tallied.last);
    let is_ansibles = starts.is_own_log || is_ansible_error(&last.text);
    (placed.attempt.is_none() && is_ansibles && last.line < starts.last_good())
        .then(|| (State::Past, format!("a later run went well ({}:{})", placed.path, starts.last_good())))
}

/// The state where it does not depend on time.
fn settled(placed: &PlacedSeries) -> Option<(State, &'static str)> {
    if placed.tallied.holds_at_collection {
        return Some((State::Active, "it stands in the status at collection"));
    }
    if placed.tallied.is_over {
        return Some((State::Past, "a later row about the same object shows that it has ended"));
    }
    if placed.tallied.is_overflow {
        return Some((State::Unknown, "it is in too many places to follow each"));
    }
    Some(match placed.attempt?.outcome {
        TaskResult::EndedRun => (State::Active, "the task failed, and the run ended with it"),
        TaskResult::Failed => (State::Unknown, "the task failed, and nothing shows that it passed later"),
        TaskResult::PrecededFailure { .. } => (State::Unknown, "a task printed it shortly before the run failed"),
        TaskResult::Ignored => (State::Past, "Ansible ignored the failure"),
        TaskResult::Rescued => (State::Past, "the playbook carried on after the failure"),
        TaskResult::PassedLater => (State::Past, "the task, or its whole play, later passed on this host"),
        TaskResult::Name => (State::Past, "it is only the name of a task or play"),
        TaskResult::Passed => (State::Past, "the task that printed it passed"),
    })
}

/// The state of what one program logged at one source. A clearing message comes first, then the status, then silence.
fn by_time(case: &Case, id: Option<PatternId>, series: &[&PlacedSeries]) -> Judgement {
    let pattern = id.map(|id| case.catalogue.pattern(id));
    let logged = Logged::new(case, pattern, series);
    let latest = logged.latest;
    let clears = id.into_iter().flat_map(|id| case.catalogue.block(id, Block::Clear));
    let cleared = clears.flat_map(|rule| case.recoveries(rule, latest)).find(|clear| is_cleared_by(latest, clear));
    let cleared = cleared
        .map(|it| (State::Past, format!("a later message shows recovery ({}:{})", it.path, it.tallied.last.line)));
    let needs_time = pattern.is_some_and(|pattern| pattern.fatal);
    let Some(last) = latest.last else {
        let judgement =
            cleared.filter(|_| !needs_time).or_else(|| logged.by_last_words()).or_else(|| logged.by_lines());
        return judgement
            .or_else(|| logged.by_surroundings())
            .unwrap_or((State::Unknown, "it was logged with no time".into()));
    };
    let collected = case.bundle_of(latest).and_then(|bundle| bundle.collected).and(case.now(latest));
    let own_end =
        case.sources.get(&latest.source).and_then(|heard| heard.end()).max(collected).unwrap_or(last).max(last);
    let now = case.now(latest).unwrap_or(own_end).max(own_end);
    // What comes and goes is not over at its first sign of recovery.
    let wait = if needs_time { QUIET } else { 0 }.max(logged.long_enough);
    let judgement = cleared.filter(|_| own_end - last >= wait).or_else(|| logged.by_last_words());
    judgement.or_else(|| logged.by_status(last, now)).unwrap_or_else(|| {
        if now - last > QUIET {
            return logged.by_logging_on(last, now);
        }
        let what = if collected.is_some() { "collection" } else { "the end of the logs" };
        (State::Active, format!("last seen within 10 minutes of {what}"))
    })
}

fn is_cleared_by(placed: &PlacedSeries, clear: &PlacedSeries) -> bool {
    let (here, there) = (&placed.place().pod, &clear.place().pod);
    let is_below = placed.is_in_stream_of(clear) && clear.tallied.last.line > placed.tallied.last.line;
    let is_later = match (placed.last, clear.last) {
        (Some(failed), Some(recovered)) => recovered > failed || recovered == failed && is_below,
        _ => is_below,
    };
    is_later && (here.is_empty() || there.is_empty() || here == there)
}
