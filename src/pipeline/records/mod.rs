//! `--records`: a scan that keeps the records which are asked for, and gives them back in the order of time.
//!
//! The input is read once. Workers list what may be wanted, and the fold spools it; once the case's zones, hosts and
//! findings are known, `select` drops the rest and `sorted` merges what is left, all within a bound on memory.

mod select;
mod sorted;

use std::{io, path::PathBuf, sync::Arc};

use self::{select::Selection, sorted::Sorted};
use super::{options::Options, scanner::Scanner};
use crate::{
    catalogue::Catalogue,
    detect::listing::query::{Grep, Query},
    diagnose::diagnose_with_series,
    model::record::Level,
    report::{Evidence, Report},
    resolve::{case::Case, placer::Placer},
};

/// One record, as it is shown.
pub struct Shown {
    pub evidence: Evidence,
    pub level: Level,
    /// It was not asked for, but stands near one that was.
    pub is_context: bool,
}

/// The records of a case that a query asks for.
pub struct Records<'a> {
    /// The report of the scan that found them.
    pub report: Report,
    placer: Placer<'a>,
    sorted: Sorted,
}

impl Records<'_> {
    /// All of them in order. It may be called again.
    pub fn iter(&self) -> impl Iterator<Item = io::Result<Shown>> {
        self.sorted.merged().map(|kept| {
            kept.map(|kept| Shown {
                level: kept.record.level,
                is_context: !kept.record.is_candidate,
                evidence: self.placer.evidence(kept.stream, kept.record),
            })
        })
    }

    /// Every host of the case, whether or not a record of it is asked for.
    pub fn hosts(&self) -> &[&str] {
        &self.placer.names
    }
}

/// Scans the paths as one case, and hands its records to `take`. It fails only if the temporary file does.
pub fn list<T>(
    catalogue: &Catalogue,
    options: Options,
    paths: &[PathBuf],
    mut query: Query,
    take: impl FnOnce(&Records) -> T,
) -> io::Result<T> {
    // Only a finding needs the patterns, and the scan is faster without them.
    let of_grep = query.grep.as_ref().filter(|_| query.findings.is_none()).and_then(Grep::as_pattern);
    query.is_grep_a_rule = of_grep.is_some();
    let light = Catalogue::new(Vec::from_iter(of_grep));
    let catalogue = if query.findings.is_some() { catalogue } else { &light };
    let options = Options { query: Some(Arc::new(query)), ..options };
    let (placing, judging) = (options.for_resolve(), options.for_diagnose());
    let mut tally = Scanner::with_options(catalogue, options).tally_paths(paths);
    let listing = tally.listing.take().expect("a scan with a query has a listing");
    let case = Case::new(catalogue, &placing, &tally);
    let placer = Placer::new(&case);

    let (report, reported) = diagnose_with_series(&case, &judging);
    let sorted = Selection::run(listing, &reported, &placer, placing.is_redacted)?;
    Ok(take(&Records { report, placer, sorted }))
}
