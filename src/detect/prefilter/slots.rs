//! The bits of the Bloom filter, and the portable test of words against them.

pub const BLOCK: usize = 2048;
/// A bit for each aligned word of a block.
pub type Passed = [u8; BLOCK / 64];

pub const LOWER_CASE: u32 = 0x2020_2020;
pub const FACTORS: [u32; 2] = [0x9e37_79b1, 0x85eb_ca6b];
/// Where in a hash the numbers of its two bits stand. Its slot is in the bits above them.
pub const BIT_SHIFTS: [u32; 2] = [11, 6];

/// Slots of four bytes that start at every second byte, so that the top half of a hash, which a
/// processor loads in one step, is a slot's number.
pub struct Slots(Box<[u8; (2 << 16) + 2]>);

/// The bytes in lower case. A few other bytes fall together too, which only lets more pass.
pub fn word(bytes: &[u8; 8]) -> u64 {
    u64::from_le_bytes(*bytes) | u64::from(LOWER_CASE) << 32 | u64::from(LOWER_CASE)
}

pub fn hash(word: u64) -> u32 {
    (word as u32).wrapping_mul(FACTORS[0]).wrapping_add(((word >> 32) as u32).wrapping_mul(FACTORS[1]))
}

fn bits(hash: u32) -> u32 {
    BIT_SHIFTS.iter().fold(0, |bits, shift| bits | 1 << 31 >> (hash >> shift & 31))
}

impl Default for Slots {
    fn default() -> Self {
        Self(Box::new([0; _]))
    }
}

impl Slots {
    pub fn add(&mut self, word: u64) {
        let hash = hash(word);
        let start = 2 * (hash >> 16) as usize;
        let slot = self.slot(hash) | bits(hash);
        self.0[start..start + 4].copy_from_slice(&slot.to_le_bytes());
    }

    #[inline]
    pub fn slot(&self, hash: u32) -> u32 {
        self.0[2 * (hash >> 16) as usize..].first_chunk().map_or(0, |slot| u32::from_le_bytes(*slot))
    }

    pub fn passes(&self, bytes: &[u8; 8]) -> bool {
        let hash = hash(word(bytes));
        self.slot(hash) & bits(hash) == bits(hash)
    }

    pub fn scan_block_portably(&self, block: &[u8; BLOCK]) -> Passed {
        let words = block.as_chunks::<8>().0.as_chunks::<8>().0;
        std::array::from_fn(|at| words[at].iter().rfold(0, |passed, bytes| passed << 1 | u8::from(self.passes(bytes))))
    }
}
