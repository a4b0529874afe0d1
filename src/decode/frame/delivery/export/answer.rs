//! An export that is one JSON document, as a log store answers a query, or several pages of one in a row.

use std::{
    collections::BTreeMap,
    io::{self, BufRead},
};

use serde_json::{Deserializer, Value, value::RawValue};

use super::fields::Fields;
use crate::{
    data::{DELIVERY, schema::delivery::Answer},
    decode::{
        document::json::broken,
        frame::{
            delivery::head,
            entries::{Emit, Entry},
        },
    },
    input::error::damage,
    model::{
        limits::Limits,
        lines::{self, LineCounter},
        text::holds,
    },
};

/// The form of the answer that the stream opens with, below a prompt or not.
pub fn form_of(head: &[u8]) -> Option<&'static Answer> {
    let mut start = 0;
    for line in lines::split(head).take(2) {
        if line.starts_with(b"{") {
            let document = if line.trim_ascii_end() == b"{" { &head[start..] } else { line };
            let are_there = |marks: &Vec<String>| marks.iter().all(|mark| holds(document, mark));
            let form = DELIVERY.answer.iter().find(|form| form.marks.iter().any(are_there));
            return form.filter(|_| !head::is_record(head[..start].trim_ascii_end()));
        }
        start += line.len();
    }
    None
}

/// Gives each line of each row's message. What is no such document, or a broken one, is given as text.
pub fn read(form: &Answer, input: &mut dyn BufRead, emit: Emit, limits: &Limits) -> io::Result<()> {
    let mut bytes = Vec::new();
    let read = limits.read_document(input, &mut bytes);
    let text = String::from_utf8_lossy(&bytes);
    let (mut walk, mut first_broken) = (Walk { form, lines: LineCounter { rest: &text, number: 1 }, emit }, None);
    let mut first_partial = None;
    while let Some(line) = walk.lines.rest.split_inclusive('\n').next() {
        let mut documents = Deserializer::from_str(walk.lines.rest).into_iter::<&RawValue>();
        // Below damage, trying each line anew would take quadratic time.
        let document = (line.starts_with('{') && first_broken.is_none()).then(|| documents.next()).flatten();
        let end = match document {
            Some(Ok(_)) => &walk.lines.rest[documents.byte_offset()..],
            _ => &walk.lines.rest[line.len()..],
        };
        let has_rows = match document {
            Some(Ok(document)) => {
                first_partial = first_partial.or_else(|| unfinished(form, document));
                walk.rows(document, &form.rows, &Fields::default())
            }
            Some(Err(error)) => {
                first_broken = Some(format!("from line {}: {}", walk.lines.number, broken(&error)));
                false
            }
            None => false,
        };
        if !has_rows {
            let unread = &walk.lines.rest[..walk.lines.rest.len() - end.len()];
            (walk.lines.number..)
                .zip(unread.lines())
                .for_each(|(at, line)| (walk.emit)(Entry::text(at.into(), line.as_bytes())));
        }
        walk.lines.move_to(end);
    }
    read.and(first_broken.or(first_partial).map_or(Ok(()), |reason| Err(damage(reason))))
}

/// Why the answer is only a part of what was asked for, if the store says so.
fn unfinished(form: &Answer, document: &RawValue) -> Option<String> {
    form.finished.iter().find_map(|(path, expected)| {
        let found = path.split('.').try_fold(document, |value, key| members(value).remove(key))?.get();
        let shown = &found[..found.floor_char_boundary(40)];
        (found != expected).then(|| format!("{} answered only in part ({path} is {shown}); ask it again", form.name))
    })
}

struct Walk<'a> {
    form: &'a Answer,
    /// At the last row.
    lines: LineCounter<'a>,
    emit: Emit<'a>,
}

impl Walk<'_> {
    /// Gives the rows at the end of the path, which may lead through lists. Returns whether their list is there.
    fn rows(&mut self, value: &RawValue, path: &[String], shared: &Fields) -> bool {
        let items = serde_json::from_str::<Vec<&RawValue>>(value.get());
        match (path, items) {
            ([], Ok(rows)) => {
                rows.into_iter().for_each(|row| self.row(row, shared.clone()));
                true
            }
            ([], Err(_)) => false,
            (_, Ok(items)) if items.is_empty() => true,
            (_, Ok(items)) => items.into_iter().filter(|item| self.rows(item, path, shared)).count() > 0,
            ([key, rest @ ..], Err(_)) => {
                let members = members(value);
                let mut shared = shared.clone();
                if let Some((name, labels)) = self.form.shared.as_ref().and_then(|name| members.get_key_value(name)) {
                    shared.add(name.clone(), parsed(labels));
                }
                members.get(key).is_some_and(|member| self.rows(member, rest, &shared))
            }
        }
    }

    fn row(&mut self, row: &RawValue, mut fields: Fields) {
        match parsed(row) {
            Value::Object(members) => members.into_iter().for_each(|(key, value)| fields.add(key, value)),
            Value::Array(cells) => {
                for (at, cell) in cells.into_iter().enumerate() {
                    match (self.form.cells.get(at), cell["field"].as_str()) {
                        (Some(heading), _) => fields.add(heading.clone(), cell),
                        (None, Some(heading)) => fields.add(heading.into(), cell["value"].clone()),
                        (None, None) => {}
                    }
                }
            }
            other => fields.add(String::new(), other),
        }
        self.lines.move_to(row.get());
        let fields = fields.unwrapped();
        fields.give(&fields.columns(), self.lines.number.into(), self.emit);
    }
}

/// Empty for anything but an object.
fn members(value: &RawValue) -> BTreeMap<String, &RawValue> {
    serde_json::from_str(value.get()).unwrap_or_default()
}

/// What is nested too deeply for the parser stays a text.
fn parsed(value: &RawValue) -> Value {
    serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().into())
}
