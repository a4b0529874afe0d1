//! The curly quotes that an editor or a mail program puts in place of straight ones.

use crate::model::text::holds;

/// What the UTF-8 of each curly quote starts with.
const LEAD: [u8; 2] = [0xe2, 0x80];

/// The text with straight quotes, if it has curly ones.
pub fn straightened(text: &[u8]) -> Option<Vec<u8>> {
    let (mut straight, mut done) = (Vec::new(), 0);
    for at in memchr::memchr_iter(LEAD[0], text) {
        let quote = match text[at..].strip_prefix(&LEAD).and_then(<[u8]>::first) {
            Some(0x98..=0x9a) => b'\'',
            Some(0x9c..=0x9e) => b'"',
            _ => continue,
        };
        straight.extend_from_slice(&text[done..at]);
        straight.push(quote);
        done = at + LEAD.len() + 1;
    }
    (done > 0).then(|| [&straight, &text[done..]].concat())
}

/// Whether they stand where no program writes them, in logfmt, JSON or YAML. In a message they may be its own.
pub fn are_in_syntax(text: &[u8]) -> bool {
    let places = ["=“", "=”", "{“", "{”", "”: “", ": “True”", ": “False”"];
    memchr::memchr(LEAD[0], text).is_some() && places.iter().any(|it| holds(text, it))
}
