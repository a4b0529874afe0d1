//! Which patterns refine and explain which.

use foldhash::HashMap;

use crate::{
    catalogue::load::{entry::CatalogueEntry, names::Names},
    model::id::PatternId,
};

/// The `refines` and `explains` of a catalogue, followed to their ends.
#[derive(Debug, Default)]
pub struct Links {
    /// For each pattern, all that it refines, directly or not.
    generals: Vec<Vec<PatternId>>,
    /// For each pattern, what it and its generals say that they explain.
    symptoms: Vec<Vec<PatternId>>,
}

impl Links {
    /// Ids that name no pattern are left out: a site's patterns must load without the built-in ones.
    pub fn new(entries: &[CatalogueEntry]) -> Self {
        let numbered = || PatternId::each(entries);
        let aliases = numbered().flat_map(|(at, entry)| entry.outline.aliases.iter().map(move |it| (it, at)));
        let ids: HashMap<_, _> = aliases.chain(numbered().map(|(at, entry)| (entry.id.as_str(), at))).collect();
        let known = |names: &Names| names.iter().filter_map(|name| ids.get(name).copied()).collect::<Vec<_>>();
        let (refines, explains): (Vec<_>, Vec<_>) =
            entries.iter().map(|entry| (known(&entry.outline.refines), known(&entry.outline.explains))).unzip();
        let generals: Vec<_> = PatternId::each(entries)
            .map(|(start, _)| reachable(start, |pattern| refines[pattern].iter().copied()))
            .collect();
        let symptoms = PatternId::each(&generals)
            .map(|(own, generals)| generals.iter().chain([&own]).flat_map(|&it| &explains[it]).copied().collect())
            .collect();
        Self { generals, symptoms }
    }

    /// Patterns that refine each other in a ring take nothing from each other.
    pub fn refines(&self, specific: PatternId, general: PatternId) -> bool {
        self.generals[specific].contains(&general) && !self.generals[general].contains(&specific)
    }

    /// Whether the one, or a pattern that it refines, names the other or a pattern that the other refines.
    pub fn explains(&self, cause: PatternId, symptom: PatternId) -> bool {
        let names =
            |&named: &PatternId| named == symptom || (self.refines(symptom, named) && !self.refines(cause, named));
        cause != symptom && !self.refines(symptom, cause) && self.symptoms[cause].iter().any(names)
    }

    /// How many patterns refine this one. The more, the less it says.
    pub fn breadth(&self, pattern: PatternId) -> usize {
        self.generals.iter().filter(|generals| generals.contains(&pattern)).count()
    }

    /// The pattern, and all that it refines.
    pub fn lineage(&self, pattern: PatternId) -> impl Iterator<Item = PatternId> {
        self.generals[pattern].iter().copied().chain([pattern])
    }

    /// How many patterns are more general than this one.
    pub fn depth(&self, pattern: PatternId) -> usize {
        self.generals[pattern].len()
    }
}

/// All that one or more steps lead to; `start` is among them only in a ring.
pub fn reachable<T: Copy + PartialEq, I: IntoIterator<Item = T>>(start: T, next: impl Fn(T) -> I) -> Vec<T> {
    let (mut seen, mut open) = (Vec::new(), Vec::from_iter(next(start)));
    while let Some(pattern) = open.pop() {
        if !seen.contains(&pattern) {
            seen.push(pattern);
            open.extend(next(pattern));
        }
    }
    seen
}
