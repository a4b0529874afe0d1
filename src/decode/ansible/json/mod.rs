//! Ansible's `json` and `jsonl` callbacks at any indentation, and the job events of AWX and ansible-runner.
//!
//! A document is one line, or runs from a `{` to a `}` in the first column. The lines between documents are text.

mod awx;
mod callback;
mod event;

use std::io::{self, BufRead};

use memchr::memchr_iter;

use self::event::Event;
use crate::{
    decode::{
        frame::{
            entries::{Emit, Entry},
            truncated_json::closed,
        },
        line::rewrite,
    },
    input::error::damage,
    model::{limits::Limits, text::holds},
};

/// Whether a stream that opens so holds such documents.
pub fn is_in(head: &[u8]) -> bool {
    let has_document = head.starts_with(b"{") || holds(head, "\n{");
    let keys = ["\"_event\":", "\"play\":", "\"event_data\":", "\"stats\":"];
    has_document && is_telling(head) && keys.iter().any(|key| holds(head, key))
}

/// Whether the text has a key or a value that only these documents have.
fn is_telling(text: &[u8]) -> bool {
    let words =
        ["\"v2_playbook_on_", "\"v2_runner_on_", "\"plays\": [", "\"plays\":[", "\"runner_on_", "\"playbook_on_"];
    words.iter().any(|it| holds(text, it))
}

/// Gives each play, task, result and total as an entry with its mark.
pub fn read(input: &mut dyn BufRead, emit: Emit, limits: &Limits) -> io::Result<()> {
    let (mut line, mut document, mut reader) = (Vec::new(), Vec::new(), Documents::default());
    let (mut number, mut start) = (0, 0);
    let ended = loop {
        match limits.read_line(input, &mut line) {
            Ok(true) if document.len() as u64 > limits.document_size => break Err(limits.too_large("a document")),
            Ok(true) => number += 1,
            ended => break ended.map(drop),
        }
        let line = rewrite::to_plain(&line);
        if line.starts_with(b"{") {
            reader.take(&std::mem::take(&mut document), start, emit);
            start = number;
        } else if document.is_empty() {
            emit(Entry::text(number, &line));
            continue;
        }
        document.extend_from_slice(&line);
        if line.starts_with(b"}") || start == number && line.trim_ascii_end() != b"{" {
            reader.take(&std::mem::take(&mut document), start, emit);
        }
    };
    reader.take(&document, start, emit);
    ended.and(reader.damage.map_or(Ok(()), |reason| Err(damage(reason))))
}

#[derive(Default)]
struct Documents {
    awx: awx::Reader,
    /// The first that there was.
    damage: Option<String>,
}

impl Documents {
    /// Gives the events of the document that starts at this line. One that has none is searched as text.
    fn take(&mut self, json: &[u8], number: u64, emit: Emit) {
        let events = self.give(json, number, emit).or_else(|error| {
            if is_telling(json) || json.starts_with(b"{\"_event\"") {
                self.damage.get_or_insert(format!("broken JSON in the document at line {number}: {error}"));
            }
            self.give(&closed(json), number, emit)
        });
        if !events.is_ok_and(|is_ours| is_ours) {
            (number..)
                .zip(json.split(|&byte| byte == b'\n'))
                .for_each(|(number, line)| emit(Entry::text(number, line)));
        }
    }

    /// Returns whether the document is one of Ansible's.
    fn give(&mut self, json: &[u8], mut number: u64, emit: Emit) -> serde_json::Result<bool> {
        let mut counted = 0;
        let take = &mut |event: Event| {
            // A result is borrowed from the document, so its address says where it stands.
            let at = event.result.map_or(counted, |result| result.get().as_ptr().addr() - json.as_ptr().addr());
            let between = memchr_iter(b'\n', &json[counted.min(at)..counted.max(at)]).count() as u64;
            (number, counted) = (if at < counted { number - between } else { number + between }, at);
            emit(event.into_entry(number));
        };
        if holds(json, "\"event_data\":") && !holds(json, "\"plays\":") {
            self.awx.read(json, take)
        } else {
            callback::read(json, take)
        }
    }
}
