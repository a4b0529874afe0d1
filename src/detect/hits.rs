//! What a worker hands to the fold: the records of one unit that are worth a look.

use std::{ops::Range, sync::Arc};

use xxhash_rust::xxh3::xxh3_64;

use super::{listing::record::Listed, matches::MessageMatches};
use crate::{
    decode::{ansible::marks::Mark, frame::Notice, journal::notes::Note},
    model::{document::Document, id::StreamId, place::Place, record::Wrapper, stamp::Stamp},
};

/// What becomes of a unit, and all that the fold sees.
pub enum Searched {
    Hits(StreamId, Hits),
    /// There was nothing to search.
    Notice(Notice),
}

/// All that is of use in one unit. It borrows nothing, so the unit's memory is free at once.
#[derive(Default)]
pub struct Hits {
    pub lines: u64,
    /// The first line began in the unit before.
    pub continues_line: bool,
    /// The number in its file of each of the unit's lines, if they are entries.
    pub numbers: Vec<u64>,
    pub list: Vec<Hit>,
    /// The names and messages that the hits point into.
    pub bytes: Vec<u8>,
    /// Those that are kept for the checks.
    pub documents: Vec<Document>,
    /// Whether the unit held objects, kept or not.
    pub has_objects: bool,
    /// For `--records`.
    pub listed: Listed,
    /// Whether the unit was a file that is a document as a whole.
    pub is_whole_file: bool,
    /// Lines above the damage, and what it is.
    pub damage: Option<(usize, String)>,
    /// Where the unit ends its stream: the lines above its last message, and that message.
    pub ending: Option<(u64, Vec<u8>)>,
}

/// A part of [`Hits::bytes`].
pub type Span = Range<u32>;

/// One record that matched, is an error, gives Ansible's output its structure, or tells the time.
#[derive(Default, Clone)]
pub struct Hit {
    /// Counted from the unit's first line.
    pub line: u32,
    /// How many lines up its record began.
    pub record_above: u16,
    pub stamp: Stamp,
    /// The time in the program's own header.
    pub inner_stamp: Stamp,
    pub wrapper: Wrapper,
    pub has_header: bool,
    pub is_warning: bool,
    pub is_indented: bool,
    /// If this is part of an Ansible result, it is the task's input.
    pub is_task_input: bool,
    /// Of the host and the program.
    pub origin: u64,
    pub host: Span,
    pub program: Span,
    pub process: Span,
    /// Where in the program an error was logged, if its header says.
    pub source_file: Span,
    pub text: Span,
    pub matches: Option<Arc<MessageMatches>>,
    pub identity: u32,
    /// It turned out to say nothing, and is to be passed over.
    pub is_idle: bool,
    pub extras: Option<Box<Extras>>,
}

/// What few records have.
#[derive(Default, Clone)]
pub struct Extras {
    pub mark: Option<Mark>,
    /// The lines below, counted from this one, that were joined to it.
    pub joined: Vec<u32>,
    /// It is an Ansible result that the line above gave in another form.
    pub repeats_line_above: bool,
    /// The lines above and below, each with its newline.
    pub context: [Span; 2],
    pub note: Option<Note>,
    /// It stands for this many repeats that the syslog daemon left out.
    pub left_out: u32,
    pub object: Option<ObjectStatement>,
}

/// What a hit that was made from a document has, beside its text.
#[derive(Default, Clone)]
pub struct ObjectStatement {
    pub place: Place,
    pub repeats: u32,
    /// When the first of the repeats was.
    pub began: Option<i64>,
    /// How many seconds ago the last was, where a pasted event gives that in place of a time.
    pub age: Option<i64>,
    pub holds_at_collection: bool,
    /// Later output shows that it has ended.
    pub is_over: bool,
    /// What a check captured.
    pub captures: Vec<(String, String)>,
}

impl Hits {
    /// Copies the text to where hits can point to it.
    pub fn keep(&mut self, text: &[u8]) -> Span {
        keep(text, &mut self.bytes)
    }

    /// About how much memory they hold.
    pub fn weight(&self) -> usize {
        self.list.capacity() * size_of::<Hit>()
            + self.bytes.capacity()
            + size_of_val(&self.numbers[..])
            + self.listed.weight()
    }
}

fn keep(text: &[u8], bytes: &mut Vec<u8>) -> Span {
    // Copying nothing from an empty slice's dangling address is slow on some processors.
    if text.is_empty() {
        return 0..0;
    }
    let start = bytes.len() as u32;
    bytes.extend_from_slice(text);
    start..bytes.len() as u32
}

impl Hit {
    /// Says who logged it. The names are kept in `bytes`.
    pub fn set_origin(&mut self, host: &[u8], program: &[u8], bytes: &mut Vec<u8>) {
        if !host.is_empty() || !program.is_empty() {
            let (host, program) = (&host[..host.len().min(255)], &program[..program.len().min(255)]);
            self.origin = xxh3_64(host) ^ xxh3_64(program).rotate_left(17);
            (self.host, self.program) = (keep(host, bytes), keep(program, bytes));
        }
    }

    /// A copy that outlives its unit, with the text that it then points into.
    pub fn detached(&self, bytes: &[u8]) -> (Self, Vec<u8>) {
        let (mut hit, mut kept) = (self.clone(), Vec::new());
        let Self { host, program, process, source_file, text, extras, .. } = &mut hit;
        let context = extras.iter_mut().flat_map(|extras| &mut extras.context);
        for span in [host, program, process, source_file, text].into_iter().chain(context) {
            *span = keep(part(bytes, span), &mut kept);
        }
        (hit, kept)
    }

    /// Its extras, made if it has none.
    pub fn extras(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    /// Its place in the structure of Ansible's output.
    pub fn mark(&self) -> Option<&Mark> {
        self.extras.as_ref()?.mark.as_ref()
    }

    /// Whether its line has neither a wrapper nor a header.
    pub fn is_bare(&self) -> bool {
        self.wrapper == Wrapper::None && !self.has_header
    }

    /// Whether some rule matched it.
    pub fn has_rules(&self) -> bool {
        self.matches.as_ref().is_some_and(|matches| !matches.rules.is_empty())
    }

    /// The lines above it and below it, if it has taken them.
    pub fn context(&self, bytes: &[u8]) -> [Vec<String>; 2] {
        let lines =
            |span: &Span| String::from_utf8_lossy(part(bytes, span)).split_terminator('\n').map(From::from).collect();
        self.extras.as_ref().map(|extras| extras.context.each_ref().map(lines)).unwrap_or_default()
    }

    /// What it says of an object, if it was made from one.
    pub fn object(&self) -> Option<&ObjectStatement> {
        self.extras.as_ref()?.object.as_ref()
    }
}

/// The text that a hit points to.
pub fn part<'a>(bytes: &'a [u8], span: &Span) -> &'a [u8] {
    &bytes[span.start as usize..span.end as usize]
}
