//! Files each hit under its series, within the bounds on memory.
//!
//! Past a bound, events are counted by stretches of time and further places together, but no hit is dropped. The same
//! error on two hosts is two series; a million repeats of it on one are one.

mod banners;
mod keys;
mod room;
mod scope;

use bstr::ByteSlice;
use foldhash::HashMap;

use self::{
    keys::{is_by_shape, mix, setting, side},
    scope::is_in_scope,
};
use super::{
    events::{self, Event, Events},
    located::LocatedHit,
    tally::{Activity, Passage, Sample, Series, Tally},
};
use crate::{
    catalogue::Catalogue,
    detect::{
        hits::{Hit, part},
        matches::RuleMatch,
    },
    model::{
        id::{PatternId, StreamId},
        stamp::{Clock, Stamp},
    },
};

const MAX_SERIES: usize = 60_000;
const MAX_TEMPLATES: usize = 30_000;
const MAX_ACTIVITIES: usize = 100_000;
const MAX_EVENTS: usize = 3_000_000;
const MAX_SAMPLE_BYTES: usize = 32 << 20;
const MAX_CONTEXTS: usize = 4000;

/// The tally, with the indexes by which hits find their series.
pub struct SeriesTable<'a> {
    catalogue: &'a Catalogue,
    bounds: Vec<i64>,
    pub tally: Tally,
    series: HashMap<u64, u32>,
    activities: HashMap<u64, u32>,
    templates: usize,
    events: usize,
    most_events_each: usize,
    sample_bytes: usize,
    rules: Vec<usize>,
    patterns: Vec<PatternId>,
    /// The record that was filed last, and its patterns.
    last_record: (Option<(StreamId, u64)>, Vec<PatternId>),
}

fn name(bytes: &[u8]) -> Box<str> {
    bytes.to_str_lossy().into()
}

impl<'a> SeriesTable<'a> {
    /// `bounds` are the times, in UTC, at which `--since` and `--until` cut the case.
    pub fn new(catalogue: &'a Catalogue, bounds: Vec<i64>) -> Self {
        Self {
            catalogue,
            bounds,
            tally: Tally::default(),
            series: HashMap::default(),
            activities: HashMap::default(),
            templates: 0,
            events: 0,
            most_events_each: events::MAX_DISTINCT,
            sample_bytes: 0,
            rules: Vec::new(),
            patterns: Vec::new(),
            last_record: Default::default(),
        }
    }

    /// Notes that the hit's program was logging at its time.
    pub fn heard(&mut self, stream: StreamId, hit: &Hit, bytes: &[u8]) {
        let (Stamp { clock, seconds }, passage) = (hit.stamp, self.passage(stream, hit));
        let sides = self.bounds.iter().map(|&bound| side(hit.stamp, bound).cast_unsigned());
        let (key, activities) =
            (sides.fold(mix(hit.origin, setting(stream, passage, clock)), mix), &mut self.tally.activities);
        if let Some(&known) = self.activities.get(&key) {
            let activity = &mut activities[known as usize];
            activity.before_last = activity.before_last.max(Some(activity.last.min(seconds)));
            (activity.first, activity.last) = (activity.first.min(seconds), activity.last.max(seconds));
        } else if activities.len() < MAX_ACTIVITIES {
            self.activities.insert(key, activities.len() as u32);
            let (host, program) = (name(part(bytes, &hit.host)), name(part(bytes, &hit.program)));
            activities.push(Activity {
                stream,
                host,
                program,
                clock,
                passage,
                first: seconds,
                last: seconds,
                before_last: None,
            });
        }
    }

    /// An object says for itself where it stands.
    fn passage(&self, stream: StreamId, hit: &Hit) -> Passage {
        if hit.object().is_some() { Passage::default() } else { self.tally.streams[stream].passage }
    }

