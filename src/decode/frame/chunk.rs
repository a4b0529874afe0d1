//! Cuts a stream into chunks of whole lines, each with a margin of the text around it.
//!
//! ```text
//! | behind | own lines | ahead |
//! ```
//!
//! A record of several lines is put together from the margins. Nothing looks further than they
//! reach, so the result does not depend on where the cuts fall.

use std::{
    io::{self, Read},
    ops::Range,
    sync::{Arc, Mutex},
};

use memchr::{memchr, memrchr};

use crate::model::{lines::without_line_end, text::holds};

/// About how much text a worker gets at a time.
pub const CHUNK_SIZE: usize = 256 << 10;
/// How far above a line its record may begin.
pub const BEHIND: usize = 4 << 10;
/// How far below a line its record may go on.
pub const AHEAD: usize = 48 << 10;
/// A longer line is searched in pieces, which overlap so that no phrase is cut.
const LONGEST_LINE: usize = 1 << 20;
const OVERLAP: usize = 8 << 10;

/// Buffers to use again, which spares clearing and faulting in a new one for each chunk.
pub type Buffers = Arc<Mutex<Vec<Vec<u8>>>>;

/// Whole lines of text, between their margins.
#[derive(Default)]
pub struct Chunk {
    buffer: Vec<u8>,
    length: usize,
    home: Option<Buffers>,
    /// The lines that this chunk answers for.
    pub own: Range<usize>,
    /// Where the text starts in the stream.
    pub offset: u64,
    /// The text ends where the stream does.
    pub reaches_end: bool,
    /// The first line began in the chunk before.
    pub continues_line: bool,
    /// The stream opens like Ansible's output, whose lines may carry any prefix.
    pub is_ansible: bool,
}

impl Chunk {
    /// Its own lines and both margins.
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    /// The whole lines above the one that starts here, nearest first.
    pub fn lines_before(&self, start: usize) -> impl Iterator<Item = &[u8]> {
        let from = start.saturating_sub(BEHIND);
        let is_whole = self.offset + from as u64 == 0;
        let window = &self.text()[from..start];
        let window = if is_whole { window } else { memchr(b'\n', window).map_or(&[][..], |at| &window[at + 1..]) };
        let mut rest = memrchr(b'\n', window).map(|end| &window[..end]);
        std::iter::from_fn(move || {
            let text = rest?;
            let newline = memrchr(b'\n', text);
            rest = newline.map(|at| &text[..at]);
            Some(without_line_end(&text[newline.map_or(0, |at| at + 1)..]))
        })
    }

    /// The whole lines below the one whose newline is here.
    pub fn lines_after(&self, end: usize) -> impl Iterator<Item = &[u8]> {
        let mut window = &self.text()[(end + 1).min(self.length)..(end + AHEAD).min(self.length)];
        let is_whole = self.reaches_end && self.length <= end + AHEAD;
        std::iter::from_fn(move || {
            let length = memchr(b'\n', window).or((is_whole && !window.is_empty()).then_some(window.len()))?;
            let line = &window[..length];
            window = window.get(length + 1..).unwrap_or_default();
            Some(without_line_end(line))
        })
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        give_back(std::mem::take(&mut self.buffer), self.home.take());
    }
}

fn give_back(buffer: Vec<u8>, home: Option<Buffers>) {
    if let Some(Ok(mut home)) = home.as_ref().map(|home| home.lock()) {
        home.push(buffer);
    }
}

/// Cuts one stream into chunks.
pub struct Chunker<R> {
    input: R,
    size: usize,
    next: Chunk,
    /// How the stream ended, once it has.
    end: Option<io::Result<()>>,
    buffers: Buffers,
    /// How long the stream was when it was settled last but one, and last.
    settled: [u64; 2],
}

enum Filled {
    Enough,
    /// The input has nothing more for now.
    Idle,
}

impl<R: Read> Chunker<R> {
    /// `size` is about how many bytes a chunk answers for.
    pub fn new(input: R, size: usize, buffers: Buffers) -> Self {
        Self {
            input,
            size: size.clamp(1, LONGEST_LINE / 2),
            next: pooled(&buffers),
            end: None,
            buffers,
            settled: [0; 2],
        }
    }

