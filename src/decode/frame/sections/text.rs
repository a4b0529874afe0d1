//! A section of text, which goes on up to the line that opens another.

use std::io::{self, Read};

use super::{
    opening::{self, LOOKAHEAD},
    source::Source,
};
use crate::decode::document::printed;

/// So many bytes are passed over with one test.
const BLOCK: usize = 256;

/// Its first line is known to be text.
pub struct Text<'s, 'a> {
    source: &'s mut Source<'a>,
    /// What comes next starts a line that has not been looked at.
    is_at_new_line: bool,
    /// For how many more bytes a line may open pasted output.
    reach: usize,
}

impl<'s, 'a> Text<'s, 'a> {
    pub fn new(source: &'s mut Source<'a>, reach: usize) -> Self {
        Self { source, is_at_new_line: false, reach }
    }
}

impl Read for Text<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let source = &mut *self.source;
        if buffer.is_empty()
            || self.is_at_new_line && opening::at_line(source.ahead(LOOKAHEAD), self.reach > 0).is_some()
        {
            return Ok(0);
        }
        let length = if source.pending().is_empty() {
            let read = source.read_directly(buffer);
            let length = surely_text(&buffer[..read], self.reach);
            source.push_back(&buffer[length..read]);
            length
        } else {
            let pending = source.pending();
            let length = surely_text(&pending[..pending.len().min(buffer.len())], self.reach);
            buffer[..length].copy_from_slice(&pending[..length]);
            source.consume(length);
            length
        };
        self.is_at_new_line = buffer[..length].ends_with(b"\n");
        self.reach = self.reach.saturating_sub(length);
        Ok(length)
    }
}

/// How far it is to the first line that opens a section, or that may once more is read.
fn surely_text(text: &[u8], reach: usize) -> usize {
    let opens = |&start: &usize| {
        let (rest, may_be_pasted) = (&text[start..], start < reach);
        (opening::may_open(rest) || may_be_pasted && printed::may_open(rest))
            && (rest.len() < LOOKAHEAD || opening::at_line(rest, may_be_pasted).is_some())
    };
    for start in (0..text.len()).step_by(BLOCK) {
        // A line in the last bytes may turn out to open anything.
        let block = text[start..].first_chunk::<{ BLOCK + 1 }>().filter(|_| start + 2 * BLOCK <= text.len());
        if start < reach || block.is_none_or(opening::may_hold_opening) {
            let newlines = memchr::memchr_iter(b'\n', &text[start..text.len().min(start + BLOCK)]);
            if let Some(found) = newlines.map(|at| start + at + 1).find(opens) {
                return found;
            }
        }
    }
    text.len()
}
