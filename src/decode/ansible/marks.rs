//! The lines that give Ansible's output its structure: banners, results and the recap.

use memchr::memmem;
use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, take_till, take_till1, take_until, take_while_m_n},
    character::complete::{space0, space1, u32 as number},
    combinator::{opt, value},
    sequence::preceded,
};

use crate::model::{
    record::{Record, Wrapper},
    stamp,
    text::Parsed,
};

/// How far into a line's rest a result's opening is sought, so that a long line is not read again from each word.
const LONGEST_OPENING: usize = 1024;

/// What a line is in the structure of a run.
#[derive(Debug, Clone, PartialEq)]
pub enum Mark {
    Play(String),
    Task(String),
    Result {
        host: String,
        status: Status,
        is_ad_hoc: bool,
        /// The task ran on another host in its stead.
        is_delegated: bool,
    },
    Ignoring,
    /// What follows, up to the next mark, is said again in the task's result.
    Echo,
    /// What `-vvv` says of a connection, which the task's result says again.
    Connection,
    /// ansible-core 2.19 quotes the playbook's source below this.
    Origin,
    Recap {
        host: String,
        failed: u32,
        unreachable: u32,
        /// Counted from Ansible 2.8 on.
        rescued: Option<u32>,
    },
    /// An entry of openshift-ansible's failure summary.
    Summary {
        host: String,
        task: String,
    },
}

/// How a task went on one host.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Status {
    Ok,
    Skipped,
    Failed,
    Unreachable,
}

impl Mark {
    /// How it failed, if it tells of a failure.
    pub fn failure(&self) -> Option<Status> {
        match *self {
            Self::Result { status: status @ (Status::Failed | Status::Unreachable), .. } => Some(status),
            Self::Summary { .. } => Some(Status::Failed),
            _ => None,
        }
    }
}

/// `2019-01-05 19:00:02,500 p=4100 u=deploy n=ansible INFO| `, from `log_path`.
pub fn peel_log_prefix<'a>(line: &'a [u8], record: &mut Record<'a>) -> bool {
    if line.get(23..26) != Some(b" p=") {
        return false;
    }
    let pid = preceded(tag(" p="), take_till1(|byte| byte == b' '));
    let parsed = (stamp::iso, pid, take_until("|"), tag("|"), space0).parse(line);
    let Ok((body, (stamp, pid, ..))) = parsed else { return false };
    record.wrap(Wrapper::AnsibleLog, stamp, body);
    record.process = pid;
    true
}

/// The mark that a line is, given without its wrappers.
pub fn mark(body: &[u8]) -> Option<Mark> {
    let line = body.trim_ascii();
    let opened = match line.first()? {
        b'T' | b'P' | b'R' => banner(line).ok(),
        b'o' | b'c' | b's' | b'f' => result(line).ok(),
        b'.' => line.starts_with(b"...ignoring").then_some((line, Mark::Ignoring)),
        b'O' => (line.starts_with(b"Origin: ") && line.last()?.is_ascii_digit()).then_some((line, Mark::Origin)),
        // Where cowsay is installed, Ansible has it draw the banners.
        b'<' | b'/' if line.get(1) == Some(&b' ') => banner(&line[2..]).or_else(|_| drawn_task(line)).ok(),
        b'F' | b'[' | b'<' => echo(line).ok(),
        _ => None,
    };
    opened.or_else(|| after_host(line).ok()).map(|(_, mark)| mark)
}

/// Whether a mark surely starts here, in the middle of a line.
pub fn starts_here(text: &[u8]) -> bool {
    let opens: &[&str] = match text[0] {
        b'T' => &["TASK ["],
        b'P' => &["PLAY [", "PLAY RECAP"],
        b'F' => &["FAILED - RETRYING: "],
        b'.' => &["...ignoring"],
        b'o' | b'c' | b's' | b'f' => return result(opening(text)).is_ok(),
        _ => &[],
    };
    // Flattening leaves a recap's row with single spaces.
    opens.iter().any(|open| text.starts_with(open.as_bytes())) || (host, space1, tag(": ok=")).parse(text).is_ok()
}

/// Whether the text opens with a result, or a retry that quotes one.
pub fn is_result(text: &[u8]) -> bool {
    matches!(mark(opening(text)), Some(Mark::Result { .. })) || text.starts_with(b"FAILED - RETRYING: ")
}

fn opening(text: &[u8]) -> &[u8] {
    &text[..text.len().min(LONGEST_OPENING)]
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(300)]).trim().to_owned()
}

fn banner(line: &[u8]) -> Parsed<'_, Mark> {
    let task = (alt((tag("TASK "), tag("TASK: "), tag("RUNNING HANDLER "))), counter, tag("["));
    let name = || {
        nom::combinator::rest.map(|rest: &[u8]| {
            let end = memmem::find(rest, b"] *").or_else(|| memchr::memrchr(b']', rest)).unwrap_or(rest.len());
            text(&rest[..end])
        })
    };
    alt((preceded(task, name()).map(Mark::Task), preceded(tag("PLAY ["), name()).map(Mark::Play))).parse(line)
}

