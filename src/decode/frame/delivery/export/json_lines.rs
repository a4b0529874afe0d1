//! An export with a JSON object on each line.

use std::io::{self, BufRead};

use serde_json::{Map, Value};

use super::fields::Fields;
use crate::{
    decode::frame::{
        delivery::head,
        entries::{Emit, Entry},
    },
    input::error::damage,
    model::limits::Limits,
};

/// Whether the stream opens with a collector's record around a message, and not with a program's own.
pub fn is_in(head: &[u8]) -> bool {
    let first = head::lines(head).find(|line| !line.is_empty()).filter(|line| line.starts_with(b"{"));
    first.and_then(object).and_then(Fields::of_collected).is_some()
}

/// Gives each line of each record's message. A line that has none is given as it is.
pub fn read(input: &mut dyn BufRead, emit: Emit, limits: &Limits) -> io::Result<()> {
    let mut first_broken = None;
    limits.each_line(input, |number, line| {
        let object = object(line);
        first_broken = first_broken.or((object.is_none() && line.starts_with(b"{")).then_some(number));
        let fields = Fields::of(object.unwrap_or_default()).unwrapped();
        let columns = fields.columns();
        if columns.message.is_some() {
            fields.give(&columns, number, emit);
        } else {
            emit(Entry::text(number, line));
        }
    })?;
    first_broken.map_or(Ok(()), |line| Err(damage(format!("the JSON record at line {line} is cut off or broken"))))
}

fn object(line: &[u8]) -> Option<Map<String, Value>> {
    serde_json::from_str(&String::from_utf8_lossy(line)).ok()
}
