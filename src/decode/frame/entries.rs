//! Gathers the entries of a structured format into batches, each with a margin of the entries around it.
//!
//! As with a [`Chunk`](super::chunk::Chunk), nothing looks further than the margins reach, so the result does not
//! depend on where the cuts fall.

use std::{ops::Range, sync::mpsc::Sender};

use super::chunk::{AHEAD, BEHIND};
use crate::{
    decode::line::{decoded::Line, envelope::Envelope},
    model::{place::Part, record::Wrapper},
};

/// What an entry counts for beside its message: about the prefix that it would have as a line of text.
const OVERHEAD: usize = 48;

/// One message of a stream that is not read line by line.
#[derive(Debug, Clone, Default)]
pub struct Entry {
    /// Its line in the file; in a binary journal, its position.
    pub number: u64,
    pub envelope: Envelope,
    pub message: Vec<u8>,
    /// Which of the file's logs it belongs to, if the file holds several.
    pub part: Option<Box<Part>>,
}

/// Takes a format's entries, in order.
pub type Emit<'a> = &'a mut dyn FnMut(Entry);

impl Entry {
    /// An entry of an envelope and its message.
    pub fn new(number: u64, (envelope, message): (Envelope, Vec<u8>)) -> Self {
        Self { number, envelope, message, part: None }
    }

    /// A line that the format has no place for, which is still searched.
    pub fn text(number: u64, line: &[u8]) -> Self {
        Self { number, message: line.trim_ascii_end().to_vec(), ..Self::default() }
    }

    /// Whether it is an empty line of text.
    pub fn is_blank(&self) -> bool {
        self.envelope.wrapper == Wrapper::None && self.message.is_empty()
    }

    /// The entry, decoded.
    pub fn line(&self) -> Line<'_> {
        Line::enclosed(&self.message, &self.envelope)
    }

    /// About how much memory it holds.
    pub fn weight(&self) -> usize {
        self.length() + size_of::<Self>()
    }

    fn length(&self) -> usize {
        self.message.len() + OVERHEAD
    }
}

/// Entries to search, between their margins.
#[derive(Default)]
pub struct EntryBatch {
    pub entries: Vec<Entry>,
    /// The entries that this batch answers for.
    pub own: Range<usize>,
    /// Takes the entries back to the thread that made them. Freed on another, they would keep both waiting for the
    /// allocator's lock.
    pub(super) home: Option<Sender<Vec<Entry>>>,
}

impl Drop for EntryBatch {
    fn drop(&mut self) {
        if let Some(home) = &self.home {
            // If the stream has ended, they are freed here after all.
            let _ = home.send(std::mem::take(&mut self.entries));
        }
    }
}

impl EntryBatch {
    /// The entries above this one that are within reach, nearest first.
    pub fn before(&self, at: usize) -> impl Iterator<Item = &Entry> {
        within(BEHIND, self.entries[..at].iter().rev())
    }

    /// The entries below this one that are within reach.
    pub fn after(&self, at: usize) -> impl Iterator<Item = &Entry> {
        within(AHEAD, self.entries[at + 1..].iter())
    }

    /// About how much memory it holds.
    pub fn weight(&self) -> usize {
        self.entries.iter().map(Entry::weight).sum()
    }
}

fn within<'a>(reach: usize, entries: impl Iterator<Item = &'a Entry>) -> impl Iterator<Item = &'a Entry> {
    entries.scan(reach, |left, entry| {
        *left = left.checked_sub(entry.length())?;
        Some(entry)
    })
}

/// Cuts one stream's entries into batches.
pub struct Batcher {
    size: usize,
    next: EntryBatch,
    own_length: usize,
    ahead_length: usize,
    /// How many entries have come since it was settled.
    fresh: usize,
}

impl Batcher {
    /// `size` is about how many bytes of messages a batch answers for.
    pub fn new(size: usize) -> Self {
        Self { size: size.max(1), next: EntryBatch::default(), own_length: 0, ahead_length: 0, fresh: 0 }
    }

    /// Adds an entry, and returns a batch once the margin below that is full.
    pub fn push(&mut self, entry: Entry) -> Option<EntryBatch> {
        self.ahead_length += entry.length();
        self.next.entries.push(entry);
        self.fresh += 1;
        while self.ahead_length - self.next.entries[self.next.own.end].length() > AHEAD {
            self.own_next();
        }
        (self.own_length >= self.size).then(|| self.cut())
    }

    /// A batch of the entries that were there at the last call, if any are left. Those since are their margin.
    pub fn settle(&mut self) -> Option<EntryBatch> {
        let settled = self.next.entries.len().saturating_sub(std::mem::take(&mut self.fresh));
        while self.next.own.end < settled {
            self.own_next();
        }
        (!self.next.own.is_empty()).then(|| self.cut())
    }

    /// A batch of all the entries that are still held, after which it starts anew.
    pub fn flush(&mut self) -> EntryBatch {
        let mut last = std::mem::replace(self, Self::new(self.size)).next;
        last.own.end = last.entries.len();
        last
    }

    fn own_next(&mut self) {
        let length = self.next.entries[self.next.own.end].length();
        (self.own_length, self.ahead_length) = (self.own_length + length, self.ahead_length - length);
        self.next.own.end += 1;
    }

    fn cut(&mut self) -> EntryBatch {
        let end = self.next.own.end;
        let behind = self.next.before(end).count();
        let carried =
            EntryBatch { entries: self.next.entries[end - behind..].to_vec(), own: behind..behind, home: None };
        self.own_length = 0;
        std::mem::replace(&mut self.next, carried)
    }
}
