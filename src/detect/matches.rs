//! What the catalogue makes of one message. Errors repeat, so each worker remembers what it found.

use std::{cell::LazyCell, ops::Range, sync::Arc};

use bstr::ByteVec;
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Route,
    excerpt::{self, Excerpt},
    fallback,
    prefilter::Prefilter,
    root, template,
};
use crate::{
    catalogue::{Catalogue, Purpose, Rule},
    data::schema::facts::FactRule,
    decode::line::{unquote::unquote, words},
    model::{
        id::{PatternId, RuleId},
        record::Level,
        signal::Signal,
        text::captured,
    },
};

/// About what it takes to remember one message, the slack of the table included.
const BYTES_PER_MESSAGE: usize = 24;

/// Messages that differ only in what no rule captures share one.
#[derive(Debug, Default, Clone, PartialEq, Eq, Hash)]
pub struct MessageMatches {
    pub rules: Vec<RuleMatch>,
    /// For an error that no pattern is sure to take: its template.
    pub error: Option<RuleMatch>,
    /// Some rule among them counts only for certain programs or tasks.
    pub is_scoped: bool,
    pub is_fatal: bool,
    /// It stands between two containers' logs in a dump.
    pub is_banner: bool,
}

/// One rule that matched a message, or the message's template.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct RuleMatch {
    /// None for an error's template.
    pub rule: Option<RuleId>,
    /// The pattern that the rule raises, if it is a `[[match]]`.
    pub pattern: Option<PatternId>,
    /// The captures that tell instances apart, or an error's template.
    pub key: String,
    /// Of the rule and the key.
    pub hash: u64,
    /// In a message of several lines, the identity of the one that matched.
    pub identity: Option<u32>,
    /// For a message too long to keep whole.
    pub excerpt: Option<Box<Excerpt>>,
}

/// The matches, and a hash of the decoded line, which is the same whatever wrapped it.
pub type Read = (Option<Arc<MessageMatches>>, u32);

/// What a record says, still quoted, and what is known of it without its words.
#[derive(Debug, Clone, Copy)]
pub struct Message<'a> {
    pub text: &'a [u8],
    pub level: Level,
    pub signal: Option<Signal>,
}

impl Message<'_> {
    fn hash(&self) -> u64 {
        xxh3_64(self.text).wrapping_add(self.level as u64 | self.signal.map_or(0, |signal| (signal as u64 + 1) << 8))
    }
}

/// What a cache knew of a message when it was looked up.
#[derive(Clone, Copy)]
pub struct Known {
    hash: u64,
    /// The cache's generation, the place of the matches and the identity.
    found: Option<(u32, (u32, u32))>,
}

impl Known {
    /// A message that has not been looked up.
    pub fn of(message: Message) -> Self {
        Self { hash: message.hash(), found: None }
    }
}

/// One worker's memory of messages.
pub struct MatchCache<'a> {
    pub catalogue: &'a Catalogue,
    route: Route,
    /// By the raw message's hash: the place of its matches in `stored`, and its identity.
    known: HashMap<u64, (u32, u32)>,
    /// The first is none, for messages that say nothing.
    stored: Vec<Option<Arc<MessageMatches>>>,
    places: HashMap<Arc<MessageMatches>, u32>,
    size: usize,
    most_size: usize,
    /// How often all was forgotten, which makes earlier places void.
    generation: u32,
    rules: Vec<RuleId>,
}

impl<'a> MatchCache<'a> {
    /// A cache that forgets all whenever it holds more than about `most_size` bytes.
    pub fn new(catalogue: &'a Catalogue, route: Route, most_size: usize) -> Self {
        let (known, places) = Default::default();
        Self {
            catalogue,
            route,
            known,
            stored: vec![None],
            places,
            size: 0,
            generation: 0,
            most_size,
            rules: Vec::new(),
        }
    }

    /// There are no matches if the message is neither a match nor an error.
    pub fn read(&mut self, message: Message, prefilter: &Prefilter) -> Read {
        self.read_known(Known::of(message), message, None, prefilter)
    }

