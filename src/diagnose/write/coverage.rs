//! How much of the case was seen: totals, gaps, and signs that the input was cut short.

use std::collections::BTreeSet;

use crate::{
    aggregate::tally::Stream,
    catalogue::Purpose,
    data::{OBJECTS, schema::facts::FactRule},
    input::layout::Role,
    model::glob,
    report::{Checked, Gap, GapKind, Totals},
    resolve::case::Case,
};

const MAX_LISTED: usize = 200;

/// How much was read.
pub fn totals(case: &Case) -> Totals {
    let counts = |stream: &&Stream| stream.has_records || stream.lines == 0 || stream.is_named && stream.is_whole_file;
    let streams = || case.files.iter().flatten().map(|file| file.stream).filter(counts);
    Totals {
        files: streams().filter(|stream| stream.part.is_none()).count() as u64,
        bytes: streams().map(|stream| stream.bytes).sum(),
        lines: streams().map(|stream| stream.lines).sum(),
        unrecognised: case.tally.unrecognised,
        hosts: case.host_names().len() as u64,
    }
}

/// The kinds that were checked.
pub fn checked(case: &Case) -> Vec<Checked> {
    case.tally.checked.iter().map(|(kind, &count)| Checked { kind: kind.clone(), count }).collect()
}

/// The kinds that a check is about and that the case lacks, though it has their like.
pub fn unchecked(case: &Case) -> Vec<String> {
    let is_checked = |kind: &String| case.tally.checked.contains_key(kind);
    if case.tally.checked.is_empty() {
        return Vec::new();
    }
    let expected = OBJECTS.families.values().filter(|family| family.iter().any(is_checked)).flatten();
    expected.filter(|kind| !is_checked(kind) && case.catalogue.checks().subjects.contains(*kind)).cloned().collect()
}

/// What could not be read of the files that count. A case with no log lines is a gap too.
pub fn gaps(case: &Case) -> Vec<Gap> {
    let tally = case.tally;
    let counts = |gap: &&Gap| {
        let is_folder = || gap.kind == GapKind::Unreadable && std::path::Path::new(&gap.path).extension().is_none();
        let is_document = || tally.layout.whole_file(&gap.path).is_some_and(|file| !file.form.is_general);
        tally.inputs.contains(&gap.path) || tally.layout.role(&gap.path) != Role::Skip || is_document() || is_folder()
    };
    let mut gaps: Vec<Gap> = tally.gaps.iter().filter(counts).cloned().collect();
    // One error passes up through every archive around it, and the innermost path says most.
    gaps.dedup_by(|outer, inner| {
        outer.reason == inner.reason && inner.path.strip_prefix(&outer.path).is_some_and(|rest| rest.starts_with('!'))
    });
    let everything = tally.inputs.join(", ");
    if tally.further_gaps > 0 {
        gaps.push(Gap::new(
            &everything,
            GapKind::Damaged,
            format!("{} further gaps are not listed", tally.further_gaps),
        ));
    }
    let is_raised =
        || case.series.iter().any(|it| it.tallied.rule.and_then(|rule| case.catalogue.raised_by(rule)).is_some());
    if gaps.is_empty() && !case.has_records() && !is_raised() {
        if tally.checked.is_empty() {
            gaps.push(Gap::new(everything, GapKind::Empty, "there are no log lines in it"));
        } else if !tally.streams.iter().all(|stream| stream.is_named) {
            gaps.push(Gap::new(everything, GapKind::Empty, "it holds settings or certificates, but no log lines"));
        }
    }
    gaps
}

/// The signs that the input was cut short, or that a filter leaves nothing of it.
pub fn incomplete(case: &Case) -> Vec<String> {
    let mut signs = BTreeSet::new();
    for (root, _) in case.bundles.iter().filter(|(_, bundle)| bundle.is_cut_short) {
        signs.insert(format!("{root}timestamp: the collection started and did not finish"));
    }
    for file in case.files.iter().flatten().filter(|file| file.stream.is_cut_short) {
        signs.insert(format!("{}: an Ansible run has no recap", file.stream.path));
    }
    for placed in &case.series {
        let sign = match case.purpose(placed) {
            Some(Purpose::FactRule { tells: FactRule::Dropped, .. }) => "the logger dropped entries",
            Some(Purpose::FactRule { tells: FactRule::Waiting, .. }) if !case.has_result_below(placed) => {
                "the log ends while the installer is still waiting"
            }
            _ => continue,
        };
        signs.insert(format!("{}: {sign}", placed.path));
    }
    if case.sources.is_empty()
        && !case.tally.activities.is_empty()
        && case.settings.since.or(case.settings.until).is_some()
    {
        signs.insert("--since and --until leave no dated record".into());
    }
    let hosts = case.host_names();
    if !case.settings.hosts.is_empty() && !hosts.iter().any(|host| case.is_selected_host(host)) {
        signs.insert("--host matches no host in the input".into());
    }
    let places =
        case.files.iter().flatten().map(|file| &file.place).chain(case.series.iter().map(|placed| placed.place()));
    let mut namespaces = places.map(|place| &place.namespace);
    if !case.settings.namespaces.is_empty()
        && !namespaces.any(|name| glob::any_matches(&case.settings.namespaces, name))
    {
        signs.insert("--namespace matches no namespace in the input".into());
    }
    signs.into_iter().take(MAX_LISTED).collect()
}
