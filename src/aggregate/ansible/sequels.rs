//! What later runs of the same stream make of a failure.

use std::collections::HashMap;

use super::{attempt::Attempt, run::Run};
use crate::decode::ansible::marks::Status;

/// A failure, and what has become of its play.
#[derive(Debug)]
struct Setback {
    failure: u32,
    play_name: String,
    /// The task before it, if that tells one playbook from another.
    landmark: Option<String>,
    /// How many tasks into its play it came.
    depth: u32,
    replay: Replay,
}

/// What the run that is going on has done with a failure's play, on its host.
#[derive(Debug, Default)]
struct Replay {
    has_begun: bool,
    /// It has got as far as the failure did, as a run with `--tags` may not.
    is_as_deep: bool,
    has_skipped_task: bool,
}

/// The failures that a later run may clear.
#[derive(Debug, Default)]
pub struct Sequels {
    /// By host, play and task.
    by_task: HashMap<[String; 3], Vec<u32>>,
    /// By host alone, since a mended task may have another name, or be gone.
    by_host: HashMap<String, Vec<Setback>>,
    /// By play alone, since a host may have another name.
    by_play: HashMap<String, Vec<u32>>,
    /// By host: the failures to reach it, which end when it answers.
    unreached: HashMap<String, Vec<u32>>,
}

impl Sequels {
    /// Files a failure of the run's current task.
    pub fn add(&mut self, run: &Run, host: &str, failure: u32, is_unreachable: bool) {
        // The first task of most plays gathers facts, and one with no name shows its module.
        let is_telling = |task: &String| task.contains(' ') && run.depth() > 2;
        let landmark = Some(run.previous_task.clone()).filter(is_telling);
        let setback = Setback {
            failure,
            play_name: run.play_name.clone(),
            landmark,
            depth: run.depth(),
            replay: Replay::default(),
        };
        self.by_task.entry(task_key(run, host)).or_default().push(failure);
        self.by_host.entry(host.to_owned()).or_default().push(setback);
        self.by_play.entry(run.play_name.clone()).or_default().push(failure);
        if is_unreachable {
            self.unreached.entry(host.to_owned()).or_default().push(failure);
        }
    }

    /// Notes the plays that the host is going through again.
    pub fn note_result(&mut self, run: &Run, host: &str, status: Status, attempts: &[Attempt]) {
        for setback in self.by_host.get_mut(host).into_iter().flatten().rev().take(100) {
            let Attempt { task, play, .. } = &attempts[setback.failure as usize];
            // A play with no name shows its hosts instead, such as `all`, which many playbooks share.
            let is_known = run.play_name.contains(' ')
                || setback.landmark.as_ref() == Some(&run.task)
                || share_role(task, &run.task);
            // A task that has been given a condition or `ignore_errors` never passes, but its play does.
            let is_same_task = *task == run.task && task.contains(' ');
            if setback.play_name == run.play_name && *play != run.play {
                setback.replay.has_begun |= is_same_task || status == Status::Ok && is_known;
                setback.replay.is_as_deep |= is_same_task || run.depth() >= setback.depth;
                setback.replay.has_skipped_task |= is_same_task && status == Status::Skipped;
            }
        }
    }

    /// Clears the failures of earlier runs to reach the host.
    pub fn note_answer(&mut self, run: &Run, host: &str, is_ad_hoc: bool, attempts: &mut [Attempt]) {
        if let Some(failures) = self.unreached.get_mut(host) {
            let earlier = failures.partition_point(|&it| is_ad_hoc || attempts[it as usize].play < run.first_play);
            failures.drain(..earlier).for_each(|failure| attempts[failure as usize].pass_later());
        }
    }

    /// Clears the earlier failures of the task that has passed.
    pub fn note_pass(&mut self, run: &Run, host: &str, attempts: &mut [Attempt]) {
        if !self.by_task.is_empty()
            && !run.task.is_empty()
            && let Some(failures) = self.by_task.get_mut(&task_key(run, host))
        {
            // Within one play, a task of the same name is another task.
            let cleared: Vec<u32> = failures.extract_if(.., |it| attempts[*it as usize].play != run.play).collect();
            cleared.into_iter().for_each(|failure| attempts[failure as usize].pass_later());
        }
    }

    /// At a host's row of the recap, while the run still has its failures.
    pub fn before_recap(&mut self, run: &Run, host: &str, is_good: bool, attempts: &mut [Attempt]) {
        for (failure, _) in run.failures.get(host).into_iter().flatten() {
            attempts[*failure as usize].is_false_start = !run.has_reached_host;
        }
        if let Some(failures) = self.by_play.get_mut(&run.play_name).filter(|_| is_good) {
            // The hosts that fail in this very run are not made good by its others.
            let earlier = failures.partition_point(|&it| attempts[it as usize].play < run.first_play);
            for failure in failures.drain(..earlier) {
                attempts[failure as usize].has_good_replay = true;
            }
        }
    }

    /// Once the row is settled: a good run clears the failures of the plays that it went through again.
    pub fn after_recap(&mut self, run: &Run, host: &str, is_good: bool, attempts: &mut [Attempt]) {
        for setback in self.by_host.get_mut(host).into_iter().flatten().rev().take(1000) {
            let attempt = &mut attempts[setback.failure as usize];
            if attempt.play < run.first_play {
                attempt.is_last_sequel_good = Some(is_good);
            }
            let replay = std::mem::take(&mut setback.replay);
            if replay.has_begun && is_good {
                if replay.is_as_deep && !replay.has_skipped_task {
                    attempt.pass_later();
                } else {
                    attempt.is_bypassed = true;
                }
            }
        }
    }
}

fn task_key(run: &Run, host: &str) -> [String; 3] {
    [host.to_owned(), run.play_name.clone(), run.task.clone()]
}

/// A role's tasks are shown as `role : task`.
fn share_role(task: &str, other: &str) -> bool {
    task.split_once(" : ").zip(other.split_once(" : ")).is_some_and(|((role, _), (other, _))| role == other)
}
