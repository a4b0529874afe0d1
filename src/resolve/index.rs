//! Finds things by a key and a time, so that no search has to go through them all.

use std::{
    hash::{BuildHasher, Hash},
    ops::{Range, RangeInclusive},
};

/// The period of what has no time, and so may have been at any.
pub const ANY_TIME: RangeInclusive<i64> = i64::MIN..=i64::MAX;

/// A hash of what to look up. Two values may share one, so whoever looks up checks what is found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    /// The key for a value.
    pub fn of(value: impl Hash) -> Self {
        Self(foldhash::quality::FixedState::default().hash_one(value))
    }
}

/// Items under keys, each with a period. A look-up takes two bisections, and the first find no more.
pub struct Index<K, T>(Vec<Row<K, T>>);

struct Row<K, T> {
    key: K,
    start: i64,
    end: i64,
    /// The latest end of this row and those above it under its key.
    latest_end: i64,
    item: T,
}

impl<K, T> Default for Index<K, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Ord + Copy, T> FromIterator<(K, RangeInclusive<i64>, T)> for Index<K, T> {
    fn from_iter<I: IntoIterator<Item = (K, RangeInclusive<i64>, T)>>(items: I) -> Self {
        let row = |(key, period, item): (K, RangeInclusive<i64>, T)| {
            let (start, end) = period.into_inner();
            Row { key, start, end, latest_end: end, item }
        };
        let mut rows: Vec<_> = items.into_iter().map(row).collect();
        rows.sort_by_key(|row| (row.key, row.start));
        for at in 1..rows.len() {
            if rows[at - 1].key == rows[at].key {
                rows[at].latest_end = rows[at].end.max(rows[at - 1].latest_end);
            }
        }
        Self(rows)
    }
}

impl<K: Ord + Copy, T> Index<K, T> {
    /// The items under the key whose periods overlap this one.
    pub fn find(&self, key: K, during: &RangeInclusive<i64>) -> impl Iterator<Item = &T> + use<'_, K, T> {
        let (from, to) = (*during.start(), *during.end());
        let first = self.0.partition_point(|row| (row.key, row.latest_end) < (key, from));
        let started = self.0[first..].iter().take_while(move |row| row.key == key && row.start <= to);
        started.filter(move |row| row.end >= from).map(|row| &row.item)
    }

    /// The keys in a range that have any item, in order.
    pub fn keys(&self, range: Range<K>) -> impl Iterator<Item = K> {
        let key_at = |at: usize| self.0.get(at).map(|row| row.key);
        let first = key_at(self.0.partition_point(|row| row.key < range.start));
        std::iter::successors(first, move |&key| key_at(self.0.partition_point(|row| row.key <= key)))
            .take_while(move |key| *key < range.end)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]
        #[test]
        fn finds_what_a_search_through_all_finds(
            items in prop::collection::vec((0..3_u8, 0..50_i64, 0..20_i64), 0..40),
            (key, from, length) in (0..3_u8, 0..60_i64, 0..10_i64),
        ) {
            let rows = || items.iter().enumerate().map(|(at, &(key, start, length))| (key, start..=start + length, at));
            let mut found: Vec<usize> = Index::from_iter(rows()).find(key, &(from..=from + length)).copied().collect();
            found.sort_unstable();
            let overlapping = rows().filter(|row| row.0 == key && *row.1.start() <= from + length && *row.1.end() >= from);
            prop_assert_eq!(found, overlapping.map(|row| row.2).collect::<Vec<_>>());
        }
    }
}
