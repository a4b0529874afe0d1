//! What a collector wrote in place of a container's log. The container never said it.

use std::collections::HashSet;

use super::series::{End, PlacedSeries};
use crate::{
    catalogue::{Catalogue, Purpose},
    data::schema::facts::FactRule,
};

/// Takes such records out of the series, and says how many logs are missing and why.
pub fn remove(catalogue: &Catalogue, series: &mut Vec<PlacedSeries>) -> Option<String> {
    let is_aside = |placed: &&PlacedSeries| is_one(catalogue, placed);
    let record = |placed: &PlacedSeries| (placed.tallied.stream, placed.tallied.last.line);
    let words = &series.iter().find(is_aside)?.sample(End::First).text;
    let asides: HashSet<_> = series.iter().filter(is_aside).map(record).collect();
    series.retain(|placed| !asides.contains(&record(placed)) || is_aside(&placed));
    let (count, words) = (asides.len(), String::from_utf8_lossy(words));
    Some(format!("Logs that the collector could not fetch ({count}) were taken as empty: {}", words.trim()))
}

/// Whether the series holds such records.
pub fn is_one(catalogue: &Catalogue, placed: &PlacedSeries) -> bool {
    let purpose = placed.tallied.rule.map(|rule| catalogue.rules[rule].purpose);
    matches!(purpose, Some(Purpose::FactRule { tells: FactRule::NotCollected, .. })) && !placed.place().pod.is_empty()
}
