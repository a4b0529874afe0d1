//! Tells what a stream is from its first bytes.

use super::{
    delivery::{head, old_dump, pasted, prefixes::Prefixes, pretence, rewritten::Rewriting, wrapped::Wrapping},
    sections,
    structured::Structured,
};
use crate::{
    decode::line::{
        quotes,
        rewrite::{ESCAPE, NO_BREAK_SPACE, without_terminal_codes},
    },
    model::text::holds,
    report::opening::is_own_report,
};

/// How a stream is to be read.
#[derive(Debug, Clone)]
pub enum Format {
    /// It must be rewritten before its format can be told.
    Rewritten(Rewriting),
    Entries(Structured),
    /// A report of ours, or the audit logs of several nodes, which quote errors and report none.
    NotALog,
    Binary,
    Text,
}

/// The format of a stream that opens so.
pub fn format(head: &[u8]) -> Format {
    match format_of_bytes(head) {
        Format::Text => format_of_lines(head),
        format => format,
    }
}

/// What the stream is, as far as that can be told without reading its lines as a log's.
pub fn format_of_bytes(head: &[u8]) -> Format {
    if let Some(form) = Structured::binary(head) {
        Format::Entries(form)
    } else if is_binary(head) {
        Format::Binary
    } else if has_bare_returns(head) {
        Format::Rewritten(Rewriting::BareReturns)
    } else if holds(head, NO_BREAK_SPACE) {
        Format::Rewritten(Rewriting::NoBreakSpaces)
    } else if is_own_report(head) {
        Format::NotALog
    } else if quotes::are_in_syntax(head) {
        Format::Rewritten(Rewriting::CurlyQuotes)
    } else if old_dump::is_in(head) {
        Format::Rewritten(Rewriting::OldDump)
    } else {
        Format::Text
    }
}

fn format_of_lines(head: &[u8]) -> Format {
    if pasted::has_entities(head) {
        Format::Rewritten(Rewriting::Entities)
    } else if let Some(form) = Structured::text(head) {
        Format::Entries(form)
    } else if has_coloured_documents(head) {
        Format::Rewritten(Rewriting::TerminalCodes)
    } else if let Some(wrapping) = Wrapping::of(head) {
        Format::Entries(Structured::Wrapped(wrapping))
    } else if let Some(prefixes) = Prefixes::of(head) {
        behind(prefixes, head)
    } else if let Some(width) = pasted::indentation(head).filter(|&width| hides_structure(head, width)) {
        Format::Rewritten(Rewriting::Indented(width))
    } else {
        Format::Text
    }
}

/// The lines of a log lose their codes one by one. Objects and tables must lose them before they are cut out.
fn has_coloured_documents(head: &[u8]) -> bool {
    memchr::memchr(ESCAPE, head).is_some() && sections::has_other_than_text(&without_terminal_codes(head.to_vec()))
}

/// A log is read at any indentation, and that of a fragment is its own. Other formats are told by their first column.
fn hides_structure(head: &[u8], width: usize) -> bool {
    let bare = rewritten(head, |line| pasted::dedent(line, width));
    is_structured(&bare) || sections::is_ansible(&bare)
}

fn is_structured(head: &[u8]) -> bool {
    Structured::binary(head).or_else(|| Structured::text(head)).is_some() || sections::has_other_than_text(head)
}

fn rewritten(head: &[u8], rewrite: impl Fn(&mut Vec<u8>)) -> Vec<u8> {
    let mut text = Vec::new();
    for mut line in head::lines(head).map(<[u8]>::to_vec) {
        rewrite(&mut line);
        text.extend(line.into_iter().chain([b'\n']));
    }
    text
}

/// Prefixes give their fields to the lines of a log. Before anything else, they are only in the way.
fn behind(prefixes: Prefixes, head: &[u8]) -> Format {
    let bare = rewritten(head, |line| prefixes.strip(line));
    if prefixes.name_a_place() && sections::is_audit_record(&bare) {
        Format::NotALog
    } else if prefixes.name_a_place() || prefixes.have_fields() && !is_structured(&bare) {
        Format::Entries(Structured::Prefixed(prefixes))
    } else {
        Format::Rewritten(Rewriting::Prefixed(prefixes))
    }
}

/// A crash or a rotation leaves garbage and runs of NULs in real logs, so records below them outweigh them.
fn is_binary(head: &[u8]) -> bool {
    let start = &head[..head.len().min(4096)];
    // With no branches, this is counted many bytes at a step.
    let is_odd =
        |byte: u8| (byte == 0) | (3..7).contains(&byte) | (14..0x20).contains(&byte) & (byte != 0x1b) & (byte != 0x1e);
    let pairs = start.iter().zip(start.get(1..).unwrap_or_default());
    let odd = usize::from(pairs.map(|(&byte, &next)| u16::from(is_odd(byte) & (byte | next != 0))).sum::<u16>());
    let solid = || start.iter().filter(|&&byte| byte != 0).count();
    pretence::is_other_kind(head) || odd > 3 && odd * 25 > solid() && !head::lines(head).any(head::is_record)
}

fn has_bare_returns(head: &[u8]) -> bool {
    memchr::memchr(b'\n', head).is_none() && memchr::memchr(b'\r', head).is_some()
}