    /// Files the hit under each rule that it matched, and under its template if it is an error.
    pub fn insert(&mut self, located: &LocatedHit) {
        let Some(matches) = &located.hit.matches else { return };
        self.rules.clear();
        self.patterns.clear();
        for (at, matched) in matches.rules.iter().enumerate() {
            let pattern = matched.pattern;
            let is_again = pattern.is_some_and(|pattern| self.patterns.contains(&pattern));
            if !is_again
                && (!matches.is_scoped
                    || matched.rule.is_some_and(|rule| {
                        is_in_scope(self.catalogue.test(rule), &self.tally.streams[located.stream], located)
                    }))
            {
                self.rules.push(at);
                self.patterns.extend(pattern);
            }
        }
        let place = self.place(located, matches.is_fatal);
        for at in 0..self.rules.len() {
            let matched = &matches.rules[self.rules[at]];
            if self.is_new_in_record(matched, located) {
                self.add(matched, located, place, matches.is_fatal);
            }
        }
        // What a task prints along the way is no error of its own, nor is the rest of a long message.
        if let Some(error) = matches.error.as_ref().filter(|_| !located.is_repeat) {
            self.add(error, located, place, matches.is_fatal);
        }
        for matched in &matches.rules {
            banners::follow(self.catalogue, &mut self.tally.streams[located.stream], matched, located);
        }
    }

    fn is_new_in_record(&mut self, matched: &RuleMatch, located: &LocatedHit) -> bool {
        let Some(pattern) = matched.pattern else {
            return true;
        };
        let record = Some((located.stream, located.line.saturating_sub(located.hit.record_above.into())));
        if self.last_record.0 != record {
            self.last_record.0 = record;
            self.last_record.1.clear();
        }
        let seen = match located.attempt {
            Some(attempt) => &mut self.tally.streams[located.stream].attempts[attempt as usize].seen,
            None => &mut self.last_record.1,
        };
        let is_new = !seen.contains(&pattern);
        if is_new {
            seen.push(pattern);
        }
        is_new || !located.is_repeat
    }

    /// A hash of all but the rule that tells series apart.
    fn place(&self, located: &LocatedHit, is_fatal: bool) -> u64 {
        let hit = located.hit;
        let flags = setting(located.stream, self.passage(located.stream, hit), hit.stamp.clock) | u64::from(is_fatal);
        let mut hash = mix(mix(hit.origin, flags), located.attempt.map_or(0, |attempt| u64::from(attempt) + 1));
        if let Some(object) = hit.object() {
            let hasher = foldhash::fast::FixedState::default();
            hash = mix(
                hash,
                std::hash::BuildHasher::hash_one(&hasher, (&object.place, object.holds_at_collection, object.is_over)),
            );
        }
        let sides = self.bounds.iter().map(|&bound| side(hit.stamp, bound).cast_unsigned());
        self.patterns.iter().map(|&pattern| u64::from(pattern)).chain(sides).fold(hash, mix)
    }

    fn add(&mut self, matched: &RuleMatch, located: &LocatedHit, place: u64, is_fatal: bool) {
        let at = match self.series.get(&mix(matched.hash, place)) {
            Some(&known) => known,
            None => self.open(matched, located, place, is_fatal),
        };
        if let Some(listing) = &mut self.tally.listing {
            listing.counted(located.stream, located.line, matched, at);
        }
        let (series, hit) = (&mut self.tally.series[at as usize], located.hit);
        let (count, identity) = match hit.extras.as_deref() {
            Some(extras) if extras.left_out > 0 => (extras.left_out, events::LEFT_OUT),
            _ => (
                hit.object().map_or(1, |object| object.repeats.saturating_add(1)),
                matched.identity.unwrap_or(hit.identity),
            ),
        };
        let (second, identity) = if series.is_overflow { (0, 0) } else { (hit.stamp.seconds, identity) };
        let before = series.events.list.len();
        series.events.push(Event { second, identity, count }, self.most_events_each);
        self.events = self.events + series.events.list.len() - before;
        if let Some(object) = hit.object() {
            series.began = series.began.into_iter().chain(object.began).min();
            series.age = series.age.into_iter().chain(object.age).min();
        }
        series.spans_streams |= series.stream != located.stream;
        let is_earliest = second < series.first.second;
        if before > 0 && !series.spans_streams && (is_earliest || second >= series.last.second) {
            let sample = if is_earliest { &mut series.first } else { &mut series.last };
            let held = sample.text.capacity();
            fill(sample, matched, located, second, self.sample_bytes > MAX_SAMPLE_BYTES);
            self.sample_bytes += sample.text.capacity() - held;
        }
        if self.events > MAX_EVENTS {
            self.coarsen(MAX_EVENTS);
        }
    }

