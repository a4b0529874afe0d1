//! On which lines the runs of one stream begin, so that errors outside any task can be put down to a run.

use crate::decode::ansible::marks::Mark;

/// The lines that matter, or 0 where there is no such run.
#[derive(Debug, Default)]
pub struct Starts {
    /// Only Ansible writes to the stream, as to a `log_path`.
    pub is_own_log: bool,
    has_recap: bool,
    runs: u64,
    /// That of the last play, where the log names it.
    process: Vec<u8>,
    /// Of the last three runs, the latest first.
    latest: [u64; 3],
    /// Whether no host has failed in the last run's recap. None until that begins.
    is_last_good: Option<bool>,
    earlier_good: u64,
}

impl Starts {
    /// A run begins with the first play after a recap, or with another process's, since an error may end one without a
    /// recap.
    pub fn follow(&mut self, mark: &Mark, line: u64, process: &[u8], is_in_own_log: bool) {
        match mark {
            Mark::Play(_) if self.runs == 0 || self.is_last_good.is_some() || self.process != process => {
                process.clone_into(&mut self.process);
                self.earlier_good = self.last_good();
                self.latest = [line, self.latest[0], self.latest[1]];
                (self.runs, self.is_last_good) = (self.runs + 1, None);
            }
            Mark::Recap { failed, unreachable, .. } => {
                self.is_own_log = is_in_own_log && (self.is_own_log || !self.has_recap);
                self.has_recap = true;
                *self.is_last_good.get_or_insert(true) &= *failed == 0 && *unreachable == 0;
            }
            _ => {}
        }
    }

    /// Where the last run begins, if there was one before it.
    pub fn last_of_several(&self) -> u64 {
        if self.runs > 1 { self.latest[0] } else { 0 }
    }

    /// Whether a run begins below the line.
    pub fn has_run_after(&self, line: u64) -> bool {
        line < self.latest[0]
    }

    /// Whether three runs or more begin below the line, and no host failed in the last.
    pub fn ends_well_long_after(&self, line: u64) -> bool {
        self.is_last_good == Some(true) && line < self.latest[2]
    }

    /// Where the last run begins in which no host failed.
    pub fn last_good(&self) -> u64 {
        if self.is_last_good == Some(true) { self.latest[0] } else { self.earlier_good }
    }
}
