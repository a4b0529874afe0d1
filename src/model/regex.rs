//! A regex that is compiled for speed only once it has shown itself to be worth that.
//!
//! A scan runs hundreds of regexes on a line or two each. The fast engines take as long to build as a backtracker
//! takes for some kilobytes of text, so each regex starts with the backtracker. The two find the same.

use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering},
};

use regex_automata::{
    Input, Match, MatchKind, meta,
    util::{captures::Captures, prefilter::Prefilter},
};
use regex_syntax::hir::{Hir, HirKind};

/// How many bytes are searched before the fast engines are built, and what any one search counts for.
const TRIAL: usize = 4 << 10;
const LEAST_SEARCH: usize = 32;
/// How much less a byte counts for where the backtracker can skip to the words that each match opens with.
const SKIPPING: usize = 16;

/// One or several regexes over bytes.
#[derive(Debug)]
pub struct Regex {
    parsed: Vec<Hir>,
    searched: AtomicUsize,
    simple: OnceLock<meta::Regex>,
    fast: OnceLock<meta::Regex>,
}

impl Regex {
    /// Their size must have been checked.
    pub fn new(parsed: Vec<Hir>) -> Self {
        Self { parsed, searched: AtomicUsize::new(0), simple: OnceLock::new(), fast: OnceLock::new() }
    }

    /// The engine with which to search so many bytes.
    #[inline]
    pub fn engine(&self, length: usize) -> &meta::Regex {
        self.fast.get().unwrap_or_else(|| self.engine_on_trial(length))
    }

    fn engine_on_trial(&self, length: usize) -> &meta::Regex {
        let opening = if let [only] = &self.parsed[..] { opening(only) } else { None };
        let work = LEAST_SEARCH.max(if opening.is_some() { length / SKIPPING } else { length });
        let is_fast = length > TRIAL || self.searched.fetch_add(work, Ordering::Relaxed) + work > TRIAL;
        (if is_fast { &self.fast } else { &self.simple }).get_or_init(|| {
            let config = meta::Config::new().nfa_size_limit(None).utf8_empty(false).dfa(false).onepass(false);
            let skip = || opening.and_then(|words| Prefilter::new(MatchKind::LeftmostFirst, &[words]));
            let config = if is_fast { config } else { config.hybrid(false).auto_prefilter(false).prefilter(skip()) };
            meta::Builder::new().configure(config).build_many_from_hir(&self.parsed).expect("its size is checked")
        })
    }

    /// Whether it matches anywhere.
    #[inline]
    pub fn is_match<'a>(&self, text: impl Into<Input<'a>>) -> bool {
        // Asked only whether, the simple engine would shun its backtracker for something slower.
        match self.fast.get() {
            Some(fast) => fast.is_match(text),
            None => self.find(text).is_some(),
        }
    }

    /// Its first match.
    pub fn find<'a>(&self, text: impl Into<Input<'a>>) -> Option<Match> {
        let input = text.into();
        self.engine(input.get_span().len()).search(&input)
    }

    /// The groups of its first match, of which none is set if there is no match.
    pub fn captures<'a>(&self, text: impl Into<Input<'a>>) -> Captures {
        let input = text.into();
        let engine = self.engine(input.get_span().len());
        let mut found = engine.create_captures();
        engine.search_captures(&input, &mut found);
        found
    }

    /// Each match.
    pub fn find_iter<'a>(&self, text: impl Into<Input<'a>>) -> meta::FindMatches<'_, 'a> {
        let input = text.into();
        self.engine(input.get_span().len()).find_iter(input)
    }

    /// The groups of each match.
    pub fn captures_iter<'a>(&self, text: impl Into<Input<'a>>) -> meta::CapturesMatches<'_, 'a> {
        let input = text.into();
        self.engine(input.get_span().len()).captures_iter(input)
    }

    /// The names of its groups.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.engine(0).group_info().all_names().filter_map(|(_, _, name)| name)
    }
}

/// The words that each match opens with, if they are enough to skip to.
fn opening(regex: &Hir) -> Option<&[u8]> {
    match regex.kind() {
        HirKind::Literal(literal) => Some(&*literal.0).filter(|words| words.len() >= 3),
        HirKind::Capture(group) => opening(&group.sub),
        HirKind::Concat(parts) => opening(parts.iter().find(|part| !matches!(part.kind(), HirKind::Look(_)))?),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_same_before_and_after_its_trial() {
        let regex = Regex::new(vec![regex_syntax::parse(r"(?-u)\bport (?<port>\d+|\d+-\d+) is").unwrap()]);
        for _ in 0..TRIAL / LEAST_SEARCH + 2 {
            assert_eq!(regex.captures("the port 80-88 is shut").get_group_by_name("port").unwrap().range(), 9..14);
            assert!(!regex.is_match("the port is shut"));
        }
        assert!(regex.simple.get().is_some() && regex.fast.get().is_some());
    }
}
