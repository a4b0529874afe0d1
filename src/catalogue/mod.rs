//! Pattern files become one checked, immutable value.
//!
//! `language` is what authors write, `load` reads and checks it, and `compiled` is what a scan runs. A catalogue
//! never changes once it is made, so threads share it freely. `patterns/etcd/no-leader.toml` becomes the entry
//! `etcd/no-leader`, and each `[[match]]` or other block in it one [`Rule`].

pub mod compiled;
pub mod expression;
pub mod language;
pub mod load;

use std::{ops::Range, path::Path, sync::OnceLock};

pub use self::load::error::CatalogueError;
use self::{
    compiled::{anchor::Anchors, checks::Checks, fallbacks::Fallbacks, links::Links, matcher::Matcher},
    language::pattern::{Block, Pattern, Test},
    load::{
        entry::{CatalogueEntry, TestOutline},
        folder,
        regex::REGEX_SIZE,
    },
};
use crate::{
    data::{FACTS, schema::facts::FactRule},
    model::{
        id::{PatternId, RuleId},
        signal::Signal,
    },
};

/// The failures that a scan looks for.
#[derive(Debug)]
pub struct Catalogue {
    pub(crate) entries: Vec<CatalogueEntry>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) links: Links,
    /// It began as the built-in one, and so comes with the risks of `data/risks.toml`.
    pub(crate) has_builtin: bool,
    fact_tests: Vec<(Test, Anchors)>,
    fallbacks: OnceLock<Fallbacks>,
    checks: OnceLock<Checks>,
}

/// One test, of a pattern or for a fact.
#[derive(Debug)]
pub struct Rule {
    pub purpose: Purpose,
    pub signal: Option<Signal>,
    /// It looks at documents, and at no message.
    pub is_check: bool,
    /// Its place among the tests of its pattern.
    test: usize,
    matcher: Matcher,
}

/// Whose a rule is, and its position there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Pattern { pattern: PatternId, block: Block, at: usize },
    FactRule { tells: &'static FactRule, at: usize },
}

impl Catalogue {
    /// The patterns that are built into dejabug.
    pub fn builtin() -> Self {
        let packed = include_bytes!(concat!(env!("OUT_DIR"), "/catalogue.bin"));
        Self { has_builtin: true, ..Self::new(postcard::from_bytes(packed).expect("the build wrote it")) }
    }

    /// No patterns, for a catalogue of your own alone.
    pub fn empty() -> Self {
        Self::new(Vec::new())
    }

    /// Adds a folder of `<area>/<name>.toml` files. One with an id that is taken replaces that pattern.
    pub fn with_folder(self, folder: impl AsRef<Path>) -> Result<Self, CatalogueError> {
        self.with_folder_within(folder.as_ref(), REGEX_SIZE)
    }

    /// The same, with another limit on the size of a regex.
    pub(crate) fn with_folder_within(self, folder: &Path, regex_size: u64) -> Result<Self, CatalogueError> {
        let read = folder::read(folder, regex_size);
        if !read.problems.is_empty() {
            return Err(CatalogueError(read.problems));
        }
        if read.entries.is_empty() {
            log::warn!("{} holds no .toml files", folder.display());
        }
        Ok(Self { has_builtin: self.has_builtin, ..Self::new(self.entries.into_iter().chain(read.entries).collect()) })
    }

    /// Of several entries with one id, the last counts.
    pub(crate) fn new(mut entries: Vec<CatalogueEntry>) -> Self {
        // The built-in ones are in order already, and moving them would be felt at start-up.
        if !entries.is_sorted_by(|a, b| a.id < b.id) {
            entries.reverse();
            entries.sort_by(|a, b| a.id.cmp(&b.id));
            entries.dedup_by(|a, b| a.id == b.id);
        }
        let links = Links::new(&entries);

        let tests: usize = entries.iter().map(|entry| entry.outline.tests.len()).sum();
        let mut rules = Vec::with_capacity(tests + FACTS.messages.len());
        let mut add = |purpose, signal, is_check, test| {
            rules.push(Rule { purpose, signal, is_check, test, matcher: Matcher::default() })
        };
        for (pattern, entry) in PatternId::each(&entries) {
            for (test, &TestOutline { block, at, signal, ref kind, .. }) in entry.outline.tests.iter().enumerate() {
                add(Purpose::Pattern { pattern, block, at }, signal, kind.is_some(), test);
            }
        }
        let mut fact_tests = Vec::new();
        let packed = include_bytes!(concat!(env!("OUT_DIR"), "/fact_anchors.bin"));
        let anchors: Vec<Anchors> = postcard::from_bytes(packed).expect("the build wrote it");
        for (at, (message, anchors)) in FACTS.messages.iter().zip(anchors).enumerate() {
            let test = Test { regex: Some(message.regex.clone()), ..Test::default() };
            add(Purpose::FactRule { tells: &message.tells, at }, None, false, 0);
            fact_tests.push((test, anchors));
        }
        Self {
            entries,
            rules,
            links,
            has_builtin: false,
            fallbacks: OnceLock::new(),
            fact_tests,
            checks: OnceLock::new(),
        }
    }

