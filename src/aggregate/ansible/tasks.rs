//! Decides which task's result each of Ansible's lines belongs to, and which only echo one.

use super::{runs::Runs, starts::Starts};
use crate::{
    aggregate::{located::LocatedHit, series_table::SeriesTable},
    decode::ansible::{
        marks::{Mark, Status},
        task_result,
    },
    detect::hits::{Hit, part},
    model::{id::StreamId, record::Wrapper},
};

const MAX_HELD: usize = 256;
/// ansible-core shows at most this many lines of source under `Origin:`.
const SOURCE_LINES: u64 = 5;

/// The routing of one stream's lines.
#[derive(Default)]
pub struct Tasks {
    runs: Runs,
    /// How Ansible's lines are wrapped here, and by whom.
    ansible: (Wrapper, u64),
    voice: Voice,
    source_until: u64,
    starts: Starts,
    /// Cowsay draws a banner below the line that has the pid, so such a log's runs cannot be told apart by it.
    has_bare_banners: bool,
    /// Lines of a task that wait for its result.
    held: Vec<Held>,
}

/// What the last Ansible mark says of the lines below it.
#[derive(Default, Clone, Copy, PartialEq)]
enum Voice {
    #[default]
    Banner,
    Echo,
    Passed,
    Failed(u32),
    Recap,
    Summary,
}

struct Held {
    line: u64,
    hit: Hit,
    bytes: Vec<u8>,
    voice: Voice,
}

impl Tasks {
    /// Files the hit, holds it for a result, or drops it. A line that is not Ansible's is filed as it is.
    pub fn route(&mut self, located: LocatedHit, table: &mut SeriesTable) {
        match located.hit.mark() {
            Some(mark) => self.marked(mark, located, table),
            None if located.hit.matches.is_some() => self.unmarked(located, table),
            None => {}
        }
    }

    /// Files what waits for a result, except echoes, which the result is sure to repeat.
    pub fn stop_waiting(&mut self, table: &mut SeriesTable, stream: StreamId) {
        for held in self.held.extract_if(.., |held| held.voice != Voice::Echo) {
            held.insert(table, stream, None);
        }
    }

    /// Files what still waits, and settles the runs that have no recap.
    pub fn finish(mut self, table: &mut SeriesTable, id: StreamId) {
        self.held.iter().for_each(|held| held.insert(table, id, None));
        let stream = &mut table.tally.streams[id];
        stream.run_starts = self.starts;
        stream.is_cut_short = self.runs.finish(&mut stream.attempts);
    }

    fn marked(&mut self, mark: &Mark, located: LocatedHit, table: &mut SeriesTable) {
        let (id, hit) = (located.stream, located.hit);
        if *mark == Mark::Connection {
            let voice = std::mem::replace(&mut self.voice, Voice::Echo);
            self.hold(&located, table);
            self.voice = voice;
            return;
        }
        self.ansible = (hit.wrapper, hit.origin);
        if let Voice::Failed(failure) = self.voice
            && hit.extras.as_ref().is_some_and(|extras| extras.repeats_line_above)
        {
            return table.insert(&LocatedHit { attempt: Some(failure), is_repeat: true, ..located });
        }
        if !matches!(mark, Mark::Echo | Mark::Origin | Mark::Result { .. }) {
            self.release(table, id, None);
        }
        self.has_bare_banners |= matches!(mark, Mark::Play(_)) && hit.wrapper == Wrapper::None;
        let has_pid = hit.wrapper == Wrapper::AnsibleLog && !self.has_bare_banners;
        let process = if has_pid { part(located.bytes, &hit.process) } else { b"" };
        self.starts.follow(mark, located.line, process, hit.wrapper == Wrapper::AnsibleLog);
        let failure = self.runs.follow(mark, process, &mut table.tally.streams[id].attempts);
        match (mark, failure) {
            (Mark::Origin, _) => self.source_until = located.line + SOURCE_LINES,
            (Mark::Echo, _) => {
                self.voice = Voice::Echo;
                self.hold(&located, table);
            }
            (Mark::Recap { .. }, None) => self.voice = Voice::Recap,
            (Mark::Summary { .. }, None) => self.voice = Voice::Summary,
            (_, Some(failure)) => {
                table.insert(&LocatedHit { attempt: Some(failure), ..located });
                self.held.retain(|held| held.voice != Voice::Echo);
                self.release(table, id, Some(failure));
                self.voice = if matches!(mark, Mark::Recap { .. }) { Voice::Recap } else { Voice::Failed(failure) };
            }
            (Mark::Result { status: Status::Ok | Status::Skipped, .. }, None) => {
                self.voice = Voice::Passed;
                if !self.held.is_empty() {
                    let passed = self.runs.output(false, &mut table.tally.streams[id].attempts);
                    self.release(table, id, passed);
                }
                self.file_output(located, table);
            }
            _ => {
                self.voice = Voice::Banner;
                // A task's name may describe the very error that the task prevents.
                let text = part(located.bytes, &hit.text);
                if text.ends_with(b"*") || text.ends_with(b"]") || text.ends_with(b"] >") {
                    let attempt = self.runs.name(&mut table.tally.streams[id].attempts);
                    table.insert(&LocatedHit { attempt, ..located });
                } else {
                    // On a flattened line, what the task printed follows its banner.
                    self.hold(&located, table);
                }
            }
        }
    }

