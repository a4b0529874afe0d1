//! Follows the Ansible runs of one stream, to tell which failures were real.

use std::collections::HashMap;

use super::{
    attempt::{Attempt, TaskResult},
    run::{Run, SURELY},
    sequels::Sequels,
};
use crate::decode::ansible::marks::{Mark, Status};

/// With no recap to say so, a host that ran this many more tasks was rescued; fewer may be an `always` block.
const CARRIED_ON: u32 = 5;

/// The runs of one stream, and the failures that a later one may clear.
#[derive(Debug, Default)]
pub struct Runs {
    /// By a hash of the pid, since runs that share a `log_path` interleave.
    runs: HashMap<u64, Run>,
    process: u64,
    sequels: Sequels,
    marks: u32,
    is_cut_short: bool,
}

impl Runs {
    pub fn is_in_task(&self) -> bool {
        self.runs.get(&self.process).is_some_and(|run| run.is_open)
    }

    /// Returns the attempt that the marked line belongs to, if it is a failure. None for a failure
    /// summary means that it only repeats what is known.
    pub fn follow(&mut self, mark: &Mark, process: &[u8], attempts: &mut Vec<Attempt>) -> Option<u32> {
        let process = xxhash_rust::xxh3::xxh3_64(process);
        // Echoes come from worker processes.
        if !matches!(mark, Mark::Echo | Mark::Origin) && self.process != process && self.runs.len() < 1000 {
            self.process = process;
        }
        let run = self.runs.entry(self.process).or_default();
        self.marks = self.marks.wrapping_add(1);
        match mark {
            Mark::Play(name) => {
                if !run.has_play {
                    (run.first_play, run.has_reached_host) = (self.marks, false);
                }
                (run.play, run.play_name, run.has_play, run.is_open) = (self.marks, name.clone(), true, true);
                run.step_of_play = run.step;
            }
            Mark::Task(name) => {
                // An excerpt may lack the banner of its play.
                run.play = if run.is_open { run.play } else { self.marks };
                run.begin(name);
            }
            Mark::Result { host, status, is_ad_hoc, is_delegated } => {
                if *is_ad_hoc {
                    run.begin("");
                }
                if *status == Status::Ok && !is_delegated {
                    self.sequels.note_answer(run, host, *is_ad_hoc, attempts);
                }
                let attempt = self.result(host, *status, *is_ad_hoc, attempts)?;
                attempts[attempt as usize].is_ad_hoc = *is_ad_hoc;
                return Some(attempt);
            }
            Mark::Ignoring => run.ignore(attempts),
            Mark::Recap { host, failed, unreachable, rescued } => {
                (run.has_play, run.is_open) = (false, false);
                let failed = failed.saturating_add(*unreachable);
                self.sequels.before_recap(run, host, failed == 0, attempts);
                let (unseen, lacks_recap) = run.recap(host, failed, *rescued, attempts);
                self.is_cut_short |= lacks_recap;
                self.sequels.after_recap(run, host, failed == 0, attempts);
                return unseen;
            }
            Mark::Summary { host, task }
                if !attempts
                    .iter()
                    .rev()
                    .take(1000)
                    .any(|it| it.task == *task && !matches!(it.outcome, TaskResult::Passed | TaskResult::Name)) =>
            {
                run.begin(task);
                run.is_open = false;
                run.step += 1;
                return run.attempt(host, TaskResult::EndedRun, attempts);
            }
            Mark::Summary { .. } | Mark::Echo | Mark::Connection | Mark::Origin => {}
        }
        None
    }

    /// The attempt for a match in the current banner.
    pub fn name(&mut self, attempts: &mut Vec<Attempt>) -> Option<u32> {
        self.runs.get_mut(&self.process)?.attempt("", TaskResult::Name, attempts)
    }

    /// The attempt for what a task printed without failing.
    pub fn output(&mut self, may_explain: bool, attempts: &mut Vec<Attempt>) -> Option<u32> {
        let run = self.runs.get_mut(&self.process)?;
        let attempt = run.attempt(&run.last_host.clone(), TaskResult::Passed, attempts)?;
        if may_explain && run.outputs.last() != Some(&attempt) {
            run.outputs.push(attempt);
        }
        Some(attempt)
    }

    fn result(&mut self, host: &str, status: Status, is_ad_hoc: bool, attempts: &mut Vec<Attempt>) -> Option<u32> {
        let run = self.runs.get_mut(&self.process)?;
        host.clone_into(&mut run.last_host);
        let is_earlier = |attempt: u32| run.current.binary_search(&attempt).is_err();
        for (failure, since) in run.failures.get_mut(host).into_iter().flatten().rev().take(100) {
            if is_earlier(*failure) && status != Status::Skipped {
                let Attempt { play, step, .. } = attempts[*failure as usize];
                *since = match *since {
                    _ if is_ad_hoc && status == Status::Ok => SURELY,
                    since if play == run.play && since != SURELY => run.step.saturating_sub(step).min(since + 1),
                    0 => 0,
                    _ => SURELY,
                };
            }
        }
        run.has_reached_host |= status != Status::Unreachable;
        self.sequels.note_result(run, host, status, attempts);
        if status == Status::Ok {
            self.sequels.note_pass(run, host, attempts);
        }
        if matches!(status, Status::Ok | Status::Skipped) {
            return None;
        }
        let attempt = run.attempt(host, TaskResult::Failed, attempts)?;
        let failures = run.failures.entry(host.to_owned()).or_default();
        if failures.last().is_none_or(|last| last.0 != attempt) {
            failures.push((attempt, 0));
            self.sequels.add(run, host, attempt, status == Status::Unreachable);
        }
        Some(attempt)
    }

    /// Settles the runs that have no recap, and returns whether any was a whole playbook's.
    pub fn finish(&mut self, attempts: &mut [Attempt]) -> bool {
        for (_, mut run) in self.runs.drain() {
            self.is_cut_short |= run.has_play;
            for (failure, since) in std::mem::take(&mut run.failures).into_values().flatten() {
                run.settle(
                    failure,
                    if since >= CARRIED_ON { TaskResult::Rescued } else { TaskResult::Failed },
                    attempts,
                );
            }
        }
        // Output explains nothing once the failure after it has passed.
        for at in 0..attempts.len() {
            if let TaskResult::PrecededFailure { failure } = attempts[at].outcome
                && attempts[failure as usize].outcome == TaskResult::PassedLater
            {
                attempts[at].outcome = TaskResult::Passed;
            }
        }
        self.is_cut_short
    }
}
