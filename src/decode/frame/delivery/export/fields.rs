//! A row of an export in JSON. The path to each of its texts is a heading, as `kubernetes.pod_name`.

use serde_json::{Map, Value};

use super::{row::Columns, time::TimeFormat};
use crate::decode::frame::entries::{Emit, Entry};

/// The texts and numbers of one row.
#[derive(Default, Clone)]
pub struct Fields {
    pub headings: Vec<String>,
    texts: Vec<String>,
}

impl Fields {
    /// Those of an object.
    pub fn of(object: Map<String, Value>) -> Self {
        let mut fields = Self::default();
        object.into_iter().for_each(|(key, value)| fields.add(key, value));
        fields
    }

    /// Adds a value, or all that an object holds.
    pub fn add(&mut self, heading: String, value: Value) {
        let text = match value {
            Value::String(text) => text,
            Value::Number(number) => number.to_string(),
            Value::Object(inner) => {
                return inner.into_iter().for_each(|(key, value)| self.add(format!("{heading}.{key}"), value));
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
