//! `E0115 17:43:09.195796    7276 writer.go:135] text`, from Kubernetes and OpenShift.

use crate::model::{
    record::{Header, Level},
    stamp::{Stamp, byte, digits, time_of_day},
    text::{Parsed, is_blank, parsed, split_while},
};

/// The message and its header.
pub fn header(input: &[u8]) -> Parsed<'_, Header> {
    // glog says this before lines of any level.
    let (level, rest) = match input.strip_prefix(b"ERROR: logging before flag.Parse: ").unwrap_or(input) {
        [b'I', rest @ ..] => (Level::Quiet, rest),
        [b'W', rest @ ..] => (Level::Warning, rest),
        [b'E', rest @ ..] => (Level::Error, rest),
        [b'F', rest @ ..] => (Level::Fatal, rest),
        _ => return parsed(None),
    };
    let (rest, date) = digits::<4>(rest)?;
    let (rest, time) = time_of_day(byte::<b' '>(rest)?.0)?;
    let (_, message) = split_while(after_source(rest).unwrap_or(rest), is_blank);
    parsed(Stamp::yearless(date / 100, date % 100, time).map(|stamp| (message, Header { stamp, level })))
}

/// What follows `    7276 writer.go:135]`.
fn after_source(text: &[u8]) -> Option<&[u8]> {
    let (gap, rest) = split_while(text, is_blank);
    let (pid, rest) = split_while(rest, |byte| byte.is_ascii_digit());
    let (second_gap, source) = split_while(rest, is_blank);
    if gap.is_empty() || pid.is_empty() || second_gap.is_empty() {
        return None;
    }
    let end = memchr::memchr2(b']', b' ', source).filter(|&end| end > 0)?;
    source[end..].strip_prefix(b"]")
}
