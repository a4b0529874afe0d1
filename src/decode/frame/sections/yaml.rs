//! Cuts a section of YAML into its objects: each document, or each of a list's `items`.

use std::io;

use super::{
    batch::{Batch, Heading},
    source::Source,
};
use crate::{
    decode::{
        document::{
            items::Syntax,
            slim::{is_item, member},
        },
        line::words::failure_word,
    },
    model::lines::{self, indent},
};

/// Where in a document a line stands.
#[derive(Default)]
struct Position {
    /// Of the document, which may be a list.
    outer: Heading,
    /// The item being read, with the column of its dash.
    item: Option<(usize, Heading)>,
    /// The last key in the first column was `items`.
    is_in_items: bool,
    /// That key has no value on its line, so a list may follow.
    takes_list: bool,
    has_items: bool,
    /// How much of the source belongs to the object being read.
    length: usize,
}

/// Consumes the section. In a file that `is_all` YAML, no line ends it.
pub fn read(source: &mut Source, batch: &mut Batch, is_all: bool) -> io::Result<()> {
    let largest = usize::try_from(batch.limits.document_size).unwrap_or(usize::MAX);
    let (mut at, mut is_first) = (Position { is_in_items: is_all, takes_list: true, ..Position::default() }, true);
    loop {
        at.pass_inner_lines(source.pending(), largest);
        let end = source.line_end(at.length, largest);
        if end > largest {
            return Err(batch.limits.too_large("a YAML document"));
        }
        let line = &source.pending()[at.length..end];
        if is_indented_by_tab(line) {
            batch.note_damage(&at.outer, "the YAML is indented with tabs; replace them with spaces".into());
        }
        if line.is_empty() || !is_all && !std::mem::take(&mut is_first) && !at.admits(line) {
            return at.end_object(source, batch);
        }
        let length = line.len();
        if at.is_left_by(line) {
            at.end_object(source, batch)?;
        }
        at.take(&source.pending()[at.length..at.length + length]);
    }
}

/// YAML forbids it, and how many spaces an editor made one tab of cannot be told.
fn is_indented_by_tab(line: &[u8]) -> bool {
    line.starts_with(b"\t") && (is_item(line.trim_ascii_start()) || member(line.trim_ascii_start()).is_some())
}

fn is_in_flow_style(item: &[u8]) -> bool {
    item.starts_with(b"- {") && !item.starts_with(b"- {}")
}

impl Position {
    /// Takes the whole lines that are indented too far to tell anything of their object, which are most.
    fn pass_inner_lines(&mut self, text: &[u8], largest: usize) {
        let depth = match self.item {
            Some((dash, _)) => dash + 3,
            None if self.is_in_items || self.length == 0 => return,
            None => 1,
        };
        let is_inner = |line: &&[u8]| line.ends_with(b"\n") && indent(line) >= depth;
        let rest = &text[self.length..text.len().min(largest).max(self.length)];
        self.length += lines::split(rest).take_while(is_inner).map(<[u8]>::len).sum::<usize>();
    }

    /// Whether the line can belong to the section.
    fn admits(&self, line: &[u8]) -> bool {
        match line {
            [b' ' | b'#' | b'\r' | b'\n', ..] => true,
            [b'-', ..] => line.trim_ascii_end() == b"---" || self.takes_list && is_item(line),
            // `error: no such pod` has the shape of a member too.
            [b'a'..=b'z', ..] => member(line).is_some_and(|(key, value)| {
                matches!(key, b"message" | b"note" | b"reason" | b"description")
                    || matches!(key, b"metadata" | b"spec" | b"status") && value.starts_with(b"{")
                    || failure_word(line).is_none()
            }),
            _ => false,
        }
    }

    /// Whether the line starts another object, or the rest of the list.
    fn is_left_by(&self, line: &[u8]) -> bool {
        match line {
            [b'#' | b'\r' | b'\n', ..] => false,
            [b' ' | b'-', ..] if !line.starts_with(b"---") => self.opens_item(line),
            _ => {
                self.item.is_some()
                    || line.starts_with(b"---")
                    || self.outer.has_version() && line.starts_with(b"apiVersion:")
            }
        }
    }

    fn opens_item(&self, line: &[u8]) -> bool {
        let column = self.item.as_ref().map_or_else(|| indent(line), |(column, _)| *column);
        self.is_in_items && line.get(column..).is_some_and(is_item) && indent(line) == column
    }

    fn take(&mut self, line: &[u8]) {
        self.length += line.len();
        if self.opens_item(line) {
            (self.item, self.has_items) = (Some((indent(line), self.outer.for_item())), true);
        }
        if let Some((dash, heading)) = &mut self.item {
            let is_own = line.get(*dash + 2).is_some_and(|&byte| byte != b' ') && line[*dash + 1] == b' ';
            if let Some((key, value)) = is_own.then(|| member(&line[*dash + 2..])).flatten() {
                heading.note(key, value);
            }
        } else if line.starts_with(b"---") {
            *self = Self { length: self.length, takes_list: true, is_in_items: true, ..Self::default() };
        } else if let Some((key, value)) = member(line) {
            if key == b"apiVersion" && self.outer.has_version() {
                (self.outer, self.has_items) = (Heading::default(), false);
            }
            self.outer.note(key, value);
            (self.is_in_items, self.takes_list) = (key == b"items", value.is_empty());
        }
    }

    fn end_object(&mut self, source: &mut Source, batch: &mut Batch) -> io::Result<()> {
        let length = std::mem::take(&mut self.length);
        match self.item.take() {
            Some((dash, _)) if is_in_flow_style(&source.pending()[dash..length]) => {
                batch.note_damage(&self.outer, "an item in YAML's flow style is not read; save it as JSON".into());
                batch.pass(source, length)
            }
            Some((_, heading)) => batch.add(&heading, Syntax::Yaml, source, length),
            None if self.is_in_items || self.has_items => batch.pass(source, length),
            None => batch.add(&self.outer, Syntax::Yaml, source, length),
        }
    }
}
