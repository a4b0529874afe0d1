//! How much an attachment may ask of us, and the errors that say it asked for more.

use std::io::{self, BufRead, Read};

/// The unit in which the flags give sizes.
pub const MIB: u64 = 1 << 20;

/// The value of each `--max-` flag on input. Sizes are in bytes.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub depth: u32,
    pub expansion: u64,
    pub members: u64,
    pub decoder_memory: u64,
    pub document_size: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { depth: 16, expansion: 2000, members: 1_000_000, decoder_memory: 256 * MIB, document_size: 64 * MIB }
    }
}

/// An error that names the flag which lifts it.
#[derive(Debug, thiserror::Error)]
#[error("{what}; raise the limit with {flag}")]
pub struct PastLimit {
    what: String,
    flag: &'static str,
}

fn past(what: String, flag: &'static str) -> io::Error {
    io::Error::other(PastLimit { what, flag })
}

impl Limits {
    /// The error past `depth`.
    pub fn too_deep(&self) -> io::Error {
        past(format!("archives and codecs are nested more than {} deep", self.depth), "--max-depth")
    }

    /// The error past `members`.
    pub fn too_many_members(&self) -> io::Error {
        past(format!("there are more than {} members", self.members), "--max-members")
    }

    /// The error past `expansion`.
    pub fn too_much_expansion(&self) -> io::Error {
        past(format!("compressed data expands more than {} times", self.expansion), "--max-expansion")
    }

    /// The error past `decoder_memory`.
    pub fn too_much_memory(&self) -> io::Error {
        past(format!("decompressing needs more than {} MiB", self.decoder_memory / MIB), "--max-decoder-memory")
    }

    /// The error past `document_size`, for something such as "a row".
    pub fn too_large(&self, what: &str) -> io::Error {
        past(format!("{what} is larger than {} MiB", self.document_size / MIB), "--max-document-size")
    }

    /// How many list items one document may have.
    pub fn list_items(&self) -> usize {
        (self.document_size.max(Self::default().document_size) / 320) as usize
    }

    /// The error past [`Self::list_items`].
    pub fn too_many_items(&self) -> io::Error {
        past(format!("a document has more than {} list items", self.list_items()), "--max-document-size")
    }

    /// Reads the next line, with its newline, in place of the last. False at the end.
    pub fn read_line(&self, input: &mut dyn BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
        line.clear();
        input.take(self.document_size.saturating_add(1)).read_until(b'\n', line)?;
        if line.len() as u64 > self.document_size { Err(self.too_large("an entry")) } else { Ok(!line.is_empty()) }
    }

    /// Shows `take` each line with its newline, and its number from 1, up to the end or an error.
    pub fn each_line(&self, input: &mut dyn BufRead, mut take: impl FnMut(u64, &[u8])) -> io::Result<()> {
        let (mut line, mut number) = (Vec::new(), 0);
        while self.read_line(input, &mut line)? {
            number += 1;
            take(number, &line);
        }
        Ok(())
    }

    /// Reads a whole document into `into`, which keeps what was read before an error.
    pub fn read_document(&self, input: &mut dyn Read, into: &mut Vec<u8>) -> io::Result<()> {
        input.take(self.document_size.saturating_add(1)).read_to_end(into)?;
        if into.len() as u64 > self.document_size { Err(self.too_large("a document")) } else { Ok(()) }
    }
}
