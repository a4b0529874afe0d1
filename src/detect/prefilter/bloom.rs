//! A Bloom filter of 8-byte words, blind to case, that is tested a block of text at a time.

use super::{
    simd::{self, Scratch},
    slots::{BLOCK, Slots, word},
};

/// The filter.
#[derive(Default)]
pub struct Bloom(Slots);

impl Bloom {
    pub fn add(&mut self, word: u64) {
        self.0.add(word);
    }

    fn scan_blocks(&self, blocks: &[[u8; BLOCK]], found: &mut impl FnMut(u64, usize)) {
        let mut scratch = Scratch::default();
        for (start, block) in (0..).step_by(BLOCK).zip(blocks) {
            let passed = simd::scan_block(&self.0, block, &mut scratch);
            let masks: [u64; BLOCK / 512] = std::array::from_fn(|at| u64::from_le_bytes(passed.as_chunks().0[at]));
            // Most blocks have nothing, and one test of all is easier to predict than one of each.
            if masks.iter().fold(0, |any, mask| any | mask) == 0 {
                continue;
            }
            for (first, mut mask) in (0..).step_by(64).zip(masks) {
                while mask != 0 {
                    let at = first + mask.trailing_zeros() as usize;
                    found(word(&block.as_chunks().0[at]), start + at * 8);
                    mask &= mask - 1;
                }
            }
        }
    }

    /// Calls `found` with each aligned word that may be in the filter, and its offset.
    pub fn scan(&self, text: &[u8], mut found: impl FnMut(u64, usize)) {
        let (blocks, rest) = text.as_chunks::<BLOCK>();
        if !blocks.is_empty() {
            self.scan_blocks(blocks, &mut found);
        }
        let (words, tail) = rest.as_chunks::<8>();
        let mut last = [0; 8];
        last[..tail.len()].copy_from_slice(tail);
        for (at, bytes) in (text.len() - rest.len()..).step_by(8).zip(words.iter().chain([&last])) {
            if self.0.passes(bytes) {
                found(word(bytes), at);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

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
