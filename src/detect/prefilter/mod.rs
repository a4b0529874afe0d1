//! Finds every anchor in a text while reading it only eight bytes at a step.
//!
//! The text's aligned words are tested against a Bloom filter of the anchors' words. Some of those are common, such as
//! `operator`, so a word that passes is tested again with its neighbours, as one of the [`keys`]. Only the few that
//! pass both are compared with anchors.

mod bloom;
mod keys;
pub mod line_breaks;
mod simd;
mod slots;
pub mod tuner;

use std::ops::Range;

use aho_corasick::AhoCorasick;

use self::{
    bloom::Bloom,
    keys::{Choice, Frequencies, Key, LONGEST, STRIDE},
    slots::word,
};
use crate::{
    catalogue::{Catalogue, compiled::anchor::SHORTEST},
    model::id::RuleId,
};

const BATCH: usize = 256;
const BUCKET_BITS: u32 = 15;

/// A key as it is filed. Small, since looking these up is bound by the cache.
#[derive(Clone, Copy, Default)]
struct Filed {
    anchor: u32,
    /// The rest of its hash, which rules out the bucket's other keys without fetching their anchors.
    check: u16,
    /// From the anchor's start to the word's.
    offset: i8,
    length: u8,
}

/// The anchors of a catalogue's rules, ready to search for.
pub struct Prefilter {
    bloom: Bloom,
    /// For each bucket of keys, three bits for each of them, chosen by its hash.
    signs: Box<[u16; 1 << BUCKET_BITS]>,
    /// Where each bucket starts in `filed`.
    buckets: Vec<u32>,
    filed: Vec<Filed>,
    /// Each as a part of `letters`, with its rule.
    anchors: Vec<(Range<u32>, RuleId)>,
    letters: Vec<u8>,
    /// Anchors too short for the stride, with their rules.
    short: Option<(AhoCorasick, Vec<RuleId>)>,
    /// Rules with no anchor, which make every line a candidate.
    pub unanchored: Vec<RuleId>,
}

impl Prefilter {
    /// One that knows nothing of the input.
    pub fn new(catalogue: &Catalogue) -> Self {
        Self::tuned(catalogue, None)
    }

    /// With `frequencies`, it looks for each anchor by the parts that are rarest in the input.
    fn tuned(catalogue: &Catalogue, frequencies: Option<&Frequencies>) -> Self {
        // Memory that is never touched costs nothing, and growing would copy it.
        let mut keys = Vec::with_capacity(catalogue.rules.len() * 4 * STRIDE);
        let (mut short, mut unanchored, mut bloom) = (Vec::new(), Vec::new(), Bloom::default());
        let (mut anchors, mut letters, mut of_rule) = (Vec::new(), Vec::new(), Vec::new());
        let rules = RuleId::each(&catalogue.rules).map(|(rule, _)| rule).filter(|&rule| !catalogue.is_fallback(rule));
        for rule in rules {
            of_rule.clear();
            for mut choices in catalogue.anchors(rule).spellings().map(Iterator::peekable) {
                match choices.peek().copied().unwrap_or_default() {
                    "" => unanchored.push(rule),
                    anchor if anchor.len() < SHORTEST => short.push((anchor, rule)),
                    _ => {
                        let options = choices.map(|anchor| &anchor.as_bytes()[..anchor.len().min(LONGEST)]);
                        let options = options.map(|anchor| (anchor, Choice::among(anchor, frequencies)));
                        let rarest = options.min_by_key(|(_, choice)| choice.cost);
                        let Some((anchor, choice)) = rarest.filter(|(it, _)| !of_rule.contains(it)) else { continue };
                        let (number, length) = (anchors.len() as u32, anchor.len() as u8);
                        choice.keys(anchor, |Key { word, hash, offset }| {
                            bloom.add(word);
                            keys.push((hash, Filed { anchor: number, check: hash as u16, offset, length }));
                        });
                        of_rule.push(anchor);
                        anchors.push((letters.len() as u32..(letters.len() + anchor.len()) as u32, rule));
                        letters.extend_from_slice(anchor);
                    }
                }
            }
        }
        let mut signs = Box::new([0; _]);
        keys.iter().for_each(|&(hash, _)| signs[bucket(hash)] |= sign(hash));
        let (buckets, filed) = into_buckets(&keys);
        let (literals, rules): (Vec<&str>, Vec<RuleId>) = short.into_iter().unzip();
        let searcher =
            || AhoCorasick::builder().ascii_case_insensitive(true).build(literals).expect("short literals fit");
        let short = (!rules.is_empty()).then(|| (searcher(), rules));
        Self { bloom, signs, buckets, filed, anchors, letters, short, unanchored }
    }

    /// Calls `found` with the rule and the offset of each anchor in the text, for some more than once. Unless
    /// [`Self::has_short_anchors`], those of a line come before those of the next.
    pub fn find(&self, text: &[u8], mut found: impl FnMut(RuleId, usize)) {
        self.bloom.scan(text, |offsets| match *offsets {
            [offset] => self.find_by_keys::<2>(text, &[offset], &mut found),
            _ => offsets.chunks(BATCH / 2).for_each(|offsets| self.find_by_keys::<BATCH>(text, offsets, &mut found)),
        });
        if let Some((searcher, rules)) = &self.short {
            searcher.find_overlapping_iter(text).for_each(|it| found(rules[it.pattern()], it.start()));
        }
    }

