//! What a bundle's small files say of it: host, zone, time of collection, packages.

use std::collections::{BTreeMap, HashSet};

use chrono::NaiveDateTime;

use crate::{
    aggregate::tally::Tally,
    data::{BUNDLES, FACTS},
    input::layout::{FactFile, last_name},
    model::{
        place::is_anonymous,
        stamp::{self, Clock},
        zone::Zone,
    },
};

/// Bundles that are closer in time than this are parts of one collection.
const ONE_COLLECTION: i64 = 600;

/// What is known of one bundle as a whole.
#[derive(Debug, Default)]
pub struct Bundle {
    pub host: String,
    pub zone: Option<Zone>,
    /// The zone is only the offset at collection, which is wrong across a change of the clocks.
    pub zone_is_offset: bool,
    pub collected: Option<i64>,
    /// Name, value and the file that says so. Every package is among them.
    pub facts: Vec<(String, String, String)>,
    /// The units that had failed at collection, where the bundle lists them.
    pub failed_units: Option<Vec<String>>,
    pub is_cut_short: bool,
    /// It lies in a later bundle of its cluster, whose status replaces its own.
    pub is_superseded: bool,
}

/// By root folder.
pub fn read_all(tally: &Tally) -> BTreeMap<&str, Bundle> {
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (path, file, content) in &tally.fact_files {
        if let Some((root, kind)) = tally.layout.bundle(path) {
            files.entry(root).or_insert_with(Vec::new).push((kind.of_host, path.as_str(), *file, content.as_slice()));
        }
    }
    let read = |mut files: Vec<(bool, &str, FactFile, &[u8])>| {
        files.sort_by_key(|file| file.1);
        let (mut bundle, mut clocks) = (Bundle::default(), Clocks::default());
        for (is_of_host, path, file, content) in files {
            // Of a cluster's files, only these tell of the whole or of a node that their path names.
            let is_of_node = file == FactFile::OsRelease && !tally.layout.place(path).host.is_empty();
            if is_of_node || is_of_host != (file == FactFile::Timestamp) {
                bundle.read(path, file, content, &mut clocks);
            }
        }
        bundle.settle(clocks);
        bundle
    };
    let mut bundles: BTreeMap<&str, Bundle> = files.into_iter().map(|(root, files)| (root, read(files))).collect();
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

/// A `timestamp` file has a line for each start and each end.
fn times(content: &[u8]) -> Vec<i64> {
    content.split(|&byte| byte == b'\n').filter_map(|line| Some(stamp::iso(line).ok()?.1.seconds)).collect()
}

/// Some archives tell when they were collected only by their names.
fn time_in_name(root: &str) -> Option<i64> {
    let mut formats = BUNDLES.dated_names.iter();
    let (time, _) = formats.find_map(|format| NaiveDateTime::parse_and_remainder(last_name(root), format).ok())?;
    Some(time.and_utc().timestamp())
}

#[derive(Default)]
struct Clocks {
    local: Option<i64>,
    date: Option<i64>,
    named: Option<Zone>,
}

impl Bundle {
    fn read(&mut self, path: &str, file: FactFile, content: &[u8], clocks: &mut Clocks) {
        let text = String::from_utf8_lossy(content);
        let mut fact = |name: &str, value: &str| self.facts.push((name.into(), value.into(), path.into()));
        let after = |label: &str| {
            text.lines().find_map(|line| line.trim_start().strip_prefix(label)).map(|it| it.trim().trim_matches('"'))
        };
        match file {
            FactFile::Date => {
                // Without its zone's name, the same text reads as local time.
                let words: Vec<&str> = text.split_whitespace().collect();
                let local =
                    [words.get(..4).unwrap_or_default(), words.get(5..6).unwrap_or_default()].concat().join(" ");
                clocks.local = stamp::date_command(local.as_bytes()).ok().map(|it| it.1.seconds);
                clocks.date =
                    stamp::date_command(content).ok().filter(|it| it.1.clock == Clock::Utc).map(|it| it.1.seconds);
            }
            FactFile::DateUtc => {
                self.collected = stamp::date_command(content).ok().map(|it| it.1.seconds).or(self.collected)
            }
            FactFile::Timedatectl => {
                let name = after("Time zone:").and_then(|zone| zone.split(' ').next());
                clocks.named = name.and_then(|name| name.parse().ok());
                name.into_iter().for_each(|name| fact("timezone", name));
                let now = after("Universal time:").and_then(|time| stamp::weekday_first(time.as_bytes()).ok());
                self.collected = self.collected.or(now.map(|it| it.1.seconds));
            }
            FactFile::Localtime => self.zone = Zone::from_tzif(content),
            FactFile::Hostname => prefer_name(&mut self.host, text.trim()),
            FactFile::Uname => {
                if let ["Linux", host, kernel, _] = text.splitn(4, ' ').collect::<Vec<_>>()[..] {
                    prefer_name(&mut self.host, host);
                    fact("kernel", kernel);
                }
            }
            FactFile::OsRelease => {
                let name = after("PRETTY_NAME=").or(text.lines().next().filter(|_| path.ends_with("redhat-release")));
                name.into_iter().for_each(|name| fact("os", name));
                after("OPENSHIFT_VERSION=").into_iter().for_each(|version| fact("openshift", version));
            }
            FactFile::Rpms => {
                text.lines().filter_map(rpm).for_each(|(name, version)| package(name, version, &mut fact))
            }
            FactFile::Debs => {
                for mut columns in text.lines().filter_map(|line| line.strip_prefix("ii ")).map(str::split_whitespace) {
                    columns
                        .next()
                        .zip(columns.next())
                        .into_iter()
                        .for_each(|(name, version)| package(name, version, &mut fact));
                }
            }
            FactFile::FailedUnits if text.contains("loaded units listed") => {
                let units = text.split_whitespace().filter_map(|word| word.strip_suffix(".service"));
                self.failed_units = Some(units.map(str::to_owned).collect());
            }
            FactFile::FailedUnits | FactFile::PackageLog => {}
            FactFile::Timestamp => {
                let times = times(content);
                (self.collected, self.is_cut_short) = (times.iter().copied().min(), times.len() % 2 == 1);
            }
        }
    }

    fn settle(&mut self, clocks: Clocks) {
        self.zone = self.zone.take().or(clocks.named);
        let from_local = self.zone.as_ref().zip(clocks.local).map(|(zone, local)| zone.to_utc(local));
        self.collected = self.collected.or(from_local).or(clocks.date);
        if let (None, Some(local), Some(utc)) = (&self.zone, clocks.local, self.collected) {
            let offset = (local - utc + 450).div_euclid(900) * 900;
            (self.zone, self.zone_is_offset) = (Some(Zone::Fixed(offset)), offset != 0);
        }
        self.collected = self.collected.or(clocks.local);
        // Several files may give one fact.
        self.facts.sort();
        let is_one_host = !self.host.is_empty();
        self.facts.dedup_by(|next, kept| is_one_host && next.0 == kept.0 && (next.1 == kept.1 || next.0 == "os"));
    }
}

/// The fullest name wins. A command that failed leaves its error in place of one.
fn prefer_name(known: &mut String, name: &str) {
    let merit = |name: &str| (!is_anonymous(name), name.len());
    if name.len() <= 255 && !name.contains(char::is_whitespace) && merit(name) > merit(known) {
        name.clone_into(known);
    }
}

/// `name-version-release.arch`, where only the name may hold hyphens.
pub fn rpm(line: &str) -> Option<(&str, &str)> {
    let (package, _architecture) = line.split_whitespace().next()?.rsplit_once('.')?;
    let name_end = package[..package.rfind('-')?].rfind('-')?;
    Some((&package[..name_end], &package[name_end + 1..]))
}

fn package(name: &str, version: &str, fact: &mut impl FnMut(&str, &str)) {
    let mut rules = FACTS.packages.iter().filter(|rule| rule.names.iter().any(|it| it == name));
    let Some(rule) = rules.find(|rule| rule.when.as_ref().is_none_or(|glob| glob.matches(version))) else {
        return fact(name, version);
    };
    let upstream = version.split('-').next().filter(|_| rule.upstream);
    rule.fact.iter().for_each(|name| fact(name, upstream.unwrap_or(version)));
}
