//! Makes listed records of what a worker has parsed.

use super::{query::Query, record::ListedRecord};
use crate::{
    decode::line::unquote::unquote,
    detect::hits::{Hit, part},
    model::record::{Level, Record, Wrapper},
};

/// Gathers the records of one unit.
pub struct Lister<'a> {
    pub query: &'a Query,
    pub records: Vec<ListedRecord>,
}

impl Lister<'_> {
    /// Adds a record whose whole message is `text`, and which took in the lines that are `joined`.
    pub fn add(&mut self, line: u32, record: &Record, level: Level, text: &[u8], joined: &[u32]) {
        let (program, unit) = (lossy(record.program), String::from_utf8_lossy(record.process));
        let listed = ListedRecord {
            line: line.into(),
            further_lines: joined.last().copied().unwrap_or(0),
            stamp: record.stamp,
            has_own_time: record.stamp.is_dated(),
            level,
            host: lossy(record.host),
            text: lossy(&unquote(text)),
            is_bare: record.wrapper == Wrapper::None && record.header.is_none(),
            // Where it names no program, its container may turn out to be the one.
            is_candidate: program.is_empty() || self.query.wants_program(&program, &unit),
            program,
            ..ListedRecord::default()
        };
        self.push(listed);
    }

    /// Adds what an event or a check says. `bytes` are those that the hit points into.
    pub fn add_statement(&mut self, hit: &Hit, bytes: &[u8]) {
        let Some(object) = hit.object().filter(|_| self.query.findings.is_none() || self.query.may_want(hit)) else {
            return;
        };
        let mut matches = hit.matches.iter().flat_map(|it| it.rules.iter().chain(&it.error));
        let excerpt = matches.find_map(|matched| matched.excerpt.as_ref());
        let program = lossy(part(bytes, &hit.program));
        self.push(ListedRecord {
            line: hit.line.into(),
            stamp: hit.stamp,
            has_own_time: hit.stamp.is_dated(),
            level: Level::Error,
            object: Some(Box::new(object.place.clone())),
            text: lossy(excerpt.map_or(part(bytes, &hit.text), |excerpt| &excerpt.text)),
            is_candidate: program.is_empty() || self.query.wants_program(&program, ""),
            program,
            ..ListedRecord::default()
        });
    }

    fn push(&mut self, mut record: ListedRecord) {
        let Query { grep, level, .. } = self.query;
        let found = grep.as_ref().map(|grep| grep.find(&record.text));
        record.is_candidate &= record.level >= *level && found != Some(None);
        record.highlight = found.flatten().filter(|[start, end]| start < end);
        self.records.push(record);
    }
}

/// The fraction that follows this second's `:SS` in a line. Stamps keep none, since a diagnosis has no use for it.
pub fn microseconds(line: &[u8], seconds: i64) -> u32 {
    let [tens, ones] = [seconds.rem_euclid(60) / 10, seconds.rem_euclid(10)].map(|digit| b'0' + digit as u8);
    let is_the_time = |at: &usize| matches!(line[*at..], [b':', _, _, b':', a, b, ..] if (a, b) == (tens, ones));
    let fraction = memchr::memchr_iter(b':', line).find(is_the_time).map(|at| &line[at + 6..]);
    let Some([b'.' | b',', digits @ ..]) = fraction else { return 0 };
    let digits = digits.iter().take_while(|digit| digit.is_ascii_digit()).chain(&[b'0'; 6]).take(6);
    digits.fold(0, |number, digit| number * 10 + u32::from(digit - b'0'))
}

fn lossy(text: &[u8]) -> String {
    String::from_utf8_lossy(text).into_owned()
}