    /// Whether some anchors are sought in a pass of their own.
    pub fn has_short_anchors(&self) -> bool {
        self.short.is_some()
    }

    /// Tests the two keys of each of these words, which are at most half of `KEYS`.
    #[inline(never)]
    fn find_by_keys<const KEYS: usize>(&self, text: &[u8], offsets: &[u32], found: &mut impl FnMut(RuleId, usize)) {
        let (mut passed, mut count, signs) = ([(0, 0); KEYS], 0, &*self.signs);
        for &offset in offsets {
            // Each is written whether or not it passes, which leaves nothing to mispredict.
            for hash in keys::hashes(text, offset as usize) {
                passed[count % KEYS] = (hash, offset);
                count += usize::from(sign(hash) & !signs[bucket(hash)] == 0);
            }
        }
        let passed = &passed[..count];
        let start_of = |bucket: usize| self.buckets[bucket] as usize;
        // Touching them all first lets their cache misses overlap.
        let touched = passed.iter().filter_map(|&(hash, _)| self.filed.get(start_of(bucket(hash))));
        std::hint::black_box(touched.fold(0, |any, key| any | key.length));
        for &(hash, offset) in passed {
            let filed = &self.filed[start_of(bucket(hash))..start_of(bucket(hash) + 1)];
            for key in filed.iter().filter(|key| key.check == hash as u16) {
                let start = (offset as usize).wrapping_sub(key.offset as usize);
                let Some(here) = text.get(start..).and_then(|rest| rest.get(..key.length.into())) else { continue };
                let (anchor, rule) = &self.anchors[key.anchor as usize];
                if same_words(here, &self.letters[anchor.start as usize..anchor.end as usize]) {
                    found(*rule, start);
                }
            }
        }
    }
}

fn bucket(hash: u32) -> usize {
    (hash >> (32 - BUCKET_BITS)) as usize
}

/// Three bits of sixteen. Looking them up costs less than shifting them into place.
fn sign(hash: u32) -> u16 {
    const SIGNS: [u16; 256] = {
        let (mut signs, mut at) = ([0; 256], 0);
        while at < 256 {
            signs[at] = 1 << (at & 15) | 1 << (at >> 4) | 1 << ((at * 7 + (at >> 4) * 3 + 5) & 15);
            at += 1;
        }
        signs
    };
    SIGNS[usize::from((hash >> 8) as u8)]
}

/// A counting sort.
fn into_buckets(keys: &[(u32, Filed)]) -> (Vec<u32>, Vec<Filed>) {
    let mut buckets = vec![0; (1 << BUCKET_BITS) + 1];
    keys.iter().for_each(|&(hash, _)| buckets[bucket(hash)] += 1);
    (1..buckets.len()).for_each(|at| buckets[at] += buckets[at - 1]);
    let mut sorted = vec![Filed::default(); keys.len()];
    for &(hash, key) in keys {
        buckets[bucket(hash)] -= 1;
        sorted[buckets[bucket(hash)] as usize] = key;
    }
    (buckets, sorted)
}

/// Compares as the keys do, which may take a few more bytes for equal than case folding would.
fn same_words(text: &[u8], anchor: &[u8]) -> bool {
    let pairs = text.as_chunks().0.iter().zip(anchor.as_chunks().0);
    let ends = [text, anchor].map(|it| it.last_chunk().map_or(0, word));
    pairs.fold(ends[0] ^ ends[1], |differences, (text, anchor)| differences | word(text) ^ word(anchor)) == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_anchor_of_any_length_is_found_at_any_alignment() {
        for length in 1..30 {
            let anchor = &"Qz: i/o timeout while reading it"[..length];
            let catalogue = crate::testing::catalogue_matching(anchor);
            let prefilter = Prefilter::new(&catalogue);
            for (before, after) in
                (0..9).chain(2030..2050).flat_map(|before| [(before, ""), (before, "é"), (before, "\n........")])
            {
                let mut found = Vec::new();
                prefilter.find(format!("{}{anchor}{after}", "_".repeat(before)).as_bytes(), |rule, at| {
                    found.push((rule, at))
                });
                found.dedup();
                assert_eq!(found, [(RuleId::at(0), before)], "{anchor:?} before {after:?}");
            }
        }
    }

    #[test]
    fn an_anchor_is_found_whichever_of_its_parts_are_common() {
        let anchor = "the widget operator could not reach its sprocket";
        let catalogue = crate::testing::catalogue_matching(anchor);
        for common in 0..anchor.len() - 20 {
            let mut frequencies = Frequencies::default();
            frequencies.sample(&anchor.as_bytes()[common..], 1);
            let prefilter = Prefilter::tuned(&catalogue, Some(&frequencies));
            for before in 0..STRIDE {
                let mut found = Vec::new();
                prefilter.find(format!("{}{anchor}", "_".repeat(before)).as_bytes(), |_, at| found.push(at));
                found.dedup();
                assert_eq!(found, [before], "common from {common} on");
            }
        }
    }
}
