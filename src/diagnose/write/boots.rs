//! When hosts started, by the journal's marks and by the kernel's first line.

use std::collections::BTreeMap;

use super::evidence;
use crate::{
    model::{place::short_name, stamp::moment, text::named},
    report::{Boot, Change, Evidence},
    resolve::{case::Case, filing::marks_boot, series::PlacedSeries},
};

const MAX_LISTED: usize = 200;
/// A boot's mark and its kernel's first line are one boot.
const SAME_BOOT: i64 = 120;

/// What tells of a boot.
#[derive(Clone, Copy)]
enum Sign<'a> {
    Mark { path: &'a str, line: u64 },
    Kernel(&'a PlacedSeries<'a>),
}

/// The latest boots, in the order of time.
pub fn all(case: &Case) -> Vec<Change> {
    let mut signs = signs(case);
    signs.sort_by_key(|&(host, time, _)| (host, time));
    signs.dedup_by(|next, kept| {
        let is_same = next.0 == kept.0 && next.1 - kept.1 < SAME_BOOT;
        if is_same && matches!((next.2, kept.2), (Sign::Kernel(_), Sign::Mark { .. })) {
            kept.2 = next.2;
        }
        is_same
    });
    signs.sort_by_key(|sign| sign.1);
    signs.drain(..signs.len().saturating_sub(MAX_LISTED));
    let write = |(host, time, sign)| {
        let (what, evidence) = match sign {
            // In one unit's journal, the mark stands before that unit's first record, which may come late.
            Sign::Mark { path, line } => ("Booted at or before this time".into(), Evidence::at(path, line, "")),
            Sign::Kernel(placed) => {
                (format!("Booted kernel {}", placed.tallied.key), evidence::at_time(case, placed, time))
            }
        };
        Change { time: moment(time), host: named(host), kind: "boot".into(), what, evidence }
    };
    signs.into_iter().map(write).collect()
}

/// The same as the report's `boots` has them.
pub fn listed(boots: &[Change]) -> Vec<Boot> {
    boots.iter().map(|boot| Boot { host: boot.host.clone(), time: boot.time }).collect()
}

fn signs<'a>(case: &'a Case) -> Vec<(&'a str, i64, Sign<'a>)> {
    let mut signs = Vec::new();
    let by_short_name: BTreeMap<&str, &str> =
        case.host_names().into_iter().rev().map(|host| (short_name(host), host)).collect();
    let mut files: Vec<_> = case.files.iter().flatten().filter(|file| !file.stream.boots.is_empty()).collect();
    files.sort_by_key(|file| &file.stream.path);
    for file in files {
        for (logged, stamp, line) in &file.stream.boots {
            let full = || by_short_name.get(logged.as_str()).copied();
            let host = if file.place.host.is_empty() { full().unwrap_or(logged) } else { &file.place.host };
            let time = file.timing.to_utc(stamp.clock, Default::default(), stamp.seconds);
            signs.extend(time.map(|time| (host, time, Sign::Mark { path: &file.stream.path, line: *line })));
        }
    }
    for placed in case.series.iter().filter(|placed| placed.last.is_some()) {
        if case.purpose(placed).is_some_and(marks_boot) {
            let host = placed.place().host.as_str();
            signs.extend(placed.events.iter().map(|event| (host, event.second, Sign::Kernel(placed))));
        }
    }
    signs
}
