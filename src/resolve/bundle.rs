//! What a bundle's small files say of it: host, zone, time of collection, packages.

use crate::{
    data::FACTS,
    input::layout::FactFile,
    model::{
        place::is_anonymous,
        stamp::{self, Clock, QUARTER},
        zone::Zone,
    },
};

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

/// A `timestamp` file has a line for each start and each end.
pub fn times(content: &[u8]) -> Vec<i64> {
    content.split(|&byte| byte == b'\n').filter_map(|line| Some(stamp::iso(line).ok()?.1.seconds)).collect()
}

#[derive(Default)]
struct Clocks {
    local: Option<i64>,
    date: Option<i64>,
    named: Option<Zone>,
}

impl Bundle {
    /// From the path, sort and content of each small file.
    pub fn new(mut files: Vec<(&str, FactFile, &[u8])>) -> Self {
        files.sort_by_key(|file| file.0);
        let (mut bundle, mut clocks) = (Self::default(), Clocks::default());
        for (path, file, content) in files {
            bundle.read(path, file, content, &mut clocks);
        }
        bundle.settle(clocks);
        bundle
    }

    fn read(&mut self, path: &str, file: FactFile, content: &[u8], clocks: &mut Clocks) {
        let (text, labels) = (String::from_utf8_lossy(content), &FACTS.labels);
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
                let name = after(&labels.zone).and_then(|zone| zone.split(' ').next());
                clocks.named = name.and_then(|name| name.parse().ok());
                name.into_iter().for_each(|name| fact("timezone", name));
                let now = after(&labels.utc).and_then(|time| stamp::weekday_first(time.as_bytes()).ok());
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
                let bare = text.lines().next().filter(|_| path.ends_with(&labels.bare_release));
                bare.into_iter().for_each(|name| fact("os", name));
                for (name, label) in &labels.release {
                    after(label).into_iter().for_each(|value| fact(name, value));
                }
            }
            FactFile::Rpms => {
                text.lines().filter_map(rpm).for_each(|(name, version)| package(name, version, &mut fact))
            }
            FactFile::Debs => {
                for mut columns in
                    text.lines().filter_map(|line| line.strip_prefix(&labels.installed)).map(str::split_whitespace)
                {
                    columns
                        .next()
                        .zip(columns.next())
                        .into_iter()
                        .for_each(|(name, version)| package(name, version, &mut fact));
                }
            }
            FactFile::FailedUnits if text.contains(&labels.units_listed) => {
                let units = text.split_whitespace().filter_map(|word| word.strip_suffix(&labels.service));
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
            let offset = (local - utc + QUARTER / 2).div_euclid(QUARTER) * QUARTER;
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
