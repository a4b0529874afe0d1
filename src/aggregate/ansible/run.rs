//! Where one run of a playbook has got to, and what its recap makes of its failures.

use std::collections::HashMap;

use super::attempt::{Attempt, TaskResult};

/// In place of a number of tasks: the host went on to the next play, which one that failed never does.
pub const SURELY: u32 = u32::MAX;

/// Playbooks print logs in the last few tasks before they give up.
const SHORTLY_BEFORE: u32 = 10;
const MAX_ATTEMPTS: usize = 50_000;

/// One run, as far as it has been read.
#[derive(Debug, Default)]
pub struct Run {
    /// No two plays of a stream share this.
    pub play: u32,
    pub first_play: u32,
    pub play_name: String,
    pub task: String,
    pub previous_task: String,
    pub step: u32,
    pub step_of_play: u32,
    /// Each host's failures that nothing has excused, and how many tasks it ran after each.
    pub failures: HashMap<String, Vec<(u32, u32)>>,
    pub outputs: Vec<u32>,
    /// The attempts of the current task.
    pub current: Vec<u32>,
    pub last_host: String,
    pub has_play: bool,
    pub is_open: bool,
    pub has_reached_host: bool,
}

impl Run {
    pub fn begin(&mut self, task: &str) {
        std::mem::swap(&mut self.task, &mut self.previous_task);
        task.clone_into(&mut self.task);
        (self.step, self.is_open) = (self.step + 1, true);
        self.current.clear();
        self.last_host.clear();
    }

    /// How many tasks of its play have begun.
    pub fn depth(&self) -> u32 {
        self.step - self.step_of_play
    }

    /// The items of a loop share one attempt.
    pub fn attempt(&mut self, host: &str, outcome: TaskResult, attempts: &mut Vec<Attempt>) -> Option<u32> {
        let is_same =
            |&&known: &&u32| attempts[known as usize].host == host && attempts[known as usize].outcome == outcome;
        if let Some(&known) = self.current.iter().rev().take(100).find(is_same) {
            return Some(known);
        }
        if attempts.len() >= MAX_ATTEMPTS {
            return None;
        }
        attempts.push(Attempt {
            host: host.to_owned(),
            task: self.task.clone(),
            outcome,
            seen: Vec::new(),
            is_last_sequel_good: None,
            has_good_replay: false,
            is_false_start: false,
            is_bypassed: false,
            is_ad_hoc: false,
            play: self.play,
            step: self.step,
        });
        self.current.push(attempts.len() as u32 - 1);
        self.current.last().copied()
    }

    /// `...ignoring` names no host, but comes once for each, after its failure.
    pub fn ignore(&mut self, attempts: &mut [Attempt]) {
        if let Some(&failure) =
            self.current.iter().rev().take(1000).find(|&&it| attempts[it as usize].outcome == TaskResult::Failed)
        {
            let attempt = &mut attempts[failure as usize];
            attempt.outcome = TaskResult::Ignored;
            self.failures.entry(attempt.host.clone()).or_default().pop_if(|last| last.0 == failure);
        }
    }

    /// Returns an attempt if the recap counts a failure that the log does not show, and whether a
    /// failure belongs to an earlier run that has no recap of its own.
    pub fn recap(
        &mut self,
        host: &str,
        failed: u32,
        rescued: Option<u32>,
        attempts: &mut Vec<Attempt>,
    ) -> (Option<u32>, bool) {
        let (failures, mut lacks_recap) = (self.failures.remove(host).unwrap_or_default(), false);
        for (from_last, &(failure, since)) in (0..).zip(failures.iter().rev()) {
            let is_foreign = since == 0 && attempts[failure as usize].play != self.play && rescued.unwrap_or(0) == 0;
            lacks_recap |= is_foreign && failed == 0;
            // Before Ansible 2.8 the recap counts rescued tasks as failed.
            let outcome = match (since, rescued) {
                _ if failed == 0 && is_foreign => TaskResult::Failed,
                _ if failed == 0 => TaskResult::Rescued,
                (_, Some(_)) if from_last < failed => TaskResult::EndedRun,
                (0, _) => TaskResult::EndedRun,
                (_, None) if from_last == 0 && since != SURELY => TaskResult::Failed,
                _ => TaskResult::Rescued,
            };
            self.settle(failure, outcome, attempts);
        }
        self.begin("");
        self.is_open = false;
        (
            if failed > 0 && failures.is_empty() { self.attempt(host, TaskResult::EndedRun, attempts) } else { None },
            lacks_recap,
        )
    }

    pub fn settle(&self, failure: u32, outcome: TaskResult, attempts: &mut [Attempt]) {
        let Attempt { outcome: TaskResult::Failed, step, .. } = attempts[failure as usize] else { return };
        attempts[failure as usize].outcome = outcome;
        let before = &self.outputs[..self.outputs.partition_point(|&output| output < failure)];
        for &output in before.iter().rev().take(100).take_while(|_| outcome != TaskResult::Rescued) {
            let is_near = attempts[output as usize].step + SHORTLY_BEFORE >= step;
            if is_near && attempts[output as usize].host == attempts[failure as usize].host {
                attempts[output as usize].outcome = TaskResult::PrecededFailure { failure };
            }
        }
    }
}
