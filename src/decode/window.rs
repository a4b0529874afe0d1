//! A line or entry of a unit, with those around it. Joining sees text and structured formats through this alone.

use std::ops::ControlFlow;

use super::{
    frame::{
        chunk::Chunk,
        entries::{Entry, EntryBatch},
    },
    line::decoded::Line,
};
use crate::model::{
    lines::without_line_end,
    record::{Record, Wrapper},
};

/// A place in a unit. What it shows reaches as far as the unit's margins, wherever the unit was cut.
#[derive(Clone, Copy)]
pub enum LineWindow<'a> {
    /// The line from `start` up to its newline at `end`.
    Text {
        chunk: &'a Chunk,
        start: u32,
        end: u32,
    },
    Entry {
        batch: &'a EntryBatch,
        at: u32,
    },
}

/// A line before it is decoded.
#[derive(Clone, Copy)]
enum Raw<'a> {
    Text(&'a [u8]),
    Entry(&'a Entry),
}

impl<'a> Raw<'a> {
    fn decode(self) -> Line<'a> {
        match self {
            Self::Text(text) => Line::decode(text),
            Self::Entry(entry) => entry.line(),
        }
    }
}

impl<'a> LineWindow<'a> {
    /// The line itself.
    pub fn line(self) -> Line<'a> {
        match self {
            Self::Text { chunk, start, end } => {
                Line::decode(without_line_end(&chunk.text()[start as usize..end as usize]))
            }
            Self::Entry { batch, at } => batch.entries[at as usize].line(),
        }
    }

    /// The line as it stands in its file, or the entry's message.
    pub fn raw(self) -> &'a [u8] {
        match self {
            Self::Text { chunk, start, end } => &chunk.text()[start as usize..end as usize],
            Self::Entry { batch, at } => &batch.entries[at as usize].message,
        }
    }

    /// The lines above, nearest first.
    pub fn above(self) -> impl Iterator<Item = Line<'a>> {
        let raw = match self {
            Self::Text { chunk, start, .. } => either(Some(chunk.lines_before(start as usize)), None),
            Self::Entry { batch, at } => either(None, Some(batch.before(at as usize))),
        };
        raw.map(Raw::decode)
    }

    /// The lines below.
    pub fn below(self) -> impl Iterator<Item = Line<'a>> {
        self.raw_below().map(Raw::decode)
    }

    /// The lines of text below as they stand in the file, up to an entry that has fields. Cheaper than [`Self::below`].
    pub fn text_below(self) -> impl Iterator<Item = &'a [u8]> {
        self.raw_below().map_while(|raw| match raw {
            Raw::Text(text) => Some(text),
            Raw::Entry(entry) => (entry.envelope.wrapper == Wrapper::None).then_some(&entry.message[..]),
        })
    }

    /// Whether the line below is text that opens with white space. It costs next to nothing.
    pub fn is_padded_below(self) -> bool {
        let first = match self {
            Self::Text { chunk, end, .. } => chunk.text().get(end as usize + 1),
            Self::Entry { .. } => self.text_below().next().and_then(<[u8]>::first),
        };
        matches!(first, Some(b' ' | b'\t'))
    }

    /// Shows the lines above, nearest first and with their wrappers peeled, until one gives a result.
    pub fn look_up<T>(self, mut look: impl FnMut(u16, &mut Record) -> ControlFlow<Option<T>>) -> Option<T> {
        (1..).zip(self.above()).try_for_each(|(distance, line)| look(distance, &mut line.record())).break_value()?
    }

    fn raw_below(self) -> impl Iterator<Item = Raw<'a>> {
        match self {
            Self::Text { chunk, end, .. } => either(Some(chunk.lines_after(end as usize)), None),
            Self::Entry { batch, at } => either(None, Some(batch.after(at as usize))),
        }
    }
}

fn either<'a>(
    mut text: Option<impl Iterator<Item = &'a [u8]>>,
    mut entries: Option<impl Iterator<Item = &'a Entry>>,
) -> impl Iterator<Item = Raw<'a>> {
    std::iter::from_fn(move || match &mut text {
        Some(text) => text.next().map(Raw::Text),
        None => entries.as_mut()?.next().map(Raw::Entry),
    })
}
