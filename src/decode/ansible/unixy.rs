//! The output of the `unixy` callback. Its lines are too plain to be told in any other text.
//!
//! ```text
//! - Upgrade on hosts: masters -
//! Drain the node...
//!   master1 failed | msg: timed out
//! ```

use std::io::{self, BufRead};

use memchr::memmem;

use super::marks::{self, Mark, Status};
use crate::{
    decode::{
        frame::entries::{Emit, Entry},
        line::{envelope::Envelope, rewrite},
    },
    model::{limits::Limits, record::Wrapper, text::holds},
};

/// Whether a stream that opens so is such output: it has a play's banner.
pub fn is_in(head: &[u8]) -> bool {
    holds(head, " on hosts: ")
        && head.split(|&byte| byte == b'\n').any(|line| play(rewrite::to_plain(line).trim_ascii_end()).is_some())
}

/// Gives each line as an entry. What a task printed is a part of its result.
pub fn read(input: &mut dyn BufRead, emit: Emit, limits: &Limits) -> io::Result<()> {
    // A result that may go on, and a line that is a task's name if a result follows it.
    let (mut open, mut banner) = (None::<Entry>, None::<Entry>);
    let ended = limits.each_line(input, |number, line| {
        let entry = Entry::text(number, &rewrite::to_plain(line));
        if let Some(result) = result(&entry.message) {
            let task = banner.take().map(|banner| (task(&banner.message), banner));
            open.take().into_iter().chain(task.map(|(mark, banner)| marked(banner, mark))).for_each(&mut *emit);
            open = Some(marked(entry, Some(result)));
            return;
        }
        if let Some(line) = banner.take() {
            add(line, &mut open, emit, limits);
        }
        let mark = play(&entry.message).or_else(|| marks::mark(&entry.message));
        if mark.is_some() || entry.message == b"- Play recap -" {
            open.take().into_iter().chain([marked(entry, mark)]).for_each(&mut *emit);
        } else if task(&entry.message).is_some() {
            banner = Some(entry);
        } else {
            add(entry, &mut open, emit, limits);
        }
    });
    open.into_iter().chain(banner).for_each(emit);
    ended
}

/// Adds the line to the result above it, if that has output.
fn add(line: Entry, open: &mut Option<Entry>, emit: Emit, limits: &Limits) {
    match open {
        Some(Entry { message, .. })
            if (message.contains(&b'|') || message.contains(&b'{'))
                && (message.len() as u64) < limits.document_size =>
        {
            message.push(b'\n');
            message.extend(line.message);
        }
        _ => open.take().into_iter().chain([line]).for_each(emit),
    }
}

fn marked(entry: Entry, mark: Option<Mark>) -> Entry {
    Entry { envelope: Envelope { wrapper: Wrapper::Clock, mark: mark.map(Box::new), ..Envelope::default() }, ..entry }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

fn play(line: &[u8]) -> Option<Mark> {
    let inner = line.strip_prefix(b"- ")?.strip_suffix(b" -")?;
    Some(Mark::Play(text(&inner[..memmem::rfind(inner, b" on hosts: ")?])))
}

fn task(line: &[u8]) -> Option<Mark> {
    let name = line.strip_suffix(b"...").filter(|name| !name.starts_with(b" "))?;
    Some(Mark::Task(text(name.strip_suffix(b" (via handler)").unwrap_or(name))))
}

fn result(line: &[u8]) -> Option<Mark> {
    let mut words = line.strip_prefix(b"  ")?.split(|&byte| byte == b' ');
    let host = words.next().filter(|host| !host.is_empty())?;
    let word = match words.next()? {
        // After the host may come its delegate.
        b"->" => words.nth(1)?,
        word => word,
    };
    let status = match word.strip_suffix(b":").unwrap_or(word) {
        b"ok" | b"done" => Status::Ok,
        b"skipped" => Status::Skipped,
        b"failed" => Status::Failed,
        b"unreachable" => Status::Unreachable,
        _ => return None,
    };
    matches!(words.next(), None | Some(b"|" | [b'{', ..])).then(|| Mark::Result {
        host: text(host),
        status,
        is_ad_hoc: false,
        is_delegated: false,
    })
}
