//! Follows an error of several lines down to the one that gives its cause.

use std::{ops::Range, sync::LazyLock};

use memchr::{memchr, memchr_iter};

use crate::{
    data::{CHAINS, regex},
    decode::line::words,
    model::{regex::Regex, text::trimmed},
};

static DESCENT: LazyLock<Regex> = LazyLock::new(|| regex::any(&CHAINS.descents));
static ASIDE: LazyLock<Regex> = LazyLock::new(|| regex::any(&CHAINS.asides));
static END: LazyLock<Regex> = LazyLock::new(|| regex::any(&CHAINS.ends));

/// The first line that is not blank.
pub fn first_line(text: &[u8]) -> Range<usize> {
    let whole = trimmed(text, 0..text.len());
    trimmed(text, whole.start..memchr(b'\n', &text[whole.clone()]).map_or(whole.end, |length| whole.start + length))
}

/// The lines of the part that lead from outcome to cause, the deepest last. With `has_failed`, the first line is
/// known to tell of a failure, whatever its words.
pub fn descent(text: &[u8], part: Range<usize>, mut has_failed: bool) -> Vec<Range<usize>> {
    let ends = memchr_iter(b'\n', &text[part.clone()]).map(|at| part.start + at);
    if memchr(b'\n', &text[part.clone()]).is_none() {
        return vec![trimmed(text, part)];
    }
    let (mut chain, mut start, mut last_aside) = (Vec::new(), part.start, None);
    let (mut is_led, mut is_descending, mut aside_depth) = (false, false, usize::MAX);
    for end in ends.chain([part.end]) {
        let line = trimmed(text, start..end);
        let (words, depth) = (&text[line.clone()], line.start - start);
        start = end + 1;
        if words.is_empty() || depth > aside_depth {
            continue;
        }
        if END.is_match(words) {
            break;
        }
        if ASIDE.is_match(words) {
            // The first line may be YAML's `|-`, under which the whole value is indented.
            last_aside = Some(line);
            aside_depth = if chain.is_empty() { usize::MAX } else { depth };
            continue;
        }
        let sounds_failed = words::sounds_failed(words);
        // Of a command's several complaints the first is the cause, and the rest follow from it.
        let is_taken = chain.is_empty() || is_led || sounds_failed && !has_failed || is_descending && depth > 0;
        let descends = DESCENT.is_match(words);
        if is_taken || descends {
            chain.push(line);
        }
        is_descending = descends && words.ends_with(b":") || is_descending && depth > 0;
        is_led = (is_taken || descends || sounds_failed) && words.ends_with(b":");
        (has_failed, aside_depth) = (has_failed || sounds_failed, usize::MAX);
    }
    // A traceback that was cut off ends in its deepest frame.
    chain.extend(last_aside.filter(|_| is_descending && is_led));
    chain
}
