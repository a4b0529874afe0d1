//! Binary journal files, as systemd's JOURNAL_FILE_FORMAT describes them.
//!
//! The objects are walked in order and the indexes ignored, so a file that is cut off or torn
//! still gives every entry that it holds. The crates for this format refuse such a file, or
//! drop its compressed messages without a word. Hashes are not checked: sound files fail them.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    os::unix::fs::FileExt,
    rc::Rc,
};

use foldhash::HashMap;

use super::{entry::JournalEntry, field};
use crate::{
    decode::frame::entries::{Emit, Entry},
    input::{
        codec::{Codec, decompress},
        error::{damage, is_limit},
        meters::Expansion,
    },
    model::limits::Limits,
};

const DATA: u8 = 1;
const ENTRY: u8 = 3;
const LAST_TYPE: u8 = 7;
const OBJECT_HEADER: u64 = 16;
const COMPACT: u64 = 16;
const KNOWN_FLAGS: u64 = 31;
const LARGEST_ENTRY: u64 = 1 << 20;
const BLOCK: usize = 64 << 10;

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

struct Journal<'a> {
    file: &'a File,
    length: u64,
    is_compact: bool,
    limits: &'a Limits,
    expansion: &'a Expansion,
    /// Short fields by offset, since most are shared by many entries. Empty if unwanted.
    fields: HashMap<u64, Rc<[u8]>>,
    /// The offset and the bytes of the furthest part that fields were read from.
    block: (u64, Vec<u8>),
    damaged: u64,
    /// Why a field was left out, if a limit was why.
    refusal: Option<io::Error>,
}

/// Gives the entries of such a stream.
pub fn read(file: &File, emit: Emit, limits: &Limits, expansion: &Expansion) -> io::Result<()> {
    let mut header = [0; 208];
    file.read_exact_at(&mut header, 0).map_err(|_| damage("the journal is cut off inside its header"))?;
    let flags = number(&header[12..16]);
    if flags & !KNOWN_FLAGS != 0 {
        return Err(damage(format!(
            "the journal's header is corrupt, or has features that dejabug lacks (flags {flags:#x})"
        )));
    }
    let (first, last, promised) = (number(&header[88..96]), number(&header[136..144]), number(&header[152..160]));
    let length = file.metadata()?.len();
    let is_compact = flags & COMPACT != 0;
    let mut journal = Journal {
        file,
        length,
        is_compact,
        limits,
        expansion,
        fields: HashMap::default(),
        block: (0, Vec::new()),
        damaged: 0,
        refusal: None,
    };

    let start = if (208..4096).contains(&first) { first.next_multiple_of(8) } else { 208 };
    let found = journal.walk(start, last, emit)?;
    if last.saturating_add(OBJECT_HEADER) > length {
        Err(damage(format!("the journal is cut off: {found} of {promised} entries were read")))
    } else if found < promised || journal.damaged > 0 {
        Err(damage(format!("the journal is corrupt: {found} of {promised} entries were read, some perhaps in part")))
    } else {
        journal.refusal.map_or(Ok(()), Err)
    }
}

