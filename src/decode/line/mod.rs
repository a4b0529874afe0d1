//! Bytes become a record: time, host, program, level and message.
//!
//! A line is peeled from the outside. [`Line`](decoded::Line) takes off a JSON wrapper and terminal codes. Then come
//! the text *wrappers*, which a collector put around it (journal prefix, CRI, a CI job's clock), and last the *header*
//! that the program wrote (klog, logrus, zap). What is in no known form is all message, so no line is ever refused.
//! `Jan  5 19:00:02 n1 crio[4]: level=error msg="it broke"` has a syslog wrapper and logrus's header.

pub mod decoded;
pub mod envelope;
pub mod flattened;
pub mod header;
pub mod quotes;
pub mod rewrite;
pub mod triage;
pub mod unquote;
pub mod words;
pub mod wrapper;

use nom::{
    Parser,
    branch::alt,
    bytes::complete::tag,
    combinator::value,
    sequence::{delimited, terminated},
};

use self::{
    header::plain,
    wrapper::{cri, syslog},
};
use super::ansible::marks;
use crate::model::{
    record::{Record, Wrapper},
    stamp::{self, Stamp},
    text::Parsed,
};

impl<'a> Record<'a> {
    /// Reads a line of plain text whole.
    pub fn parse(line: &'a [u8]) -> Self {
        let mut record = Self::strip_wrappers(line);
        record.read_body();
        record
    }

    /// Peels the wrappers alone.
    pub fn strip_wrappers(line: &'a [u8]) -> Self {
        let mut record = Self { body: line, ..Self::default() };
        if let Ok((rest, stamp)) = ci_clock(line) {
            record.wrap(Wrapper::Clock, stamp, rest);
        }
        // Pasted logs are often indented.
        let line = record.body.trim_ascii_start();
        if !cri::peel(line, &mut record) && !marks::peel_log_prefix(line, &mut record) {
            syslog::peel(line, &mut record);
        }
        record
    }

    /// Reads the header and level of `body`.
    pub fn read_body(&mut self) {
        let body = self.body.trim_ascii();
        let known = header::known(body);
        let (message, header) = known.unwrap_or_else(|| plain::header(body, self.is_indented()));
        self.header = (known.is_some() || header.stamp.is_dated()).then_some(header);
        (self.message, self.level) = (message, header.level);
        if self.priority > self.level && known.is_none() && words::stated_level(message).is_none() {
            self.level = self.priority;
        }
        if !self.stamp.is_dated() {
            self.stamp = header.stamp;
        }
    }

    /// The `sync.go:12` that its header names, or nothing.
    pub fn source_file(&self) -> &'a [u8] {
        let body = self.body.trim_ascii();
        let header = &body[..body.len().saturating_sub(self.message.len())];
        let Some(colon) = memchr::memrchr(b':', header).filter(|&at| header[..at].ends_with(b".go")) else {
            return b"";
        };
        let start = memchr::memrchr3(b' ', b'"', b'=', &header[..colon]).map_or(0, |at| at + 1);
        &header[start..=colon + header[colon + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count()]
    }

    /// Whether the body opens with white space.
    pub fn is_indented(&self) -> bool {
        self.body.first().is_some_and(u8::is_ascii_whitespace)
    }

    /// Takes what a wrapper says, and the text inside it.
    pub fn wrap(&mut self, wrapper: Wrapper, stamp: Stamp, body: &'a [u8]) {
        (self.wrapper, self.body) = (wrapper, body);
        if stamp.is_dated() {
            self.stamp = stamp;
        }
    }
}

/// The clock that Jenkins and its like put before each line.
fn ci_clock(line: &[u8]) -> Parsed<'_, Stamp> {
    if !matches!(line, [b'[', b'0'..=b'9', ..] | [_, _, b':', ..]) {
        return Err(nom::Err::Error(()));
    }
    let undated = || value(Stamp::default(), stamp::time_of_day);
    let bracketed = delimited(tag("["), alt((stamp::iso, undated())), tag("]"));
    terminated(alt((bracketed, undated())), tag(" ")).parse(line)
}

#[cfg(test)]
mod tests;
