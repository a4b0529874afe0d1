//! The part of a message that is worth showing: its opening, the match and the root.

use std::ops::Range;

use memchr::{memchr, memrchr};

use crate::model::text::{char_boundary, whole_words};

/// A message up to this long is kept raw, and decoded only if it becomes evidence.
pub const KEPT_WHOLE: usize = 4000;
const OPENING: usize = 100;
const BEFORE: usize = 300;
const AFTER: usize = 400;
const AROUND_ROOT: usize = 40;
const LONGEST_MATCH: usize = 1000;
/// A gap shorter than this is not worth an ellipsis, so an excerpt that is cut again stays as it is.
const SLACK: usize = 10;
const ELLIPSIS: &[u8] = "…".as_bytes();

/// Decoded text, and where the match and the root stand in it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Excerpt {
    pub text: Vec<u8>,
    pub found: Range<usize>,
    pub root: Range<usize>,
}

impl Excerpt {
    /// The root's words.
    pub fn root_text(&self) -> String {
        String::from_utf8_lossy(&self.text[self.root.clone()]).into_owned()
    }

    /// Whether the chain ends in a clause such as `exit status 1`, so that the cause was told elsewhere.
    pub fn has_generic_tail(&self) -> bool {
        self.text[self.root.end..].starts_with(b": ")
    }

    /// Whether the match has any part of the root.
    pub fn reaches_root(&self) -> bool {
        self.found.start < self.root.end && self.root.start < self.found.end
    }

    /// Whether the message goes on from the match to a deeper clause.
    pub fn is_wrapper_match(&self) -> bool {
        self.found.end <= self.root.start
    }
}

/// The line in which the match starts, as far as syslog would have kept it.
pub fn line_window<'a>(text: &'a [u8], found: &Range<usize>) -> &'a [u8] {
    let start = memrchr(b'\n', &text[..found.start]).map_or(0, |at| at + 1);
    let end = memchr(b'\n', &text[start..]).map_or(text.len(), |length| start + length);
    text[start..end.min(start + 2000)].trim_ascii()
}

/// Whether [`cut`] leaves all of the text, wherever its root is.
pub fn is_all_near(text: &[u8], found: &Range<usize>) -> bool {
    found.start <= BEFORE && found.len() <= LONGEST_MATCH && text.len() <= found.end + AFTER
}

/// The text with an ellipsis for each long stretch away from its opening, the match and the root.
pub fn cut(text: &[u8], found: Range<usize>, root: Range<usize>) -> Excerpt {
    let text = &text[..text.trim_ascii_end().len().max(found.end).max(root.end)];
    let found = found.start..char_boundary(text, found.end.min(found.start + LONGEST_MATCH)).max(found.start);
    let root = root.start..char_boundary(text, root.end.min(root.start + LONGEST_MATCH)).max(root.start);
    let around = |part: &Range<usize>, before: usize, after: usize| {
        let end = char_boundary(text, text.len().min(part.end + after)).max(part.end);
        char_boundary(text, part.start.saturating_sub(before))..end
    };
    let mut kept = [
        0..whole_words(text, OPENING).len(),
        around(&found, BEFORE, AFTER),
        around(&root, AROUND_ROOT, AROUND_ROOT),
        text.len()..text.len(),
    ];
    kept.sort_by_key(|part| part.start);

    let (mut excerpt, mut done) = (Excerpt { text: Vec::new(), found: found.clone(), root: root.clone() }, 0);
    for part in kept {
        if part.start > done + SLACK {
            excerpt.text.extend_from_slice(ELLIPSIS);
            let saved = part.start - done - ELLIPSIS.len();
            for (moved, was) in [(&mut excerpt.found, &found), (&mut excerpt.root, &root)] {
                if was.start >= part.start {
                    *moved = moved.start - saved..moved.end - saved;
                }
            }
            done = part.start;
        }
        excerpt.text.extend_from_slice(&text[done..part.end.max(done)]);
        done = done.max(part.end);
    }
    excerpt
}
