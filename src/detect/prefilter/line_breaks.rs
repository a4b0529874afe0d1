//! One pass that finds the newlines, and the bytes that make a line worth a look: those that may hide an anchor from
//! the prefilter, and those of an error's header, which may stand in the middle of records that were run together.

use super::simd::{self, PAIRS, TRAIL_OF_NO_BREAK_SPACE};
use crate::{decode::line::rewrite::NO_BREAK_SPACE, model::text::holds};

/// Replaces `breaks` with the offset of each newline and each such byte, and of a few harmless ones.
pub fn find(text: &[u8], breaks: &mut Vec<u32>) {
    breaks.clear();
    let from = simd::line_breaks(text, breaks);
    portable(text, from, breaks);
}

/// Whether a break that is no newline is a NUL, a no-break space, an escape byte or a quoted one.
pub fn hides_anchor(text: &[u8], at: usize) -> bool {
    match text[at] {
        b'#' => text[at..].starts_with(b"#033"),
        b'b' => text[..at].ends_with(b"1"),
        TRAIL_OF_NO_BREAK_SPACE => text[..=at].ends_with(&NO_BREAK_SPACE),
        byte => byte < b' ',
    }
}

/// Whether a break is in the header of an error, as klog or logrus write it.
pub fn states_error(text: &[u8], at: usize) -> bool {
    match text[at..] {
        [b'E' | b'F', _, _, _, _, b' ', _, _, b':', ..] => true,
        [b'=', b'e' | b'f', ..] => text[..at].ends_with(b"level"),
        _ => false,
    }
}

/// Whether a decoded message still holds a quoted escape byte: `#033`, `\u001b[` or `\x1b]`.
pub fn has_quoted_code(text: &[u8]) -> bool {
    memchr::memchr2(b'#', b'\\', text).is_some() && ["#033", "1b[", "1b]"].iter().any(|code| holds(text, code))
}

fn portable(text: &[u8], from: usize, breaks: &mut Vec<u32>) {
    let (rest, known) = (&text[from..], breaks.len());
    let is_break = |&at: &usize| {
        let pair = PAIRS.iter().find(|pair| pair.first == rest[at]);
        pair.is_none_or(|pair| rest.get(at + 1).unwrap_or(&0) & pair.mask == pair.second)
    };
    let firsts: Vec<u8> = PAIRS.iter().map(|pair| pair.first).chain([TRAIL_OF_NO_BREAK_SPACE]).collect();
    for &[a, b, c] in firsts.as_chunks().0 {
        breaks.extend(memchr::memchr3_iter(a, b, c, rest).filter(is_break).map(|at| (from + at) as u32));
    }
    breaks[known..].sort();
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn the_vector_route_agrees_with_the_portable_one(text in "\n{0,3000}[\n\0\x1b\\[\\]b#a-zé\u{a0}EF012=]{0,6000}") {
            let (mut fast, mut plain) = (Vec::new(), Vec::new());
            find(text.as_bytes(), &mut fast);
            portable(text.as_bytes(), 0, &mut plain);
            prop_assert_eq!(fast, plain);
        }
    }
}
