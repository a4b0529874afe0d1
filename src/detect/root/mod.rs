//! Finds the root of an error: the deepest clause that says something.
//!
//! It narrows the decoded message to a field, that to a line, and that to a clause, going by `data/chains.toml`. Where
//! it is unsure it takes more words, never fewer. The root of `err="cannot sync: open /a: permission denied: exit
//! status 1" pod="b"` is `open /a: permission denied`.

mod clause;
mod field;
mod line;

use std::{ops::Range, sync::LazyLock};

use memchr::memmem::Finder;
use regex_automata::Input;

pub use self::line::first_line;
use crate::{
    data::{CHAINS, regex},
    decode::line::words,
    model::regex::Regex,
};

/// The key of each of the fields.
static KEYS: LazyLock<Vec<Finder>> = LazyLock::new(|| CHAINS.fields.iter().map(|it| Finder::new(&it.key)).collect());

/// Where the root stands in a decoded message. A message that says nothing has its first line for a root.
pub fn root(text: &[u8]) -> Range<usize> {
    in_fields(text).or_else(|| within(text, 0..text.len())).unwrap_or_else(|| first_line(text))
}

/// What a message says, down to its root. The other keys of a record in JSON are data, wherever they stand.
pub fn statement(text: &[u8]) -> Range<usize> {
    let (root, is_json) = (root(text), text.starts_with(b"{") || text.starts_with(b"\"") && text.ends_with(b"}"));
    let values = KEYS.iter().filter(|_| is_json).filter_map(|key| field::value(text, key));
    values.map(|value| value.start.min(root.start)).min().unwrap_or(0)..root.end
}

/// The root of the error that a match is part of, if the message's own root belongs to a later error that it lists.
pub fn of_match(text: &[u8], found: &Range<usize>, root: &Range<usize>) -> Option<Range<usize>> {
    static SIBLING: LazyLock<Regex> = LazyLock::new(|| regex::any(&CHAINS.siblings));
    let start = memchr::memrchr(b'\n', &text[..found.start]).map_or(0, |at| at + 1);
    let sibling = SIBLING.find(Input::new(text).range(found.end..)).filter(|it| it.start() <= root.start);
    let end = match sibling {
        Some(sibling) => sibling.start(),
        None if text.get(found.end..root.start)?.contains(&b'\n') && in_fields(text).is_none() => text.len(),
        None => return None,
    };
    deepest(text, line::descent(text, start..end, true))
}

fn in_fields(text: &[u8]) -> Option<Range<usize>> {
    // Most messages have no field, and one look settles that.
    memchr::memchr3(b'"', b'=', b'\n', text)?;
    let keyed = CHAINS.fields.iter().zip(&*KEYS).find_map(|(field, key)| {
        let value = field::value(text, key)?;
        if let Some(root) = in_closing_object(text, &value) {
            return Some(root);
        }
        let is_telling = !field.if_failed || words::failure_word(&text[value.clone()]).is_some();
        is_telling.then(|| within(text, value)).flatten()
    });
    keyed.or_else(|| within(text, field::leading_message(text)?))
}

/// A chain may end in a server's answer, which has fields of its own.
fn in_closing_object(text: &[u8], value: &Range<usize>) -> Option<Range<usize>> {
    let object = field::closing_object(text, value)?;
    KEYS.iter().find_map(|key| {
        let value = field::value(&text[object.clone()], key)?;
        within(text, object.start + value.start..object.start + value.end)
    })
}

fn within(text: &[u8], part: Range<usize>) -> Option<Range<usize>> {
    deepest(text, line::descent(text, field::detour(text, &part).unwrap_or(part), false))
}

fn deepest(text: &[u8], lines: Vec<Range<usize>>) -> Option<Range<usize>> {
    lines.into_iter().rev().find_map(|line| clause::deepest(text, line))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_example_has_its_root() {
        for example in &CHAINS.examples {
            assert_eq!(&example.text[root(example.text.as_bytes())], example.root);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn a_root_is_whole_characters_of_its_message(
            text in r#"(: |\n|"|\(|\)| |é|err=|"msg": |\n  msg: |MSG:|failed|a b c|: \{"|\}|Caused by|\* |EOF){0,12}"#,
        ) {
            prop_assert!(text.get(root(text.as_bytes())).is_some());
        }
    }
}
