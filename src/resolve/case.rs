//! The tally with its late questions settled: which files count, whose they are, and when things happened.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{
    Settings, asides,
    bundle::Bundle,
    cluster::Cluster,
    collection,
    files::{self, File},
    filing,
    hosts::Hosts,
    index::{Index, Key},
    log_folders::is_system_log,
    runs::Runs,
    series::PlacedSeries,
    sources::{self, Source, SourceActivity},
};
use crate::{
    aggregate::tally::{Activity, Series, Tally},
    catalogue::{Catalogue, Purpose},
    data::schema::facts::FactRule,
    input::layout::last_name,
    model::{
        glob,
        place::{Place, short_name},
        stamp::Clock,
    },
    report::Kind,
};

/// All that the diagnosis may ask. Each answer covers every file of the case.
pub struct Case<'a> {
    pub catalogue: &'a Catalogue,
    pub settings: &'a Settings,
    pub tally: &'a Tally,
    /// By their roots.
    pub bundles: BTreeMap<&'a str, Bundle>,
    pub cluster: Cluster<'a>,
    pub runs: Runs<'a>,
    pub hosts: Hosts,
    /// By stream; none for a file that turned out not to be evidence.
    pub files: Vec<Option<File<'a>>>,
    /// By path and line, so that the order in which files came makes no difference.
    pub series: Vec<PlacedSeries<'a>>,
    pub sources: HashMap<Source, SourceActivity<'a>>,
    pub assumptions: BTreeSet<String>,
    /// When it was collected, or else where its logs and objects end.
    end: Option<i64>,
    /// By folder such as `/var/log`: until when its system's logs go on.
    pub(super) folder_ends: HashMap<&'a str, i64>,
    /// The positions in `series` of further evidence and of recoveries.
    pub(super) evidence: Index<Key, usize>,
}

impl<'a> Case<'a> {
    /// Settles the tally.
    pub fn new(catalogue: &'a Catalogue, settings: &'a Settings, tally: &'a Tally) -> Self {
        let bundles = collection::read_all(tally);
        let cluster = Cluster::new(tally.health.iter().map(|(_, health)| health));
        let files = files::settle(tally, &bundles, &cluster, settings);
        let mut hosts = hosts_of(tally, &files, &cluster);

        let source_of = |it: &Activity, file: &File| {
            Source::new(file.place_at(it.passage).clone(), &it.host, file, &cluster, &hosts)
        };
        let collected = |file: &File| bundles.get(file.root?)?.collected;
        let (mut sources, mut assumptions) = sources::gather((tally, &files), source_of, collected, settings);
        for (root, _) in bundles.iter().filter(|(_, bundle)| bundle.is_superseded) {
            let name = last_name(root);
            assumptions.insert(format!("{name} is older than the bundle around it, and was taken as history"));
        }
        let end = bundles.values().filter_map(|bundle| bundle.collected).max();
        let end = end.or_else(|| sources::end_of_case(&sources, tally.time_of_status));
        sources::trust_containers(&mut sources, end);

        let place = |series: &'a Series| {
            // A version that was printed before the window still holds in it.
            let purpose = series.rule.map(|rule| catalogue.rules[rule].purpose);
            let is_version = matches!(purpose, Some(Purpose::FactRule { tells: FactRule::Version(_), .. }));
            let window = if is_version { i64::MIN..=*settings.window().end() } else { settings.window() };
            PlacedSeries::new(series, files[series.stream].as_ref()?, window, &cluster, &mut hosts)
        };
        let mut series: Vec<PlacedSeries> = tally.series.iter().filter_map(place).collect();
        series.sort_by_key(|placed| (placed.path, placed.tallied.first.line));
        assumptions.extend(asides::remove(catalogue, &mut series));
        mark_last_trouble(catalogue, &mut series);