    /// The match of a check that holds. An outcome's words may give its cause, so they are read like a log's.
    pub fn read_checked(&mut self, rule: RuleId, key: String, text: &[u8], prefilter: &Prefilter) -> Read {
        let pattern = self.catalogue.raised_by(rule);
        let is_outcome = pattern.is_some_and(|pattern| self.catalogue.pattern(pattern).outcome);
        let known = is_outcome.then(|| self.read(Message { text, level: Level::Error, signal: None }, prefilter).0);
        let mut matches =
            MessageMatches { error: None, ..known.flatten().map(Arc::unwrap_or_clone).unwrap_or_default() };
        let excerpt = (text.len() > excerpt::KEPT_WHOLE).then(|| excerpt::cut(text, 0..0, root::root(text)).into());
        let hash = xxh3_64(key.as_bytes()).wrapping_add(rule.into());
        matches.rules.insert(0, RuleMatch { rule: Some(rule), pattern, key, hash, identity: None, excerpt });
        (Some(Arc::new(matches)), xxh3_64(text) as u32)
    }

    /// Looks a message up ahead of [`Self::read_known`].
    pub fn look_up(&self, known: &mut Known) {
        known.found = self.known.get(&known.hash).map(|&found| (self.generation, found));
    }

    /// Like [`Self::read`], for a message that may have been looked up. `rules` are those whose anchors it may hold, if
    /// its line has been searched for them.
    pub fn read_known(
        &mut self,
        Known { hash, found }: Known,
        message: Message,
        rules: Option<&[RuleId]>,
        prefilter: &Prefilter,
    ) -> Read {
        if self.route == Route::Plain {
            let (matches, identity) = self.read_anew(message, rules, prefilter);
            return (matches.map(Arc::new), identity);
        }
        let found = found.filter(|&(generation, _)| generation == self.generation).map(|(_, found)| found);
        let known = found.or_else(|| self.known.get(&hash).copied());
        let (place, identity) = known.unwrap_or_else(|| self.learn(hash, message, rules, prefilter));
        (self.stored[place as usize].clone(), identity)
    }

    #[inline(never)]
    fn learn(&mut self, hash: u64, message: Message, rules: Option<&[RuleId]>, prefilter: &Prefilter) -> (u32, u32) {
        if self.size + self.known.len() * BYTES_PER_MESSAGE > self.most_size {
            self.known.clear();
            self.places.clear();
            self.stored.truncate(1);
            (self.size, self.generation) = (0, self.generation.wrapping_add(1));
        }
        let (matches, identity) = self.read_anew(message, rules, prefilter);
        let place =
            matches.map_or(0, |matches| self.places.get(&matches).copied().unwrap_or_else(|| self.keep(matches)));
        self.known.insert(hash, (place, identity));
        (place, identity)
    }

    fn keep(&mut self, matches: MessageMatches) -> u32 {
        let size =
            |matched: &RuleMatch| 200 + matched.key.len() + matched.excerpt.as_ref().map_or(0, |it| it.text.len());
        self.size += matches.rules.iter().chain(&matches.error).map(size).sum::<usize>();
        let (matches, place) = (Arc::new(matches), self.stored.len() as u32);
        self.places.insert(matches.clone(), place);
        self.stored.push(Some(matches));
        place
    }

    fn read_anew(
        &mut self,
        message: Message,
        rules: Option<&[RuleId]>,
        prefilter: &Prefilter,
    ) -> (Option<MessageMatches>, u32) {
        let (catalogue, text) = (self.catalogue, unquote(message.text));
        if message.signal.is_none() && words::is_typed_search(&text) {
            return (None, 0);
        }
        self.find_candidates(&text, message.signal, rules, prefilter);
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

    fn find_candidates(
        &mut self,
        text: &[u8],
        signal: Option<Signal>,
        rules: Option<&[RuleId]>,
        prefilter: &Prefilter,
    ) {
        self.rules.clear();
        if self.route == Route::Plain || signal.is_some() {
            let applies = |rule: &Rule| {
                if rule.signal.is_some() { rule.signal == signal } else { self.route == Route::Plain && !rule.is_check }
            };
            let rules = RuleId::each(&self.catalogue.rules).filter(|(_, rule)| applies(rule));
            self.rules.extend(rules.map(|(rule, _)| rule).filter(|&rule| !self.catalogue.is_fallback(rule)));
        }
        if self.route == Route::Fast {
            match rules {
                Some(rules) => self.rules.extend(rules),
                None => prefilter.find(text, |rule, _| self.rules.push(rule)),
            }
            self.rules.extend(&prefilter.unanchored);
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
