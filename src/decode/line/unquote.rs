//! Undoes the quoting of JSON, Go, Python, YAML and rsyslog, at any depth, in one pass.
//!
//! It yields only bytes that anchors never hold, so an anchor in the decoded text is in the raw
//! text too. The one exception, a terminal code that is dropped from inside a phrase, is found by
//! `detect::prefilter::line_breaks`.

use std::borrow::Cow;

use super::rewrite::{ESCAPE, without_terminal_codes};
use crate::model::text::survives_wrappers;

/// The text as the program meant it. A Windows path keeps its backslashes.
pub fn unquote(raw: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr3(b'\\', b'#', b'\'', raw).is_none() && memchr::memchr(ESCAPE, raw).is_none() {
        return raw.into();
    }
    let mut out = Vec::with_capacity(raw.len());
    let mut rest = raw;
    while let Some(at) = memchr::memchr3(b'\\', b'#', b'\'', rest) {
        out.extend_from_slice(&rest[..at]);
        rest = match &rest[at..] {
            // YAML doubles the apostrophe in `doesn''t`.
            [b'\'', after @ ..] if is_doubled_apostrophe(&out, after) => after,
            [b'#', b'0', high @ b'0'..=b'3', low @ b'0'..=b'7', after @ ..] => {
                push(char::from((high - b'0') * 8 + (low - b'0')), after, &mut out)
            }
            escape @ [b'\\', ..] => {
                let (slashes, after) = backslashes(escape);
                match (separator_width(&out, slashes, after), escaped(after)) {
                    (Some(width), _) => windows_path(escape, width, &mut out),
                    (None, Some((character, after))) => push(character, after, &mut out),
                    (None, None) => push('\\', after, &mut out),
                }
            }
            other => {
                out.push(other[0]);
                &other[1..]
            }
        };
    }
    out.extend_from_slice(rest);
    without_terminal_codes(out).into()
}

/// How many backslashes the text opens with, and what follows them.
fn backslashes(text: &[u8]) -> (usize, &[u8]) {
    let count = text.iter().take_while(|&&byte| byte == b'\\').count();
    (count, &text[count..])
}

/// If these backslashes open a Windows path, how many of them its quoting has made of one. That divides their
/// number, or [`windows_path`] would not get past them.
fn separator_width(before: &[u8], slashes: usize, after: &[u8]) -> Option<usize> {
    match (before, after) {
        // `\\.\pipe` and `\\?\C:`.
        (_, [b'.' | b'?', b'\\', ..]) if slashes.is_multiple_of(2) => Some(slashes / 2),
        // `E:\n` with no name after it ends a line.
        _ if escaped(after).is_some() && !matches!(after, [b'n' | b'r' | b't', b'a'..=b'z', ..]) => None,
        ([start @ .., b'A'..=b'Z' | b'c' | b'd', b':'], [b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z', ..]) => {
            start.last().is_none_or(|last| b" \t\n\"'=([".contains(last)).then_some(slashes)
        }
        _ => None,
    }
}

/// Copies the path, and returns what follows it. Names may hold spaces, so it runs to the end of its clause.
fn windows_path<'a>(mut rest: &'a [u8], width: usize, out: &mut Vec<u8>) -> &'a [u8] {
    loop {
        match (backslashes(rest), rest) {
            (_, [] | [b'"' | b'\'' | b'\n', ..] | [b':' | b',' | b'.', b' ', ..]) => return rest,
            ((0, _), [byte, after @ ..]) => {
                out.push(*byte);
                rest = after;
            }
            ((slashes, after), _) if slashes % width == 0 && !after.starts_with(b"\"") => {
                out.resize(out.len() + slashes / width, b'\\');
                rest = after;
            }
            _ => return rest,
        }
    }
}

fn is_doubled_apostrophe(before: &[u8], after: &[u8]) -> bool {
    before.last().is_some_and(u8::is_ascii_alphabetic) && matches!(after, [b'\'', b'a'..=b'z', ..])
}

fn push<'a>(character: char, after: &'a [u8], out: &mut Vec<u8>) -> &'a [u8] {
    out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
    after
}

/// The character that follows a run of backslashes.
fn escaped(input: &[u8]) -> Option<(char, &[u8])> {
    let (&letter, rest) = input.split_first()?;
    let hex = |length| {
        let (digits, rest) = rest.split_at_checked(length)?;
        let code = digits.iter().try_fold(0, |code, &digit| Some(code * 16 + char::from(digit).to_digit(16)?))?;
        let is_plain = u8::try_from(code).is_ok_and(survives_wrappers);
        char::from_u32(code).filter(|_| !is_plain && (length == 4 || code < 0x80)).map(|character| (character, rest))
    };
    match letter {
        b'"' | b'\'' => Some((letter.into(), rest)),
        b'n' => Some(('\n', rest)),
        b't' => Some(('\t', rest)),
        b'r' => Some(('\r', rest)),
        b'u' => hex(4),
        b'x' => hex(2),
        _ => None,
    }
}