        let (evidence, folder_ends) = (filing::index(catalogue, &series), folder_ends(&files, settings));
        Self {
            catalogue,
            settings,
            tally,
            bundles,
            cluster,
            runs: Runs::new(&tally.health),
            hosts,
            files,
            series,
            sources,
            assumptions,
            end,
            folder_ends,
            evidence,
        }
    }

    /// The time that the series is judged against: its bundle's collection, or else the end of the case.
    pub fn now(&self, placed: &PlacedSeries) -> Option<i64> {
        let now = self.bundle_of(placed).and_then(|bundle| bundle.collected).or(self.end)?;
        Some(now.min(*self.settings.window().end()))
    }

    /// Whether any file holds a log's lines or a cluster's objects, and not only settings.
    pub fn has_records(&self) -> bool {
        self.files.iter().flatten().any(|file| file.stream.has_records)
    }

    /// The file that the series stands in.
    pub fn file_of(&self, placed: &PlacedSeries) -> &File<'a> {
        self.files[placed.tallied.stream].as_ref().expect("only files that count have their series placed")
    }

    /// Whether the series stands in a bundle or a dump that was collected from a cluster.
    pub fn is_from_cluster(&self, placed: &PlacedSeries) -> bool {
        self.is_in_dump(placed) || self.tally.layout.bundle(placed.path).is_some_and(|(_, kind)| !kind.of_host)
    }

    /// Whether the series stands in the cluster's part of a file that has several containers' logs.
    pub fn is_in_dump(&self, placed: &PlacedSeries) -> bool {
        let file = self.file_of(placed);
        !file.stream.sections.is_empty() && !file.is_users_own(placed.tallied.passage)
    }

    /// Every host that is known.
    pub fn host_names(&self) -> BTreeSet<&str> {
        let places = self.sources.keys().map(|source| &source.place).chain(self.series.iter().map(PlacedSeries::place));
        let names = places.map(|place| place.host.as_str()).chain(self.cluster.nodes.keys().copied());
        names.filter(|name| !name.is_empty()).collect()
    }

    /// When the latest bundle was collected.
    pub fn collected(&self) -> Option<i64> {
        self.bundles.values().filter_map(|bundle| bundle.collected).max()
    }

    /// The bundle that the series stands in, if anything is known of it.
    pub fn bundle_of(&self, placed: &PlacedSeries) -> Option<&Bundle> {
        self.bundles.get(self.file_of(placed).root?)
    }

    /// None for an unexplained error.
    pub fn purpose(&self, placed: &PlacedSeries) -> Option<Purpose> {
        placed.tallied.rule.map(|rule| self.catalogue.rules[rule].purpose)
    }

    /// Whether a check found it, and not the words of a message.
    pub fn is_from_check(&self, placed: &PlacedSeries) -> bool {
        placed.tallied.rule.is_some_and(|rule| self.catalogue.rules[rule].is_check)
    }

    /// Whether `--host` and `--namespace` let the series through. What names no host may be on any.
    pub fn is_selected(&self, placed: &PlacedSeries) -> bool {
        let Place { host, namespace, .. } = placed.place();
        let namespaces = &self.settings.namespaces;
        (host.is_empty() || self.is_selected_host(host))
            && (namespaces.is_empty() || placed.tallied.is_overflow || glob::any_matches(namespaces, namespace))
    }

    /// Whether `--host` lets the host through, under any of its spellings.
    pub fn is_selected_host(&self, host: &str) -> bool {
        let (globs, short) = (&self.settings.hosts, short_name(host));
        let is_spelling = globs.iter().any(|glob| self.hosts.canonical(glob.as_str()) == host);
        globs.is_empty() || is_spelling || glob::any_matches(globs, host) || glob::any_matches(globs, short)
    }

    /// Whether the series' times may be hours out.
    pub fn is_zone_assumed(&self, placed: &PlacedSeries) -> bool {
        placed.tallied.clock != Clock::Utc && self.file_of(placed).timing.assumed_zone.is_some()
    }
}

/// The name on a line counts only where the file's place gives none.
fn hosts_of(tally: &Tally, files: &[Option<File>], cluster: &Cluster) -> Hosts {
    let logged = tally.activities.iter().map(|activity| (activity.stream, &*activity.host));
    let logged = logged.chain(tally.series.iter().map(|series| (series.stream, &*series.host)));
    let logged = logged.filter(|&(stream, _)| files[stream].as_ref().is_some_and(|file| file.place.host.is_empty()));
    let placed = files.iter().flatten().map(|file| file.place.host.as_str());
    Hosts::new(cluster.nodes.keys().copied(), logged.map(|(_, host)| host).chain(placed))
}

fn folder_ends<'a>(files: &[Option<File<'a>>], settings: &Settings) -> HashMap<&'a str, i64> {
    let mut ends = HashMap::new();
    for file in files.iter().flatten().filter(|file| is_system_log(&file.stream.path)) {
        if let Some((folder, end)) = file.folder.zip(file.end) {
            let known = ends.entry(folder).or_insert(i64::MIN);
            *known = end.min(*settings.window().end()).max(*known);
        }
    }
    ends
}

fn mark_last_trouble(catalogue: &Catalogue, series: &mut [PlacedSeries]) {
    let log = |it: &Series| (it.stream, it.passage.section);
    let is_fault = |rule| catalogue.raised_by(rule).is_some_and(|id| catalogue.pattern(id).kind != Kind::Noise);
    let mut last_lines: HashMap<_, u64> = HashMap::new();
    for tallied in series.iter().map(|placed| placed.tallied).filter(|it| it.rule.is_none_or(is_fault)) {
        last_lines
            .entry(log(tallied))
            .and_modify(|line| *line = tallied.last.line.max(*line))
            .or_insert(tallied.last.line);
    }
    for placed in series {
        placed.is_last_trouble = last_lines.get(&log(placed.tallied)) == Some(&placed.tallied.last.line);
    }
}
