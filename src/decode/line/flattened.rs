//! Splits a line on which a bug tracker has run many records together.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{
    header::{klog, logrus},
    wrapper::syslog,
};
use crate::{
    decode::ansible::marks,
    model::{
        record::{Record, Wrapper},
        text::holds,
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Text,
    Syslog,
    /// An Ansible result, whose JSON may quote whole logs.
    Result,
}

/// A quiet line that is this long is looked through for further records. A shorter one is only if it states an error.
const LONG: usize = 400;

static IGNORING: LazyLock<Finder> = LazyLock::new(|| Finder::new("...ignoring"));
static PANIC: LazyLock<Finder> = LazyLock::new(|| Finder::new("\" panic: "));

/// Whether a line that opens as a quiet record is long, and may go on with an error that no header states.
#[inline]
pub fn is_long_run(line: &[u8]) -> bool {
    line.len() >= LONG
        && match line {
            // The month comes again with each record.
            [_, _, _, b' ', _, _, b' ', _, _, b':', rest @ ..] => holds(rest, &line[..4]),
            [b't', ..] => PANIC.find(line).is_some(),
            _ => false,
        }
}

/// Whether the text holds what each record that is split off has: a time of day, a panic, or one of Ansible's marks.
fn may_open_record(text: &[u8]) -> bool {
    let is_sign = |at: usize| match text.split_at(at) {
        (_, [b':', b'0'..=b'5', b'0'..=b'9', b':', ..]) => true,
        (before, after @ [b':', ..]) => after.starts_with(b": ok=") || before.ends_with(b"\" panic"),
        (before, [b'[', ..]) => [&b": "[..], b"TASK ", b"PLAY "].iter().any(|it| before.ends_with(it)),
        (_, after) => after.starts_with(b"YING: ") || after.starts_with(b"Y RECAP"),
    };
    memchr::memchr3_iter(b':', b'[', b'Y', text).any(is_sign) || IGNORING.find(text).is_some()
}

/// The records of the line, if there are several.
pub fn split(line: &[u8]) -> Option<Vec<&[u8]>> {
    // Most lines have no time but that of their prefix and their header.
    let rest = after_own_times(line);
    if rest.is_empty() || !may_open_record(rest) {
        return None;
    }
    let first = Record::strip_wrappers(line);
    let body = first.body.trim_ascii_start();
    let is_data = matches!(body.first(), Some(b'{' | b'"' | b'\'' | b'<')) || body.starts_with(b"- ");
    if is_data || first.wrapper == Wrapper::Clock && first.stamp.is_dated() {
        return None;
    }
    let opened = |text| if marks::is_result(text) { Inside::Result } else { Inside::Text };
    let mut inside = if first.wrapper == Wrapper::Syslog { Inside::Syslog } else { opened(body) };
    let (mut parts, mut start) = (Vec::new(), 0);
    let mut json = JsonDepth::default();
    let mut at = line.len() - body.len();
    while at + 1 < line.len() {
        if inside == Inside::Result && json.closes_with(line[at]) {
            inside = Inside::Text;
        }
        at += 1;
        if line[at - 1] != b' ' {
            continue;
        }
        let rest = &line[at..];
        let next = if marks::starts_here(rest) && !json.is_open() {
            Some(opened(rest))
        } else if inside == Inside::Result {
            None
        } else if rest[0].is_ascii_uppercase() && syslog::starts_here(rest) {
            Some(Inside::Syslog)
        } else {
            (inside == Inside::Text && starts_a_header(&line[..at], rest)).then_some(Inside::Text)
        };
        if let Some(next) = next {
            parts.push(line[start..at].trim_ascii_end());
            (start, inside) = (at, next);
            // A program's header right after a syslog prefix belongs to it.
            at = line.len() - Record::strip_wrappers(rest).body.len();
        }
    }
    (start > 0).then(|| {
        parts.push(&line[start..]);
        parts
    })
}

/// The line past the prefix and header of the commonest shapes, or else all of it.
fn after_own_times(line: &[u8]) -> &[u8] {
    let after = |from: usize, end: &[u8]| {
        let at = from + memchr::memchr(b':', line.get(from..)?)?;
        line[at + 2 - end.len()..].strip_prefix(end)
    };
    let body = match line {
        [_, _, _, b' ', _, _, b' ', _, _, b':', _, _, b':', ..] => after(13, b": "),
        // What a container runtime has dated is one record.
        [_, _, _, _, b'-', _, _, b'-', _, _, b'T', ..] if line.get(29..31) == Some(b"Z ") => return b"",
        [_, _, _, _, b'-', _, _, b'-', _, _, b'T', ..] => after(33, b"]: "),
        _ => None,
    };
    match body.unwrap_or(line) {
        [b'I' | b'W' | b'E' | b'F', _, _, _, _, b' ', _, _, b':', _, _, b':', rest @ ..]
        | [_, _, _, _, b'-', _, _, b'-', _, _, b' ', _, _, b':', _, _, b':', rest @ ..] => rest,
        // JSON is never split.
        [b'{', ..] => b"",
        body => body.strip_prefix(b"time=\"").and_then(|time| time.get(17..)).unwrap_or(body),
    }
}

fn starts_a_header(before: &[u8], rest: &[u8]) -> bool {
    match rest[0] {
        b'I' | b'W' | b'E' | b'F' => klog::header(rest).is_ok(),
        // A runtime's error often quotes runc's logrus line after a colon.
        b't' => rest.starts_with(b"time=\"") && !before.ends_with(b": ") && logrus::header(rest).is_ok(),
        b'p' => rest.starts_with(b"panic: ") && before.ends_with(b"\" "),
        _ => false,
    }
}

#[derive(Default)]
struct JsonDepth {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl JsonDepth {
    fn is_open(&self) -> bool {
        self.depth > 0 && self.in_string
    }

    fn closes_with(&mut self, byte: u8) -> bool {
        match byte {
            _ if self.escaped => self.escaped = false,
            b'\\' => self.escaped = true,
            b'"' if self.depth > 0 => self.in_string = !self.in_string,
            b'{' if !self.in_string => self.depth += 1,
            b'}' if !self.in_string && self.depth > 0 => {
                self.depth -= 1;
                return self.depth == 0;
            }
            _ => {}
        }
        false
    }
}
