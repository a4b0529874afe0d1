//! Dismisses most lines without parsing them.
//!
//! It may ask for a closer look at any line, but dismiss one only where
//! [`Record::parse`](crate::model::record::Record) would find no error and nothing that the scan keeps track of.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, Input};

use super::words;
use crate::decode::multiline::block;

/// What a line needs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Triage {
    /// Its header says that it is no error.
    Quiet,
    /// Free text, which is quiet unless it holds a [`hint`].
    Words,
    NeedsParse,
}

/// What Ansible's lines hold, where they have no word of failure and no telling start.
const ANSIBLE_HINTS: [&str; 10] = [
    "TASK [",
    "PLAY ",
    "ok: [",
    "changed: [",
    "skipping: [",
    "...ignoring",
    " ok=",
    "| SUCCESS",
    "| CHANGED",
    "| UNREACHABLE",
];

/// What free text must hold to be worth parsing.
pub fn hints() -> Vec<String> {
    let all: Vec<String> = words::hints().chain(block::hints()).chain(ANSIBLE_HINTS.map(String::from)).collect();
    let holds_another = |hint: &String| all.iter().any(|other| other != hint && hint.contains(other));
    all.iter().filter(|hint| !holds_another(hint)).cloned().collect()
}

/// Where the first hint in this part of the text starts.
pub fn hint(text: &[u8], part: Range<usize>) -> Option<usize> {
    static SEARCHER: LazyLock<AhoCorasick> = LazyLock::new(|| words::searcher(hints()));
    SEARCHER.find(Input::new(text).span(part)).map(|found| found.start())
}

/// What the line needs. `heard` is shown the host and the program of a syslog prefix, if that is how it opens.
#[inline]
pub fn triage(line: &[u8], heard: impl FnOnce(&[u8])) -> Triage {
    let line = unindented(line);
    match line.first_chunk::<31>() {
        Some(head) if head[10] == b'T' && head[4] == b'-' => after_iso_time(line, head, heard),
        Some(head) if head[3] == b' ' && head[6] == b' ' && head[9] == b':' && head[12] == b':' => {
            after_program(&line[15..], heard)
        }
        _ => match line {
            // Python's logging; Ansible's `log_path` starts the same way.
            [b'0'..=b'9', ..] if line.get(19) == Some(&b',') && line.get(23..26) != Some(b" p=") => {
                if line.get(24..).is_some_and(states_quiet_level) { Triage::Quiet } else { Triage::Words }
            }
            _ => match body(line) {
                Triage::Words if may_be_wrapped(line) => Triage::NeedsParse,
                triage => triage,
            },
        },
    }
}

#[inline]
fn unindented(mut line: &[u8]) -> &[u8] {
    while let Some(rest) = line.strip_prefix(b"    ") {
        line = rest;
    }
    line.trim_ascii_start()
}

#[inline]
fn after_iso_time(line: &[u8], head: &[u8; 31], heard: impl FnOnce(&[u8])) -> Triage {
    let rest = match (head[19], head[29], head[30], line.get(35)) {
        (b'.', b'Z', b' ', _) => &line[31..],
        (b'.', b'+' | b'-', _, Some(b' ')) if head[28].is_ascii_digit() => &line[36..],
        // journalctl's and rsyslog's forms, which have a pid after the host and the program.
        _ => {
            let end = line.get(33..).and_then(|rest| memchr::memchr(b':', rest)).map_or(0, |at| 33 + at);
            let names = line.get(20..end).filter(|names| names.ends_with(b"]"));
            let is_syslog = names.is_some_and(|names| memchr::memchr_iter(b' ', names).count() == 2);
            return if is_syslog { after_names(&line[20..end], &line[end + 1..], heard) } else { Triage::NeedsParse };
        }
    };
    match rest {
        [b's', b't', b'd', _, _, _, b' ', b'F', b' ', rest @ ..] => body(rest),
        [b's', b't', b'd', ..] => Triage::NeedsParse,
        _ => body(rest),
    }
}

