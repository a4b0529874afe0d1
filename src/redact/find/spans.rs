//! Where a value starts and ends in a text.

use std::ops::Range;

use crate::model::regex::Regex;

/// Each match, with the last group that took part in it, or the whole match again where there is none.
pub fn matches<'a>(regex: &'a Regex, text: &'a str) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + 'a {
    // Asking first spares most texts the allocation of captures.
    let all = regex.is_match(text).then(|| regex.captures_iter(text)).into_iter().flatten();
    all.filter_map(|captures| {
        let (whole, group) = (captures.get_match()?, captures.iter().flatten().last()?);
        Some((whole.range(), text.floor_char_boundary(group.start)..text.ceil_char_boundary(group.end)))
    })
}

/// Those groups alone.
pub fn groups<'a>(regex: &'a Regex, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    matches(regex, text).map(|(_, group)| group)
}

/// How much of what starts here is the tail of an escape, such as the `2F` of `%2F` or the `n` of `\n`.
pub fn escape_length(text: &str, at: usize) -> usize {
    let is_hex = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
    match (&text.as_bytes()[..at], &text.as_bytes()[at..]) {
        ([.., b'%'], [high, low, ..]) if is_hex(&[*high, *low]) => 2,
        ([.., b'\\'], [b'n' | b'r' | b't', ..]) => 1,
        ([.., b'\\'], [b'x', high, low, ..]) if is_hex(&[*high, *low]) => 3,
        ([.., b'\\'], [b'u', rest @ ..]) if rest.get(..4).is_some_and(is_hex) => 5,
        ([.., b'[' | b';'], [b'0'..=b'9', b'm', ..]) => 2,
        ([.., b'[' | b';'], [b'0'..=b'9', b'0'..=b'9', b'm', ..]) => 3,
        ([.., b'#'], [b'0', b'0'..=b'3', b'0'..=b'7', ..]) => 3,
        _ => 0,
    }
}

/// Whether this stretch is no part of a longer word.
pub fn stands_alone(text: &str, at: &Range<usize>) -> bool {
    let word_start = text[..at.start].trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len();
    (word_start == at.start || word_start + escape_length(text, word_start) == at.start)
        && !text[at.end..].starts_with(|c: char| c.is_ascii_alphanumeric())
}
