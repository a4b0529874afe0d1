//! One worker's memory of the messages that it has read.

use std::sync::Arc;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    found::{Message, MessageMatches, Read, RuleMatch},
    reader::{Candidates, MessageReader},
};
use crate::{
    catalogue::Catalogue,
    detect::{Route, excerpt, prefilter::Prefilter, root},
    model::{id::RuleId, record::Level},
};

/// About what it takes to remember one message, the slack of the table included.
const BYTES_PER_MESSAGE: usize = 24;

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
        let Message { text, level, signal } = message;
        let setting = level as u64 | signal.map_or(0, |signal| (signal as u64 + 1) << 8);
        Self { hash: xxh3_64(text).wrapping_add(setting), found: None }
    }
}

/// Reads each message once.
pub struct MatchCache<'a> {
    pub catalogue: &'a Catalogue,
    reader: MessageReader<'a>,
    /// By the raw message's hash: the place of its matches in `stored`, and its identity.
    known: HashMap<u64, (u32, u32)>,
    /// The first is none, for messages that say nothing.
    stored: Vec<Option<Arc<MessageMatches>>>,
    places: HashMap<Arc<MessageMatches>, u32>,
    size: usize,
    most_size: usize,
    /// How often all was forgotten, which makes earlier places void.
    generation: u32,
}

impl<'a> MatchCache<'a> {
    /// A cache that forgets all whenever it holds more than about `most_size` bytes.
    pub fn new(catalogue: &'a Catalogue, route: Route, most_size: usize) -> Self {
        let (known, places) = Default::default();
        Self {
            catalogue,
            reader: MessageReader::new(catalogue, route),
            known,
            stored: vec![None],
            places,
            size: 0,
            generation: 0,
            most_size,
        }
    }

    /// There are no matches if the message is neither a match nor an error.
    pub fn read(&mut self, message: Message, prefilter: &Prefilter) -> Read {
        self.read_known(Known::of(message), message, Candidates::Sought(prefilter))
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

    /// Like [`Self::read`], for a message that may have been looked up.
    pub fn read_known(&mut self, Known { hash, found }: Known, message: Message, candidates: Candidates) -> Read {
        if self.reader.route == Route::Plain {
            let (matches, identity) = self.reader.read(message, candidates);
            return (matches.map(Arc::new), identity);
        }
        let found = found.filter(|&(generation, _)| generation == self.generation).map(|(_, found)| found);
        let known = found.or_else(|| self.known.get(&hash).copied());
        let (place, identity) = known.unwrap_or_else(|| self.learn(hash, message, candidates));
        (self.stored[place as usize].clone(), identity)
    }

    #[inline(never)]
    fn learn(&mut self, hash: u64, message: Message, candidates: Candidates) -> (u32, u32) {
        if self.size + self.known.len() * BYTES_PER_MESSAGE > self.most_size {
            self.known.clear();
            self.places.clear();
            self.stored.truncate(1);
            (self.size, self.generation) = (0, self.generation.wrapping_add(1));
        }
        let (matches, identity) = self.reader.read(message, candidates);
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
}
