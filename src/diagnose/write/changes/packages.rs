//! When packages were changed, by a sosreport's list of RPMs and the logs of yum and dpkg.

use std::{collections::HashMap, sync::LazyLock};

use chrono::Datelike;

use super::step::{Proof, Step};
use crate::{
    data::{FACTS, regex},
    input::layout::FactFile,
    model::{
        regex::Regex,
        stamp::{self, Clock, DAY, moment},
        zone::Zone,
    },
    resolve::{bundle, case::Case},
};

/// By so much a clock may have been set back between two lines.
const SLACK: i64 = DAY;

/// A step for each package that was installed, updated or removed.
pub fn steps<'a>(case: &'a Case) -> Vec<Step<'a>> {
    let mut steps = installed(case);
    steps.extend(logged(case, &steps));
    steps
}

fn installed<'a>(case: &'a Case) -> Vec<Step<'a>> {
    let mut lists: Vec<_> = case.tally.fact_files.iter().filter(|(_, file, _)| *file == FactFile::Rpms).collect();
    lists.sort_by_key(|(path, ..)| path);
    let mut steps = Vec::new();
    for (path, _, content) in lists {
        let of_host = case.tally.layout.bundle(path).filter(|(_, kind)| kind.of_host);
        let Some(bundle) = of_host.and_then(|(root, _)| case.bundles.get(root)) else { continue };
        if bundle.facts.iter().any(|(name, ..)| FACTS.of_images.contains(name)) {
            continue;
        }
        let zone = case.settings.zone.as_ref().or(bundle.zone.as_ref()).unwrap_or(&Zone::UTC);
        let step = |(line, text): (u64, &'a [u8])| {
            let text = str::from_utf8(text).ok()?.trim();
            let ((name, version), (_, date)) = (bundle::rpm(text)?, text.split_once(char::is_whitespace)?);
            let (_, date) = stamp::date_command(date.trim_start().as_bytes()).ok()?;
            Some(Step {
                host: case.hosts.canonical(&bundle.host),
                kind: "package",
                what: &FACTS.updated,
                time: zone.to_utc(date.seconds),
                subject: format!("{name} {version}"),
                proof: Proof::Listed { path, line, text },
            })
        };
        steps.extend((1..).zip(content.split(|&byte| byte == b'\n')).filter_map(step));
    }
    steps
}

/// `yum.log` has no years. Going back from the collection, a package that is still `listed` tells its own, and any other
/// line is the latest that it can be.
fn logged<'a>(case: &'a Case, listed: &[Step]) -> Vec<Step<'a>> {
    let listed: HashMap<_, _> = listed.iter().map(|step| ((step.host, step.subject.as_str()), step.time)).collect();
    let mut steps = Vec::new();
    for (path, _, content) in case.tally.fact_files.iter().filter(|(_, file, _)| *file == FactFile::PackageLog) {
        let bundle = case.tally.layout.bundle(path).and_then(|(root, _)| case.bundles.get(root));
        let host = bundle.map_or("", |bundle| case.hosts.canonical(&bundle.host));
        let zone = case.settings.zone.as_ref().or(bundle.and_then(|it| it.zone.as_ref())).unwrap_or(&Zone::UTC);
        let mut latest = bundle.and_then(|bundle| bundle.collected);
        let lines: Vec<_> = (1..).zip(content.split(|&byte| byte == b'\n')).collect();
        let step = |(line, text): (u64, &'a [u8])| {
            let text = text.trim_ascii();
            let (said, stamp) = stamp::syslog(text).or_else(|_| stamp::iso(text)).ok()?;
            let (what, subject) = change(str::from_utf8(said).ok()?)?;
            let time = if stamp.clock == Clock::Yearless {
                let bound = SLACK + listed.get(&(host, subject.as_str())).map_or(latest?, |&time| time).min(latest?);
                let year = moment(bound).year();
                let times = [year, year - 1].map(|year| zone.to_utc(stamp::in_year(stamp.seconds, year)));
                *latest.insert(times.into_iter().find(|&time| time <= bound)?)
            } else {
                zone.to_utc(stamp.seconds)
            };
            let proof = Proof::Listed { path, line, text: str::from_utf8(text).ok()? };
            Some(Step { host, kind: "package", what, time, subject, proof })
        };
        steps.extend(lines.into_iter().rev().filter_map(step));
    }
    steps
}

/// The words for what a line says was done, and the package with its version.
fn change(said: &str) -> Option<(&'static str, String)> {
    static FORMS: LazyLock<Vec<Regex>> =
        LazyLock::new(|| FACTS.package_log.iter().map(|form| regex::compile(&form.regex)).collect());
    FORMS.iter().zip(&FACTS.package_log).find_map(|(regex, form)| {
        let found = regex.captures_iter(said).next()?;
        Some((form.what.as_str(), found.interpolate_string(said, "$name $version")))
    })
}