#[inline(always)]
fn after_program(rest: &[u8], heard: impl FnOnce(&[u8])) -> Triage {
    // Precise times have a fraction here, but no colon.
    memchr::memchr(b':', rest).map_or(Triage::NeedsParse, |at| after_names(&rest[..at], &rest[at + 1..], heard))
}

/// `names` opens with what is left of the time, and `rest` follows their colon.
#[inline(always)]
fn after_names(names: &[u8], rest: &[u8], heard: impl FnOnce(&[u8])) -> Triage {
    let Some(rest) = rest.strip_prefix(b" ") else { return Triage::NeedsParse };
    heard(&names[names.iter().position(|&byte| byte == b' ').unwrap_or(0)..]);
    body(rest)
}

#[inline]
fn states_quiet_level(text: &[u8]) -> bool {
    matches!(
        text,
        [b'I', b'N', b'F', b'O', b' ' | b':' | b'\t', ..]
            | [b'D', b'E', b'B', b'U', b'G', b' ' | b':' | b'\t', ..]
            | [b'W', b'A', b'R', b'N', b'I', b'N', b'G', b' ' | b':', ..]
            | [b'<', b'i', b'n', b'f', b'o', b'>', ..]
    )
}

/// Whether the line starts as some wrapper's time does: with a figure, or a month or weekday and a figure.
fn may_be_wrapped(line: &[u8]) -> bool {
    let after_word = || line.iter().take(7).position(|&byte| byte == b' ').map(|at| &line[at + 1..]);
    // Go's log package puts a date with slashes after a program's name.
    let is_day = |text: &[u8]| matches!(text, [b'0'..=b'9' | b' ', ..]) && text.get(4) != Some(&b'/');
    matches!(line, [b'0'..=b'9' | b'[' | 0x80.., ..]) || after_word().is_some_and(is_day)
}

#[inline(always)]
fn body(body: &[u8]) -> Triage {
    let by_level = |name: Option<&[u8]>| match name.and_then(<[u8]>::first_chunk) {
        Some(b"info" | b"warn" | b"debu") => Triage::Quiet,
        _ => Triage::NeedsParse,
    };
    if let [b'I' | b'W', b'0' | b'1', _, _, _, b' ', _, _, b':', _, _, b':', ..] = body {
        return Triage::Quiet;
    }
    let (is_indented, body) = (body.first().is_some_and(u8::is_ascii_whitespace), unindented(body));
    let Some(opening) = body.first_chunk::<3>() else { return Triage::Quiet };
    match opening {
        b"tim" | b"ts=" => {
            // CRI-O has a space between the date and the time.
            let time = if body.starts_with(b"time=\"") && body.get(16) == Some(&b' ') { &body[17..] } else { body };
            by_level(memchr::memchr(b' ', time).and_then(|end| time[end..].strip_prefix(b" level=")))
        }
        b"lev" => by_level(body.strip_prefix(b"level=")),
        [b'{', b'"' | b' ', _] => by_level(body.strip_prefix(b"{\"level\":\"")),
        [b'1' | b'2', ..] => match body.get(26..31) {
            Some(b" I | " | b" W | ") => Triage::Quiet,
            _ if memchr::memchr(b'|', &body[..body.len().min(40)]).is_some_and(|at| body[at - 1] == b' ') => {
                Triage::NeedsParse
            }
            _ => Triage::Words,
        },
        // klog's errors, JSON wrappers, journalctl's notes and Ansible's marks.
        [b'E' | b'F', b'0' | b'1', _] | [0x1e, ..] | b"dat" | b"-- " | b"Mes" | b"Ori" | b"..." => Triage::NeedsParse,
        b"TAS" | b"PLA" | b"RUN" | b"ok:" | b"cha" | b"ski" => Triage::NeedsParse,
        b"INF" | b"WAR" | b"DEB" | b"<in" if states_quiet_level(body) => Triage::Quiet,
        [b'"', ..] => Triage::Quiet,
        [b'/', ..] if is_indented => Triage::Quiet,
        _ => Triage::Words,
    }
}
