//! What the later runs of an Ansible log have left behind.

use crate::{
    aggregate::ansible::attempt::TaskResult,
    diagnose::judge::programs::is_ansible_error,
    model::{duration::span, stamp::DAY},
    resolve::{case::Case, series::PlacedSeries},
};

/// For what Ansible said outside any playbook's task, which its user read before running the next.
pub fn of_command(case: &Case, placed: &PlacedSeries) -> Option<String> {
    let last = &placed.tallied.last;
    let starts = &case.file_of(placed).stream.run_starts;
    // Output with no times may be that of one command, which goes on after such an error.
    let is_command = placed.attempt.map_or_else(
        || is_ansible_error(&last.text) && placed.last.is_some(),
        |it| it.is_ad_hoc && it.outcome == TaskResult::Failed,
    );
    (is_command && starts.has_run_after(last.line)).then(|| "a playbook was run after it".into())
}

/// By the later runs of an Ansible log.
pub fn of_task(case: &Case, placed: &PlacedSeries) -> Option<String> {
    let (attempt, file) = (placed.attempt?, case.file_of(placed));
    // What a task printed before a failure goes with that.
    let attempt = match attempt.outcome {
        TaskResult::PrecededFailure { failure } => &file.stream.attempts[failure as usize],
        _ => attempt,
    };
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
    let (starts, line) = (&file.stream.run_starts, placed.tallied.last.line);
    // Runs of other plays on other hosts say nothing of it.
    let is_taken_up = attempt.is_last_sequel_good.is_some() || attempt.has_good_replay;
    if is_taken_up && starts.ends_well_long_after(line) {
        return Some(format!("several runs followed and the last went well, but {fate}"));
    }
    let age = file.end? - placed.last?;
    (age > DAY && line < starts.last_good())
        .then(|| format!("the log goes on for {} and a later run went well, but {fate}", span(age)))
}