impl Journal<'_> {
    /// Returns how many entries it found. `last` is where the header says that the last object is.
    fn walk(&mut self, mut offset: u64, last: u64, emit: Emit) -> io::Result<u64> {
        let mut input = BufReader::with_capacity(BLOCK, self.file);
        input.seek_relative(offset.cast_signed())?;
        let (mut found, mut is_lost, mut body) = (0, false, Vec::new());
        while offset + OBJECT_HEADER <= self.length {
            let mut header = [0; OBJECT_HEADER as usize];
            input.read_exact(&mut header)?;
            let (kind, size) = (header[0], number(&header[8..]));
            let is_sound = (DATA..=LAST_TYPE).contains(&kind) && header[2..8] == [0; 6] && size > OBJECT_HEADER;
            let is_entry = kind == ENTRY && (64..LARGEST_ENTRY).contains(&size);
            // After damage only an entry is trusted, since a false size would skip sound objects.
            if !is_sound || size > self.length - offset || (is_lost || kind == ENTRY) && !is_entry {
                if offset > last && header == [0; 16] && !is_lost {
                    break;
                }
                self.damaged += u64::from(!is_lost && offset <= last);
                (is_lost, offset) = (true, offset + 8);
                input.seek_relative(-8)?;
                continue;
            }
            let mut unread = size.next_multiple_of(8) - OBJECT_HEADER;
            if is_entry {
                body.resize((size - OBJECT_HEADER) as usize, 0);
                input.read_exact(&mut body)?;
                unread -= size - OBJECT_HEADER;
                found += 1;
                emit(Entry::new(found, self.entry(&body)?.into_parts()));
            }
            input.seek_relative(unread.cast_signed())?;
            (is_lost, offset) = (false, offset + size.next_multiple_of(8));
        }
        Ok(found)
    }

    fn entry(&mut self, body: &[u8]) -> io::Result<JournalEntry> {
        let mut entry = JournalEntry::default();
        entry.set_received(number(&body[8..16]));
        let (stride, width) = if self.is_compact { (4, 4) } else { (16, 8) };
        for item in body[48..].chunks_exact(stride) {
            let offset = number(&item[..width]);
            let data = match self.fields.get(&offset).cloned().map_or_else(|| self.data(offset), Ok) {
                Ok(data) => data,
                Err(error) => {
                    // Past this limit nothing more may be read; the others cost only the field.
                    self.expansion.charge(0)?;
                    if is_limit(&error) {
                        self.refusal = Some(error)
                    } else {
                        self.damaged += 1
                    }
                    continue;
                }
            };
            if let Some((name, value)) = field(&data) {
                entry.set(name, value);
            }
        }
        Ok(entry)
    }

    fn data(&mut self, offset: u64) -> io::Result<Rc<[u8]>> {
        let corrupt = || damage("corrupt field");
        let mut head = [0; 512];
        let known = self.read_at(&mut head, offset.min(self.length))?;
        let (compression, size) = (head[1], number(&head[8..16]));
        let start = if self.is_compact { 72 } else { 64 };
        if head[0] != DATA || size < start || size > self.length.saturating_sub(offset) {
            return Err(corrupt());
        }
        if size > self.limits.document_size {
            return Err(self.limits.too_large("a field"));
        }
        // Entries may all point at one long field, which is compression by another name.
        self.expansion.charge(size)?;
        let mut stored = head[start as usize..known.min(size as usize).max(start as usize)].to_vec();
        if size > known as u64 {
            stored.resize((size - start) as usize, 0);
            self.file.read_exact_at(&mut stored, offset + start)?;
        }
        let data = self.expand(compression, stored)?;
        let data: Rc<[u8]> =
            if JournalEntry::wants(field(&data).ok_or_else(corrupt)?.0) { data.into() } else { [].into() };
        if self.fields.len() >= 100_000 {
            self.fields.clear();
        }
        if data.len() < 100 {
            self.fields.insert(offset, data.clone());
        }
        Ok(data)
    }

    /// New fields follow one another, so one read of the file serves hundreds.
    fn read_at(&mut self, into: &mut [u8], offset: u64) -> io::Result<usize> {
        let (start, block) = &mut self.block;
        if offset >= *start + block.len() as u64 {
            block.resize(BLOCK, 0);
            let length = self.file.read_at(block, offset)?;
            block.truncate(length);
            *start = offset;
        }
        let held = offset.checked_sub(*start).and_then(|at| block.get(at as usize..at as usize + into.len()));
        match held {
            Some(mut held) => held.read(into),
            None => self.file.read_at(into, offset),
        }
    }

    /// A field past the size limit is a core dump or the like, of which the start is enough.
    fn expand(&self, compression: u8, stored: Vec<u8>) -> io::Result<Vec<u8>> {
        let codec = match compression {
            0 => return Ok(stored),
            1 => Codec::Xz,
            4 => Codec::Zstd,
            _ => {
                let (size, block) = stored.split_at_checked(8).ok_or_else(|| damage("corrupt LZ4"))?;
                let size = number(size).min(self.limits.document_size).min(block.len() as u64 * 256);
                self.expansion.charge(size)?;
                return lz4_flex::block::decompress(block, size as usize).map_err(|error| damage(error.to_string()));
            }
        };
        let mut data = Vec::new();
        let decoder = decompress(codec, &stored[..], self.limits.decoder_memory, *self.limits)?;
        self.expansion.meter(decoder).take(self.limits.document_size).read_to_end(&mut data)?;
        Ok(data)
    }
}
