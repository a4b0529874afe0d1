//! The formats that are read entry by entry, not line by line.

use std::io::{self, BufRead};

use memchr::memmem;

use super::{
    delivery::{
        export::{answer, json_lines, table::Export},
        prefixes::Prefixes,
        wrapped::Wrapping,
    },
    entries::{Emit, Entry},
};
use crate::{
    data::schema::delivery::Answer,
    decode::{
        ansible::{json, unixy},
        journal,
    },
    input::{meters::Expansion, spool::spool},
    model::{limits::Limits, text::holds},
};

/// A format whose messages come with fields, or are not one line each.
#[derive(Debug, Clone)]
pub enum Structured {
    JournalFile,
    JournalExport,
    JournalVerbose,
    JournalPrettyJson,
    AnsibleJson,
    AnsibleUnixy,
    Csv(Export),
    JsonExport,
    JsonAnswer(&'static Answer),
    Prefixed(Prefixes),
    Wrapped(Wrapping),
}

impl Structured {
    /// The format of a stream that opens so, among those that may hold any bytes.
    pub fn binary(head: &[u8]) -> Option<Self> {
        if head.starts_with(b"LPKSHHRH") {
            return Some(Self::JournalFile);
        }
        has_line(head, "__REALTIME_TIMESTAMP=").then_some(Self::JournalExport)
    }

    /// The format of a text that opens so.
    pub fn text(head: &[u8]) -> Option<Self> {
        if has_line(head, "    MESSAGE=") && holds(head, b" [s=") {
            Some(Self::JournalVerbose)
        } else if has_line(head, "\t\"__REALTIME_TIMESTAMP\" :") {
            Some(Self::JournalPrettyJson)
        } else if json::is_in(head) {
            Some(Self::AnsibleJson)
        } else if unixy::is_in(head) {
            Some(Self::AnsibleUnixy)
        } else if let Some(form) = answer::form_of(head) {
            Some(Self::JsonAnswer(form))
        } else if json_lines::is_in(head) {
            Some(Self::JsonExport)
        } else {
            Export::of(head).map(Self::Csv)
        }
    }

    /// What it is, for `--debug`.
    pub fn name(&self) -> String {
        match self {
            Self::JournalFile => "a binary journal".into(),
            Self::JournalExport => "the journal's export format".into(),
            Self::JournalVerbose => "the journal's verbose format".into(),
            Self::JournalPrettyJson => "the journal's indented JSON".into(),
            Self::AnsibleJson => "Ansible's JSON".into(),
            Self::AnsibleUnixy => "Ansible's unixy output".into(),
            Self::Csv(_) => "a CSV export".into(),
            Self::JsonExport => "an export in JSON Lines".into(),
            Self::JsonAnswer(form) => format!("an answer of {}", form.name),
            Self::Prefixed(prefixes) => format!("lines with the prefix of {}", prefixes.names().join(" and ")),
            Self::Wrapped(wrapping) => format!("wrapped lines ({wrapping:?})"),
        }
    }

    /// Gives the stream's entries. What came before an error is given all the same.
    pub fn read(&self, input: &mut dyn BufRead, emit: Emit, limits: &Limits, expansion: &Expansion) -> io::Result<()> {
        // In the other formats, an empty line only stands between entries.
        let keeps_blanks = matches!(
            self,
            Self::Prefixed(_) | Self::Wrapped(_) | Self::Csv(_) | Self::JsonExport | Self::JsonAnswer(_)
        );
        let emit = &mut |entry: Entry| {
            if keeps_blanks || !entry.is_blank() {
                emit(entry);
            }
        };
        match self {
            Self::JournalFile => {
                let (file, copied) = spool(input)?;
                copied.and(journal::file::read(&file, emit, limits, expansion))
            }
            Self::JournalExport => journal::export::read(input, emit, limits),
            Self::JournalVerbose => journal::verbose::read(input, emit, limits),
            Self::JournalPrettyJson => journal::pretty::read(input, emit, limits),
            Self::AnsibleJson => json::read(input, emit, limits),
            Self::AnsibleUnixy => unixy::read(input, emit, limits),
            Self::Csv(export) => export.read(input, emit, limits),
            Self::JsonExport => json_lines::read(input, emit, limits),
            Self::JsonAnswer(form) => answer::read(form, input, emit, limits),
            Self::Prefixed(prefixes) => prefixes.read(input, emit, limits),
            Self::Wrapped(wrapping) => wrapping.read(input, emit, limits),
        }
    }
}

fn has_line(head: &[u8], words: &str) -> bool {
    memmem::find_iter(head, words.as_bytes()).any(|at| at == 0 || head[at - 1] == b'\n')
}
