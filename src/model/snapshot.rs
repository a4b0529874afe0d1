//! Documents as checks see them: by kind, and with the time at which they were true.

use std::collections::{BTreeMap, HashSet};

use super::{document::Document, id::StreamId};

/// A document, and where it came from.
#[derive(Debug)]
pub struct Filed {
    pub stream: StreamId,
    /// The lines of its stream that stand above its unit.
    pub lines_above: u64,
    pub document: Document,
}

impl Filed {
    /// Tells it from every other document of its case, and follows the order of reading, since all stand in one list.
    pub fn order(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

/// Documents by kind, each kind in order of namespace and name.
#[derive(Debug, Default)]
pub struct Shelf<'a> {
    kinds: BTreeMap<&'a str, Vec<&'a Filed>>,
    namespaces: HashSet<&'a str>,
    /// Some document shows only a part of its object.
    pub has_partial: bool,
}

impl<'a> Shelf<'a> {
    /// Of documents with one name, the earlier stays first.
    pub fn new(documents: impl IntoIterator<Item = &'a Filed>) -> Self {
        let mut kinds: BTreeMap<&str, Vec<&Filed>> = BTreeMap::new();
        for filed in documents {
            kinds.entry(&filed.document.kind).or_default().push(filed);
        }
        for documents in kinds.values_mut() {
            documents.sort_by_key(|filed| (&filed.document.place.namespace, &filed.document.name));
        }
        let namespaces = kinds.values().flatten().map(|filed| filed.document.place.namespace.as_str()).collect();
        let has_partial = kinds.values().flatten().any(|filed| filed.document.is_partial);
        Self { kinds, namespaces, has_partial }
    }

    /// The namespace, if any document is in it.
    pub fn namespace(&self, name: &str) -> Option<&'a str> {
        self.namespaces.get(name).copied()
    }

    /// Every document, by kind.
    pub fn all(&self) -> impl Iterator<Item = &'a Filed> {
        self.kinds.values().flatten().copied()
    }

    /// Empty if none was collected.
    pub fn of(&self, kind: &str) -> &[&'a Filed] {
        self.kinds.get(kind).map_or(&[], Vec::as_slice)
    }

    /// Those in one namespace.
    pub fn within(&self, kind: &str, namespace: &str) -> &[&'a Filed] {
        let all = self.of(kind);
        let up_to = |is_before: fn(&str, &str) -> bool| {
            all.partition_point(|it| is_before(&it.document.place.namespace, namespace))
        };
        &all[up_to(|ours, wanted| ours < wanted)..up_to(|ours, wanted| ours <= wanted)]
    }
}

/// The documents of one bundle, or all those of a case that lie in none.
#[derive(Debug)]
pub struct Snapshot<'a> {
    /// When they were collected, or else the latest time that they speak of.
    pub now: Option<i64>,
    /// Whether `now` is the time of collection.
    pub is_collected: bool,
    /// The host whose bundle this is, if it is one host's.
    pub host: String,
    /// Each that differs from its other copies.
    pub documents: Vec<&'a Filed>,
    /// Those of them, by their order, that their paste shows again further down.
    pub outdated: HashSet<usize>,
    /// One copy of each, for joins.
    pub shelf: Shelf<'a>,
}
