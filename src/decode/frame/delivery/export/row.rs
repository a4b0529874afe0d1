//! Turns a row of an export into entries.

use super::time::TimeFormat;
use crate::{
    data::DELIVERY,
    decode::{
        frame::entries::{Emit, Entry},
        line::{envelope::Envelope, words},
    },
    model::{
        lines::without_line_end,
        place::{Part, Place},
        record::Level,
    },
};

/// Which column holds what.
#[derive(Debug, Clone)]
pub struct Columns {
    pub width: usize,
    pub message: Option<usize>,
    pub time: Option<usize>,
    level: Option<usize>,
    host: Option<usize>,
    /// The namespace, the pod, the container and the source.
    part: [Option<usize>; 4],
    details: Vec<usize>,
}

impl Columns {
    /// The columns under these headings.
    pub fn new(headings: &[impl AsRef<[u8]>]) -> Self {
        let known = &DELIVERY.columns;
        let bare: Vec<&[u8]> = headings.iter().map(|heading| without_envelope(heading.as_ref().trim_ascii())).collect();
        let position = |name: &String| bare.iter().position(|heading| heading.eq_ignore_ascii_case(name.as_bytes()));
        let column = |names: &Vec<String>| names.iter().find_map(position);
        Self {
            width: headings.len(),
            message: column(&known.message),
            time: column(&known.time),
            level: column(&known.level),
            host: column(&known.host),
            part: [&known.namespace, &known.pod, &known.container, &known.source].map(column),
            details: known.details.iter().filter_map(position).collect(),
        }
    }

    /// Gives each line of the message of a row that starts at this line.
    pub fn give(&self, row: &[&[u8]], number: u64, times: TimeFormat, emit: Emit) {
        // Kibana writes a dash for a field that a document lacks.
        let whole = |column: Option<usize>| column.map(|at| row[at]).filter(|it| *it != b"-").unwrap_or_default();
        let field = |column| whole(column).trim_ascii();
        let envelope = Envelope {
            stamp: times.read(field(self.time)).unwrap_or_default(),
            host: field(self.host).to_vec(),
            priority: words::level_named(field(self.level)).min(Level::Error),
            ..Envelope::default()
        };
        let [namespace, pod, container, source] =
            self.part.map(|column| String::from_utf8_lossy(field(column)).into_owned());
        let name = source + &String::from_utf8_lossy(&envelope.host);
        let part = Part { place: Place { namespace, pod, container, ..Place::default() }, name };
        let fields = [self.message].into_iter().chain(self.details.iter().copied().map(Some)).map(whole);
        let mut fields: Vec<&[u8]> = fields.filter(|it| !it.is_empty()).collect();
        if fields.is_empty() {
            // The record was structured, and its words stand under headings of its own.
            let others = (0..self.width).map(Some).filter(|&at| at != self.time).map(field);
            fields.extend(others.filter(|it| it.contains(&b' ')));
        }
        let message = fields.join(&b": "[..]);
        let part = (part != Part::default()).then(|| Box::new(part));
        give_lines(&message, Entry { number, envelope, part, message: Vec::new() }, emit);
    }
}

/// `_source.message` is the heading `message`.
pub fn without_envelope(heading: &[u8]) -> &[u8] {
    DELIVERY.columns.envelopes.iter().find_map(|path| heading.strip_prefix(path.as_bytes())).unwrap_or(heading)
}

/// Gives each line with the row's fields. Only the first has its level, or each would be an error of its own.
pub fn give_lines(text: &[u8], mut row: Entry, emit: Emit) {
    for line in text.trim_ascii_end().split(|&byte| byte == b'\n') {
        emit(Entry { message: without_line_end(line).to_vec(), ..row.clone() });
        (row.number, row.envelope.priority) = (row.number + 1, Level::Quiet);
    }
}
