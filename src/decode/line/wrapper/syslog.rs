//! The prefix of rsyslog files and of journalctl's short forms: a time, a host and a program.

use nom::{Parser, bytes::complete::take_while1, combinator::value, sequence::delimited};

use crate::model::{
    record::{Record, Wrapper},
    stamp::{self, Stamp, byte},
    text::{Parsed, byte_set, split_while},
};

/// A table, since a test of each range would be mispredicted all along a name.
const IN_HOST_NAME: [bool; 256] = byte_set(b".-_");

struct Origin<'a> {
    host: &'a [u8],
    program: &'a [u8],
    process: &'a [u8],
}

/// Fills in the record, if the line has such a prefix.
pub fn peel<'a>(line: &'a [u8], record: &mut Record<'a>) -> bool {
    let Some((body, stamp, origin)) = prefix(line) else { return false };
    record.wrap(Wrapper::Syslog, stamp, body);
    (record.host, record.program, record.process) = (origin.host, origin.program, origin.process);
    true
}

fn prefix(line: &[u8]) -> Option<(&[u8], Stamp, Origin<'_>)> {
    // Only Python's logging puts a comma before the fraction.
    if line.get(19) == Some(&b',') && line[0].is_ascii_digit() {
        return None;
    }
    // Programs write these forms of time too, so there a program needs a pid or a host to be believed.
    let ambiguous = match line.first()? {
        b'0'..=b'9' => stamp::iso(line).or_else(|_| stamp::unix(line)).ok(),
        b'[' => uptime(line).ok(),
        _ => None,
    };
    let (rest, stamp) = ambiguous.or_else(|| stamp::syslog(line).or_else(|_| stamp::weekday_first(line)).ok())?;
    let (rest, doubt) = (rest.strip_prefix(b" ")?, ambiguous.is_some());
    let (body, origin) = origin(rest)?;
    let zoned = line.get(10) == Some(&b'T') && line[line.len() - rest.len() - 2] != b'Z';
    let hosted = !origin.host.is_empty() && (origin.program == b"kernel" || zoned && !is_level(origin.host));
    (!doubt || hosted || !origin.process.is_empty()).then_some((body, stamp, origin))
}

fn is_level(word: &[u8]) -> bool {
    ["error", "fatal", "warn", "warning", "info", "debug", "subdebug"]
        .iter()
        .any(|level| word.eq_ignore_ascii_case(level.as_bytes()))
}

/// `[ 3602.500300]`, which says nothing of the date.
pub fn uptime(input: &[u8]) -> Parsed<'_, Stamp> {
    let figures = take_while1(|byte: u8| byte.is_ascii_digit() || b" .<>*".contains(&byte));
    value(Stamp::default(), delimited(byte::<b'['>, figures, byte::<b']'>)).parse(input)
}

/// What follows `node1 kubelet[410]: `, where the host and the process may be missing.
fn origin(text: &[u8]) -> Option<(&[u8], Origin<'_>)> {
    let (host, text) = match split_while(text, |byte| IN_HOST_NAME[usize::from(byte)]) {
        (host @ [_, ..], [b' ', rest @ ..]) => (host, rest),
        _ => (&[][..], text),
    };
    let (program, text) = split_while(text, |byte| !matches!(byte, b' ' | b'[' | b':'));
    let (process, text) = match text.strip_prefix(b"[").map(|text| split_while(text, |it| !matches!(it, b']' | b' '))) {
        Some((process, [b']', rest @ ..])) => (process, rest),
        _ => (&[][..], text),
    };
    let ([b':', b' ', body @ ..] | [b':', body @ ..]) = text else { return None };
    (!program.is_empty() && matches!(text.get(1), None | Some(b' ')))
        .then_some((body, Origin { host, program, process }))
}

/// Whether a syslog record surely starts here, in the middle of a line.
pub fn starts_here(input: &[u8]) -> bool {
    stamp::syslog(input).is_ok_and(|(rest, _)| rest.strip_prefix(b" ").and_then(origin).is_some())
}
