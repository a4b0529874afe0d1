//! The lines that a stream opens with.

use crate::{
    decode::{
        ansible::marks::{self, Mark},
        line::{decoded::Line, header},
    },
    input::peeked::HEAD,
    model::{
        lines::{split, without_line_end},
        record::Wrapper,
    },
};

/// The whole lines of a head, without their ends.
pub fn lines(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    let whole = memchr::memrchr(b'\n', head).filter(|_| head.len() >= HEAD).unwrap_or(head.len());
    split(&head[..whole]).map(without_line_end)
}

/// Whether a program or a collector surely wrote the line: it has a time, a header or one of Ansible's marks.
pub fn is_record(line: &[u8]) -> bool {
    let line = Line::decode(line);
    let record = line.parsed();
    record.wrapper != Wrapper::None || record.header.is_some() || marks::mark(record.body).is_some()
}

/// Whether the line has a time in a wrapper or a known header, or is Ansible's banner or result. No setting looks so.
pub fn is_logged(line: &[u8]) -> bool {
    let line = Line::decode(line);
    let record = line.parsed();
    let is_framed = record.wrapper != Wrapper::None || header::known(record.body).is_some();
    let is_of_run = matches!(marks::mark(record.body), Some(Mark::Play(_) | Mark::Task(_) | Mark::Result { .. }));
    is_framed && record.stamp.is_dated() || is_of_run
}
