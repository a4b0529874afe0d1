//! An export as CSV.

use std::io::{self, BufRead};

use csv::{ByteRecord, ReaderBuilder};

use super::{
    row::{Columns, give_lines, without_envelope},
    time::TimeFormat,
};
use crate::{
    data::DELIVERY,
    decode::frame::{
        delivery::head,
        entries::{Emit, Entry},
    },
    input::{error::damage, meters::Watched},
    model::limits::Limits,
};

/// How many lines of a title or a note may stand above the headings.
const LONGEST_TITLE: usize = 6;

/// How one export is laid out.
#[derive(Debug, Clone)]
pub struct Export {
    /// How many lines stand above the headings.
    title: u64,
    delimiter: u8,
    columns: Columns,
    times: TimeFormat,
}

impl Export {
    /// The layout of a stream that opens with headings for a message and a time.
    pub fn of(head: &[u8]) -> Option<Self> {
        let mut start = 0;
        for (title, line) in (0..).zip(head.split_inclusive(|&byte| byte == b'\n').take(LONGEST_TITLE + 1)) {
            let mut delimiters = b",;\t".iter().filter(|&&delimiter| may_be_headings(line, delimiter));
            if let Some(export) = delimiters.find_map(|&delimiter| Self::with(&head[start..], title, delimiter)) {
                return head::lines(&head[..start]).all(|line| !head::is_record(line)).then_some(export);
            }
            start += line.len();
        }
        None
    }

    fn with(table: &[u8], title: u64, delimiter: u8) -> Option<Self> {
        let mut reader = ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(table);
        let columns = Columns::new(&reader.byte_headers().ok()?.iter().collect::<Vec<_>>());
        let (_, time) = columns.message.zip(columns.time)?;
        let times = reader.byte_records().filter_map(|row| Some(row.ok()?.get(time)?.trim_ascii().to_vec()));
        Some(Self { title, delimiter, columns, times: TimeFormat::of(&times.collect::<Vec<_>>()) })
    }

    /// Gives each line of each row's message.
    pub fn read(&self, input: &mut dyn BufRead, emit: Emit, limits: &Limits) -> io::Result<()> {
        let mut line = Vec::new();
        for number in 1..=self.title {
            limits.read_line(input, &mut line)?;
            emit(Entry::text(number, &line));
        }
        // The crate holds a row whole, however long a quote stays open.
        let in_row = std::cell::Cell::new(0);
        let bounded = Watched(input, |read: &[u8]| {
            let before = in_row.replace(in_row.get() + read.len() as u64);
            if before > limits.document_size { Err(limits.too_large("a row")) } else { Ok(()) }
        });
        let mut reader = ReaderBuilder::new().delimiter(self.delimiter).flexible(true).from_reader(bounded);
        let (mut row, mut first_broken, mut is_first) = (ByteRecord::new(), None, true);
        while reader.read_byte_record(&mut row).map_err(cause)? {
            in_row.set(0);
            let number = self.title + row.position().map_or(0, csv::Position::line);
            let fields: Vec<&[u8]> = row.iter().collect();
            if fields.len() == self.columns.width {
                if std::mem::take(&mut is_first) {
                    self.check_time(&fields, number);
                }
                self.columns.give(&fields, number, self.times, emit);
            } else {
                // One field alone is a note between or below the rows.
                first_broken = first_broken.or((fields.len() > 1).then_some(number));
                give_lines(&fields.join(&self.delimiter), Entry { number, ..Entry::default() }, emit);
            }
        }
        first_broken.map_or(Ok(()), |line| Err(damage(format!("the CSV row at line {line} does not fit the headings"))))
    }

    fn check_time(&self, row: &[&[u8]], number: u64) {
        let time = self.columns.time.map_or(&[][..], |at| row[at].trim_ascii());
        if time.iter().any(u8::is_ascii_digit) && self.times.read(time).is_none() {
            log::warn!(
                "the time \"{}\" at line {number} of a CSV export is ambiguous or in no known form, so its column is \
                 not used; write times as 2021-01-15 17:00:00",
                String::from_utf8_lossy(&time[..time.len().min(40)])
            );
        }
    }
}

/// Spares logs the CSV reader, which is slow to set up.
fn may_be_headings(line: &[u8], delimiter: u8) -> bool {
    let is_heading = |field: &[u8]| {
        let field = field.trim_ascii();
        let name = field.strip_prefix(b"\"").and_then(|it| it.strip_suffix(b"\"")).unwrap_or(field);
        let name = without_envelope(name.trim_ascii());
        DELIVERY.columns.message.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
    };
    memchr::memchr(delimiter, line).is_some()
        && memchr::memchr(b'=', line).is_none()
        && line.split(|&byte| byte == delimiter).any(is_heading)
}

fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => damage(format!("broken CSV ({other:?})")),
    }
}
