//! Tunes the prefilter to the input as that goes by.

use std::sync::Arc;

use super::{Prefilter, keys::Frequencies};
use crate::{catalogue::Catalogue, decode::frame::Unit};

/// Hands out the best prefilter so far.
pub struct Tuner<'a> {
    catalogue: &'a Catalogue,
    frequencies: Option<Frequencies>,
    prefilter: Arc<Prefilter>,
    seen: u64,
    next_tuning: u64,
}

impl<'a> Tuner<'a> {
    /// Less input does not repay building the prefilter again.
    const FIRST_TUNING: u64 = 32 << 20;

    /// Starts from a prefilter that knows nothing of the input.
    pub fn new(catalogue: &'a Catalogue, prefilter: Arc<Prefilter>) -> Self {
        Self { catalogue, frequencies: None, prefilter, seen: 0, next_tuning: Self::FIRST_TUNING }
    }

    /// Learns from the unit, and gives the prefilter to search it with.
    pub fn prefilter_for(&mut self, unit: &Unit) -> Arc<Prefilter> {
        if let Unit::Text(_, chunk) = unit {
            self.seen += chunk.own.len() as u64;
            if self.seen > Self::FIRST_TUNING / 4 {
                // About as many samples go into each tuning, however much input it covers.
                let step = (self.next_tuning >> 16) as usize | 1;
                self.frequencies.get_or_insert_default().sample(&chunk.text()[chunk.own.clone()], step);
            }
            if self.seen >= self.next_tuning {
                self.prefilter = Arc::new(Prefilter::tuned(self.catalogue, self.frequencies.as_ref()));
                self.next_tuning *= 8;
            }
        }
        self.prefilter.clone()
    }
}
