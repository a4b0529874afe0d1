//! Sorts a case's documents into the snapshots that checks see: one for each bundle, and one for the rest.

use std::collections::{BTreeMap, HashMap};

use super::{collection, files};
use crate::{
    aggregate::tally::Tally,
    data::OBJECTS,
    model::{
        document::Node,
        snapshot::{Filed, Shelf, Snapshot},
        stamp,
    },
};

/// The snapshots, in the order of their paths. One that a later one supersedes is left out.
pub fn of(tally: &Tally) -> Vec<Snapshot<'_>> {
    let mut by_root: BTreeMap<Option<&str>, Vec<&Filed>> = BTreeMap::new();
    for of_file in tally.documents.chunk_by(|a, b| a.stream == b.stream) {
        let stream = &tally.streams[of_file[0].stream];
        if files::counts(tally, stream) {
            by_root.entry(tally.layout.bundle(&stream.path).map(|(root, _)| root)).or_default().extend(of_file);
        }
    }
    let bundles = if by_root.is_empty() { BTreeMap::new() } else { collection::read_all(tally) };
    by_root.retain(|root, _| !root.and_then(|root| bundles.get(root)).is_some_and(|bundle| bundle.is_superseded));
    let snapshot = |(root, mut all): (Option<&str>, Vec<_>)| {
        // So that the order in which files came makes no difference.
        let place = |filed: &&Filed| (&tally.streams[filed.stream].path, filed.order());
        all.sort_by_key(place);
        let earlier_rows = take_outdated(&mut all);
        let (bundle, (mut documents, shelf)) = (root.and_then(|root| bundles.get(root)), without_copies(all));
        let outdated = earlier_rows.iter().map(|filed| filed.order()).collect();
        documents.extend(earlier_rows);
        documents.sort_by_key(place);
        let collected = bundle.and_then(|bundle| bundle.collected);
        let host = bundle.map(|bundle| bundle.host.clone()).unwrap_or_default();
        let now = collected.or_else(|| latest_time(&documents));
        Snapshot { now, is_collected: collected.is_some(), host, documents, outdated, shelf }
    };
    by_root.into_iter().map(snapshot).collect()
}

/// Takes out each pasted row that its file shows again further down. A host's must be known to be of the same host.
fn take_outdated<'a>(all: &mut Vec<&'a Filed>) -> Vec<&'a Filed> {
    let subject = |Filed { stream, document, .. }: &'a Filed| {
        let host = document.is_local.then_some(&document.place.host);
        let is_known = document.is_pasted && document.is_renewable && !document.name.is_empty();
        let is_known = is_known && host.is_none_or(|host| !host.is_empty());
        is_known.then_some((*stream, &document.kind, &document.place.namespace, &document.name, host))
    };
    let last: HashMap<_, _> = all.iter().filter_map(|&filed| Some((subject(filed)?, filed.order()))).collect();
    all.extract_if(.., |filed| subject(filed).is_some_and(|subject| last[&subject] != filed.order())).collect()
}

/// Those that differ from all before them, and a shelf with the fullest of each name.
fn without_copies<'a>(all: Vec<&'a Filed>) -> (Vec<&'a Filed>, Shelf<'a>) {
    let (mut distinct, mut fullest) = (Vec::new(), Vec::<&Filed>::new());
    let mut known = HashMap::new();
    for filed in all {
        let document = &filed.document;
        let at = *known.entry((&document.kind, &document.place.namespace, &document.name)).or_insert(fullest.len());
        match fullest.get_mut(at) {
            Some(Filed { document: earlier, .. })
                if (&earlier.root, &earlier.printed) == (&document.root, &document.printed) =>
            {
                continue;
            }
            Some(earlier) if earlier.document.is_partial && !document.is_partial => *earlier = filed,
            Some(_) => {}
            None => fullest.push(filed),
        }
        distinct.push(filed);
    }
    (distinct, Shelf::new(fullest))
}

fn latest_time(documents: &[&Filed]) -> Option<i64> {
    let in_document =
        |filed: &&Filed| OBJECTS.times.iter().filter_map(|path| latest_at(&filed.document.root, path)).max();
    documents.iter().filter_map(in_document).max()
}

fn latest_at(node: &Node, path: &str) -> Option<i64> {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    match node.items() {
        [] if path.is_empty() => Some(stamp::iso(node.text().as_bytes()).ok()?.1.seconds),
        [] => latest_at(node.get(key)?, rest),
        items => items.iter().filter_map(|item| latest_at(item, path)).max(),
    }
}
