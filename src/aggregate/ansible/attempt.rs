//! One task on one host, and what came of it.

use crate::model::id::PatternId;

/// One task on one host, where it failed or printed something that matched.
#[derive(Debug, Clone)]
pub struct Attempt {
    pub host: String,
    pub task: String,
    pub outcome: TaskResult,
    /// The patterns seen so far, so that a result that is printed again counts once.
    pub seen: Vec<PatternId>,
    /// For a failure: whether the last of its host's later runs, of whatever playbook, went well. None if it had none.
    pub is_last_sequel_good: Option<bool>,
    /// For a failure: its play later went well, on whatever host.
    pub has_good_replay: bool,
    /// For a failure: its run reached no host at all, as when the inventory is wrong.
    pub is_false_start: bool,
    /// For a failure: its play later went well on its host, but left the task out.
    pub is_bypassed: bool,
    /// It is a command of `ansible`, and no playbook's task.
    pub is_ad_hoc: bool,
    pub(super) play: u32,
    pub(super) step: u32,
}

impl Attempt {
    /// Notes that a later run has made good a failure that still stood.
    pub(super) fn pass_later(&mut self) {
        if matches!(self.outcome, TaskResult::Failed | TaskResult::EndedRun) {
            self.outcome = TaskResult::PassedLater;
        }
    }
}

/// What came of an attempt.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TaskResult {
    /// It failed, and nothing more is known.
    Failed,
    /// It failed, and the recap counts it.
    EndedRun,
    Ignored,
    Rescued,
    PassedLater,
    Passed,
    /// The match is in the task's name.
    Name,
    /// It passed, and its output may show why the run failed soon after.
    PrecededFailure {
        failure: u32,
    },
}
