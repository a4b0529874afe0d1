//! The bundles of a case: when each was collected, and which a later one supersedes.

use std::collections::{BTreeMap, HashSet};

use chrono::NaiveDateTime;

use super::bundle::{Bundle, times};
use crate::{
    aggregate::tally::Tally,
    data::BUNDLES,
    input::layout::{FactFile, last_name},
};

/// Bundles that are closer in time than this are parts of one collection.
const ONE_COLLECTION: i64 = 600;

/// By root folder.
pub fn read_all(tally: &Tally) -> BTreeMap<&str, Bundle> {
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (path, file, content) in &tally.fact_files {
        let Some((root, kind)) = tally.layout.bundle(path) else { continue };
        let of_bundle = files.entry(root).or_default();
        // Of a cluster's files, only these tell of the whole or of a node that their path names.
        let is_of_node = *file == FactFile::OsRelease && !tally.layout.place(path).host.is_empty();
        if is_of_node || kind.of_host != (*file == FactFile::Timestamp) {
            of_bundle.push((path.as_str(), *file, content.as_slice()));
        }
    }
    let mut bundles: BTreeMap<&str, Bundle> =
        files.into_iter().map(|(root, files)| (root, Bundle::new(files))).collect();
    let outer = tally.fact_files.iter().filter(|(_, file, _)| *file == FactFile::Timestamp);
    let outer: BTreeMap<&str, i64> = outer
        .filter_map(|(path, _, content)| Some((path.strip_suffix("timestamp")?, *times(content).first()?)))
        .collect();
    for root in tally.layout.roots() {
        // The client writes a `timestamp` of its own, in the folder above each image's.
        let above = &root[..root.trim_end_matches('/').rfind(['/', '!']).map_or(0, |at| at + 1)];
        if let Some(time) = time_in_name(root).or_else(|| outer.get(above).copied()) {
            bundles.entry(root).or_default().collected.get_or_insert(time);
        }
    }
    for root in superseded(tally, &bundles) {
        bundles.entry(root).or_default().is_superseded = true;
    }
    bundles
}

fn superseded<'a>(tally: &Tally, bundles: &BTreeMap<&'a str, Bundle>) -> Vec<&'a str> {
    let cluster_at = |path| tally.layout.bundle(path).filter(|(_, kind)| !kind.of_host).map(|(root, _)| root);
    let files = tally.documents.chunk_by(|a, b| a.stream == b.stream).map(|of_file| &tally.streams[of_file[0].stream]);
    let with_status: HashSet<&str> = files.filter_map(|stream| cluster_at(&stream.path)).collect();
    let is_superseded = |root: &'a str| {
        let outer =
            cluster_at(cluster_at(root)?.strip_suffix(['/', '!'])?).filter(|outer| with_status.contains(outer))?;
        Some(bundles[root].collected? + ONE_COLLECTION < bundles.get(outer)?.collected?)
    };
    bundles.keys().copied().filter(|root| is_superseded(root) == Some(true)).collect()
}

/// Some archives tell when they were collected only by their names.
fn time_in_name(root: &str) -> Option<i64> {
    let mut formats = BUNDLES.dated_names.iter();
    let (time, _) = formats.find_map(|format| NaiveDateTime::parse_and_remainder(last_name(root), format).ok())?;
    Some(time.and_utc().timestamp())
}