/// In a drawn banner, Ansible 1 leaves a task's brackets out.
fn drawn_task(line: &[u8]) -> Parsed<'_, Mark> {
    preceded(tag("< TASK: "), take_until(" >")).map(|name| Mark::Task(text(name))).parse(line)
}

fn result(line: &[u8]) -> Parsed<'_, Mark> {
    let status = alt((
        value(Status::Ok, alt((tag("ok: "), tag("changed: ")))),
        value(Status::Skipped, tag("skipping: ")),
        value(Status::Failed, alt((tag("fatal: "), tag("failed: ")))),
    ));
    // After the host may come ` -> delegate`.
    let host = (take_till1(|byte| byte == b']' || byte == b' '), take_till(|byte| byte == b']'), tag("]"));
    // People hide a name as `[redacted]`, within Ansible's own brackets.
    let (rest, (status, (), _, _, (host, delegate, _), _)) =
        (status, counter, tag("["), opt(tag("[")), host, opt(tag("]"))).parse(line)?;
    let is_unreachable = rest.starts_with(b": UNREACHABLE!");
    // Go programs print lists after `failed:` too.
    let goes_on = [": FAILED!", " =>", " (item", ": UNREACHABLE!"].iter().any(|it| rest.starts_with(it.as_bytes()));
    if status == Status::Failed && !goes_on {
        return Err(nom::Err::Error(()));
    }
    let status = if is_unreachable { Status::Unreachable } else { status };
    Ok((rest, Mark::Result { host: text(host), status, is_ad_hoc: false, is_delegated: delegate.starts_with(b" -> ") }))
}

/// The `3/12 ` that the `counter_enabled` callback puts before a name.
fn counter(input: &[u8]) -> Parsed<'_, ()> {
    opt((number, tag("/"), number, tag(" "))).map(drop).parse(input)
}

fn echo(line: &[u8]) -> Parsed<'_, Mark> {
    let verbs = alt((tag("("), tag("EXEC "), tag("SSH: "), tag("ESTABLISH "), tag("PUT "), tag("Failed to connect")));
    let connection = value(Mark::Connection, (tag("<"), host, tag("> "), verbs));
    let repeated = value(Mark::Echo, alt((tag("FAILED - RETRYING: "), tag("[ERROR]: Task failed"))));
    alt((connection, repeated)).parse(line)
}

fn host(input: &[u8]) -> Parsed<'_, &[u8]> {
    take_while_m_n(1, 253, |byte: u8| byte.is_ascii_alphanumeric() || b".-_:@=".contains(&byte)).parse(input)
}

/// A row of the recap, or a result in the ad hoc style.
fn after_host(line: &[u8]) -> Parsed<'_, Mark> {
    let (rest, (host, _)) = (host, space1).parse(line)?;
    if let Some(rest) = rest.strip_prefix(b"| ") {
        let (rest, status) = alt((
            value(Status::Ok, alt((tag("SUCCESS "), tag("CHANGED ")))),
            value(Status::Failed, alt((tag("FAILED!"), tag("FAILED |"), tag("FAILED =>")))),
            value(Status::Unreachable, tag("UNREACHABLE!")),
        ))
        .parse(rest)?;
        return Ok((rest, Mark::Result { host: text(host), status, is_ad_hoc: true, is_delegated: false }));
    }
    let total = |name| preceded((space1, tag(name)), number);
    let rescued = opt((opt(total("skipped=")), total("rescued=")));
    (tag(":"), total("ok="), total("changed="), total("unreachable="), total("failed="), rescued)
        .map(|(_, _, _, unreachable, failed, rescued)| Mark::Recap {
            host: text(host),
            failed,
            unreachable,
            rescued: rescued.map(|(_, rescued)| rescued),
        })
        .parse(rest)
}

/// The value of a line of the failure summary, such as `  1. Hosts:    master1`.
pub fn summary_field(body: &[u8], name: &str) -> Option<String> {
    let line = body.trim_ascii_start();
    let line = (number::<_, ()>, tag(". ")).parse(line).map_or(line, |(rest, _)| rest);
    line.strip_prefix(name.as_bytes())?.strip_prefix(b": ").map(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_in_the_middle_of_a_line_is_told_by_its_opening_alone() {
        let far = "x".repeat(2 * LONGEST_OPENING);
        let (long_result, unclosed) = (format!("fatal: [n1 -> n2]: FAILED! => {far}"), format!("ok: [n1 {far}]"));
        assert!(starts_here(long_result.as_bytes()) && is_result(long_result.as_bytes()));
        assert!(!starts_here(unclosed.as_bytes()) && !is_result(unclosed.as_bytes()));
    }
}
