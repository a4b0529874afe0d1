//! Finds the literals that every match of a regex must hold.
//!
//! `disk (?:full|gone) on \S+ since boot` is spelt out as `disk full on ? since boot` and
//! `disk gone on ? since boot`, where `?` is a hole. A match fits one spelling, so it holds
//! every run of bytes between that spelling's holes.

use std::borrow::Cow;

use regex_syntax::hir::{Class, Hir, HirKind};
use serde::{Deserialize, Serialize};

use crate::{catalogue::load::packed::borrowed, model::text::survives_wrappers};

/// The shortest anchor that the strided prefilter takes.
pub const SHORTEST: usize = 13;
/// The shortest that it takes at no extra cost.
pub const STRONG: usize = 15;
/// An anchor of this length is rare enough not to spell out alternatives for a longer one.
const AMPLE: usize = 22;
const MAX_SPELLINGS: usize = 64;
const FEW_SPELLINGS: usize = 4;
const HOLE: u8 = 0;

/// For each spelling, literals in lower case of which any one may serve, longest first. They are a line for each
/// spelling with tabs between, so that the built-in ones are used where they lie in the binary.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Anchors(#[serde(deserialize_with = "borrowed")] Cow<'static, str>);

impl Anchors {
    /// The anchors that read the same inside any wrapper.
    pub fn of(regex: &Hir) -> Self {
        Self::among(regex, survives_wrappers)
    }

    /// The anchors that hold only such bytes as `survives` takes.
    pub fn among(regex: &Hir, survives: fn(u8) -> bool) -> Self {
        // Most are plain words, which have one spelling.
        if let HirKind::Literal(literal) = regex.kind() {
            return Self::from_spellings(&[literal.0.to_vec()], survives);
        }
        let mut best = Self::default();
        for (widest_class, most) in [(1, 1), (1, MAX_SPELLINGS), (10, MAX_SPELLINGS)] {
            let found = Self::from_spellings(&spell(regex, widest_class, most), survives);
            // Ten times the anchors are not worth one byte more.
            let is_better = found.strength() > best.strength()
                && (widest_class == 1 || best.strength() < SHORTEST || found.strength() >= STRONG);
            if best.0.is_empty() || is_better {
                best = found;
            }
            if best.strength() >= if most == 1 { AMPLE } else { STRONG } {
                break;
            }
        }
        // A long literal may be what healthy logs print all day, and the alternatives after it the rare part.
        let few = Self::from_spellings(&spell(regex, 1, FEW_SPELLINGS), survives);
        if few.fewest_choices() > best.fewest_choices() { few } else { best }
    }

    /// The choices of each spelling.
    pub fn spellings(&self) -> impl Iterator<Item = impl Iterator<Item = &str>> {
        self.0.split_terminator('\n').map(|line| line.split('\t'))
    }

    /// The longest choice of each spelling.
    pub fn longest(&self) -> impl Iterator<Item = &str> {
        self.spellings().filter_map(|mut choices| choices.next())
    }

    fn fewest_choices(&self) -> usize {
        self.spellings().map(Iterator::count).min().unwrap_or(0)
    }

    /// The length of the anchor in the spelling that has the shortest.
    pub fn strength(&self) -> usize {
        self.longest().map(str::len).min().unwrap_or(0)
    }

    fn from_spellings(spellings: &[Vec<u8>], survives: fn(u8) -> bool) -> Self {
        let mut all: Vec<String> = spellings.iter().map(|it| choices(it, survives).join("\t") + "\n").collect();
        all.sort();
        all.dedup();
        Self(all.concat().into())
    }
}

fn choices(spelling: &[u8], survives: fn(u8) -> bool) -> Vec<String> {
    let runs = spelling.split(|&byte| !survives(byte));
    let mut runs: Vec<String> = runs.map(|run| String::from_utf8_lossy(run).to_ascii_lowercase()).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    runs.truncate(runs.iter().filter(|run| run.len() >= STRONG).count().max(1));
    runs
}

fn spell(regex: &Hir, widest_class: usize, most: usize) -> Vec<Vec<u8>> {
    let hole = || vec![vec![HOLE]];
    let spellings = match regex.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![vec![]],
        HirKind::Literal(literal) => vec![literal.0.to_vec()],
        HirKind::Class(class) => members(class, widest_class).unwrap_or_else(hole),
        HirKind::Capture(group) => spell(&group.sub, widest_class, most),
        HirKind::Alternation(branches) => {
            branches.iter().flat_map(|branch| spell(branch, widest_class, most)).collect()
        }
        HirKind::Repetition(repeat) => {
            let once = spell(&repeat.sub, widest_class, most).into_iter();
            match (repeat.min, repeat.max) {
                (0, Some(1)) => once.chain([vec![]]).collect(),
                (0, _) => hole(),
                _ => once.map(|spelling| [&spelling[..], &[HOLE]].concat()).collect(),
            }
        }
        HirKind::Concat(parts) => parts.iter().fold(vec![vec![]], |heads, part| {
            let tails = spell(part, widest_class, most / heads.len());
            heads.iter().flat_map(|head| tails.iter().map(move |tail| [&head[..], tail].concat())).collect()
        }),
    };
    if spellings.len() > most { hole() } else { spellings }
}

/// The bytes of a small class, upper and lower case as one.
fn members(class: &Class, widest: usize) -> Option<Vec<Vec<u8>>> {
    let class = match class {
        Class::Bytes(bytes) => bytes.clone(),
        Class::Unicode(characters) => characters.to_byte_class()?,
    };
    let bytes = class.iter().flat_map(|range| range.start()..=range.end()).take(2 * widest + 1);
    let mut bytes: Vec<u8> = bytes.map(|byte| byte.to_ascii_lowercase()).collect();
    bytes.sort_unstable();
    bytes.dedup();
    (1..=widest).contains(&bytes.len()).then(|| bytes.into_iter().map(|byte| vec![byte]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longest(regex: &str) -> Vec<String> {
        let parsed = crate::catalogue::load::regex::parse_regex(regex).unwrap();
        Anchors::of(&parsed).longest().map(str::to_owned).collect()
    }

    #[test]
    fn takes_the_longest_run_that_no_wrapper_rewrites() {
        assert_eq!(longest(r#"the server doesn't have a Resource type "\w+""#), ["t have a resource type "]);
    }

    #[test]
    fn each_branch_brings_its_own() {
        assert_eq!(longest("disk (?:full|gone) on the node"), ["disk full on the node", "disk gone on the node"]);
    }

    #[test]
    fn a_few_alternatives_give_a_long_literal_rivals() {
        let regex = r"/sys/fs/cgroup/memory/\S*: (?:cannot allocate memory|no space left on device)";
        assert_eq!(longest(regex), [": cannot allocate memory", ": no space left on device"]);
    }

    #[test]
    fn case_folding_does_not_break_a_run() {
        assert_eq!(longest("(?i)No Space Left on device"), ["no space left on device"]);
    }

    #[test]
    fn a_repeat_is_not_joined_to_what_follows() {
        assert_eq!(longest("xx(?:ab)+cd"), ["xxab"]);
    }

    #[test]
    fn a_regex_with_no_literal_has_no_strength() {
        assert_eq!(longest(r"\w+\s\S+"), [""]);
    }
}