    fn unmarked(&mut self, located: LocatedHit, table: &mut SeriesTable) {
        let hit = located.hit;
        let is_wrapped_alike = (hit.wrapper, hit.origin) == self.ansible;
        let is_bare = hit.wrapper == Wrapper::None && hit.origin == 0;
        let is_ansibles = (is_wrapped_alike || is_bare) && (hit.is_indented || !hit.has_header);
        let text = part(located.bytes, &hit.text);
        match self.voice {
            _ if !is_ansibles => table.insert(&located),
            _ if located.line <= self.source_until => {}
            Voice::Summary if hit.is_indented => {}
            _ if task_result::is_summary_heading(text) => {}
            Voice::Recap | Voice::Summary if task_result::is_timing_row(text) => {}
            Voice::Passed | Voice::Failed(_) if hit.is_task_input => {}
            Voice::Failed(_) if task_result::announces_failure(text) => {
                self.voice = Voice::Banner;
                self.hold(&located, table);
            }
            Voice::Passed if hit.is_indented => self.file_output(located, table),
            Voice::Failed(failure) if hit.is_indented || task_result::is_old_field(text) => {
                table.insert(&LocatedHit { attempt: Some(failure), is_repeat: true, ..located })
            }
            Voice::Echo => self.hold(&located, table),
            Voice::Banner | Voice::Passed if self.runs.is_in_task() => self.hold(&located, table),
            _ => table.insert(&located),
        }
    }

    fn file_output(&mut self, located: LocatedHit, table: &mut SeriesTable) {
        if located.hit.has_rules() {
            let attempt = self.runs.output(true, &mut table.tally.streams[located.stream].attempts);
            table.insert(&LocatedHit { attempt, is_repeat: true, ..located });
        }
    }

    fn hold(&mut self, located: &LocatedHit, table: &mut SeriesTable) {
        if located.hit.matches.is_none() {
            return;
        }
        if self.held.len() >= MAX_HELD {
            // Retries repeat themselves, but so many other lines mean that the run is over.
            let is_echo = self.voice == Voice::Echo;
            self.held
                .drain(MAX_HELD / 2..)
                .filter(|_| !is_echo)
                .for_each(|held| held.insert(table, located.stream, None));
        }
        let (hit, bytes) = located.hit.detached(located.bytes);
        self.held.push(Held { line: located.line, hit, bytes, voice: self.voice });
    }

    /// Files the held lines: under the result that came, or else as output of the result above them.
    fn release(&mut self, table: &mut SeriesTable, id: StreamId, attempt: Option<u32>) {
        for held in std::mem::take(&mut self.held) {
            let follows_result = held.voice == Voice::Passed;
            let output = || follows_result.then(|| self.runs.output(true, &mut table.tally.streams[id].attempts))?;
            let attempt = attempt.or_else(output);
            held.insert(table, id, attempt);
        }
    }
}

impl Held {
    fn insert(&self, table: &mut SeriesTable, stream: StreamId, attempt: Option<u32>) {
        let Self { line, hit, bytes, .. } = self;
        table.insert(&LocatedHit { stream, line: *line, hit, bytes, attempt, is_repeat: attempt.is_some() });
    }
}
