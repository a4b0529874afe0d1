//! Reads the files whose syntax is a regex of `data/files.toml`: INI, `KEY=value`, `resolv.conf`, lists of packages.

use std::{
    collections::BTreeMap,
    sync::{LazyLock, OnceLock},
};

use regex_automata::util::captures::Captures;

use super::lines::Lines;
use crate::{
    data::{FILES, regex, schema::files::FileForm},
    model::{
        document::{Node, Value},
        regex::Regex,
        wanted::Fields,
    },
};

/// The keys of one section.
type Section = BTreeMap<Box<str>, Node>;

/// One map, with a map in it for each section. Every value is text, as it is to the program that reads it.
pub fn parse(text: &str, regex: &str, form: &FileForm, wanted: &Fields) -> Node {
    let (lines, mut sections) = (Lines::of(text), BTreeMap::<Option<&str>, Section>::new());
    let (mut section, mut fields) = (None, Some(wanted));
    for found in named(regex).captures_iter(text) {
        let capture = |name| captured(text, &found, name);
        if let Some(name) = capture("section") {
            (section, fields) = (Some(name), wanted.of(name.as_bytes()));
        } else if let Some(key) = capture("key").filter(|key| fields.and_then(|it| it.of(key.as_bytes())).is_some()) {
            let line = lines.at(found.get_match().map_or(0, |it| it.start()));
            let node = sections.entry(section).or_default().entry(key.into()).or_default();
            set(node, (key, capture("value").unwrap_or_default()), line, form);
        }
    }
    let mut root = sections.remove(&None).unwrap_or_default();
    root.extend(sections.into_iter().filter_map(|(name, keys)| Some((name?.into(), map(keys, form)))));
    Node { line: 0, ..map(root, form) }
}

/// A map for each match.
pub fn rows(text: &str, regex: &str, form: &FileForm) -> Vec<Node> {
    let (lines, regex) = (Lines::of(text), named(regex));
    let row = |found: Captures| {
        let line = lines.at(found.get_match().map_or(0, |it| it.start()));
        let member = |key: &str| {
            let mut node = Node::default();
            set(&mut node, (key, captured(text, &found, key)?), line, form);
            Some((key.into(), node))
        };
        let members = regex.names().filter_map(member);
        Node { line, value: Value::Map(members.collect()) }
    };
    regex.captures_iter(text).map(row).collect()
}

fn named(name: &str) -> &'static Regex {
    static COMPILED: LazyLock<BTreeMap<&str, OnceLock<Regex>>> =
        LazyLock::new(|| FILES.regexes.keys().map(|name| (name.as_str(), OnceLock::new())).collect());
    COMPILED[name].get_or_init(|| regex::compile(&FILES.regexes[name]))
}

fn captured<'t>(text: &'t str, found: &Captures, name: &str) -> Option<&'t str> {
    text.get(found.get_group_by_name(name)?.range())
}

/// A key that comes again adds to a list or to assignments, and replaces any other value.
fn set(node: &mut Node, (key, value): (&str, &str), line: u32, form: &FileForm) {
    let (value, is_among) = (value.replace("\\\n", " "), |keys: &[String]| keys.iter().any(|it| it == key));
    let text = |text: &str| Node { line, value: text.into() };
    if is_among(&form.lists) && node.value == Value::Null {
        node.value = Value::List(Vec::new());
    } else if is_among(&form.assignments) && node.value == Value::Null {
        node.value = Value::Map(Vec::new());
    }
    node.line = line;
    match &mut node.value {
        Value::List(items) => items.extend(words(&value).map(|word| text(&word))),
        Value::Map(members) => {
            let assignment = |word: String| word.split_once('=').map(|(name, value)| (name.into(), text(value)));
            members.extend(words(&value).filter_map(assignment));
        }
        other => *other = unquoted(value.trim()).into(),
    }
}

fn map(mut keys: Section, form: &FileForm) -> Node {
    for name in &form.assignments {
        if let Some(Node { value: Value::Map(members), .. }) = keys.get_mut(name.as_str()) {
            // Of two assignments to one name, the later stays.
            *members = std::mem::take(members).into_iter().collect::<Section>().into_iter().collect();
        }
    }
    let line = keys.values().map(|node| node.line).min().unwrap_or(0);
    Node { line, value: Value::Map(keys.into_iter().collect()) }
}

/// Split at the spaces outside quotes, with the quotes gone.
fn words(text: &str) -> impl Iterator<Item = String> {
    let mut quote = None;
    let is_gap = move |letter: char| {
        match quote {
            None if matches!(letter, '"' | '\'') => quote = Some(letter),
            Some(open) if open == letter => quote = None,
            _ => {}
        }
        quote.is_none() && letter.is_whitespace()
    };
    text.split(is_gap).filter(|word| !word.is_empty()).map(|word| word.replace(['"', '\''], ""))
}

fn unquoted(text: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}
