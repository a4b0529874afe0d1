//! A Bloom filter of 8-byte words, blind to case, that is tested a block of text at a time.

use super::{
    simd::{self, Scratch},
    slots::{BLOCK, Slots},
};

const WORDS: usize = BLOCK / 8;

/// The filter.
#[derive(Default)]
pub struct Bloom(Slots);

impl Bloom {
    pub fn add(&mut self, word: u64) {
        self.0.add(word);
    }

    fn scan_blocks(&self, blocks: &[[u8; BLOCK]], found: &mut impl FnMut(&[u32])) {
        let (mut scratch, mut offsets, mut count) = (Scratch::default(), [0; 2 * WORDS], 0);
        for (start, block) in (0..).step_by(BLOCK).zip(blocks) {
            let passed = simd::scan_block(&self.0, block, &mut scratch);
            for (first, mask) in (0..).map(|at| start + 512 * at).zip(passed.as_chunks().0) {
                let mut mask = u64::from_le_bytes(*mask);
                let here = mask.count_ones() as usize;
                let mut next = || {
                    let offset = first + 8 * mask.trailing_zeros();
                    mask &= mask.wrapping_sub(1);
                    offset
                };
                // Four are written whether or not they exist, which leaves little to mispredict.
                for slots in offsets[count..].as_chunks_mut::<4>().0.iter_mut().take(here.div_ceil(4).max(1)) {
                    *slots = [next(), next(), next(), next()];
                }
                count += here;
            }
            if count >= WORDS - 4 {
                found(&offsets[..std::mem::take(&mut count)]);
            }
        }
        found(&offsets[..count]);
    }

    /// Shows `found` the offsets of the aligned words that may be in the filter, in order and many at a time.
    pub fn scan(&self, text: &[u8], mut found: impl FnMut(&[u32])) {
        let (blocks, rest) = text.as_chunks::<BLOCK>();
        if !blocks.is_empty() {
            self.scan_blocks(blocks, &mut found);
        }
        let (words, tail) = rest.as_chunks::<8>();
        let mut last = [0; 8];
        last[..tail.len()].copy_from_slice(tail);
        for (at, bytes) in ((text.len() - rest.len()) as u32..).step_by(8).zip(words.iter().chain([&last])) {
            if self.0.passes(bytes) {
                found(&[at]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{super::slots::word, *};

    proptest! {
        #![proptest_config(crate::testing::seeded(32))]

        #[test]
        fn the_vector_route_agrees_with_the_portable_one(bytes in prop::collection::vec(any::<u8>(), BLOCK), step in 2..9_usize) {
            let block: &[u8; BLOCK] = bytes.first_chunk().unwrap();
            let mut bloom = Slots::default();
            block.as_chunks().0.iter().step_by(step).for_each(|bytes| bloom.add(word(bytes)));
            let passed = bloom.scan_block_portably(block);
            prop_assert_eq!(passed[0] & 1, 1);
            prop_assert_eq!(simd::scan_block(&bloom, block, &mut Scratch::default()), passed);
        }
    }
}
