//! One line or entry of a stream, whatever carried it.

use std::borrow::Cow;

use super::{envelope::Envelope, rewrite, wrapper::json};
use crate::{
    decode::ansible::marks::Mark,
    model::record::{Record, Wrapper},
};

/// A line out of its JSON wrapper and free of terminal codes. It holds what its [`Record`] borrows.
pub struct Line<'a> {
    text: Cow<'a, [u8]>,
    /// What the line's own JSON wrapper said.
    json: Option<Box<Envelope>>,
    /// What the stream's format said of it.
    outer: Option<&'a Envelope>,
}

impl<'a> Line<'a> {
    /// Decodes a line of text, given without its newline.
    pub fn decode(raw: &'a [u8]) -> Self {
        // A file that was truncated under its writer opens with NULs.
        let raw = &raw[raw.iter().take_while(|&&byte| byte == 0).count()..];
        match json::decode(raw) {
            Some((envelope, message)) => {
                Self { text: rewrite::to_plain(message), json: Some(Box::new(envelope)), outer: None }
            }
            None => Self { text: rewrite::to_plain(raw), json: None, outer: None },
        }
    }

    /// A line of text in which there is known to be nothing to decode.
    pub fn plain(text: &'a [u8]) -> Self {
        Self { text: text.into(), json: None, outer: None }
    }

    /// A message that came in an envelope.
    pub fn enclosed(message: &'a [u8], envelope: &'a Envelope) -> Self {
        let line = match envelope.wrapper {
            Wrapper::None => Self::decode(message),
            _ => Self { text: rewrite::to_plain(message), json: None, outer: None },
        };
        Self { outer: Some(envelope), ..line }
    }

    /// The line with its text wrappers, or the message alone if it came in an envelope.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// One of the records that were run together on this line.
    pub fn part<'b>(&'b self, text: &'b [u8]) -> Line<'b> {
        Line { text: text.into(), json: None, outer: self.outer }
    }

    /// The envelope that stands in place of text wrappers, if there is one.
    pub fn envelope(&self) -> Option<&Envelope> {
        self.json.as_deref().or(self.outer.filter(|outer| outer.wrapper != Wrapper::None))
    }

    /// The Ansible mark that its carrier gave it.
    pub fn mark(&self) -> Option<&Mark> {
        self.outer?.mark.as_deref()
    }

    /// The record with its header and level read too.
    pub fn parsed(&self) -> Record<'_> {
        let mut record = self.record();
        record.read_body();
        record
    }

    /// The record with its wrappers peeled. [`Record::read_body`] reads its header and level.
    pub fn record(&self) -> Record<'_> {
        let mut record = match self.envelope() {
            Some(envelope) => envelope.around(&self.text),
            None => Record::strip_wrappers(&self.text),
        };
        if let Some(outer) = self.outer {
            if record.host.is_empty() {
                record.host = &outer.host;
            }
            if !record.stamp.is_dated() {
                record.stamp = outer.stamp;
            }
            record.priority = record.priority.max(outer.priority);
        }
        record
    }
}
