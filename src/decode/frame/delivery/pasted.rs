//! What a web page or a Markdown document does to a text that is pasted into it.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::head;
use crate::{
    decode::line::words::searcher,
    model::text::{is_blank, split_while},
};

/// The quotes come first.
const ENTITIES: [&str; 7] = ["&quot;", "&#34;", "&#39;", "&#x27;", "&lt;", "&gt;", "&amp;"];
const CHARACTERS: [&str; 7] = ["\"", "\"", "'", "'", "<", ">", "&"];

/// Whether the text has entities for all its quotes. A log that only quotes a page has quotes of its own, or its tags.
pub fn has_entities(head: &[u8]) -> bool {
    memchr::memchr2(b'"', b'<', head).is_none()
        && memchr::memchr_iter(b'&', head)
            .any(|at| ENTITIES[..4].iter().any(|it| head[at..].starts_with(it.as_bytes())))
}

/// The line with a character for each entity.
pub fn without_entities(line: &[u8]) -> Vec<u8> {
    static ANY: LazyLock<AhoCorasick> = LazyLock::new(|| searcher(ENTITIES));
    ANY.replace_all_bytes(line, &CHARACTERS)
}

/// By how much all the lines are indented, if they are.
pub fn indentation(head: &[u8]) -> Option<usize> {
    let mut indents = head::lines(head).filter(|line| !line.trim_ascii().is_empty()).map(indent);
    let first = indents.next().filter(|&first| first > 0)?;
    indents.try_fold(first, |least, indent| (indent > 0).then_some(least.min(indent)))
}

/// Takes at most so much indentation off the line.
pub fn dedent(line: &mut Vec<u8>, width: usize) {
    line.drain(..indent(line).min(width));
}

/// Unlike YAML, a paste may be indented with tabs.
fn indent(line: &[u8]) -> usize {
    split_while(line, is_blank).0.len()
}
