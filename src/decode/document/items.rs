//! A batch of objects as the framing leaves it, and the documents in it.

use std::ops::Range;

use super::{
    file::FileItem,
    handwritten::{self, Resemblance},
    json,
    printed::{self, Form},
    secrets, yaml,
};
use crate::{
    data::OBJECTS,
    model::{
        document::{Document, Node},
        place::Place,
        wanted::{Fields, OTHER_KINDS, Wanted},
    },
};

/// How an item is written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Syntax {
    Yaml,
    Json,
}

/// Objects that can be parsed apart from the rest of their stream.
#[derive(Debug, Default)]
pub struct Items {
    pub text: Vec<u8>,
    pub list: Vec<Item>,
    pub printed: Vec<PrintedItem>,
    /// In place of those, what the whole text is.
    pub file: Option<FileItem>,
    /// The lines that the batch answers for, also those that belong to no item.
    pub lines: u64,
    /// Whether there were objects among them, listed or not.
    pub has_objects: bool,
    /// The lines above the damage, and what it is.
    pub damage: Option<(usize, String)>,
}

/// One object of a batch.
#[derive(Debug)]
pub struct Item {
    /// Its place in the batch's text.
    pub extent: Range<usize>,
    /// The lines of the batch above it.
    pub line: u32,
    pub syntax: Syntax,
    pub kind: Box<str>,
    /// Of its API; empty for the core group, or if it does not say.
    pub group: Box<str>,
    pub has_status: bool,
}

/// One command's output in a batch, which may give many documents.
#[derive(Debug)]
pub struct PrintedItem {
    /// Its place in the batch's text.
    pub extent: Range<usize>,
    /// The lines of the batch above it.
    pub line: u32,
    pub form: &'static Form,
    pub is_pasted: bool,
}

impl Items {
    /// Shows `take` each document that is wanted. Returns the first damage in a kind that some check names.
    pub fn decode(&self, wanted: &Wanted, mut take: impl FnMut(Document)) -> Option<(usize, String)> {
        if let Some(file) = &self.file {
            return file.decode(&self.text, wanted, take);
        }
        let mut damage = None;
        for item in &self.list {
            let kind = item.kind_among(wanted).unwrap_or_else(|reason| {
                damage.get_or_insert((item.line as usize, reason));
                &item.kind
            });
            let named = wanted.of(kind);
            let Some(fields) = named.or_else(|| wanted.of(OTHER_KINDS).filter(|_| item.has_status)) else { continue };
            let (root, broken) = item.parse(&self.text[item.extent.clone()], fields);
            match broken {
                Some(reason) if named.is_some() => damage = damage.or(Some((item.line as usize, reason))),
                Some(reason) => log::debug!("a {kind} was read only in part: {reason}"),
                None => {}
            }
            take(object(kind, root));
        }
        for &PrintedItem { ref extent, line, form, is_pasted } in &self.printed {
            let documents = printed::documents(form, &self.text[extent.clone()], line, wanted);
            let is_wanted = |document: &Document| is_pasted || wanted.of(&document.kind).is_some();
            documents.into_iter().filter(is_wanted).for_each(|document| take(Document { is_pasted, ..document }));
        }
        damage
    }
}

impl Item {
    /// Its kind as checks spell it, or why that is in doubt.
    fn kind_among<'a>(&'a self, wanted: &'a Wanted) -> Result<&'a str, String> {
        if wanted.of(&self.kind).is_some() {
            return Ok(&self.kind);
        }
        match handwritten::resemblance(&self.kind, &self.group, wanted) {
            None => Ok(&self.kind),
            Some(Resemblance::Same(known)) => Ok(known),
            Some(Resemblance::OneLetterOff(known)) => {
                Err(format!("the kind {} is unknown, and may be a misspelling of {known}", self.kind))
            }
        }
    }

    fn parse(&self, text: &[u8], fields: &Fields) -> (Node, Option<String>) {
        match self.syntax {
            Syntax::Yaml => yaml::parse(text, self.line, fields),
            Syntax::Json => json::parse(text, self.line, fields),
        }
    }
}

/// A Kubernetes object, named and placed by its own fields.
pub fn object(kind: &str, mut root: Node) -> Document {
    // An event is a record: it is quoted like a log's line, and no check sees it.
    if kind != OBJECTS.events.kind {
        handwritten::restore_types(&mut root);
        secrets::conceal(kind, &mut root);
    }
    let (name, namespace) = (root.text_at("metadata.name"), root.text_at("metadata.namespace").to_owned());
    let place = match OBJECTS.places.get(kind) {
        Some(fields) => {
            let pod = fields.pod.as_ref().map_or("", |pod| root.text_at(pod)).to_owned();
            Place { host: root.text_at(&fields.host).to_owned(), namespace, pod, ..Place::default() }
        }
        None => Place { namespace, object: format!("{}/{name}", kind.to_lowercase()), ..Place::default() },
    };
    Document { kind: kind.into(), name: name.into(), place, root, ..Document::default() }
}
