//! The inside of an Ansible result: what the module said, apart from what it was asked.

use std::fmt;

use memchr::memmem;
use serde::{Deserialize, Deserializer, de};
use serde_json::value::RawValue;

use crate::model::text::holds;

/// Keys that repeat the task's input, which may merely mention an error.
const INPUTS: [&str; 4] = ["cmd", "invocation", "_raw_params", "module_args"];
/// Keys that repeat other keys, or differ between runs of one failure.
const REPEATS: [&str; 5] = ["stdout_lines", "stderr_lines", "delta", "start", "end"];

/// The result on one line if it is JSON, without the members that echo.
pub fn without_echoes(result: &[u8]) -> Vec<u8> {
    from_json(result).unwrap_or_else(|| {
        let mut skipping_from = None;
        let keep = |line: &&[u8]| {
            let indent = line.len() - line.trim_ascii_start().len();
            let is_list_item = line[indent..].starts_with(b"- ");
            if !skipping_from.is_some_and(|from| indent > from || indent == from && is_list_item) {
                skipping_from = (is_input(line) || starts_with_key(line, &REPEATS)).then_some(indent);
            }
            skipping_from.is_none()
        };
        unfolded(result.split(|&byte| byte == b'\n').filter(keep))
    })
}

/// Joins the lines. Where YAML has folded a long value over several, it is one line again.
fn unfolded<'a>(mut lines: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut text = lines.next().unwrap_or_default().to_vec();
    let is_yaml = text.trim_ascii_end().ends_with(b"=>") || holds(&text, "=> changed=");
    // The indentation of the member whose value may go on, and whether that is folded or a block.
    let mut open: Option<(usize, bool)> = None;
    for line in lines {
        let words = line.trim_ascii_start();
        let indent = line.len() - words.len();
        match open {
            Some((outer, true)) if indent > outer && !words.is_empty() && !text.ends_with(b"\n") => {
                // In double quotes, a backslash ends the line and another keeps the space that starts the next.
                let is_escaped = text.pop_if(|&mut last| last == b'\\').is_some();
                text.extend((!is_escaped).then_some(b' '));
                text.extend_from_slice(words.strip_prefix(b"\\").filter(|it| it.starts_with(b" ")).unwrap_or(words));
                continue;
            }
            Some((outer, _)) if indent > outer || words.is_empty() => {}
            _ => {
                open = scalar_of(words).filter(|_| is_yaml).map(|(key, value)| (indent + key, !value.starts_with(b"|")))
            }
        }
        text.push(b'\n');
        text.extend_from_slice(line);
    }
    text
}

/// The value that starts on this line of YAML, and how far into the line its key stands.
fn scalar_of(line: &[u8]) -> Option<(usize, &[u8])> {
    let item = line.strip_prefix(b"- ");
    let member = item.unwrap_or(line);
    let key = member.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(byte)).count();
    match &member[key..] {
        [b':'] => None,
        [b':', b' ', value @ ..] => Some((line.len() - member.len(), value)),
        _ => item.map(|value| (0, value)),
    }
}

/// Whether an indented line of a result gives the task's input.
pub fn is_input(line: &[u8]) -> bool {
    starts_with_key(line, &INPUTS)
}

/// Whether the line is a row of `profile_tasks`' closing table: a task's name, dashes and a duration.
pub fn is_timing_row(line: &[u8]) -> bool {
    let duration = memmem::rfind(line, b"- ").and_then(|at| line[at + 2..].strip_suffix(b"s"));
    duration.is_some_and(|it| it.contains(&b'.') && it.iter().all(|&byte| byte.is_ascii_digit() || byte == b'.'))
}

/// Whether the line only heads openshift-ansible's failure summary, or an entry of it.
pub fn is_summary_heading(line: &[u8]) -> bool {
    line == b"Failure summary:" || line.starts_with(b"Play:     ") || line.starts_with(b"Task:     ")
}

/// Whether the line stands above the failure that it belongs to.
pub fn announces_failure(line: &[u8]) -> bool {
    line.starts_with(b"An exception occurred during task execution")
}

/// Whether the line gives a field of the failure above it, as Ansible 1 prints them.
pub fn is_old_field(line: &[u8]) -> bool {
    ["stderr: ", "stdout: ", "msg: "].iter().any(|key| line.starts_with(key.as_bytes()))
}

/// Whether the `oneline` callback is printing a command's failure again, as JSON.
pub fn repeats_oneline(above: &[u8], line: &[u8]) -> bool {
    let Some(host) = memmem::find(line, b" | FAILED! => {").map(|at| &line[..at]) else { return false };
    above.strip_prefix(host).is_some_and(|rest| rest.starts_with(b" | FAILED | rc=") && holds(rest, "(stdout)"))
        && (holds(line, "\"rc\":") || holds(line, "\"censored\":"))
}

fn starts_with_key(line: &[u8], keys: &[&str]) -> bool {
    let key = line.trim_ascii_start();
    let is_indented = key.len() < line.len();
    let key = key.strip_prefix(b"\"").unwrap_or(key);
    let ends = |rest: &[u8]| rest.starts_with(b":") || rest.starts_with(b"\":");
    is_indented && keys.iter().any(|name| key.strip_prefix(name.as_bytes()).is_some_and(ends))
}

fn from_json(result: &[u8]) -> Option<Vec<u8>> {
    let start = memmem::rfind(&result[..memmem::find(result, b"{\"").unwrap_or(result.len() - 1) + 1], b"=> {")? + 3;
    let mut objects = serde_json::Deserializer::from_slice(&result[start..]).into_iter::<Members>();
    let kept = objects.next()?.ok()?.without_echoes(true);
    Some([&result[..start], kept.as_bytes(), &result[start + objects.byte_offset()..]].concat())
}

/// An object's members in their order.
struct Members(Vec<(String, Box<RawValue>)>);

impl Members {
    fn without_echoes(&self, may_loop: bool) -> String {
        let is_kept = |key: &str| !INPUTS.contains(&key) && !REPEATS.contains(&key);
        let member = |(key, value): &(String, Box<RawValue>)| {
            // A loop's result holds a result for each item.
            let items = (may_loop && key == "results").then(|| serde_json::from_str::<Vec<Self>>(value.get()).ok());
            let value = match items.flatten() {
                Some(items) => {
                    format!("[{}]", items.iter().map(|item| item.without_echoes(false)).collect::<Vec<_>>().join(", "))
                }
                None => value.get().lines().map(str::trim).collect::<Vec<_>>().join(" "),
            };
            format!("\"{key}\": {value}")
        };
        format!("{{{}}}", self.0.iter().filter(|(key, _)| is_kept(key)).map(member).collect::<Vec<_>>().join(", "))
    }
}

impl<'de> Deserialize<'de> for Members {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> de::Visitor<'de> for Members {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
