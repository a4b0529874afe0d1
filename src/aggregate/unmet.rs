//! Tells the matches that can come to nothing, since their pattern lacks a record that it needs.

use std::collections::{BTreeMap, BTreeSet};

use super::{events, tally::Tally};
use crate::{
    catalogue::{Catalogue, Purpose, language::pattern::Block},
    model::id::{PatternId, RuleId},
};

/// Those of the rules that are for a pattern that is sure to be dropped. What clears one is good news by itself, and is
/// never among them.
pub fn among(rules: impl Iterator<Item = RuleId>, catalogue: &Catalogue, tally: &Tally) -> BTreeSet<RuleId> {
    let (mut seen, mut counts) = (BTreeSet::new(), BTreeMap::<PatternId, u64>::new());
    for (rule, series) in tally.series.iter().filter_map(|series| Some((series.rule?, series))) {
        seen.insert(rule);
        if let Some(pattern) = catalogue.raised_by(rule) {
            *counts.entry(pattern).or_default() += events::total(&series.events.list);
        }
    }
    let is_unmet = |pattern: PatternId| {
        let least = catalogue.pattern(pattern).threshold.as_ref().map_or(1, |threshold| threshold.count);
        counts.get(&pattern).is_none_or(|&count| count < least)
            || !catalogue.block(pattern, Block::Require).all(|rule| seen.contains(&rule))
    };
    let is_vain = |rule: &RuleId| match catalogue.rules[*rule].purpose {
        Purpose::Pattern { pattern, block, .. } => block != Block::Clear && is_unmet(pattern),
        Purpose::FactRule { .. } => false,
    };
    rules.filter(is_vain).collect()
}