    /// The pattern with this id or alias.
    pub(crate) fn position(&self, id: &str) -> Option<PatternId> {
        let by_alias = || self.entries.iter().rposition(|entry| entry.outline.aliases.has(id));
        self.entries.binary_search_by_key(&id, |entry| &entry.id).ok().or_else(by_alias).map(PatternId::at)
    }

    /// The pattern, which is unpacked on first use.
    pub(crate) fn pattern(&self, pattern: PatternId) -> &Pattern {
        &self.entries[pattern].pattern
    }

    /// What the rule looks for.
    pub(crate) fn test(&self, rule: RuleId) -> &Test {
        match self.rules[rule].purpose {
            Purpose::Pattern { pattern, block, at } => &self.pattern(pattern).block(block)[at],
            Purpose::FactRule { at, .. } => &self.fact_tests[at].0,
        }
    }

    /// The rules of one block of a pattern.
    pub(crate) fn block(&self, pattern: PatternId, block: Block) -> impl Iterator<Item = RuleId> {
        let is_earlier = |rule: &Rule| matches!(rule.purpose, Purpose::Pattern { pattern: its, .. } if its < pattern);
        let own = (self.rules.partition_point(is_earlier)..self.rules.len()).map(RuleId::at);
        let blocks = own.map_while(move |rule| match self.rules[rule].purpose {
            Purpose::Pattern { pattern: its, block, .. } if its == pattern => Some((rule, block)),
            _ => None,
        });
        blocks.filter(move |(_, its)| *its == block).map(|(rule, _)| rule)
    }

    /// The literals of which each match of the rule holds one.
    pub(crate) fn anchors(&self, rule: RuleId) -> &Anchors {
        match self.rules[rule].purpose {
            Purpose::Pattern { pattern, .. } => &self.entries[pattern].outline.tests[self.rules[rule].test].anchors,
            Purpose::FactRule { at, .. } => &self.fact_tests[at].1,
        }
    }

    /// The pattern that the rule stands in, in whichever block.
    pub(crate) fn owner(&self, rule: RuleId) -> Option<&CatalogueEntry> {
        if let Purpose::Pattern { pattern, .. } = self.rules[rule].purpose {
            Some(&self.entries[pattern])
        } else {
            None
        }
    }

    /// The pattern that the rule raises, if it is a `[[match]]`.
    pub(crate) fn raised_by(&self, rule: RuleId) -> Option<PatternId> {
        match self.rules[rule].purpose {
            Purpose::Pattern { pattern, block: Block::Match, .. } => Some(pattern),
            _ => None,
        }
    }

    /// Whether the rule is a `[[match]]` of a fallback pattern, by its words. A scan does not look for those.
    pub(crate) fn is_fallback(&self, rule: RuleId) -> bool {
        let is_by_words = self.rules[rule].signal.is_none() && !self.rules[rule].is_check;
        is_by_words && self.raised_by(rule).is_some_and(|pattern| self.entries[pattern].outline.is_fallback)
    }

    /// Finds those rules in one message.
    pub(crate) fn fallbacks(&self) -> &Fallbacks {
        let rules = RuleId::each(&self.rules).map(|(rule, _)| rule).filter(|&rule| self.is_fallback(rule));
        self.fallbacks.get_or_init(|| Fallbacks::new(rules.map(|rule| (rule, self.anchors(rule)))))
    }

    /// False only where the rule matches no message in this raw line.
    pub(crate) fn may_match(&self, rule: RuleId, line: &[u8]) -> bool {
        self.rules[rule].matcher.may_match(|| self.test(rule), line)
    }

    /// Whether the rule matches a decoded message.
    pub(crate) fn is_match(&self, rule: RuleId, text: &[u8]) -> bool {
        self.rules[rule].matcher.is_match(|| self.test(rule), text)
    }

    /// Where it matches.
    pub(crate) fn find(&self, rule: RuleId, text: &[u8]) -> Option<Range<usize>> {
        self.rules[rule].matcher.find(|| self.test(rule), text)
    }

    /// The named captures of its first match.
    pub(crate) fn captures(&self, rule: RuleId, text: &[u8]) -> Vec<(String, String)> {
        self.rules[rule].matcher.captures(|| self.test(rule), text)
    }

    /// What is asked of documents. A case of logs alone never needs it.
    pub(crate) fn checks(&self) -> &Checks {
        self.checks.get_or_init(|| {
            let kind = |rule: &Rule| match rule.purpose {
                Purpose::Pattern { pattern, .. } => self.entries[pattern].outline.tests[rule.test].kind.as_deref(),
                Purpose::FactRule { .. } => None,
            };
            let kinds = RuleId::each(&self.rules).filter_map(|(id, rule)| Some((id, kind(rule)?)));
            Checks::new(kinds, self.entries.iter().flat_map(|entry| &*entry.outline.fields))
        })
    }

    /// Changes whenever a pattern does.
    pub(crate) fn digest(&self) -> String {
        let digests: Vec<u8> = self.entries.iter().flat_map(|entry| entry.digest.to_le_bytes()).collect();
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&digests))
    }
}
