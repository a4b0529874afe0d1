//! What a tool puts before each line of a log. The forms are in `data/delivery.toml`.

use std::{
    io::{self, BufRead},
    sync::LazyLock,
};

use regex_automata::{Anchored, Input, util::captures::Captures};

use super::head;
use crate::{
    data::{DELIVERY, regex, schema::delivery::Prefix},
    decode::{
        frame::entries::{Emit, Entry},
        line::rewrite,
    },
    input::layout,
    model::{
        limits::Limits,
        lines::without_line_end,
        place::Part,
        record::{Record, Wrapper},
        regex::Regex,
        stamp,
    },
};

/// How many prefixes may stand on one another, and how many lines are enough to tell them.
const DEEPEST: usize = 4;
const TELLING_LINES: usize = 200;

static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    DELIVERY.prefix.iter().map(|prefix| Form { prefix, regex: regex::compile(&prefix.regex) }).collect()
});

#[derive(Debug)]
struct Form {
    prefix: &'static Prefix,
    regex: Regex,
}

impl Form {
    /// The line without this prefix, if it has it.
    fn strip<'a>(&self, line: &'a [u8]) -> Option<&'a [u8]> {
        self.regex.find(Input::new(line).anchored(Anchored::Yes)).map(|found| &line[found.end()..])
    }

    fn captures(&self, name: &str) -> bool {
        self.regex.names().any(|it| it == name)
    }

    /// On how many of the lines it stands and before how many records, unless that is too few.
    fn fit(&self, lines: &[&[u8]]) -> Option<(usize, usize)> {
        let most_misses = lines.len() * (100 - self.prefix.share) / 100;
        let mut rests = Vec::new();
        for (seen, line) in (1..).zip(lines) {
            // A time such as `19:00:02` is no line number, and no file's name.
            rests.extend(self.strip(line).filter(|_| !self.prefix.unsure || !head::is_record(line)));
            // Most forms fail on most lines, and show it early.
            if seen - rests.len() > most_misses {
                return None;
            }
        }
        if rests.iter().all(|rest| rest.is_empty()) {
            return None;
        }
        let records = rests.iter().filter(|rest| rest.starts_with(b"{\"") || head::is_record(rest)).count();
        // What is indented or empty goes on from the line above.
        let openers = rests.iter().filter(|rest| rest.first().is_some_and(|it| !it.is_ascii_whitespace())).count();
        (!self.prefix.unsure || records * 2 > openers).then_some((rests.len(), records))
    }
}

