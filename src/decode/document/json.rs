//! Parses one JSON value into nodes that know their lines.

use std::{borrow::Cow, fmt};

use bstr::ByteSlice;
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use crate::model::{
    document::{Node, Value},
    lines::LineCounter,
    wanted::Fields,
};

/// The wanted fields that stand before any damage, and what the damage is.
pub fn parse(text: &[u8], first_line: u32, wanted: &Fields) -> (Node, Option<String>) {
    let text = text.to_str_lossy();
    let (mut root, lines) =
        (Node { line: first_line, value: Value::Null }, &mut LineCounter { rest: &text, number: first_line });
    let read =
        Builder { node: &mut root, fields: wanted, lines }.deserialize(&mut serde_json::Deserializer::from_str(&text));
    (root, read.err().map(|error| broken(&error)))
}

/// What is wrong, without the place, which counts from wherever the parser began.
pub fn broken(error: &serde_json::Error) -> String {
    format!("broken JSON: {}", error.to_string().split(" at line ").next().unwrap_or_default())
}

#[derive(Deserialize)]
struct Key<'t>(#[serde(borrow)] Cow<'t, str>);

/// Builds in place, so that an error leaves what came before it.
struct Builder<'a, 't> {
    node: &'a mut Node,
    fields: &'a Fields,
    lines: &'a mut LineCounter<'t>,
}

impl Builder<'_, '_> {
    fn set<E>(self, value: Value) -> Result<(), E> {
        self.node.value = value;
        Ok(())
    }
}

impl<'t> DeserializeSeed<'t> for Builder<'_, 't> {
    type Value = ();

    fn deserialize<D: Deserializer<'t>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'t> Visitor<'t> for Builder<'_, 't> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.set(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.set(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.set(Value::Int(value))
    }

    /// Only ids are so large, and a fraction would lose their digits.
    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.set(i64::try_from(value).map_or_else(|_| Value::Text(value.to_string().into()), Value::Int))
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.set(Value::Float(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.set(value.into())
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut list: A) -> Result<(), A::Error> {
        let mut items = Vec::new();
        let read = loop {
            let mut node = Node { line: self.lines.number, value: Value::Null };
            match list.next_element_seed(Builder { node: &mut node, fields: self.fields, lines: self.lines }) {
                Ok(None) => break Ok(()),
                Ok(Some(())) => items.push(node),
                Err(error) => {
                    items.push(node);
                    break Err(error);
                }
            }
        };
        self.set(Value::List(items)).and(read)
    }

    fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<(), A::Error> {
        let mut members = Vec::new();
        let mut read_members = || {
            while let Some(Key(key)) = map.next_key()? {
                let Some(fields) = self.fields.of(key.as_bytes()) else {
                    map.next_value::<IgnoredAny>()?;
                    continue;
                };
                self.lines.move_to(&key);
                let mut node = Node { line: self.lines.number, value: Value::Null };
                let read = map.next_value_seed(Builder { node: &mut node, fields, lines: self.lines });
                members.push((key.into(), node));
                read?;
            }
            Ok(())
        };
        let read = read_members();
        self.set(Value::Map(members)).and(read)
    }
}
