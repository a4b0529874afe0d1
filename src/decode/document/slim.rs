//! Drops the unwanted fields of YAML line by line, since the parser is far slower than the rest of a scan.
//!
//! It goes by indentation alone. Whatever it does not understand, it keeps.

use crate::model::{lines, wanted::Fields};

/// The lines that are kept, and the number of each.
#[derive(Default)]
pub struct Slim {
    pub text: Vec<u8>,
    pub numbers: Vec<u32>,
}

/// `first` is the number of the text's first line.
pub fn slim(text: &[u8], first: u32, wanted: &Fields) -> Slim {
    let mut slim = Slim { text: Vec::with_capacity(text.len().min(4096)), numbers: Vec::new() };
    // The keys above the line, each with its column.
    let mut open: Vec<(usize, &Fields)> = Vec::new();
    // The column of the key whose value goes on below it, and whether that is kept.
    let mut value: Option<(usize, bool)> = None;
    let mut is_first_member = false;
    for (number, line) in (first..).zip(lines::split(text)) {
        let mut keep = |parts: &[&[u8]]| {
            parts.iter().for_each(|part| slim.text.extend_from_slice(part));
            slim.numbers.push(number);
        };
        let indent = lines::indent(line);
        let is_blank = matches!(line[indent..], [] | [b'\n' | b'\r' | b'#', ..]);
        // A list is flush with its key.
        let is_inside = |column| indent > column || indent == column && is_item(&line[indent..]);
        match value {
            Some((column, is_kept)) if is_blank || is_inside(column) => {
                if is_kept {
                    keep(&[line]);
                }
                continue;
            }
            _ if is_blank => continue,
            _ => value = None,
        }
        let mut column = indent;
        while line[column..].starts_with(b"- ") {
            column += 2;
        }
        let Some((key, rest)) = member(&line[column..]) else {
            keep(&[line]);
            value = (line[indent..].trim_ascii() != b"-").then_some((indent + 1, true));
            continue;
        };
        while open.pop_if(|(outer, _)| *outer >= column).is_some() {}
        let fields = open.last().map_or(wanted, |(_, fields)| fields).of(key);
        let opens_map = std::mem::take(&mut is_first_member) || column > indent;
        match fields {
            Some(fields) if rest.is_empty() && !fields.is_whole() => {
                open.push((column, fields));
                is_first_member = true;
                keep(&[line]);
            }
            Some(_) => {
                value = Some((column, true));
                keep(&[line]);
            }
            None => {
                value = Some((column, false));
                // With no member at all, a map would read as null.
                if opens_map {
                    keep(&[&line[..column + key.len()], b":\n"]);
                }
            }
        }
    }
    slim
}

/// Whether the text, which is not indented, opens an item of a list.
pub fn is_item(text: &[u8]) -> bool {
    matches!(text, [b'-'] | [b'-', b' ' | b'\r' | b'\n', ..])
}

/// The plain key that the text opens with, and the value on its line.
pub fn member(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let colon = text.iter().position(|byte| matches!(byte, b':' | b' ' | b'"' | b'\'' | b'{' | b'['))?;
    let is_key = colon > 0 && text[colon] == b':' && text.get(colon + 1).is_none_or(u8::is_ascii_whitespace);
    is_key.then(|| (&text[..colon], without_comment(&text[colon + 1..]).trim_ascii()))
}

/// After a quote, only the parser can tell whether a `#` opens a comment.
fn without_comment(value: &[u8]) -> &[u8] {
    let comment = memchr::memchr_iter(b'#', value).find(|&at| value[..at].ends_with(b" "));
    let before = comment.map(|at| &value[..at]);
    before.filter(|before| memchr::memchr2(b'"', b'\'', before).is_none()).unwrap_or(value)
}