    /// None at the end of the stream, and while a reader that would block has no whole line that has settled.
    pub fn next_chunk(&mut self) -> Option<Chunk> {
        let start = self.next.own.start;
        let filled = self.fill(start + self.size + AHEAD + 1);
        let text = &self.next.text()[start..];
        let reach = match filled {
            Filled::Idle => self.settled[0].saturating_sub(self.next.offset + start as u64) as usize,
            Filled::Enough if self.end.is_some() => self.size + AHEAD,
            Filled::Enough => self.size,
        };
        let (cut, resume) = match memrchr(b'\n', &text[..reach.min(text.len())]) {
            Some(at) => (at + 1, at + 1),
            None if matches!(filled, Filled::Idle) => return None,
            None => self.long_line(start)?,
        };
        Some(self.cut(start + cut, start + resume))
    }

    /// Lets the lines that were there at the last call go without a full margin. Those since are their margin.
    pub fn settle(&mut self) {
        self.settled = [self.settled[1], self.next.offset + self.next.length as u64];
    }

    /// Whether the last chunk has been given.
    pub fn has_ended(&self) -> bool {
        self.end.is_some() && self.next.own.start == self.next.length
    }

    /// Whether the stream was read to its end.
    pub fn finish(self) -> io::Result<()> {
        self.end.unwrap_or(Ok(()))
    }

    /// Where to cut a line that is longer than a chunk, and where to go on.
    fn long_line(&mut self, start: usize) -> Option<(usize, usize)> {
        let mut searched = 0;
        loop {
            let text = &self.next.text()[start..self.next.length.min(start + LONGEST_LINE)];
            let length = text.len();
            if let Some(at) = memchr(b'\n', &text[searched..]) {
                self.fill(start + searched + at + AHEAD + 1);
                return Some((searched + at + 1, searched + at + 1));
            }
            if length == LONGEST_LINE {
                return Some((length, length - OVERLAP));
            }
            if self.end.is_some() {
                return (length > 0).then_some((length, length));
            }
            searched = length;
            if matches!(self.fill(start + length + CHUNK_SIZE), Filled::Idle) && self.next.length == start + length {
                return None;
            }
        }
    }

    fn fill(&mut self, wanted: usize) -> Filled {
        let chunk = &mut self.next;
        if chunk.buffer.len() < wanted {
            chunk.buffer.resize(wanted, 0);
        }
        while chunk.length < wanted && self.end.is_none() {
            match self.input.read(&mut chunk.buffer[chunk.length..wanted]) {
                Ok(0) => self.end = Some(Ok(())),
                Ok(length) => chunk.length += length,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Filled::Idle,
                Err(error) => self.end = Some(Err(error)),
            }
        }
        Filled::Enough
    }

    fn cut(&mut self, cut: usize, resume: usize) -> Chunk {
        let mut chunk = std::mem::replace(&mut self.next, pooled(&self.buffers));
        if chunk.offset == 0 && chunk.own.start == 0 {
            let head = &chunk.text()[..chunk.length.min(AHEAD)];
            chunk.is_ansible = ["PLAY [", "TASK ["].iter().any(|banner| holds(head, banner));
        }
        (chunk.own.end, chunk.reaches_end) = (cut, self.end.is_some());

        let (next, from) = (&mut self.next, resume.saturating_sub(BEHIND));
        let carried = &chunk.text()[from..];
        if next.buffer.len() < carried.len() {
            next.buffer.resize(carried.len(), 0);
        }
        next.buffer[..carried.len()].copy_from_slice(carried);
        (next.length, next.own.start, next.offset) = (carried.len(), resume - from, chunk.offset + from as u64);
        (next.continues_line, next.is_ansible) = (resume < cut, chunk.is_ansible);

        // Thousands of small files may be waiting, and must not each hold a large buffer.
        if chunk.length < CHUNK_SIZE / 4 {
            let exact = chunk.text().to_vec();
            let large = std::mem::replace(&mut chunk.buffer, exact);
            give_back(large, chunk.home.take());
        }
        chunk
    }
}

fn pooled(buffers: &Buffers) -> Chunk {
    let mut chunk = Chunk::default();
    chunk.buffer = buffers.lock().ok().and_then(|mut buffers| buffers.pop()).unwrap_or_default();
    chunk.home = Some(buffers.clone());
    chunk
}
