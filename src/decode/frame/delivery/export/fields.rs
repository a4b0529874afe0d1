//! A row of an export in JSON. The path to each of its texts is a heading, as `kubernetes.pod_name`.

use serde_json::{Map, Value};

use super::{row::Columns, time::TimeFormat};
use crate::{
    data::DELIVERY,
    decode::frame::entries::{Emit, Entry},
};

/// The texts and numbers of one row.
#[derive(Default, Clone)]
pub struct Fields {
    headings: Vec<String>,
    texts: Vec<String>,
}

impl Fields {
    /// Those of an object.
    pub fn of(object: Map<String, Value>) -> Self {
        let mut fields = Self::default();
        object.into_iter().for_each(|(key, value)| fields.add(key, value));
        fields
    }

    /// Those of a collector's record around a message. None for a program's own record.
    pub fn of_collected(object: Map<String, Value>) -> Option<Self> {
        let keys: Vec<String> = object.keys().cloned().collect();
        let fields = Self::of(object);
        let has = |path: &String| keys.contains(path) || fields.headings.contains(path);
        let is_collected = DELIVERY.collected.iter().any(|paths| paths.iter().all(has));
        (is_collected && fields.columns().message.is_some()).then_some(fields)
    }

    /// Where the message is a collector's record, as OpenShift Logging stores it, that record's fields take its place.
    pub fn unwrapped(mut self) -> Self {
        // This spares most rows the search for their columns.
        if !self.texts.iter().any(|text| text.starts_with('{')) {
            return self;
        }
        let Some(at) = self.columns().message else { return self };
        if let Some(inner) = serde_json::from_str(&self.texts[at]).ok().and_then(Self::of_collected) {
            self.headings.splice(at..=at, inner.headings);
            self.texts.splice(at..=at, inner.texts);
        }
        self
    }

    /// Adds a value, or all that an object holds.
    pub fn add(&mut self, heading: String, value: Value) {
        let text = match value {
            Value::String(text) => text,
            Value::Number(number) => number.to_string(),
            Value::Object(inner) => {
                return inner.into_iter().for_each(|(key, value)| self.add(format!("{heading}.{key}"), value));
            }
            // Elasticsearch gives each of the `fields` that were asked for as a list.
            Value::Array(items) if items.first().is_some_and(Value::is_string) => {
                items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
            }
            _ => return,
        };
        self.headings.push(heading);
        self.texts.push(text);
    }

    /// Which of them holds what.
    pub fn columns(&self) -> Columns {
        Columns::new(&self.headings)
    }

    /// Gives each line of the message. In the file, all of them stand on one.
    pub fn give(&self, columns: &Columns, number: u64, emit: Emit) {
        let row: Vec<&[u8]> = self.texts.iter().map(String::as_bytes).collect();
        columns.give(&row, number, TimeFormat::default(), &mut |entry| emit(Entry { number, ..entry }));
    }
}
