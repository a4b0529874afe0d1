//! Passes over text that quotes errors and reports none, for as long as it surely is such text.

use std::io;

use memchr::memchr;

use super::{batch::Batch, source::Source};
use crate::{
    decode::ansible::marks,
    model::{record::Record, text::holds},
};

/// Enough of a line to tell what it is.
const TELLING: usize = 64 << 10;

/// What it is that quotes them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Quoting {
    Script,
    Page,
    /// The API server's audit log, whose request bodies quote errors.
    Audit,
}

/// Consumes the section, which has at least one line.
pub fn skip(quoting: Quoting, source: &mut Source, batch: &mut Batch) -> io::Result<()> {
    let (mut lines, mut is_inside_line) = (0, false);
    loop {
        let end = source.line_end(0, TELLING);
        let line = &source.pending()[..end];
        let belongs = || if quoting == Quoting::Audit { is_audit_record(line) } else { !is_logged(line) };
        if line.is_empty() || lines > 0 && !is_inside_line && !belongs() {
            break;
        }
        let is_last = quoting == Quoting::Page && line.trim_ascii_end().ends_with(b"</html>");
        (lines, is_inside_line) = (lines + 1, !line.ends_with(b"\n"));
        batch.pass(source, end)?;
        if is_last {
            break;
        }
    }
    log::debug!("passed over {lines} lines that only quote errors ({quoting:?})");
    Ok(())
}

/// Whether the text opens with an event of the audit log.
pub fn is_audit_record(text: &[u8]) -> bool {
    let head = &text[..memchr(b'\n', text).unwrap_or(text.len()).min(200)];
    head.starts_with(b"{\"kind\":\"Event\"") && holds(head, b"\"apiVersion\":\"audit.k8s.io/")
}

/// Whether a program printed the line. No line of a script or a page has a time, a header or a bare `Error:`.
fn is_logged(line: &[u8]) -> bool {
    let (record, word) =
        (Record::parse(line.trim_ascii_end()), line.split(|&byte| byte == b':').next().unwrap_or_default());
    let is_last_word = ["error", "fatal", "panic"].iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()));
    !record.is_indented() && (record.stamp.is_dated() || record.header.is_some() || marks::mark(line).is_some())
        || is_last_word
}
