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

const BATCH: usize = 64;
const BUCKET_BITS: u32 = 15;

/// A key as it is filed. Small, since looking these up is bound by the cache.
#[derive(Clone, Copy, Default)]
struct Filed {
    anchor: u32,
    /// Of the anchor's two ends, which rules most anchors out without fetching them.
    check: u16,
    /// From the anchor's start to the word's.
    offset: i8,
    length: u8,
}

/// The anchors of a catalogue's rules, ready to search for.
pub struct Prefilter {
    bloom: Bloom,
    /// For each bucket of keys, two bits for each of them, chosen by its hash.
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
                        let (number, check, length) = (anchors.len() as u32, check(anchor), anchor.len() as u8);
                        choice.keys(anchor, |Key { word, hash, offset }| {
                            bloom.add(word);
                            keys.push((hash, Filed { anchor: number, check, offset, length }));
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

    /// Calls `found` with the rule and the offset of each anchor in the text, for some more than once.
    pub fn find(&self, text: &[u8], mut found: impl FnMut(RuleId, usize)) {
        let (mut batch, mut count) = ([(0, 0); BATCH], 0);
        self.bloom.scan(text, |word, position| {
            // Each is written whether or not it passes, which leaves nothing to mispredict.
            for hash in keys::hashes(text, position, word) {
                batch[count % BATCH] = (bucket(hash) as u32, position as u32);
                count += usize::from(self.signs[bucket(hash)] & sign(hash) == sign(hash));
            }
            if count >= BATCH - 1 {
                self.verify(text, &batch[..std::mem::take(&mut count)], &mut found);
            }
        });
        self.verify(text, &batch[..count], &mut found);
        if let Some((searcher, rules)) = &self.short {
            searcher.find_overlapping_iter(text).for_each(|it| found(rules[it.pattern()], it.start()));
        }
    }

    /// `passed` holds the bucket of each key that passed, and the offset of its word.
    #[inline(never)]
    fn verify(&self, text: &[u8], passed: &[(u32, u32)], found: &mut impl FnMut(RuleId, usize)) {
        let start_of = |bucket: u32| self.buckets[bucket as usize] as usize;
        // Touching them all first lets their cache misses overlap.
        let touched = passed.iter().filter_map(|&(bucket, _)| self.filed.get(start_of(bucket)));
        std::hint::black_box(touched.fold(0, |any, key| any | key.length));
        for &(bucket, position) in passed {
            for key in &self.filed[start_of(bucket)..start_of(bucket + 1)] {
                let start = (position as usize).wrapping_sub(key.offset as usize);
                let Some(here) = text.get(start..).and_then(|rest| rest.get(..key.length.into())) else { continue };
                if check(here) == key.check {
                    let (anchor, rule) = &self.anchors[key.anchor as usize];
                    if same_words(here, &self.letters[anchor.start as usize..anchor.end as usize]) {
                        found(*rule, start);
                    }
                }
            }
        }
    }
}

fn bucket(hash: u32) -> usize {
    (hash >> (32 - BUCKET_BITS)) as usize
}

fn sign(hash: u32) -> u16 {
    1 << (hash >> 12 & 15) | 1 << (hash >> 8 & 15)
}

fn check(text: &[u8]) -> u16 {
    let [first, last] = [text.first_chunk(), text.last_chunk()].map(|end| end.map_or(0, word));
    ((first ^ last.rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16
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
    let mut pairs = text.as_chunks().0.iter().zip(anchor.as_chunks().0);
    text.last_chunk().map(word) == anchor.last_chunk().map(word)
        && pairs.all(|(text, anchor)| word(text) == word(anchor))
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
