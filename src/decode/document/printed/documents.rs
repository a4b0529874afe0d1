//! The documents in one command's output.

use std::collections::{HashMap, HashSet};

use super::{
    cut::{Cut, cut},
    forms::{Cells, Form, cell},
    lines::Line,
    tree, values,
};
use crate::{
    data::{OBJECTS, PRINTED, schema::printed::Shape},
    decode::document::{items::object, secrets, yaml},
    model::{
        document::{Document, Node, Value},
        lines::split,
        place::Place,
        wanted::{OTHER_KINDS, Wanted},
    },
};

/// An event has this field if later output shows that its trouble has ended.
pub const IS_OVER: &str = "isOver";
/// Where an outline's rules put the events that it lists.
const EVENTS: &str = "events";

/// `text` is one section in the form, and `first` the number of its first line.
pub fn documents(form: &Form, text: &[u8], first: u32, wanted: &Wanted) -> Vec<Document> {
    let as_printed = |line: &[u8]| secrets::without_passwords(&String::from_utf8_lossy(line.trim_ascii_end()));
    let printed = split(text).map(as_printed).collect();
    let output = Output { form, cut: cut(form, text), printed, first };
    let mut documents = match form.written.shape {
        Shape::Rows => output.rows(),
        Shape::Outline => output.outline(),
        Shape::Yaml => output.yaml(text, wanted),
    };
    note_recoveries(&mut documents);
    documents
}

struct Output<'a> {
    form: &'a Form,
    cut: Cut,
    printed: Vec<String>,
    first: u32,
}

impl Output<'_> {
    fn rows(&self) -> Vec<Document> {
        let rows = &self.cut.entries;
        let ends = rows.iter().skip(1).map(|next| next.number).chain([self.printed.len()]);
        let of_row = |(row, end): (&Line, usize)| {
            let mut cells = self.cut.cells.clone();
            cells.extend(self.form.row.cells(&row.text).next().unwrap_or_default());
            let mut root = self.root(Value::Null, row.number, &cells);
            self.apply_rules(&mut root, row, &cells);
            Document {
                is_renewable: self.form.command.is_some(),
                ..self.document(root, &self.printed[row.number..end])
            }
        };
        let mut documents: Vec<_> = rows.iter().zip(ends).map(of_row).collect();
        // A watch prints a row for each change. The last is the state, and those above it are history.
        let mut seen = HashSet::new();
        for document in documents.iter_mut().rev().filter(|document| !document.name.is_empty()) {
            if !seen.insert((document.place.namespace.clone(), document.name.clone())) {
                (document.kind, document.root.value) = (OBJECTS.events.kind.as_str().into(), Value::Null);
                mark_as_over(document);
            }
        }
        documents
    }

    fn outline(mut self) -> Vec<Document> {
        let start = self.cut.first.0;
        let mut root = self.root(Value::Null, start, &self.cut.cells);
        self.cut.entries.iter().for_each(|entry| self.apply_rules(&mut root, entry, &self.cut.cells));
        let about = [("kind", &*self.kind(&root)), ("name", root.text_at("metadata.name"))];
        let about = about.into_iter().chain([("namespace", root.text_at("metadata.namespace"))]);
        let about: Cells = about.map(|(name, text)| (name.into(), text.into())).collect();

        let mut documents = Vec::new();
        for mut event in root.get(EVENTS).map_or(&[][..], Node::items).to_vec() {
            let line = event.line;
            for (name, _) in &about {
                tree::assign(&mut event, &format!("involvedObject.{name} = ${name}"), &about, line);
            }
            // An event's line is matched as the event's, and not again as the object's.
            let printed = Some(std::mem::take(&mut self.printed[(line - self.first) as usize]).into());
            documents.push(Document { printed, ..object(&OBJECTS.events.kind, event) });
        }
        if let Value::Map(members) = &mut root.value {
            members.retain(|(key, _)| &**key != EVENTS);
        }
        documents.insert(0, self.document(root, &self.printed[start..]));
        documents
    }

    fn yaml(&self, text: &[u8], wanted: &Wanted) -> Vec<Document> {
        let (start, offset) = self.cut.first;
        let fields = wanted.of(&self.form.written.kind).or_else(|| wanted.of(OTHER_KINDS));
        let parsed = fields.map(|fields| yaml::parse(&text[offset..], self.first + start as u32, fields).0);
        let root = self.root(parsed.unwrap_or_default().value, start, &self.cut.cells);
        vec![self.document(root, &self.printed[start..])]
    }

    fn root(&self, value: Value, number: usize, cells: &Cells) -> Node {
        let line = self.first + number as u32;
        let mut root = Node { line, value };
        tree::assign(&mut root, &PRINTED.written_out(&self.form.written.set), cells, line);
        root
    }

    fn apply_rules(&self, root: &mut Node, entry: &Line, cells: &Cells) {
        for (rule, regex) in &self.form.rules {
            let text = rule.cell.as_ref().map_or(Some(entry.text.as_str()), |name| cell(cells, name));
            for found in text.into_iter().flat_map(|text| regex.cells(text)) {
                let cells = [&cells[..], &found].concat();
                tree::assign(root, &PRINTED.written_out(&rule.set), &cells, self.first + entry.number as u32);
            }
        }
    }

    /// The form's, unless the output says.
    fn kind(&self, root: &Node) -> String {
        match root.text_at("kind") {
            "" => self.form.written.kind.clone(),
            kind => OBJECTS.kind_name(kind, root.text_at("apiVersion").split_once('/').map(|(group, _)| group)),
        }
    }

    fn document(&self, mut root: Node, printed: &[String]) -> Document {
        let (kind, printed) = (self.kind(&root), Some(printed.join("\n").into()));
        if self.form.written.is_local {
            let place = Place { host: cell(&self.cut.cells, "host").unwrap_or_default().into(), ..Place::default() };
            let (kind, name) = (kind.into(), root.text_at("name").into());
            return Document {
                kind,
                name,
                place,
                root,
                printed,
                is_partial: true,
                is_local: true,
                ..Document::default()
            };
        }
        PRINTED.absent.iter().for_each(|path| tree::note_absent(&mut root, path));
        let client = cell(&self.cut.cells, "client").unwrap_or_default().into();
        Document { printed, client, is_partial: true, ..object(&kind, root) }
    }
}

/// Printed events have no dates, so their ages tell which trouble a later event of the same object ended.
fn note_recoveries(documents: &mut [Document]) {
    let subject = |event: &Node| event.get("involvedObject").map(Node::to_string);
    let mut youngest = HashMap::new();
    for Document { root: event, .. } in &*documents {
        for reason in PRINTED.recoveries.get(event.text_at("reason")).into_iter().flatten() {
            let known = youngest.entry((subject(event), reason.as_str())).or_insert(i64::MAX);
            *known = age_of(event).unwrap_or(i64::MAX).min(*known);
        }
    }
    for document in documents {
        let recovered = youngest.get(&(subject(&document.root), document.root.text_at("reason")));
        if recovered.zip(age_of(&document.root)).is_some_and(|(recovered, failed)| *recovered < failed) {
            mark_as_over(document);
        }
    }
}

fn mark_as_over(event: &mut Document) {
    let line = event.root.line;
    tree::assign(&mut event.root, &format!("{IS_OVER}: bool = true"), &Cells::new(), line);
}

/// How many seconds before it was printed an event last happened.
pub fn age_of(event: &Node) -> Option<i64> {
    values::seconds(event.text_at("age"))
}
