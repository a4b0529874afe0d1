//! `journalctl -o verbose`: a line with the cursor, then the fields, indented by four.

use std::io::{self, BufRead};

use memchr::memmem;

use super::{entry::JournalEntry, field};
use crate::{
    decode::{
        frame::entries::{Emit, Entry},
        line::rewrite::to_plain,
    },
    model::{limits::Limits, lines::without_line_end},
};

/// A message's further lines are padded to where its value starts.
const PADDING: &[u8] = b"            ";

#[derive(Default)]
struct Open {
    entry: JournalEntry,
    message: Vec<u8>,
    number: u64,
    is_in_message: bool,
}

/// Gives the entries of such a stream.
pub fn read(input: &mut dyn BufRead, emit: Emit, limits: &Limits) -> io::Result<()> {
    let mut open = None::<Open>;
    let close = |open: Option<Open>, emit: Emit| {
        if let Some(Open { mut entry, message, number, .. }) = open {
            entry.set(b"MESSAGE", &message);
            emit(Entry::new(number, entry.into_parts()));
        }
    };
    let ended = limits.each_line(input, |number, line| {
        let line = to_plain(line);
        // A fragment may end in a space.
        let line = without_line_end(&line);
        match (&mut open, line.strip_prefix(b"    ").and_then(field)) {
            (Some(open), Some((name, value))) => {
                open.is_in_message = name == b"MESSAGE";
                if open.is_in_message {
                    (open.message, open.number) = (value.to_vec(), number);
                } else {
                    open.entry.set(name, value);
                }
            }
            (Some(open), None) if line.is_empty() || line[0] == b' ' => {
                if open.is_in_message && (open.message.len() as u64) < limits.document_size {
                    open.message.push(b'\n');
                    open.message.extend_from_slice(line.strip_prefix(PADDING).unwrap_or(line));
                }
            }
            _ => {
                close(open.take(), emit);
                match received(line) {
                    Some(microseconds) => {
                        open.insert(Open { number, ..Open::default() }).entry.set_received(microseconds)
                    }
                    None => emit(Entry::text(number, line)),
                }
            }
        }
    });
    close(open, emit);
    ended
}

/// The cursor holds the time in hexadecimal, free of the zone that the line's own time lacks.
fn received(line: &[u8]) -> Option<u64> {
    let cursor = &line[memmem::find(line, b" [s=")?..];
    let time = cursor[memmem::find(cursor, b";t=")? + 3..].split(|&byte| byte == b';').next()?;
    u64::from_str_radix(std::str::from_utf8(time).ok()?, 16).ok()
}
