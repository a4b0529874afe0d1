//! Gathers a section's objects into batches of about a chunk's size.

use std::io;

use bstr::ByteSlice;
use memchr::memchr_iter;

use super::source::Source;
use crate::{
    data::OBJECTS,
    decode::{
        document::{
            items::{Item, Items, PrintedItem, Syntax},
            printed::Form,
        },
        frame::chunk::CHUNK_SIZE,
    },
    model::limits::Limits,
};

/// One part of a stream.
pub enum Section<'a> {
    /// A log, which the taker must read to its end.
    Text(&'a mut dyn io::Read),
    Items(Items),
}

/// What an object's own members say of it.
#[derive(Debug, Default)]
pub struct Heading {
    kind: Option<String>,
    group: Option<String>,
    is_routine: bool,
    has_status: bool,
}

impl Heading {
    /// Takes in a member. The value may be in quotes.
    pub fn note(&mut self, key: &[u8], value: &[u8]) {
        let text = || value[..value.len().min(300)].to_str_lossy().trim_matches(['"', '\'']).to_owned();
        match key {
            b"kind" => self.kind = Some(text()).filter(|kind| !kind.is_empty()),
            b"apiVersion" => self.group = Some(text().rsplit_once('/').unwrap_or_default().0.to_owned()),
            b"type" => self.is_routine = text() == OBJECTS.events.routine_type,
            b"status" => self.has_status = true,
            _ => {}
        }
    }

    /// Whether it has said which version of the API it is of.
    pub fn has_version(&self) -> bool {
        self.group.is_some()
    }

    /// What a list's heading says of its items, before they speak for themselves.
    pub fn for_item(&self) -> Self {
        let kind = self.kind.as_deref().and_then(|kind| kind.strip_suffix("List")).filter(|kind| !kind.is_empty());
        Self { kind: kind.map(str::to_owned), group: self.group.clone().filter(|_| kind.is_some()), ..Self::default() }
    }
}

pub struct Batch<'a> {
    /// The kind of objects that do not say.
    usual_kind: Option<&'a str>,
    pub limits: &'a Limits,
    items: Items,
    take: &'a mut dyn FnMut(Section) -> io::Result<()>,
}

impl<'a> Batch<'a> {
    pub fn new(
        usual_kind: Option<&'a str>,
        limits: &'a Limits,
        take: &'a mut dyn FnMut(Section) -> io::Result<()>,
    ) -> Self {
        Self { usual_kind, limits, items: Items::default(), take }
    }

    /// Consumes bytes that belong to no item.
    pub fn pass(&mut self, source: &mut Source, length: usize) -> io::Result<()> {
        self.items.lines += memchr_iter(b'\n', &source.pending()[..length]).count() as u64;
        source.consume(length);
        // A node counts its line from the start of its batch.
        if self.items.text.len() >= CHUNK_SIZE || self.items.lines >= 1 << 24 { self.flush() } else { Ok(()) }
    }

    /// Consumes one object.
    pub fn add(&mut self, heading: &Heading, syntax: Syntax, source: &mut Source, length: usize) -> io::Result<()> {
        let kind = heading.kind.as_deref().or(self.usual_kind).filter(|_| length > 0);
        self.items.has_objects |= kind.is_some();
        if let Some(kind) =
            kind.filter(|&kind| !(kind.ends_with("List") || heading.is_routine && kind == OBJECTS.events.kind))
        {
            let (object, items) = (&source.pending()[..length], &mut self.items);
            // An element of three bytes takes as much memory once parsed as a real one, so size alone is no bound.
            let elements = || memchr::memchr3_iter(b'{', b',', b'-', object).count();
            if length / 2 > self.limits.list_items() && elements() > 2 * self.limits.list_items() {
                return Err(self.limits.too_many_items());
            }
            items.list.push(Item {
                extent: items.text.len()..items.text.len() + length,
                line: items.lines as u32,
                syntax,
                kind: OBJECTS.kind_name(kind, heading.group.as_deref()).into(),
                group: heading.group.as_deref().unwrap_or_default().into(),
                has_status: heading.has_status,
            });
            items.text.extend_from_slice(object);
        }
        self.pass(source, length)
    }

    /// Consumes one command's output.
    pub fn add_printed(
        &mut self,
        form: &'static Form,
        is_pasted: bool,
        source: &mut Source,
        length: usize,
    ) -> io::Result<()> {
        let items = &mut self.items;
        let extent = items.text.len()..items.text.len() + length;
        items.printed.push(PrintedItem { extent, line: items.lines as u32, form, is_pasted });
        items.text.extend_from_slice(&source.pending()[..length]);
        items.has_objects = true;
        self.pass(source, length)
    }

    /// Notes damage at the line that comes next, if what is damaged is known to be objects.
    pub fn note_damage(&mut self, heading: &Heading, reason: String) {
        if heading.kind.is_some() || heading.has_version() || self.usual_kind.is_some() {
            self.items.damage.get_or_insert((self.items.lines as usize, reason));
        } else {
            log::debug!("passed over a file that holds no objects ({reason})");
        }
    }

    /// Hands on what has been gathered.
    pub fn flush(&mut self) -> io::Result<()> {
        (self.take)(Section::Items(std::mem::take(&mut self.items)))
    }
}
