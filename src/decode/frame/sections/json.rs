//! Cuts a section of JSON into its objects: the one value, or each of a list's `items`.
//!
//! Only the members of lists and objects at the top are walked here. The parser skips each value.

use std::io;

use memchr::memchr_iter;
use serde::de::IgnoredAny;

use super::{
    batch::{Batch, Heading},
    source::Source,
};
use crate::decode::document::{items::Syntax, json::broken};

/// How far lists may stand inside lists.
const DEEPEST: u32 = 3;

enum Stop {
    /// How far into the source it is sound, and what is wrong there.
    Broken(usize, String),
    Failed(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Failed(error)
    }
}

struct Walk<'w, 's, 'b> {
    source: &'w mut Source<'s>,
    batch: &'w mut Batch<'b>,
    /// How much of the source has been walked, and not yet consumed.
    at: usize,
}

/// Consumes the section. A file that `is_all` JSON has nothing of use after damage.
pub fn read(source: &mut Source, batch: &mut Batch, is_all: bool) -> io::Result<()> {
    let (mut walk, mut heading) = (Walk { source, batch, at: 0 }, Heading::default());
    let outcome = if walk.next_is(b'[') { walk.list(&heading, 0) } else { walk.object(&mut heading, 0) };
    let length = match outcome {
        Ok(()) => {
            let rest = walk.source.ahead(4096);
            rest.len() - rest.trim_ascii_start().len()
        }
        Err(Stop::Failed(error)) => return Err(error),
        Err(Stop::Broken(sound, reason)) => {
            batch.pass(source, sound)?;
            batch.note_damage(&heading, reason);
            while is_all && let length @ 1.. = source.ahead(1).len() {
                batch.pass(source, length)?;
            }
            0
        }
    };
    batch.pass(source, length)
}

impl Walk<'_, '_, '_> {
    fn object(&mut self, heading: &mut Heading, depth: u32) -> Result<(), Stop> {
        let mut is_list = false;
        let walked = self.members(heading, depth, &mut is_list);
        // What stands before the damage is an object as far as it goes.
        let length = match &walked {
            Ok(()) => self.at,
            Err(Stop::Broken(sound, _)) => *sound,
            Err(Stop::Failed(_)) => return walked,
        };
        self.at = 0;
        if is_list {
            self.batch.pass(self.source, length)?
        } else {
            self.batch.add(heading, Syntax::Json, self.source, length)?
        }
        walked.map_err(|stop| if let Stop::Broken(_, reason) = stop { Stop::Broken(0, reason) } else { stop })
    }

    fn members(&mut self, heading: &mut Heading, depth: u32, is_list: &mut bool) -> Result<(), Stop> {
        self.expect(b'{')?;
        while !self.next_is(b'}') {
            let key = self.value()?;
            self.expect(b':')?;
            if depth < DEEPEST && self.source.pending()[key.clone()] == *b"\"items\"" && self.next_is(b'[') {
                *is_list = true;
                self.list(heading, depth + 1)?;
            } else {
                let (value, text) = (self.value()?, self.source.pending());
                heading.note(text.get(key.start + 1..key.end - 1).unwrap_or_default(), &text[value]);
            }
            self.next_is(b',');
        }
        Ok(())
    }

    /// The bracket has been walked.
    fn list(&mut self, heading: &Heading, depth: u32) -> Result<(), Stop> {
        while !self.next_is(b']') {
            self.batch.pass(self.source, std::mem::take(&mut self.at))?;
            if self.source.pending().starts_with(b"{") {
                self.object(&mut heading.for_item(), depth)?;
            } else {
                self.value()?;
            }
            self.next_is(b',');
        }
        Ok(self.batch.pass(self.source, std::mem::take(&mut self.at))?)
    }

    /// Walks past any space, and gives the byte after it.
    fn peek(&mut self) -> Option<u8> {
        loop {
            let rest = &self.source.pending()[self.at..];
            let text = rest.trim_ascii_start();
            let (next, is_within_bounds) = (text.first().copied(), (self.at as u64) < self.batch.limits.document_size);
            self.at += rest.len() - text.len();
            if next.is_some() || !is_within_bounds || !self.source.grow() {
                return next;
            }
        }
    }

    /// Walks past the byte, if it comes next.
    fn next_is(&mut self, wanted: u8) -> bool {
        let is_next = self.peek() == Some(wanted);
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, wanted: u8) -> Result<(), Stop> {
        let reason = || format!("broken JSON: expected `{}`", char::from(wanted));
        if self.next_is(wanted) { Ok(()) } else { Err(Stop::Broken(self.at, reason())) }
    }

    /// Walks past one value, and returns where it stands.
    fn value(&mut self) -> Result<std::ops::Range<usize>, Stop> {
        self.peek();
        loop {
            let (start, text) = (self.at, &self.source.pending()[self.at..]);
            let mut values = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
            let (parsed, end) = (values.next(), start + values.byte_offset());
            let is_decided = parsed
                .as_ref()
                .is_some_and(|it| it.as_ref().map_or_else(|error| !error.is_eof(), |_| end < start + text.len()));
            let reach = if is_decided { end } else { start + text.len() };
            if reach as u64 > self.batch.limits.document_size {
                return Err(self.batch.limits.too_large("a JSON document").into());
            }
            if !is_decided && self.source.grow() {
                continue;
            }
            return match parsed {
                Some(Ok(_)) => {
                    self.at = end;
                    Ok(start..end)
                }
                Some(Err(error)) => {
                    let newlines =
                        memchr_iter(b'\n', &self.source.pending()[start..]).take(error.line().saturating_sub(1));
                    let line = newlines.last().map_or(0, |newline| newline + 1);
                    let sound = if error.is_eof() { self.source.pending().len() } else { start + line };
                    Err(Stop::Broken(sound, broken(&error)))
                }
                None => Err(Stop::Broken(start, "broken JSON: it is cut off".into())),
            };
        }
    }
}
