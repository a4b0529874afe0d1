//! Tells a file that is not what its name or its sender says, as after a download that failed.

use super::head;
use crate::{
    data::DELIVERY,
    decode::document::slim,
    input::{error::EMPTY_ARCHIVE, layout::last_name, peeked::HEAD, reader::Nesting},
    model::{glob, text::starts_in_any_case},
};

const DOWNLOAD: &str = "the download may have failed";
/// Files of these kinds are no logs, and nobody takes them for one.
const OTHER_KINDS: [&[u8]; 6] = [b"\x7fELF", b"%PDF-", b"SQLite format", b"\x89PNG", b"\xff\xd8\xff", b"GIF8"];

/// Whether the stream opens as a program, a picture or the like.
pub fn is_other_kind(head: &[u8]) -> bool {
    OTHER_KINDS.iter().any(|magic| head.starts_with(magic))
}

/// Why a stream that is not text is a gap, if it is one.
pub fn of_binary(path: &str, head: &[u8], nesting: &Nesting) -> Option<String> {
    let ending = ending_among(path, &DELIVERY.archive_endings).or_else(|| ending_among(path, &DELIVERY.packed_endings));
    if let Some(ending) = ending.filter(|_| !nesting.is_decompressed) {
        return Some(format!("it does not start as a {ending} file does"));
    }
    (is_meant_as_log(path, nesting) && !is_other_kind(head))
        .then(|| "it is not text: if it is a log in UTF-16 or another encoding, save it as UTF-8".into())
}

/// Why a text is a gap, if it is one. A log that a browser has unpacked under its old name is none.
pub fn of_text(path: &str, head: &[u8], nesting: &Nesting) -> Option<String> {
    if let Some(reason) = of_encoded(head).filter(|_| is_meant_as_log(path, nesting)) {
        return Some(reason.into());
    }
    let archive = ending_among(path, &DELIVERY.archive_endings);
    let packed = archive.or_else(|| ending_among(path, &DELIVERY.packed_endings)).filter(|_| !nesting.is_decompressed);
    let text = head.trim_ascii_start();
    let opens = |words: &str| starts_in_any_case(text, words);
    let is_page = opens("<!doctype html") || opens("<html");
    let is_short = head.len() < HEAD;
    let what = match packed {
        _ if archive.is_some() && head.iter().all(|&byte| byte == 0) => {
            let is_whole = nesting.is_decompressed || !head.is_empty();
            // A collector that finds nothing to copy leaves a tar of only its closing blocks.
            if is_short && head.len() >= 1024 && path.ends_with(".tar") && !nesting.is_named {
                return None;
            }
            return Some(if is_whole { EMPTY_ARCHIVE.into() } else { format!("it is empty: {DOWNLOAD}") });
        }
        _ if is_page && (packed.is_some() || is_meant_as_log(path, nesting)) => "a web page, such as one to log in",
        Some(_) if is_short && (opens("<?xml") || opens("<error")) => "XML, such as a server's error",
        Some(_) if is_short && opens("{") && (archive.is_some() || is_json_error(text)) => {
            "JSON, such as a server's error"
        }
        Some(_) if is_short && archive.is_some() => "a short text, such as a server's error",
        _ => return None,
    };
    let promised = packed.map_or("a log".into(), |ending| format!("a {ending} file"));
    (!head::lines(head).any(head::is_record)).then(|| format!("it is not {promised} but {what}: {DOWNLOAD}"))
}

/// Patterns would miss words that such an encoding has changed.
fn of_encoded(head: &[u8]) -> Option<&'static str> {
    let is_base64 = |line: &[u8]| {
        line.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte))
            && (line.len() < 60 || line.iter().any(|byte| matches!(byte, b'G'..=b'Z')))
    };
    let is_header = |line: &[u8]| {
        let value = line.strip_prefix(b"Content-Transfer-Encoding: ");
        value.is_some_and(|it| it.eq_ignore_ascii_case(b"base64") || it.eq_ignore_ascii_case(b"quoted-printable"))
    };
    let first = head::lines(head).next()?;
    let opens_as_mail = slim::member(first).is_some_and(|(key, _)| key[0].is_ascii_uppercase());
    if head.starts_with(b"{\\rtf") {
        Some("it is rich text (RTF): save it as plain text")
    } else if opens_as_mail && head::lines(head).any(is_header) {
        Some("it is an encoded mail: save its text or its attachments")
    } else {
        (first.len() >= 60 && head::lines(head).all(is_base64)).then_some("it is in base64: decode it with `base64 -d`")
    }
}

fn is_json_error(text: &[u8]) -> bool {
    let members = serde_json::from_slice::<serde_json::Map<_, _>>(text).unwrap_or_default();
    members.keys().any(|key| ["error", "errors", "message"].contains(&key.to_lowercase().as_str()))
}

fn ending_among<'a>(path: &str, endings: &'a [String]) -> Option<&'a str> {
    endings.iter().map(String::as_str).find(|ending| path.ends_with(ending))
}

fn is_meant_as_log(path: &str, nesting: &Nesting) -> bool {
    nesting.is_named || glob::any_matches(&DELIVERY.log_names, last_name(path))
}
