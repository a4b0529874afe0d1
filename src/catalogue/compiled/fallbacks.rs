//! The anchors of the fallback patterns. They are kept out of the scan, so they may be short and common.
//!
//! Each anchor is filed under four of its bytes. One look-up at each offset of a message then finds them all, several
//! times faster than an automaton, whose steps wait for one another.

use foldhash::HashMap;

use super::anchor::Anchors;
use crate::model::id::RuleId;

const KEY: usize = 4;
/// Enough for chance to take few offsets for a key, and few enough for the table to stay in the processor's cache.
const SLOTS: usize = 1 << 17;
const SLOTS_PER_WORD: usize = u64::BITS as usize;
const WORDS: usize = SLOTS / SLOTS_PER_WORD;

/// Finds the fallback rules that may match one message.
#[derive(Debug)]
pub struct Fallbacks {
    /// A bit for each slot that has anchors.
    taken: Box<[u64; WORDS]>,
    /// For each word of that, the anchors of its slots.
    filed: Vec<Vec<Filed>>,
    /// The rules of anchors that are too short for a key.
    short: Vec<(Box<[u8]>, RuleId)>,
}

#[derive(Debug)]
struct Filed {
    slot: usize,
    /// Where in the anchor its key stands.
    offset: usize,
    anchor: Box<[u8]>,
    rule: RuleId,
}

/// Blind to case.
fn slot(key: &[u8; KEY]) -> usize {
    ((u32::from_le_bytes(*key) | 0x2020_2020).wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize
}

impl Fallbacks {
    /// From each rule with its anchors. One that has none is a candidate for every message.
    pub fn new<'a>(rules: impl Iterator<Item = (RuleId, &'a Anchors)>) -> Self {
        let longest =
            rules.flat_map(|(rule, anchors)| anchors.longest().map(move |it| (Box::<[u8]>::from(it.as_bytes()), rule)));
        let (short, long): (Vec<_>, Vec<_>) = longest.partition(|(anchor, _)| anchor.len() < KEY);
        // What is rare among the anchors is likely to be rare in errors too.
        let mut uses = HashMap::<usize, u32>::default();
        long.iter()
            .flat_map(|(anchor, _)| anchor.array_windows())
            .for_each(|key| *uses.entry(slot(key)).or_default() += 1);
        let file = |(anchor, rule): (Box<[u8]>, _)| {
            let (offset, slot) = anchor.array_windows().map(slot).enumerate().min_by_key(|&(_, slot)| uses[&slot])?;
            Some(Filed { slot, offset, anchor, rule })
        };
        let (mut taken, mut filed) = (Box::new([0; WORDS]), Vec::from_iter((0..WORDS).map(|_| Vec::new())));
        for anchor in long.into_iter().filter_map(file) {
            taken[anchor.slot / SLOTS_PER_WORD] |= 1 << (anchor.slot % SLOTS_PER_WORD);
            filed[anchor.slot / SLOTS_PER_WORD].push(anchor);
        }
        Self { taken, filed, short }
    }

    /// The rules whose anchors stand in the text, in order and each once.
    pub fn candidates(&self, text: &[u8]) -> Vec<RuleId> {
        let stands_at = |anchor: &[u8], start: usize| {
            text.get(start..)
                .and_then(|rest| rest.get(..anchor.len()))
                .is_some_and(|it| it.eq_ignore_ascii_case(anchor))
        };
        let mut found = Vec::new();
        // Which offsets pass cannot be predicted, so they are gathered with no branch and looked at together.
        for start in (0..text.len()).step_by(SLOTS_PER_WORD) {
            let keys = text[start..text.len().min(start + SLOTS_PER_WORD + KEY - 1)].array_windows();
            let is_taken = |slot: usize| self.taken[slot / SLOTS_PER_WORD] >> (slot % SLOTS_PER_WORD) & 1;
            let mut passed = keys.rfold(0, |passed, key| passed << 1 | is_taken(slot(key)));
            while passed != 0 {
                let at = start + passed.trailing_zeros() as usize;
                let slot = text[at..].first_chunk().map_or(0, slot);
                for filed in &self.filed[slot / SLOTS_PER_WORD] {
                    if filed.slot == slot && stands_at(&filed.anchor, at.wrapping_sub(filed.offset)) {
                        found.push(filed.rule);
                    }
                }
                passed &= passed - 1;
            }
        }
        let short = self.short.iter().filter(|(anchor, _)| (0..=text.len()).any(|start| stands_at(anchor, start)));
        found.extend(short.map(|(_, rule)| rule));
        found.sort_unstable();
        found.dedup();
        found
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn the_candidates_are_the_rules_whose_anchors_the_text_holds(
            words in prop::collection::vec("[ab:]{0,7}", 1..20),
            text in "[abAB: ]{0,60}",
        ) {
            let anchors: Vec<Anchors> = words.iter().map(|word| Anchors::of(&regex_syntax::hir::Hir::literal(word.as_bytes()))).collect();
            let held = RuleId::each(&words).filter(|(_, word)| text.to_lowercase().contains(*word)).map(|(rule, _)| rule);
            prop_assert_eq!(Fallbacks::new(RuleId::each(&anchors)).candidates(text.as_bytes()), held.collect::<Vec<_>>());
        }
    }
}
