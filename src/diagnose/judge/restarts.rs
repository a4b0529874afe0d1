//! What a runtime's list of containers says of an error in one of their runs.
//!
//! A container that is running need not be Ready, and one that loops runs for a moment each time. So only a long run
//! makes its forerunner's errors past.

use super::logged::{Judgement, Logged, QUIET};
use crate::{
    detect::documents::health::Run,
    model::duration::span,
    report::State,
    resolve::{case::Case, count, runs::History, series::PlacedSeries},
};

/// A program that cannot start has mostly given up by then.
const STARTED: i64 = 120;
/// Ten minutes of retries log more than this.
const FEW: u64 = 4;

/// The state of what ended before a run that has gone on for long.
pub fn as_earlier_run(case: &Case, placed: &PlacedSeries) -> Option<Judgement> {
    let (_, present) = restart(case, placed)?;
    (present.age >= QUIET).then(|| (State::Past, running_since(present)))
}

/// How a running container has left the series behind, where that is too little to call it past.
pub fn lapse(case: &Case, placed: &PlacedSeries) -> Option<String> {
    let pattern = placed.tallied.rule.and_then(|rule| case.catalogue.raised_by(rule));
    let pattern = pattern.map(|id| case.catalogue.pattern(id))?;
    let Some((ended, present)) = restart(case, placed) else {
        return pattern.routine.then(|| in_present_run(case, placed))?;
    };
    let ended_lasted = ended.age - present.age;
    let is_no_loop = ended_lasted >= QUIET && !pattern.outcome && !pattern.fatal && !placed.tallied.is_fatal;
    (is_no_loop || present.age >= ended_lasted.max(STARTED)).then(|| running_since(present))
}

/// For a routine error with no time, which would be logged on and on if its retries still failed.
fn in_present_run(case: &Case, placed: &PlacedSeries) -> Option<String> {
    let (own, _) = case.runs.with_id(case.file_of(placed).run_at(placed.tallied.passage))?;
    let is_stray = own.age >= QUIET && count::distinct(&[placed]).count <= FEW;
    let has_logged_on = own.age >= STARTED && Logged::new(case, None, &[placed]).is_overdue_by_lines();
    (own.is_running && placed.last.is_none() && (is_stray || has_logged_on))
        .then(|| format!("the container has been running for {}, and does not keep logging it", span(own.age)))
}

fn running_since(present: &Run) -> String {
    format!("the container was started again after it, and has been running for {}", span(present.age))
}

/// The run that the series is of, and the one that is running in its place.
fn restart<'a>(case: &Case<'a>, placed: &PlacedSeries) -> Option<(&'a Run, &'a Run)> {
    let logged_in = case.runs.with_id(case.file_of(placed).run_at(placed.tallied.passage));
    let (ended, History(runs)) = logged_in.or_else(|| backed_off(case, placed))?;
    // Where the list names no pods, the newest run may be a replica's.
    let is_restart = runs[0].is_running && !ended.is_running && runs[0].attempt > ended.attempt;
    (is_restart && !placed.tallied.holds_at_collection).then_some((ended, runs[0]))
}

/// The run before the newest, if the series is the kubelet's word that the container has stopped.
fn backed_off<'s, 'a>(case: &'s Case<'a>, placed: &PlacedSeries) -> Option<(&'a Run, &'s History<'a>)> {
    let pattern = case.catalogue.pattern(case.catalogue.raised_by(placed.tallied.rule?)?);
    let (pod, container) = placed.tallied.key.split_once(' ').filter(|_| pattern.outcome)?;
    let history = case.runs.of(pod, container)?;
    Some((history.0.get(1)?, history))
}
