//! A look at the start of a stream that does not use it up.

use std::io::{self, Cursor, Read};

/// How much is looked at. A shorter head is the whole stream.
pub const HEAD: usize = 16 << 10;

/// A stream whose first bytes have been looked at, and can still be read.
pub struct Peeked<'a> {
    head: Cursor<Vec<u8>>,
    /// What stopped the look, kept until the bytes before it have been read.
    error: Option<io::Error>,
    is_whole: bool,
    rest: &'a mut dyn Read,
}

impl<'a> Peeked<'a> {
    /// Reads the head at once.
    pub fn new(rest: &'a mut dyn Read) -> Self {
        let mut head = Vec::with_capacity(HEAD);
        let error = rest.take(HEAD as u64).read_to_end(&mut head).err();
        Self { is_whole: error.is_none() && head.len() < HEAD, head: Cursor::new(head), error, rest }
    }

    /// Whether an error cut the head short.
    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    /// The first bytes.
    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }
}

impl Read for Peeked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.head.read(buffer)? {
            // Asking a file again for its end would cost a system call.
            0 if self.is_whole => Ok(0),
            0 => self.error.take().map_or_else(|| self.rest.read(buffer), Err),
            length => Ok(length),
        }
    }
}
