//! The keys of an anchor: twelve of its bytes, which are an aligned word of the text and the four before or after it.
//!
//! Wherever an anchor of 15 bytes stands, one of its keys lies so. An anchor of 13 or 14 bytes lacks a few, and has
//! those that overhang it by one byte, with every value of that byte.

use super::slots::{self, LOWER_CASE, word};

pub const STRIDE: usize = 8;
const SIDE: usize = 4;
const LENGTH: usize = STRIDE + SIDE;
/// Any part of an anchor is an anchor, and this much keeps offsets within a byte.
pub const LONGEST: usize = 120;
const COUNTER_BITS: u32 = 18;

/// How often each word has been seen in the input. Which words are rare depends on the log, and the choice among them
/// changes only the speed.
pub struct Frequencies(Vec<u8>);

impl Default for Frequencies {
    fn default() -> Self {
        Self(vec![0; 1 << COUNTER_BITS])
    }
}

impl Frequencies {
    pub fn sample(&mut self, text: &[u8], step: usize) {
        for window in text.array_windows().step_by(step) {
            let count = &mut self.0[Self::counter(window)];
            *count = count.saturating_add(1);
        }
    }

    fn counter(bytes: &[u8; STRIDE]) -> usize {
        (slots::hash(word(bytes)) >> (32 - COUNTER_BITS)) as usize
    }
}

/// One key of an anchor.
#[derive(Clone, Copy)]
pub struct Key {
    pub word: u64,
    pub hash: u32,
    /// From the anchor's start to the word's.
    pub offset: i8,
}

/// The hashes of the word at this position with the bytes after it, and with those before it.
#[inline(always)]
pub fn hashes(text: &[u8], position: usize) -> [u32; 2] {
    let of = |around: &[u8; LENGTH + SIDE]| {
        let own = around[SIDE..].first_chunk().map_or(0, word);
        [hash(own, around.last_chunk(), false), hash(own, around.first_chunk(), true)]
    };
    match text.get(position.wrapping_sub(SIDE)..).and_then(<[u8]>::first_chunk) {
        Some(around) => of(around),
        None => of(&at_edge(text, position)),
    }
}

#[cold]
#[inline(never)]
fn at_edge(text: &[u8], position: usize) -> [u8; LENGTH + SIDE] {
    std::array::from_fn(|at| text.get((position + at).wrapping_sub(SIDE)).copied().unwrap_or(0))
}

#[inline(always)]
fn hash(word: u64, side: Option<&[u8; SIDE]>, is_before: bool) -> u32 {
    let side = u64::from(side.map_or(0, |side| u32::from_le_bytes(*side)) | LOWER_CASE);
    let factor = if is_before { 0xc2b2_ae3d_27d4_eb4f } else { 0x1656_67b1_9e37_79f9 };
    (word.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(side.wrapping_mul(factor)) >> 32) as u32
}

/// Which keys an anchor is sought by: for each offset of the word modulo the stride, where the key starts.
pub struct Choice {
    /// About how often they are seen in the input.
    pub cost: u32,
    starts: [Option<usize>; STRIDE],
}

impl Choice {
    /// The rarest. Of equals it takes the last, since messages start alike more often than they end alike.
    pub fn among(anchor: &[u8], frequencies: Option<&Frequencies>) -> Self {
        let mut seen = [0; LONGEST];
        if let Some(Frequencies(counts)) = frequencies {
            seen.iter_mut().zip(anchor.array_windows()).for_each(|(seen, it)| *seen = counts[Frequencies::counter(it)]);
        }
        let (count, mut best) = (anchor.len() + 1 - LENGTH, [(u32::MAX, None); STRIDE]);
        for start in if frequencies.is_some() { 0 } else { count.saturating_sub(SIDE) }..count {
            // A key is no commoner than the rarer of its two words, and costs more than a word when it passes.
            let of_key = 3 * u32::from(seen[start].min(seen[start + SIDE]));
            for offset in [start, start + SIDE] {
                let (cost, best) = (of_key + u32::from(seen[offset]), &mut best[offset % STRIDE]);
                *best = if cost <= best.0 { (cost, Some(start)) } else { *best };
            }
        }
        let cost = best.iter().filter(|(_, start)| start.is_some()).map(|(cost, _)| cost).sum();
        Self { cost, starts: best.map(|(_, start)| start) }
    }

    /// Shows `take` each key.
    pub fn keys(&self, anchor: &[u8], mut take: impl FnMut(Key)) {
        for (remainder, start) in self.starts.into_iter().enumerate() {
            let mut take = |bytes: [u8; LENGTH], start: isize| {
                let is_before = start.rem_euclid(STRIDE as isize) != remainder as isize;
                let (own, side) = match is_before {
                    true => (bytes.last_chunk(), bytes.first_chunk()),
                    false => (bytes.first_chunk(), bytes.last_chunk()),
                };
                let (word, offset) = (own.map_or(0, word), start as i8 + if is_before { SIDE as i8 } else { 0 });
                take(Key { word, hash: hash(word, side, is_before), offset });
            };
            if let Some((start, bytes)) = start.and_then(|start| Some((start, anchor[start..].first_chunk()?))) {
                take(*bytes, start as isize);
                continue;
            }
            let start = if remainder % SIDE == SIDE - 1 { -1 } else { (remainder % SIDE) as isize };
            let mut bytes = std::array::from_fn(|at| *anchor.get(at.wrapping_add_signed(start)).unwrap_or(&0));
            for any in (0..=255).filter(|byte| byte & 0x20 != 0) {
                bytes[if start < 0 { 0 } else { LENGTH - 1 }] = any;
                take(bytes, start);
            }
        }
    }
}
