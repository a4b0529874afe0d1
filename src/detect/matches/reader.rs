//! Runs the catalogue's rules on one message.

use std::{cell::LazyCell, ops::Range};

use bstr::ByteVec;
use xxhash_rust::xxh3::xxh3_64;

use super::found::{Message, MessageMatches, RuleMatch};
use crate::{
    catalogue::{Catalogue, Purpose, Rule},
    data::schema::facts::FactRule,
    decode::line::{unquote::unquote, words},
    detect::{Route, excerpt, fallback, prefilter::Prefilter, root, template},
    model::{id::RuleId, record::Level, signal::Signal, text::captured},
};

/// The rules whose anchors a message may hold.
#[derive(Clone, Copy)]
pub enum Candidates<'a> {
    /// Its line has been searched for them.
    Listed(&'a [RuleId]),
    Sought(&'a Prefilter),
}

/// Kept from message to message for its memory alone.
pub struct MessageReader<'a> {
    catalogue: &'a Catalogue,
    pub route: Route,
    rules: Vec<RuleId>,
}

impl<'a> MessageReader<'a> {
    pub fn new(catalogue: &'a Catalogue, route: Route) -> Self {
        Self { catalogue, route, rules: Vec::new() }
    }

    /// The matches, unless the message is neither a match nor an error, and its identity.
    pub fn read(&mut self, message: Message, candidates: Candidates) -> (Option<MessageMatches>, u32) {
        let (catalogue, text) = (self.catalogue, unquote(message.text));
        if message.signal.is_none() && words::is_typed_search(&text) {
            return (None, 0);
        }
        self.find_candidates(&text, message.signal, candidates);
        let (is_long, has_lines) = (message.text.len() > excerpt::KEPT_WHOLE, memchr::memchr(b'\n', &text).is_some());
        let identity = |found: &Range<usize>| xxh3_64(excerpt::line_window(&text, found)) as u32;
        let root = LazyCell::new(|| root::root(&text));
        let matched = |rule: Option<RuleId>, key: String| {
            // Where a signal or a level raised the record, its root stands for the match.
            let found = || rule.and_then(|rule| catalogue.find(rule, &text)).unwrap_or_else(|| root.clone());
            let found = (is_long || has_lines).then(found);
            let pattern = rule.and_then(|rule| catalogue.raised_by(rule));
            // A quiet record that only bears witness has no root worth the search.
            let has_root = pattern.is_some() || message.level >= Level::Error;
            let cut =
                |found: Range<usize>| excerpt::cut(&text, found.clone(), if has_root { root.clone() } else { found });
            RuleMatch {
                rule,
                pattern,
                hash: xxh3_64(key.as_bytes()).wrapping_add(rule.map_or(u64::MAX, u64::from)),
                key,
                identity: found.as_ref().filter(|_| has_lines).map(identity),
                excerpt: found.filter(|_| is_long).map(|found| cut(found).into()),
            }
        };
        let mut matches = MessageMatches { is_fatal: message.level == Level::Fatal, ..MessageMatches::default() };
        let (mut is_taken, mut is_explained, mut is_outcome) = (false, false, false);
        for &rule in self.rules.iter().filter(|&&rule| catalogue.is_match(rule, &text)) {
            let matched = matched(Some(rule), key(catalogue, rule, &text));
            let is_scoped = catalogue.test(rule).is_scoped();
            matches.is_scoped |= is_scoped;
            matches.is_banner |= matches!(
                catalogue.rules[rule].purpose,
                Purpose::FactRule { tells: FactRule::SectionStart | FactRule::SectionEnd, .. }
            );
            if let Some(pattern) = matched.pattern.map(|it| catalogue.pattern(it)) {
                let takes = !is_scoped && pattern.is_unconditional();
                is_taken |= takes;
                is_explained |= takes && !pattern.outcome;
                is_outcome |= pattern.outcome;
            }
            matches.rules.push(matched);
        }
        if (message.level >= Level::Error || is_outcome) && !is_explained {
            for rule in fallback::rules(catalogue, &text, || root.clone()) {
                let mut matched = matched(Some(rule), key(catalogue, rule, &text));
                // Only some of a pattern's records will be found to matter, so each shape has a series of its own.
                matched.hash ^= xxh3_64(&template::template(&text[root.clone()], None));
                matches.is_scoped |= catalogue.test(rule).is_scoped();
                matches.rules.push(matched);
            }
        }
        if message.level >= Level::Error && !is_taken {
            let template = template::template(&text, message.signal).into_string_lossy();
            matches.error = Some(matched(None, template));
        }
        if matches.rules.is_empty() && matches.error.is_none() { (None, 0) } else { (Some(matches), identity(&(0..0))) }
    }

    fn find_candidates(&mut self, text: &[u8], signal: Option<Signal>, candidates: Candidates) {
        self.rules.clear();
        if self.route == Route::Plain || signal.is_some() {
            let applies = |rule: &Rule| {
                if rule.signal.is_some() { rule.signal == signal } else { self.route == Route::Plain && !rule.is_check }
            };
            let rules = RuleId::each(&self.catalogue.rules).filter(|(_, rule)| applies(rule));
            self.rules.extend(rules.map(|(rule, _)| rule).filter(|&rule| !self.catalogue.is_fallback(rule)));
        }
        if self.route == Route::Fast {
            match candidates {
                Candidates::Listed(rules) => self.rules.extend(rules),
                Candidates::Sought(prefilter) => {
                    prefilter.find(text, |rule, _| self.rules.push(rule));
                    self.rules.extend(&prefilter.unanchored);
                }
            }
            self.rules.sort_unstable();
            self.rules.dedup();
        }
    }
}

fn key(catalogue: &Catalogue, rule: RuleId, text: &[u8]) -> String {
    let names = match catalogue.rules[rule].purpose {
        Purpose::Pattern { pattern, .. } => catalogue.pattern(pattern).instance.as_slice(),
        Purpose::FactRule { tells: FactRule::Version(_), .. } => &["version".to_owned()],
        Purpose::FactRule { tells: FactRule::Change { .. }, .. } => &["subject".to_owned(), "version".to_owned()],
        Purpose::FactRule { .. } => &[],
    };
    if names.is_empty() {
        return String::new();
    }
    let captures = catalogue.captures(rule, text);
    names.iter().filter_map(|name| captured(&captures, name)).collect::<Vec<_>>().join(" ")
}
