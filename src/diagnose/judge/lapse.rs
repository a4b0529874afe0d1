//! Failures that were left behind with no sign of recovery. They are warnings, and their case is never clean.

use super::{restarts, state};
use crate::{
    aggregate::ansible::attempt::TaskResult,
    model::{duration::span, id::PatternId, stamp::DAY},
    report::State,
    resolve::{case::Case, series::PlacedSeries},
};

/// How the series of one instance were left behind, if all that are not past were.
pub fn reason(case: &Case, pattern: PatternId, series: &[&PlacedSeries]) -> Option<String> {
    let of_one = |&placed: &&PlacedSeries| of_task(case, placed).or_else(|| restarts::lapse(case, placed));
    let reason = series.iter().find_map(of_one)?;
    let rest: Vec<&PlacedSeries> = series.iter().copied().filter(|placed| of_one(placed).is_none()).collect();
    (rest.is_empty() || state::judge(case, Some(pattern), &rest).0 == State::Past).then_some(reason)
}

/// By the later runs of an Ansible log.
fn of_task(case: &Case, placed: &PlacedSeries) -> Option<String> {
    let (attempt, file) = (placed.attempt?, case.file_of(placed));
    if !matches!(attempt.outcome, TaskResult::Failed | TaskResult::EndedRun) {
        return None;
    }
    let host = &attempt.host;
    if attempt.is_bypassed {
        return Some(format!("its play later went well on {host}, but without running the task"));
    }
    let fate = match attempt.is_last_sequel_good {
        None => format!("{host} was never tried again"),
        Some(false) => format!("the last run on {host} failed too"),
        Some(true) => format!("{host} has only passed other plays since"),
    };
    if attempt.is_false_start && attempt.has_good_replay && attempt.outcome == TaskResult::EndedRun {
        return Some(format!("its run reached no host and the play later went well on others, but {fate}"));
    }
    let age = file.end? - placed.last?;
    let is_before_good_run = placed.tallied.last.line < file.stream.run_starts.last_good();
    let has_moved_on = attempt.has_good_replay || attempt.is_last_sequel_good == Some(true);
    (age > DAY && has_moved_on || age > 7 * DAY && is_before_good_run)
        .then(|| format!("the log goes on for {} and a later run went well, but {fate}", span(age)))
}
