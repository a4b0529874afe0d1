//! The words that every match of a regex holds, however short. Looking for them is far cheaper than parsing a line or
//! compiling the regex, and most lines that hold an anchor by chance lack one.

use memchr::memmem::Finder;
use regex_syntax::hir::{Hir, HirKind};

use super::anchor::SHORTEST as SHORTEST_ANCHOR;
use crate::model::text::survives_wrappers;

const SHORTEST: usize = 3;
const MOST_ALTERNATIVES: usize = 8;

/// A match holds one word of each list. Like anchors, they read the same inside any wrapper.
#[derive(Debug, Default)]
pub struct Needed(Vec<Vec<Finder<'static>>>);

impl Needed {
    pub fn of(regex: &Hir) -> Self {
        Self::from_lists(lists(regex))
    }

    /// Without the one long word of a regex, since that is its anchor and has been found already.
    pub fn beside_anchor(regex: &Hir) -> Self {
        let mut lists = lists(regex);
        let is_long = |words: &Vec<&[u8]>| words.iter().any(|word| word.len() >= SHORTEST_ANCHOR);
        if lists.iter().filter(|words| is_long(words)).count() == 1 {
            lists.retain(|words| !is_long(words) || words.len() > 1);
        }
        Self::from_lists(lists)
    }

    fn from_lists(lists: Vec<Vec<&[u8]>>) -> Self {
        let finders = |words: Vec<&[u8]>| words.into_iter().map(|word| Finder::new(word).into_owned()).collect();
        Self(lists.into_iter().map(finders).collect())
    }

    /// False only where the regex cannot match the text, nor any message in it.
    pub fn are_in(&self, text: &[u8]) -> bool {
        // Messages start alike more often than they end alike.
        self.0.iter().rev().all(|words| words.iter().any(|word| word.find(text).is_some()))
    }
}

fn lists(regex: &Hir) -> Vec<Vec<&[u8]>> {
    match regex.kind() {
        HirKind::Literal(literal) => {
            let runs = literal.0.split(|&byte| !survives_wrappers(byte));
            runs.filter(|run| run.len() >= SHORTEST).map(|run| vec![run]).collect()
        }
        HirKind::Capture(group) => lists(&group.sub),
        HirKind::Repetition(repeat) if repeat.min > 0 => lists(&repeat.sub),
        HirKind::Concat(parts) => parts.iter().flat_map(lists).collect(),
        HirKind::Alternation(branches) => {
            let best = |branch| lists(branch).into_iter().max_by_key(|words| words.iter().map(|it| it.len()).min());
            let words = branches.iter().map(best).collect::<Option<Vec<_>>>().map(|lists| lists.concat());
            words.filter(|words| words.len() <= MOST_ALTERNATIVES).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{catalogue::load::regex::parse_regex, model::regex::Regex};

    #[test]
    fn a_short_word_after_the_anchor_rules_a_line_out() {
        let needed = Needed::beside_anchor(&parse_regex(r#"handshake error from "\S+": (?:EOF|bad key)"#).unwrap());
        assert!(needed.are_in(br#"msg="handshake error from \"n1\": EOF""#));
        assert!(!needed.are_in(br#"handshake error from "n1": reset"#));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn every_match_holds_them(
            source in r"((aab|bba|a|\.|\(aba\|b\)|\(aaa\|bbb\)|\(abb\))[?*+]?\|?){1,5}",
            text in "(aab|bba|a|b|aba|aaa|bbb){0,6}",
        ) {
            let parsed = parse_regex(&source).unwrap();
            let is_held = Needed::of(&parsed).are_in(text.as_bytes());
            prop_assert!(is_held || !Regex::new(vec![parsed]).is_match(&text));
        }
    }
}
