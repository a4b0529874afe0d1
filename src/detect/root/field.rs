//! Finds a key's value in a decoded record. Decoding has undone the escapes, so a value's end is told by what follows
//! it.

use std::{cell::LazyCell, ops::Range, sync::LazyLock};

use memchr::{
    memchr_iter, memchr2_iter,
    memmem::{self, Finder},
    memrchr,
};
use regex_automata::Input;

use crate::{
    data::{CHAINS, regex},
    model::{lines, regex::Regex},
};

/// The value of the first such key, in JSON, logfmt, klog, YAML or a section of Ansible's debug callback.
pub fn value(text: &[u8], key: &Finder) -> Option<Range<usize>> {
    let arrow = LazyCell::new(|| memmem::find(text, b" =>"));
    let is_in_result = |at: usize| arrow.is_some_and(|arrow| arrow < at);
    let inline = key.find_iter(text).find_map(|at| {
        let (before, end) = (&text[..at], at + key.needle().len());
        let from = |rest: &[u8]| text.len() - rest.len();
        match (before.last(), &text[end..]) {
            (Some(b'"'), [b'"', b':', b' ', b'"', rest @ ..] | [b'"', b':', b'"', rest @ ..]) => {
                Some(json_string(text, from(rest)))
            }
            (Some(b'"'), [b'"', b':', b' ', b'[', rest @ ..]) => Some(json_list(text, from(rest))),
            (None | Some(b' '), [b'=', b'"', rest @ ..]) => Some(quoted(text, from(rest))),
            (Some(b' '), [b'=', b'<', rest @ ..]) => Some(from(rest)..text.len()),
            // Outside logfmt, a bare `error=2` is as often a setting.
            (Some(b' '), [b'=', rest @ ..]) if before.starts_with(b"level=") => Some(from(rest)..text.len()),
            (Some(b' '), [b':', b' ', rest @ ..]) if opens_line(before) && is_in_result(at) => {
                yaml_scalar(text, at, from(rest))
            }
            _ => None,
        }
    });
    inline.or_else(|| section(text, key.needle()))
}

/// The JSON object that opens after a colon in the value, if the value's quote closes right behind it.
pub fn closing_object(text: &[u8], value: &Range<usize>) -> Option<Range<usize>> {
    let start = value.start + memmem::find(&text[value.clone()], b": {\"")? + 2;
    let mut depth = 0_usize;
    let length = memchr2_iter(b'{', b'}', &text[start..]).find(|&at| {
        depth = if text[start + at] == b'{' { depth + 1 } else { depth - 1 };
        depth == 0
    })?;
    let end = start + length + 1;
    text[end..].trim_ascii_start().starts_with(b"\"").then_some(start..end)
}

/// Whether only indentation stands between the last newline and the end.
fn opens_line(before: &[u8]) -> bool {
    before[before.trim_ascii_end().len()..].contains(&b'\n')
}

fn json_string(text: &[u8], start: usize) -> Range<usize> {
    static END: LazyLock<Regex> = LazyLock::new(|| regex::compile(r#""(?:, ?"[\w.-]+": ?| ?\}+\s*(?:\n|$))"#));
    start..END.find(Input::new(text).range(start..)).map_or(text.len(), |end| end.start())
}

fn json_list(text: &[u8], start: usize) -> Range<usize> {
    static END: LazyLock<Regex> = LazyLock::new(|| regex::compile(r#"^\]|"\s*\]"#));
    start..END.find(&text[start..]).map_or(text.len(), |end| start + end.start())
}

/// It ends where the rest is nothing but further pairs.
fn quoted(text: &[u8], start: usize) -> Range<usize> {
    static END: LazyLock<Regex> =
        LazyLock::new(|| regex::compile(r#""(?: [\w./-]+=(?:"[^"]*"|[&{\[].*[}\]]|[^\s"]*))*\s*$"#));
    start..END.find(Input::new(text).range(start..)).map_or(text.len(), |end| end.start())
}

/// It goes on for as long as lines are indented deeper than its key, which opens a line.
fn yaml_scalar(text: &[u8], key: usize, start: usize) -> Option<Range<usize>> {
    let indent = &text[memrchr(b'\n', &text[..key])? + 1..key];
    let is_outside = |&at: &usize| {
        let depth = lines::indent(&text[at + 1..]);
        depth <= indent.len() && text.get(at + 1 + depth) != Some(&b'\n')
    };
    let end = memchr_iter(b'\n', &text[start..]).map(|at| start + at).find(is_outside).unwrap_or(text.len());
    Some(start..end)
}

/// `MSG:` on a line of its own, down to the next such heading.
fn section(text: &[u8], key: &[u8]) -> Option<Range<usize>> {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| regex::compile(r"\n[A-Z_]+:\n"));
    memchr::memchr(b'\n', text)?;
    memmem::find(text, b":\n")?;
    let is_ours = |heading: &Range<usize>| text[heading.start + 1..heading.end - 2].eq_ignore_ascii_case(key);
    let mut headings = HEADING.find_iter(text).map(|found| found.range()).skip_while(|heading| !is_ours(heading));
    Some(headings.next()?.end..headings.next().map_or(text.len(), |next| next.start))
}

/// The stretch of the part that gives the cause, if the chain goes on past it.
pub fn detour(text: &[u8], part: &Range<usize>) -> Option<Range<usize>> {
    static DETOUR: LazyLock<Regex> = LazyLock::new(|| regex::any(&CHAINS.detours));
    let found = DETOUR.is_match(&text[part.clone()]).then(|| DETOUR.captures(Input::new(text).range(part.clone())))?;
    Some(found.iter().flatten().last()?.range())
}

/// The message of klog's structured form, which stands first, in quotes and with no key.
pub fn leading_message(text: &[u8]) -> Option<Range<usize>> {
    text.starts_with(b"\"").then(|| quoted(text, 1)).filter(|message| message.end < text.len())
}
