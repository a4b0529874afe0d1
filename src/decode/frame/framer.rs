//! Chooses how each stream is cut, and cuts it.

use std::{
    cell::Cell,
    io::{self, BufReader, Read},
};

use super::{
    Notice, Unit,
    chunk::{Buffers, Chunker},
    delivery::{head, pretence},
    format::{Format, format, format_of_bytes},
    parts::Parts,
    sections::{self, Expect, Section},
    structured::Structured,
};
use crate::{
    decode::document::{file::FileItem, items::Items},
    input::{
        error::damage,
        layout::{self, FactFile, Role, WholeFile},
        meters::Watched,
        peeked::Peeked,
        reader::{Input, Nesting, Stream},
    },
    model::{id::StreamId, limits::Limits},
};

/// How often one stream is rewritten before it is read as it stands.
pub const MAX_REWRITINGS: usize = 8;

/// What stays the same of a stream while it is rewritten.
#[derive(Clone, Copy)]
struct File<'a> {
    path: &'a str,
    role: Role,
    nesting: &'a Nesting,
    /// How much has been read of it as it came.
    bytes: &'a Cell<u64>,
}

/// Turns the inputs of one case into units.
pub struct Framer<'a> {
    limits: Limits,
    chunk_size: usize,
    sink: &'a mut dyn FnMut(Unit),
    buffers: Buffers,
    streams: usize,
    /// Fact files are kept until the diagnosis.
    fact_bytes: u64,
}

impl<'a> Framer<'a> {
    /// A framer that gives its units to `sink`.
    pub fn new(limits: Limits, chunk_size: usize, sink: &'a mut dyn FnMut(Unit)) -> Self {
        Self { limits, chunk_size, sink, buffers: Buffers::default(), streams: 0, fact_bytes: 0 }
    }

    /// Hands on the input's units. What came before an error is handed on all the same.
    pub fn take(&mut self, input: Input) -> io::Result<()> {
        match input {
            Input::Stream(stream) if stream.nesting.is_named => self.named(stream),
            Input::Stream(stream) => self.by_role(stream),
            Input::Gap(gap) => {
                self.notify(Notice::Gap(gap));
                Ok(())
            }
        }
    }

    /// The user's own log may happen to have the name of a bundle's file, such as `timestamp`.
    fn named(&mut self, stream: Stream) -> io::Result<()> {
        let is_searched =
            stream.whole.is_none() && matches!(stream.role, Role::Log | Role::Facts(FactFile::PackageLog));
        if is_searched {
            return self.by_role(stream);
        }
        let Stream { path, role, whole, nesting, content } = stream;
        let content = &mut Peeked::new(content);
        let (role, whole) =
            if head::lines(content.head()).any(head::is_logged) { (Role::Log, None) } else { (role, whole) };
        self.by_role(Stream { path, role, whole, nesting, content })
    }

    fn by_role(&mut self, stream: Stream) -> io::Result<()> {
        match stream {
            Stream { role: Role::Facts(file), .. } => self.facts(stream, file),
            Stream { whole: Some(file), .. } => self.whole(stream, file),
            _ => self.stream(stream),
        }
    }

    fn facts(
        &mut self,
        Stream { path, role, whole, nesting, content: input }: Stream,
        file: FactFile,
    ) -> io::Result<()> {
        let mut content = Vec::new();
        let room = self.limits.document_size.saturating_sub(self.fact_bytes);
        let mut read = (&mut *input).take(room.saturating_add(1)).read_to_end(&mut content).map(drop);
        // Half a list would say that the other packages are absent, so nothing is kept of one that does not fit.
        let fits = content.len() as u64 <= room;
        if !fits {
            read = Err(self.limits.too_large("the sum of the package lists, package logs and other files of facts"));
        }
        if file == FactFile::PackageLog {
            let content = &mut content.as_slice().chain(input);
            self.stream(Stream { path, role: Role::Log, whole, nesting, content })?;
        } else if fits && matches!(file, FactFile::Timedatectl | FactFile::FailedUnits) {
            self.stream(Stream { path, role: Role::Printed, whole, nesting, content: &mut &content[..] })?;
        } else if let Some(file) = whole.filter(|_| fits) {
            self.whole(Stream { path, role, whole, nesting, content: &mut &content[..] }, file)?;
        }
        if fits {
            log::debug!("{path}: read for facts ({file:?})");
            content.shrink_to_fit();
            self.fact_bytes += content.len() as u64;
            self.notify(Notice::Facts { path: path.into(), file, content });
        }
        read
    }

