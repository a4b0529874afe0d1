//! Masks what changes from one repeat of a message to the next, so that repeats share a template.

use std::{ops::Range, sync::LazyLock};

use super::root::{first_line, root};
use crate::{
    data::WORDS,
    model::{
        signal::Signal,
        text::{char_boundary, holds, whole_words},
    },
};

/// Enough to tell errors apart, with their roots.
const LONGEST: usize = 240;
const SHORTEST_HASH: usize = 8;

/// The classes of a token's bytes.
const FIGURE: u8 = 1;
const JOINT: u8 = 2;
const HEX: u8 = 4;
const OTHER: u8 = 8;

/// The message's first line and its root, with `*` for each id, address, number and time.
pub fn template(message: &[u8], signal: Option<Signal>) -> Vec<u8> {
    let line = first_line(message);
    // A task's result opens with its host, and every traceback alike.
    if matches!(signal, Some(Signal::TaskFailed | Signal::HostUnreachable | Signal::PythonTraceback)) {
        return masked(&message[root(message)]);
    }
    let opening = masked(&message[line.clone()]);
    if opening.len() < LONGEST - 4 && message[line.end..].trim_ascii().is_empty() {
        return opening;
    }
    let root = masked(&message[root(message)]);
    if holds(&opening, &root) {
        return opening;
    }
    [whole_words(&opening, LONGEST / 2), " … ".as_bytes(), &root].concat()
}

fn masked(line: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(line.len().min(LONGEST));
    let mut done = 0;
    for changing in changing_parts(line) {
        out.extend_from_slice(&line[done..changing.start]);
        if out.len() >= LONGEST {
            break;
        }
        // A list of any length is one list.
        match out.as_slice() {
            [.., b'*', b' ' | b','] => drop(out.pop()),
            _ => out.push(b'*'),
        }
        done = changing.end;
    }
    if out.len() < LONGEST {
        out.extend_from_slice(&line[done..line.len().min(done + LONGEST + 1)]);
    }
    out.truncate(char_boundary(&out, out.len().min(LONGEST)));
    out
}

/// The tokens that change, in order.
pub fn changing_parts(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while at < text.len() {
            // Most tokens are plain words, and a loop that stops for none of them is not mispredicted.
            let mut hex = 0;
            let sign = text[at..].iter().position(|&byte| {
                hex = if class(byte) & HEX != 0 { hex + 1 } else { 0 };
                (class(byte) & (FIGURE | JOINT) != 0) | (hex == SHORTEST_HASH)
            })?;
            let start = at + sign - text[at..at + sign].iter().rev().take_while(|&&byte| class(byte) != 0).count();
            let mut classes = 0;
            let rest = text[at + sign..].iter().map(|&byte| class(byte)).take_while(|&it| it != 0);
            at += sign + rest.inspect(|it| classes |= it).count();
            let token = &text[start..at];
            let token = &token[..token.len() - token.iter().rev().take_while(|it| matches!(it, b'.' | b':')).count()];
            if changes(token, classes) {
                return Some(start..start + token.len());
            }
        }
        None
    })
}

/// Zero for a byte between tokens.
#[inline]
fn class(byte: u8) -> u8 {
    const CLASSES: [u8; 256] = {
        let (mut classes, mut byte) = ([0; 256], 0);
        while byte < 256 {
            classes[byte] = match byte as u8 {
                b'0'..=b'9' => FIGURE,
                b'-' | b'_' | b'/' => JOINT,
                b'a'..=b'f' | b'A'..=b'F' => HEX,
                b'g'..=b'z' | b'G'..=b'Z' | b'.' | b':' | b'+' | b'%' | b'@' | 0x80.. => OTHER,
                _ => 0,
            };
            byte += 1;
        }
        classes
    };
    CLASSES[usize::from(byte)]
}

/// `classes` tell whether the token has figures and joints.
fn changes(token: &[u8], classes: u8) -> bool {
    if classes & FIGURE != 0 {
        static LONGEST: LazyLock<usize> = LazyLock::new(|| WORDS.constant.iter().map(String::len).max().unwrap_or(0));
        return token.len() > *LONGEST || !WORDS.constant.iter().any(|it| it.as_bytes() == token);
    }
    if classes & JOINT == 0 {
        return token.len() >= SHORTEST_HASH && token.iter().all(u8::is_ascii_hexdigit);
    }
    // Kubernetes makes up suffixes from consonants and digits.
    let is_consonant =
        |byte: &u8| byte.is_ascii_lowercase() && !matches!(byte, b'a' | b'e' | b'i' | b'o' | b'u' | b'y');
    token.split(|&byte| class(byte) == JOINT).skip(1).any(|suffix| suffix.len() == 5 && suffix.iter().all(is_consonant))
}
