//! Takes out of a line what a terminal, a crash or a web page put into it.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr3_iter};
use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, take_till, take_while},
    character::complete::digit1,
    multi::many1_count,
};

use crate::model::text::Parsed;

/// Opens every terminal code.
pub const ESCAPE: u8 = 0x1b;
/// What a web page has in place of a space.
pub const NO_BREAK_SPACE: [u8; 2] = [0xc2, 0xa0];

/// The line without terminal codes, and with a space for each no-break space and each run of NULs.
pub fn to_plain<'a>(line: impl Into<Cow<'a, [u8]>>) -> Cow<'a, [u8]> {
    let line = line.into();
    let is_odd = |at: usize| line[at] != NO_BREAK_SPACE[1] || line[..=at].ends_with(&NO_BREAK_SPACE);
    if !memchr3_iter(ESCAPE, 0, NO_BREAK_SPACE[1], &line).any(is_odd) {
        return line;
    }
    let mut text = with_plain_spaces(&line);
    if memchr(0, &text).is_some() {
        text = text.split(|&byte| byte == 0).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(&b' ');
    }
    without_terminal_codes(text).into()
}

/// The text with a space for each no-break space.
pub fn with_plain_spaces(text: &[u8]) -> Vec<u8> {
    let (mut spaced, mut done) = (Vec::with_capacity(text.len()), 0);
    for at in memchr_iter(NO_BREAK_SPACE[0], text).filter(|&at| text[at..].starts_with(&NO_BREAK_SPACE)) {
        spaced.extend_from_slice(&text[done..at]);
        spaced.push(b' ');
        done = at + NO_BREAK_SPACE.len();
    }
    spaced.extend_from_slice(&text[done..]);
    spaced
}

/// The text without colours, links and other codes.
pub fn without_terminal_codes(text: Vec<u8>) -> Vec<u8> {
    if memchr(ESCAPE, &text).is_none() {
        return text;
    }
    let text = without_colours_and_notes(&text);
    if memchr(ESCAPE, &text).is_none() {
        return text;
    }
    let mut plain = Vec::with_capacity(text.len());
    // A code that never ends takes the rest of its line, and no more.
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let body = line.strip_suffix(b"\n").unwrap_or(line);
        anstream::adapter::strip_bytes(body).for_each(|part| plain.extend_from_slice(part));
        plain.extend_from_slice(&line[body.len()..]);
    }
    plain
}

/// Most codes are colours, and finding those alone is many times faster than following a terminal's states.
fn without_colours_and_notes(mut rest: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(rest.len());
    while let Some(at) = memchr(ESCAPE, rest) {
        let (before, after) = match alt((note, colour)).parse(&rest[at + 1..]) {
            Ok((after, ())) => (&rest[..at], after),
            Err(_) => rest.split_at(at + 1),
        };
        kept.extend_from_slice(before);
        rest = after;
    }
    kept.extend_from_slice(rest);
    kept
}

fn colour(input: &[u8]) -> Parsed<'_, ()> {
    (tag("["), take_while(|byte: u8| byte.is_ascii_digit() || byte == b';'), tag("m")).map(drop).parse(input)
}

/// Jenkins and AWX hide base64 behind a code, as text that a terminal does not show.
fn note(input: &[u8]) -> Parsed<'_, ()> {
    let jenkins = (tag("[8mha:"), take_till(|byte| byte == ESCAPE));
    let base64 = take_while(|byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
    let awx = (tag("[K"), many1_count((base64, tag("\x1b["), digit1, tag("D"))));
    alt((jenkins.map(drop), awx.map(drop))).parse(input)
}
