//! Sorts the entries of one file into streams, one for each log that the file holds.

use std::{
    io,
    sync::mpsc::{self, Receiver, Sender},
};

use foldhash::HashMap;

use super::{
    Notice, Unit,
    entries::{Batcher, Entry, EntryBatch},
};
use crate::{
    input::error::damage,
    model::{id::StreamId, place::Part},
};

const MAX_PARTS: usize = 20_000;
/// Past so many bytes, the entries that wait for a full batch are handed on, and a record there may be cut.
const MAX_HELD: usize = 64 << 20;

/// The streams of one file. The first is the file's own, for entries of no part.
pub struct Parts<'a> {
    path: &'a str,
    is_named: bool,
    batch_size: usize,
    /// How many streams the case has.
    streams: &'a mut usize,
    sink: &'a mut dyn FnMut(Unit),
    batchers: Vec<(StreamId, Batcher)>,
    places: HashMap<Part, usize>,
    held: usize,
    has_too_many: bool,
    /// The way back for the entries of batches that have been searched.
    spent: (Sender<Vec<Entry>>, Receiver<Vec<Entry>>),
}

impl<'a> Parts<'a> {
    /// `first` is the file's own stream, which is open.
    pub fn new(
        (path, is_named, first): (&'a str, bool, StreamId),
        batch_size: usize,
        streams: &'a mut usize,
        sink: &'a mut dyn FnMut(Unit),
    ) -> Self {
        let (batchers, places) = (vec![(first, Batcher::new(batch_size))], HashMap::default());
        Self {
            path,
            is_named,
            batch_size,
            streams,
            sink,
            batchers,
            places,
            held: 0,
            has_too_many: false,
            spent: mpsc::channel(),
        }
    }

    /// Adds the entry to its part's stream, which opens with its first entry.
    pub fn push(&mut self, mut entry: Entry) {
        let at = entry.part.take().map_or(0, |part| self.place_of(*part));
        self.held += entry.weight();
        if let Some(batch) = self.batchers[at].1.push(entry) {
            self.hand_on(at, batch);
        }
        if self.held > MAX_HELD && self.batchers.len() > 1 {
            self.flush();
        }
    }

    /// Hands on the entries that were there at the last call.
    pub fn settle(&mut self) {
        for at in 0..self.batchers.len() {
            if let Some(batch) = self.batchers[at].1.settle() {
                self.hand_on(at, batch);
            }
        }
    }

    /// Hands on what is left, and closes the streams that it opened.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush();
        for &(stream, _) in &self.batchers[1..] {
            (self.sink)(Unit::Notice(Notice::Close { stream, bytes: 0 }));
        }
        if self.has_too_many {
            return Err(damage(format!("it holds more than {MAX_PARTS} logs, and the rest were read as one")));
        }
        Ok(())
    }

    fn hand_on(&mut self, at: usize, mut batch: EntryBatch) {
        self.spent.1.try_iter().for_each(drop);
        batch.home = Some(self.spent.0.clone());
        self.held -= batch.entries[batch.own.clone()].iter().map(Entry::weight).sum::<usize>();
        (self.sink)(Unit::Entries(self.batchers[at].0, batch));
    }

    fn flush(&mut self) {
        for (stream, batcher) in &mut self.batchers {
            (self.sink)(Unit::Entries(*stream, batcher.flush()));
        }
        self.held = 0;
    }

    fn place_of(&mut self, part: Part) -> usize {
        if let Some(&known) = self.places.get(&part) {
            return known;
        }
        if self.places.len() == MAX_PARTS {
            self.has_too_many = true;
            return 0;
        }
        let (path, is_named) = (self.path.into(), self.is_named);
        (self.sink)(Unit::Notice(Notice::Open { path, is_named, part: Some(part.clone()) }));
        self.batchers.push((StreamId::at(*self.streams), Batcher::new(self.batch_size)));
        *self.streams += 1;
        self.places.insert(part, self.batchers.len() - 1);
        self.batchers.len() - 1
    }
}