    fn whole(&mut self, Stream { path, nesting, content, .. }: Stream, file: WholeFile) -> io::Result<()> {
        let mut text = Vec::new();
        self.limits.read_document(content, &mut text)?;
        if memchr::memchr3_iter(b'{', b',', b'\n', &text).count() > 2 * self.limits.list_items() {
            return Err(self.limits.too_many_items());
        }
        log::debug!("{path}: read as {}, if a check asks for it", file.form.kind);
        let (stream, bytes) = (StreamId::at(self.streams), text.len() as u64);
        self.streams += 1;
        let lines = memchr::memchr_iter(b'\n', text.trim_ascii_end()).count() as u64 + 1;
        let file = Some(FileItem { form: file.form, path: format!("/{}", file.inner) });
        self.notify(Notice::Open { path: path.into(), is_named: nesting.is_named, part: None });
        self.emit(Unit::Items(stream, Items { text, lines, file, ..Items::default() }));
        self.notify(Notice::Close { stream, bytes });
        Ok(())
    }

    fn stream(&mut self, Stream { path, role, nesting, content, .. }: Stream) -> io::Result<()> {
        let bytes = Cell::new(0);
        let mut counted = Watched(content, |read: &[u8]| {
            bytes.update(|bytes| bytes + read.len() as u64);
            Ok(())
        });
        self.frame(&File { path, role, nesting, bytes: &bytes }, &mut counted, 0)
    }

    fn frame(&mut self, file: &File, content: &mut dyn Read, rewritings: usize) -> io::Result<()> {
        let (File { path, role, nesting, .. }, mut input) = (*file, Peeked::new(content));
        let tell = if role == Role::Status { format_of_bytes } else { format };
        let format = match tell(input.head()) {
            Format::Rewritten(rewriting) if rewritings < MAX_REWRITINGS => {
                log::debug!("{path}: undoing {}", rewriting.name());
                return self.frame(file, &mut rewriting.undo(input), rewritings + 1);
            }
            Format::Binary => return skip_binary(path, &mut input, nesting),
            _ if matches!(role, Role::Status | Role::Printed) => None,
            Format::NotALog if !nesting.is_named => {
                log::debug!("{path}: skipped, since it is a report of dejabug's or an audit log");
                return Ok(());
            }
            Format::Entries(form) => Some(form),
            _ => None,
        };
        let pretence =
            pretence::of_text(path, input.head(), nesting).filter(|_| format.is_none() && !input.has_failed());

        let stream = StreamId::at(self.streams);
        self.streams += 1;
        self.notify(Notice::Open { path: path.into(), is_named: nesting.is_named, part: None });
        let outcome = match format {
            Some(form) => self.entries(file, stream, &form, &mut input),
            None => self.sections(file, stream, &mut input),
        };
        self.notify(Notice::Close { stream, bytes: file.bytes.get() });
        outcome.and(pretence.map_or(Ok(()), |reason| Err(damage(reason))))
    }

    fn entries(&mut self, file: &File, stream: StreamId, form: &Structured, input: &mut dyn Read) -> io::Result<()> {
        log::debug!("{}: read as {}", file.path, form.name());
        let own = (file.path, file.nesting.is_named, stream);
        let mut parts = Parts::new(own, self.chunk_size, &mut self.streams, self.sink);
        let input = &mut BufReader::with_capacity(64 << 10, input);
        let outcome = form.read(input, &mut |entry| parts.push(entry), &self.limits, &file.nesting.expansion);
        outcome.and(parts.finish())
    }

    fn sections(&mut self, file: &File, stream: StreamId, input: &mut dyn Read) -> io::Result<()> {
        let expect = match file.role {
            Role::Status => Expect::Objects,
            Role::Printed => Expect::Printed,
            _ if file.nesting.is_named => Expect::Named,
            _ if layout::may_be_paste(file.path) => Expect::Paste,
            _ => Expect::Anything,
        };
        let form = match expect {
            Expect::Objects => "objects",
            Expect::Printed => "a command's output",
            _ => "text",
        };
        log::debug!("{}: read as {form}", file.path);
        let limits = self.limits;
        sections::read(input, (expect, layout::object_kind(file.path)), &limits, &mut |section| match section {
            Section::Items(items) => {
                self.emit(Unit::Items(stream, items));
                Ok(())
            }
            Section::Text(text) => {
                let mut chunker = Chunker::new(text, self.chunk_size, self.buffers.clone());
                while !chunker.has_ended() {
                    chunker.next_chunk().into_iter().for_each(|chunk| self.emit(Unit::Text(stream, chunk)));
                }
                chunker.finish()
            }
        })
    }

    fn notify(&mut self, notice: Notice) {
        self.emit(Unit::Notice(notice));
    }

    fn emit(&mut self, unit: Unit) {
        (self.sink)(unit);
    }
}

/// Damage may be why a stream looks like nothing.
fn skip_binary(path: &str, input: &mut Peeked, nesting: &Nesting) -> io::Result<()> {
    // A bzip2 block is checked only after its 900 kB have come out.
    let telling = if nesting.depth == 0 { 32 << 10 } else { 1 << 20 };
    io::copy(&mut input.take(telling), &mut io::sink())?;
    log::debug!("{path}: skipped, since it is not text");
    pretence::of_binary(path, input.head(), nesting).map_or(Ok(()), |reason| Err(damage(reason)))
}
