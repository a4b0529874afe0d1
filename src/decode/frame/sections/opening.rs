//! Tells whether a line opens a section that is no log.

use memchr::{memchr, memmem};

use super::quoted::{self, Quoting};
use crate::{
    data::OBJECTS,
    decode::{
        ansible::marks,
        document::{
            printed::{self, Form},
            slim,
        },
    },
    model::{lines, record::Record, text::starts_in_any_case},
};

/// How much of what follows a line is looked at.
pub const LOOKAHEAD: usize = 8 << 10;
/// The comments that may stand above an object.
const LONGEST_PREFACE: usize = 40;

/// The sort of section that starts at a line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Opening {
    Yaml,
    Json,
    Pasted(&'static Form),
    /// A whole file of one command's output.
    Command,
    Quoted(Quoting),
}

/// False only where [`at_line`] would find no objects, however the text goes on.
#[inline]
pub fn may_open(text: &[u8]) -> bool {
    match text {
        [b'a', b'p', b'i', b'V', ..] | [b'k', b'i', b'n', b'd', ..] | [b'#', ..] => true,
        [b'{', b'"', first, _, ..] => matches!(first, b'a' | b'k' | b'i' | b'm'),
        [b'{', ..] => true,
        _ => text.len() < 4,
    }
}

/// False only where no line that starts within the block, past its first byte, [`may_open`] a section. It has no
/// branches, so that the compiler makes vector instructions of it.
#[inline]
pub fn may_hold_opening<const N: usize>(block: &[u8; N]) -> bool {
    // The bits in which all the first bytes agree.
    const SHARED: u8 = !((b'a' ^ b'k') | (b'a' ^ b'#') | (b'a' ^ b'{'));
    let pairs = block.iter().zip(&block[1..]);
    pairs.fold(false, |any, (&byte, &next)| any | (byte == b'\n') & (next & SHARED == b'a' & SHARED))
}

/// The section that the text opens with, unless that is a log.
pub fn at_line(text: &[u8], may_be_pasted: bool) -> Option<Opening> {
    let head = &text[..text.len().min(LOOKAHEAD)];
    let pasted = may_be_pasted.then(|| printed::find(head)).flatten();
    pasted.map(Opening::Pasted).or_else(|| of_structured(head))
}

/// Whether the stream opens as Ansible's output does. What a task printed is judged by how the task ended.
pub fn is_ansible(text: &[u8]) -> bool {
    let head = &text[..text.len().min(LOOKAHEAD)];
    lines::split(head).any(|line| marks::mark(Record::parse(line.trim_ascii_end()).body).is_some())
}

fn of_structured(head: &[u8]) -> Option<Opening> {
    match head.first().filter(|_| may_open(head))? {
        b'{' if quoted::is_audit_record(head) => Some(Opening::Quoted(Quoting::Audit)),
        b'{' => is_json_object(head).then_some(Opening::Json),
        _ => is_yaml_object(head).then_some(Opening::Yaml),
    }
}

/// A section that only a file's first line can open.
pub fn of_file(head: &[u8]) -> Option<Opening> {
    let opens = |words: &str| starts_in_any_case(head, words);
    let quoting = if opens("#!") {
        Some(Quoting::Script)
    } else {
        (opens("<!doctype") || opens("<html")).then_some(Quoting::Page)
    };
    quoting.map(Opening::Quoted)
}

/// The syntax of a file that holds objects if it holds anything.
pub fn of_objects(head: &[u8]) -> Opening {
    if matches!(head.trim_ascii_start().first(), Some(b'{' | b'[')) { Opening::Json } else { Opening::Yaml }
}

fn is_json_object(head: &[u8]) -> bool {
    let first_line = &head[..memchr(b'\n', head).unwrap_or(head.len())];
    let end = if first_line.trim_ascii() == b"{" { memmem::find(head, b"\n}") } else { Some(first_line.len()) };
    let object = &head[..end.unwrap_or(head.len())];
    let after = |key: &str| Some(&object[memmem::find(object, format!("\"{key}\"").as_bytes())? + key.len() + 2..]);
    let opens_with =
        |key: &&str| object[1..].trim_ascii_start().get(1..).is_some_and(|it| it.starts_with(key.as_bytes()));
    let kind = || after("kind")?.split(|&byte| byte == b'"').nth(1);
    ["apiVersion\"", "kind\"", "items\"", "metadata\"", "spec\"", "status\""].iter().any(opens_with)
        && after("apiVersion").is_some()
        && ["metadata", "items", "involvedObject", "data"].iter().any(|key| after(key).is_some())
        && !kind().is_some_and(is_answer)
}

fn is_yaml_object(head: &[u8]) -> bool {
    let is_preface = |line: &&[u8]| matches!(line.trim_ascii_end(), [] | b"---" | [b'#', ..]);
    let preface = lines::split(head).take(LONGEST_PREFACE).take_while(is_preface).count();
    let mut lines = lines::split(head).skip(preface).filter(|line| !line.trim_ascii().is_empty());
    let is_opener = |(key, value): (&[u8], &[u8])| matches!(key, b"apiVersion" | b"kind") && !value.contains(&b' ');
    lines.next().and_then(slim::member).is_some_and(is_opener)
        && lines.next().and_then(slim::member).is_some_and(|(key, value)| key != b"kind" || !is_answer(value))
}

fn is_answer(kind: &[u8]) -> bool {
    OBJECTS.answers.iter().any(|answer| answer.as_bytes() == kind)
}
