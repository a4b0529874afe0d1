//! Follows the Ansible runs of one stream, to tell which failures were real.

use std::collections::HashMap;

use super::{
    attempt::{Attempt, TaskResult},
    run::{Run, SURELY},
};
use crate::decode::ansible::marks::{Mark, Status};

/// With no recap to say so, a host that ran this many more tasks was rescued; fewer may be an `always` block.
const CARRIED_ON: u32 = 5;

/// A failure, and what has become of its play.
#[derive(Debug)]
struct Setback {
    failure: u32,
    play_name: String,
    /// The task before it, if that tells one playbook from another.
    landmark: Option<String>,
    /// The host is going through that play once more.
    is_replayed: bool,
}

/// The runs of one stream, and the failures that a later one may clear.
#[derive(Debug, Default)]
pub struct Runs {
    /// By a hash of the pid, since runs that share a `log_path` interleave.
    runs: HashMap<u64, Run>,
    process: u64,
    /// Failures by host, play and task, for a later run to clear.
    standing: HashMap<[String; 3], Vec<u32>>,
    /// The same by host alone, since a mended task may have another name, or be gone.
    setbacks: HashMap<String, Vec<Setback>>,
    /// By play, for a good run on any host to note.
    by_play: HashMap<String, Vec<u32>>,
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
            Mark::Result { host, status, is_ad_hoc } => {
                if *is_ad_hoc {
                    run.begin("");
                }
                return self.result(host, *status, *is_ad_hoc, attempts);
            }
            Mark::Ignoring => run.ignore(attempts),
            Mark::Recap { host, failed, unreachable, rescued } => {
                (run.has_play, run.is_open) = (false, false);
                let failed = failed.saturating_add(*unreachable);
                for (failure, _) in run.failures.get(host).into_iter().flatten() {
                    attempts[*failure as usize].is_false_start = !run.has_reached_host;
                }
                if let Some(failures) = self.by_play.get_mut(&run.play_name).filter(|_| failed == 0) {
                    // The hosts that fail in this very run are not made good by its others.
                    let earlier = failures.partition_point(|&it| attempts[it as usize].play < run.first_play);
                    failures.drain(..earlier).for_each(|it| attempts[it as usize].has_good_replay = true);
                }
                let (unseen, lacks_recap) = run.recap(host, failed, *rescued, attempts);
                self.is_cut_short |= lacks_recap;
                self.review_setbacks(host, failed == 0, attempts);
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
        let key = || [host.to_owned(), run.play_name.clone(), run.task.clone()];
        // A task that has been given a condition or `ignore_errors` never passes, but its play does.
        for setback in self.setbacks.get_mut(host).into_iter().flatten().rev().take(100) {
            let Attempt { task, play, .. } = &attempts[setback.failure as usize];
            setback.is_replayed |=
                setback.play_name == run.play_name && *task == run.task && task.contains(' ') && *play != run.play;
        }
        run.has_reached_host |= status != Status::Unreachable;
        match status {
            Status::Skipped => None,
            Status::Ok => {
                // A play with no name shows its hosts instead, such as `all`, which many playbooks share.
                for setback in self.setbacks.get_mut(host).into_iter().flatten().rev().take(100) {
                    let failure = &attempts[setback.failure as usize];
                    let is_known = setback.landmark.as_ref() == Some(&run.task) || share_role(&failure.task, &run.task);
                    setback.is_replayed |= setback.play_name == run.play_name
                        && (run.play_name.contains(' ') || is_known)
                        && failure.play != run.play;
                }
                if !self.standing.is_empty() && !run.task.is_empty() {
                    // Within one play, a task of the same name is another task.
                    let is_older = |failure: &mut u32| attempts[*failure as usize].play != run.play;
                    let older: Vec<u32> = self.standing.get_mut(&key())?.extract_if(.., is_older).collect();
                    for failure in older {
                        let outcome = &mut attempts[failure as usize].outcome;
                        if matches!(outcome, TaskResult::Failed | TaskResult::EndedRun) {
                            *outcome = TaskResult::PassedLater;
                        }
                    }
                }
                None
            }
            Status::Failed | Status::Unreachable => {
                let key = key();
                let attempt = run.attempt(host, TaskResult::Failed, attempts)?;
                let failures = run.failures.entry(host.to_owned()).or_default();
                if failures.last().is_none_or(|last| last.0 != attempt) {
                    failures.push((attempt, 0));
                    // The first task of most plays gathers facts, and one with no name shows its module.
                    let is_telling = |task: &String| task.contains(' ') && run.step > run.step_of_play + 2;
                    let (play_name, landmark) =
                        (run.play_name.clone(), Some(run.previous_task.clone()).filter(is_telling));
                    let setback = Setback { failure: attempt, play_name, landmark, is_replayed: false };
                    self.setbacks.entry(host.to_owned()).or_default().push(setback);
                    self.by_play.entry(run.play_name.clone()).or_default().push(attempt);
                    self.standing.entry(key).or_default().push(attempt);
                }
                Some(attempt)
            }
        }
    }

    /// At a host's recap: a good run clears the failures of the plays that it went through again.
    fn review_setbacks(&mut self, host: &str, is_good: bool, attempts: &mut [Attempt]) {
        for setback in self.setbacks.get_mut(host).into_iter().flatten().rev().take(1000) {
            let (attempt, is_replayed) =
                (&mut attempts[setback.failure as usize], std::mem::take(&mut setback.is_replayed));
            attempt.has_good_sequel |= is_good;
            if is_good && is_replayed && matches!(attempt.outcome, TaskResult::Failed | TaskResult::EndedRun) {
                attempt.outcome = TaskResult::PassedLater;
            }
        }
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

/// A role's tasks are shown as `role : task`.
fn share_role(task: &str, other: &str) -> bool {
    task.split_once(" : ").zip(other.split_once(" : ")).is_some_and(|((role, _), (other, _))| role == other)
}