    fn open(&mut self, matched: &RuleMatch, located: &LocatedHit, place: u64, is_fatal: bool) -> u32 {
        let (hit, opened) = (located.hit, self.tally.series.len());
        let is_template = is_by_shape(self.catalogue, matched.rule);
        let is_overflow =
            if is_template { self.templates >= MAX_TEMPLATES } else { opened - self.templates >= MAX_SERIES };
        let spilled = || {
            self.patterns
                .iter()
                .fold(mix(matched.rule.map_or(u64::MAX, u64::from), 0), |hash, &pattern| mix(hash, pattern.into()))
        };
        let at =
            *self.series.entry(if is_overflow { spilled() } else { mix(matched.hash, place) }).or_insert(opened as u32);
        if at as usize != opened {
            return at;
        }
        self.templates += usize::from(is_template);
        if let Some(attempt) = located.attempt.filter(|_| !is_overflow) {
            let in_use = &mut self.tally.streams[located.stream].attempts_in_use;
            *in_use = (*in_use).max(attempt as usize + 1);
        }
        let mut last = Sample::default();
        fill(
            &mut last,
            matched,
            located,
            if is_overflow { 0 } else { hit.stamp.seconds },
            self.sample_bytes > MAX_SAMPLE_BYTES,
        );
        self.sample_bytes += 2 * last.text.len();
        let wants_context = !is_template && opened - self.templates < MAX_CONTEXTS;
        let context = wants_context.then(|| Box::new(hit.context(located.bytes)));
        let passage = if is_overflow { Passage::default() } else { self.passage(located.stream, hit) };
        self.tally.series.push(Series {
            stream: located.stream,
            rule: matched.rule,
            key: if is_overflow { "".into() } else { matched.key.as_str().into() },
            host: name(if is_overflow { b"" } else { part(located.bytes, &hit.host) }),
            program: name(part(located.bytes, &hit.program)),
            source_file: name(part(located.bytes, &hit.source_file)),
            object: hit.object().filter(|_| !is_overflow).map(|object| Box::new(object.place.clone())),
            attempt: located.attempt.filter(|_| !is_overflow),
            patterns: self.patterns[..].into(),
            captures: hit.object().map(|object| object.captures.clone()).unwrap_or_default(),
            began: None,
            age: None,
            holds_at_collection: hit.object().is_some_and(|object| object.holds_at_collection),
            is_over: hit.object().is_some_and(|object| object.is_over),
            is_fatal,
            is_overflow,
            spans_streams: false,
            clock: if is_overflow { Clock::None } else { hit.stamp.clock },
            passage,
            events: Events::default(),
            first: Sample { context, ..last.clone() },
            last,
        });
        at
    }
}

fn fill(sample: &mut Sample, matched: &RuleMatch, located: &LocatedHit, second: i64, is_short_of_room: bool) {
    let text = matched.excerpt.as_ref().map_or_else(|| part(located.bytes, &located.hit.text), |it| &it.text);
    (sample.line, sample.second, sample.excerpt_root, sample.context) =
        (located.line, second, matched.excerpt.as_ref().map(|it| it.root.clone()), None);
    sample.is_bare = located.hit.is_bare();
    sample.text.clear();
    sample.text.extend_from_slice(if is_short_of_room { &text[..text.len().min(120)] } else { text });
}
