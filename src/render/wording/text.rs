//! Any text made fit to show, and the small phrases for counts, lists and times.

use chrono::{DateTime, Utc};

use crate::model::text::is_safe_in_shell;

/// The text on one line, with nothing left in it that a terminal or a viewer would act on.
pub fn inert(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => out.push_str(" ↵ "),
            '\t' | '\r' => out.push(' '),
            _ if c.is_control() || reorders(c) => out.extend(c.escape_unicode()),
            _ => out.push(c),
        }
    }
    out
}

/// `1 file`, `2,000 files`.
pub fn counted(count: u64, noun: &str) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} {noun}{}", groups.join(","), if count == 1 { "" } else { "s" })
}

/// `once`, `2,000 times`.
pub fn times(count: u64) -> String {
    if count == 1 { "once".into() } else { counted(count, "time") }
}

/// The first few names, and how many more there are.
pub fn some_of<S: AsRef<str>>(names: &[S], shown: usize) -> String {
    let listed: Vec<&str> = names.iter().take(shown).map(AsRef::as_ref).collect();
    if names.len() > shown {
        format!("{} and {} more", listed.join(", "), names.len() - shown)
    } else {
        listed.join(", ")
    }
}

/// `2019-04-16 07:45:17 to 08:01:09 UTC`.
pub fn period(first: Option<DateTime<Utc>>, last: Option<DateTime<Utc>>) -> Option<String> {
    let (first, last) = (first?, last?);
    let full = |time: DateTime<Utc>| time.format("%Y-%m-%d %H:%M:%S");
    Some(match first.date_naive() == last.date_naive() {
        true if first == last => format!("{} UTC", full(first)),
        true => format!("{} to {} UTC", full(first), last.format("%H:%M:%S")),
        false => format!("{} to {} UTC", full(first), full(last)),
    })
}

/// A path, with `-` spelt out.
pub fn input_name(path: &str) -> &str {
    if path == "-" { "standard input" } else { path }
}

/// The text on one line of about so many characters. An error ends in its cause, so it is the middle that goes.
pub fn shortened(text: &str, room: usize) -> String {
    let mut shown: Vec<char> = inert(text).chars().collect();
    shown.dedup_by(|a, b| *a == ' ' && *b == ' ');
    if shown.len() > room + 1 {
        shown.splice(room / 2..shown.len() - room.div_ceil(2), ['…']);
    }
    shown.into_iter().collect()
}

/// The text as one word of a shell's command.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty() && is_safe_in_shell(word);
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
