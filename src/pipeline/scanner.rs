//! Runs the stages in order: from paths to a report.

use std::{
    io::Read,
    mem::ManuallyDrop,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{options::Options, threads};
use crate::{
    aggregate::{fold::Fold, tally::Tally},
    catalogue::Catalogue,
    decode::frame::framer::Framer,
    detect::{documents::checks, matches::MatchCache, prefilter::Prefilter},
    diagnose::{Baseline, diagnose},
    input::reader::{Input, Reader},
    report::Report,
    resolve::{case::Case, snapshots},
};

/// Scans cases with one catalogue. It may be shared between threads.
#[derive(Clone)]
pub struct Scanner<'a> {
    pub(crate) catalogue: &'a Catalogue,
    pub(crate) prefilter: Arc<Prefilter>,
    pub(crate) options: Options,
}

impl<'a> Scanner<'a> {
    /// A scanner that uses every core, and alarms on errors and worse.
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self::with_options(catalogue, Options::default())
    }

    /// A scanner that goes by all the flags.
    pub(crate) fn with_options(catalogue: &'a Catalogue, options: Options) -> Self {
        Self { catalogue, prefilter: Arc::new(Prefilter::new(catalogue)), options }
    }

    /// Sets how many threads one scan uses. The report is the same with any number.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = threads.max(1);
        self
    }

    /// States a fact, such as `("openshift", "4.12.3")`, which overrides what the logs say.
    #[must_use]
    pub fn fact(mut self, name: &str, value: &str) -> Self {
        self.options.facts.push((name.into(), value.into()));
        self
    }

    /// Scans files, folders and archives as one case; `-` is standard input. What cannot be read
    /// is among the report's gaps.
    pub fn scan_paths<P: AsRef<Path>>(&self, paths: &[P]) -> Report {
        self.report(&self.tally_paths(paths))
    }

    /// The same for a process that is about to end, where freeing the tally piece by piece would only delay that.
    pub(crate) fn scan_last_paths(&self, paths: &[PathBuf]) -> Report {
        self.report(&ManuallyDrop::new(self.tally_paths(paths)))
    }

    /// Scans a bundle for another case to be compared with.
    pub(crate) fn scan_baseline(&self, path: &Path) -> Baseline {
        let (tally, settings) = (self.tally_paths(&[path]), self.options.for_resolve());
        let case = Case::new(self.catalogue, &settings, &tally);
        Baseline::of_case(&case, diagnose(&case, &self.options.for_diagnose()))
    }

    pub(super) fn tally_paths<P: AsRef<Path>>(&self, paths: &[P]) -> Tally {
        // Sorted, so that their order makes no difference.
        let mut paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        paths.sort();
        paths.dedup();
        let names = paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        self.tally(names, |reader| paths.iter().for_each(|path| reader.path(path)))
    }

    /// Scans one log or archive as a case, under the name that its evidence is to have.
    pub fn scan_reader(&self, name: &str, mut input: impl Read) -> Report {
        self.report(&self.tally_reader(name, &mut input))
    }

    /// What [`Self::scan_reader`] has before its diagnosis.
    pub(crate) fn tally_reader(&self, name: &str, input: &mut dyn Read) -> Tally {
        self.tally(vec![name.into()], |reader| reader.pipe(name, input))
    }

    fn tally(&self, inputs: Vec<String>, read: impl FnOnce(&mut Reader)) -> Tally {
        let mut layout = Default::default();
        let mut fold = threads::run(self.catalogue, self.prefilter.clone(), &self.options, |sink| {
            let Options { limits, chunk_size, progress, .. } = &self.options;
            let mut framer = Framer::new(*limits, *chunk_size, sink);
            let mut frame = |input: Input| framer.take(input);
            let mut reader = Reader::new(*limits, progress, &mut frame);
            read(&mut reader);
            layout = reader.layout;
        });
        (fold.table.tally.inputs, fold.table.tally.layout) = (inputs, layout);
        self.look_back(&mut fold);
        fold.finish()
    }

    /// Checks need joins and the time of collection, and a paste is known by its size, so they come when all is read.
    pub(super) fn look_back(&self, fold: &mut Fold) {
        let mut cache = MatchCache::new(self.catalogue, self.options.route, self.options.for_detect().cache_size);
        let snapshots = snapshots::of(&fold.table.tally);
        let checked = checks::run(&snapshots, &mut cache, &self.prefilter, self.options.threads);
        fold.table.tally.time_of_status = snapshots.iter().filter_map(|snapshot| snapshot.now).max();
        fold.take_checked(checked);
        std::mem::take(&mut fold.paste).settle(&mut fold.table, &mut cache, &self.prefilter);
    }

    pub(super) fn report(&self, tally: &Tally) -> Report {
        diagnose(&Case::new(self.catalogue, &self.options.for_resolve(), tally), &self.options.for_diagnose())
    }
}