/// The prefixes of one stream, outermost first.
#[derive(Debug, Clone)]
pub struct Prefixes(Vec<&'static Form>);

impl Prefixes {
    /// The prefixes of a stream that opens so, if it has any.
    pub fn of(head: &[u8]) -> Option<Self> {
        let lines = || head::lines(head).filter(|line| !line.trim_ascii().is_empty());
        // This spares nearly every file the regexes.
        if lines().take(16).all(is_surely_bare) {
            return None;
        }
        let plain: Vec<_> = lines().take(TELLING_LINES).map(rewrite::to_plain).collect();
        let (mut lines, mut forms): (Vec<&[u8]>, _) = (plain.iter().map(|line| &line[..]).collect(), Vec::new());
        while forms.len() < DEEPEST
            && let Some((_, form)) =
                FORMS.iter().rev().filter_map(|form| Some((form.fit(&lines)?, form))).max_by_key(|(fit, _)| *fit)
        {
            lines = lines.iter().map(|line| form.strip(line).unwrap_or(line)).filter(|it| !it.is_empty()).collect();
            forms.push(form);
        }
        (!forms.is_empty()).then_some(Self(forms))
    }

    /// What they are called, for `--debug`.
    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|form| form.prefix.name.as_str()).collect()
    }

    /// Whether they tell anything of a line.
    pub fn have_fields(&self) -> bool {
        self.0.iter().any(|form| form.regex.names().next().is_some())
    }

    /// Whether they tell whose a line is.
    pub fn name_a_place(&self) -> bool {
        self.0.iter().any(|form| ["host", "pod", "file"].iter().any(|name| form.captures(name)))
    }

    /// Takes them off a line.
    pub fn strip(&self, line: &mut Vec<u8>) {
        let plain = rewrite::to_plain(without_line_end(line));
        *line = self.0.iter().fold(&plain[..], |rest, form| form.strip(rest).unwrap_or(rest)).to_vec();
    }

    /// Gives each line as an entry, with what its prefixes say.
    pub fn read(&self, input: &mut dyn BufRead, emit: Emit, limits: &Limits) -> io::Result<()> {
        let mut captures: Vec<Captures> = self.0.iter().map(|form| form.regex.engine(0).create_captures()).collect();
        limits.each_line(input, |number, line| {
            let line = rewrite::to_plain(without_line_end(line));
            let (mut entry, mut rest) = (Entry { number, ..Entry::default() }, &line[..]);
            for (form, captures) in self.0.iter().zip(&mut captures) {
                form.regex.engine(rest.len()).search_captures(&Input::new(rest).anchored(Anchored::Yes), captures);
                let Some(found) = captures.get_match() else { continue };
                let names = captures.group_info().pattern_names(found.pattern());
                for (name, span) in names.zip(captures.iter()).filter_map(|(name, span)| name.zip(span)) {
                    set(&mut entry, name, &rest[span]);
                }
                rest = &rest[found.end()..];
            }
            entry.message = rest.to_vec();
            emit(entry);
        })
    }
}

/// Whether the line opens with a header or a wrapper that no prefix resembles.
fn is_surely_bare(line: &[u8]) -> bool {
    let record = Record::parse(line);
    match record.wrapper {
        Wrapper::Syslog | Wrapper::AnsibleLog => {
            record.stamp.is_dated() && line[0] != b'[' && line.get(2) != Some(&b':')
        }
        Wrapper::Clock => !record.channel.is_empty() || line.get(29) == Some(&b'Z'),
        Wrapper::None => line[0] == b'{' || record.header.is_some() && line.get(10) != Some(&b'T'),
    }
}

fn set(entry: &mut Entry, name: &str, value: &[u8]) {
    if name == "time" {
        entry.envelope.stamp = stamp::iso(value).map(|(_, stamp)| stamp).unwrap_or_default();
        return;
    }
    let (Part { place, name: own_name }, text) =
        (&mut **entry.part.get_or_insert_default(), String::from_utf8_lossy(value));
    match name {
        "namespace" => place.namespace = text.into(),
        "pod" => place.pod = text.into(),
        "container" => place.container = text.into(),
        _ => {
            match name {
                "host" => entry.envelope.host = value.to_vec(),
                "file" => *place = layout::container_of(&text),
                _ => {}
            }
            own_name.push_str(&text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECORD: &str = "E0115 17:43:09.195796    7276 a.go:135] it broke";

    #[test]
    fn each_example_is_taken_for_its_own_form() {
        for prefix in &DELIVERY.prefix {
            let line = format!("{}{RECORD}", prefix.example);
            let found = Prefixes::of(format!("{line}\n{line}\n").as_bytes()).unwrap_or_else(|| panic!("{line}"));
            let mut line = line.into_bytes();
            found.strip(&mut line);
            assert_eq!((found.names(), &line[..]), (vec![prefix.name.as_str()], RECORD.as_bytes()));
        }
    }

    #[test]
    fn ordinary_text_has_no_prefix() {
        for line in [
            "error: it broke",
            "kube-proxy is not running",
            "2021-01-15 was the day",
            "404: not found",
            "[error] it broke",
            "node-1 Ready worker 3d v1.20.0",
            "2021-01-15T17:00:00Z ERROR it broke",
        ] {
            assert!(Prefixes::of(format!("{line}\n{line}\n").as_bytes()).is_none(), "{line}");
        }
    }
}
