//! Versions and other facts, from the user, the bundle and what programs print of themselves.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::case::Case;
use crate::{
    catalogue::Purpose,
    data::{FACTS, schema::facts::FactRule},
    detect::documents::health::Health,
    model::{stamp::moment, text::named},
    report::Fact,
};

const MAX_REPORTED: usize = 400;

/// Who says so, most trusted first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FactSource {
    User,
    Bundle,
    Log,
}

/// All that is known of the case's components.
pub struct Facts {
    by_name: BTreeMap<String, Vec<(FactSource, Fact)>>,
    versions: HashMap<String, Versions>,
}

/// What is said of one component's version.
#[derive(Default)]
struct Versions {
    anywhere: Option<Claim>,
    /// By those who name no host.
    everywhere: Option<Claim>,
    by_host: HashMap<String, Option<Claim>>,
}

/// The word of the most trusted source, which is none if it contradicts itself.
type Claim = (FactSource, Option<String>);

fn combine(known: Option<Claim>, other: Option<Claim>) -> Option<Claim> {
    match (known, other) {
        (Some((source, ours)), Some((other, theirs))) if source == other => {
            let sorted = ours.zip(theirs).map(|(a, b)| if a < b { (a, b) } else { (b, a) });
            // `4.8` does not contradict `4.8.12`.
            let goes_on = |rest: &str| rest.is_empty() || rest.starts_with(['.', '+']);
            let agreed = sorted.filter(|(short, long)| long.strip_prefix(short.as_str()).is_some_and(goes_on));
            Some((source, agreed.map(|(_, long)| long)))
        }
        (known, other) => known.into_iter().chain(other).min(),
    }
}

impl Versions {
    fn new(facts: &[(FactSource, Fact)]) -> Self {
        let mut versions = Self::default();
        for (source, fact) in facts {
            let own = match &fact.host {
                Some(host) => versions.by_host.entry(host.clone()).or_default(),
                None => &mut versions.everywhere,
            };
            for claim in [own, &mut versions.anywhere] {
                *claim = combine(claim.take(), Some((*source, Some(fact.value.clone()))));
            }
        }
        versions
    }
}

/// What is known of a component's version.
pub enum Known {
    Version(String),
    Conflicting,
    Nothing,
}

impl Facts {
    /// Those that a pattern asks for, or that every report lists.
    pub fn new(case: &Case) -> Self {
        let components = case.catalogue.entries.iter().flat_map(|entry| entry.outline.components.iter());
        let wanted: BTreeSet<&str> = components.chain(FACTS.reported.iter().map(String::as_str)).collect();
        Self::gather(case, |name| wanted.contains(name))
    }

    /// Every fact and package, to compare two cases by. Those that only a log tells have no path.
    pub fn inventory(case: &Case) -> Vec<Fact> {
        let all = Self::gather(case, |_| true).by_name.into_values().flatten();
        all.map(|(source, fact)| Fact { path: fact.path.filter(|_| source != FactSource::Log), ..fact }).collect()
    }

    fn gather(case: &Case, is_wanted: impl Fn(&str) -> bool) -> Self {
        let mut by_name: BTreeMap<String, Vec<_>> = BTreeMap::new();
        let mut add = |origin, name: &str, value: &str, host: &str, path: Option<&str>| {
            if origin == FactSource::User || is_wanted(name) {
                let (host, path) = (named(case.hosts.canonical(host)), path.map(str::to_owned));
                by_name
                    .entry(name.into())
                    .or_default()
                    .push((origin, Fact { name: name.into(), value: value.into(), host, path }));
            }
        };
        for (name, value) in &case.settings.facts {
            add(FactSource::User, name, value, "", None);
        }
        for (root, bundle) in &case.bundles {
            let collected =
                bundle.collected.map(|time| moment(time).to_rfc3339_opts(chrono::SecondsFormat::Secs, true));
            let own = [("host", named(&bundle.host)), ("collected", collected)];
            own.iter().filter_map(|(name, value)| Some((name, value.as_ref()?))).for_each(|(name, value)| {
                add(FactSource::Bundle, name, value, &bundle.host, Some(root.trim_end_matches(['/', '!'])));
            });
            bundle.facts.iter().for_each(|(name, value, path)| {
                let own = case.tally.layout.place(path).host;
                add(FactSource::Bundle, name, value, if own.is_empty() { &bundle.host } else { &own }, Some(path));
            });
        }
        for (stream, health) in &case.tally.health {
            if let (Health::Fact { name, value, host }, Some(file)) = (health, &case.files[*stream]) {
                add(FactSource::Bundle, name, value, host.as_deref().unwrap_or_default(), Some(&file.stream.path));
            }
        }
        for placed in case.series.iter().filter(|placed| !placed.tallied.is_overflow) {
            if let Some(Purpose::FactRule { tells: FactRule::Version(name), .. }) = case.purpose(placed) {
                let host = if FACTS.case_wide.contains(name) { "" } else { &placed.place().host };
                add(FactSource::Log, name, &placed.tallied.key, host, Some(placed.path));
            }
        }
        for rule in &FACTS.derived {
            let fitting =
                by_name.get(&rule.from).into_iter().flatten().filter(|(_, fact)| rule.when.matches(&fact.value));
            let derived: Vec<_> =
                fitting.map(|(source, fact)| (*source, Fact { name: rule.fact.clone(), ..fact.clone() })).collect();
            by_name.entry(rule.fact.clone()).or_default().extend(derived);
        }
        by_name.values_mut().for_each(keep_most_trusted);
        Self { versions: by_name.iter().map(|(name, facts)| (name.clone(), Versions::new(facts))).collect(), by_name }
    }

    /// The component's version on a host, or anywhere if the host is not known.
    pub fn version(&self, component: &str, host: Option<&str>) -> Known {
        let Some(Versions { anywhere, everywhere, by_host }) = self.versions.get(component) else {
            return Known::Nothing;
        };
        let here = host.and_then(|host| combine(everywhere.clone(), by_host.get(host).cloned().flatten()));
        match here
            .or_else(|| anywhere.clone().filter(|_| host.is_none() || FACTS.case_wide.iter().any(|it| it == component)))
        {
            Some((_, Some(version))) => Known::Version(version),
            Some((_, None)) => Known::Conflicting,
            None => Known::Nothing,
        }
    }

    /// As a report lists them, the best known first.
    pub fn into_reported(self) -> Vec<Fact> {
        let mut facts: Vec<Fact> = self.by_name.into_values().flatten().map(|(_, fact)| fact).collect();
        facts.sort_by_key(|fact| rank(&fact.name));
        facts.truncate(MAX_REPORTED);
        facts
    }
}

/// Where a fact of this name stands in a list, the best known first.
pub fn rank(name: &str) -> usize {
    FACTS.reported.iter().position(|known| *known == name).unwrap_or(usize::MAX)
}

/// Drops repeats, and what a more trusted source overrules.
fn keep_most_trusted(facts: &mut Vec<(FactSource, Fact)>) {
    facts.sort();
    facts.dedup_by(|next, kept| (&next.1.value, &next.1.host) == (&kept.1.value, &kept.1.host));
    let mut best: BTreeMap<Option<String>, FactSource> = BTreeMap::new();
    facts.retain(|(origin, fact)| {
        let overall = best.get(&None).copied().unwrap_or(*origin);
        *origin <= overall.min(*best.entry(fact.host.clone()).or_insert(*origin))
    });
}

#[cfg(test)]
mod tests {
    use super::FactRule;
    use crate::{Catalogue, Scanner, data::FACTS, report::State};

    #[test]
    fn each_example_tells_what_it_should() {
        let catalogue = Catalogue::empty();
        for message in &FACTS.messages {
            let scan = |log: &str| Scanner::new(&catalogue).threads(1).scan_reader("log", log.as_bytes());
            let report = scan(&message.example);
            let is_told = match &message.tells {
                FactRule::Version(name) => {
                    report.facts.iter().any(|fact| (&fact.name, Some(&fact.value)) == (name, message.value.as_ref()))
                }
                FactRule::Change { .. } => report.changes.iter().map(|it| &it.what).eq(&message.value),
                FactRule::SectionStart | FactRule::SectionEnd => {
                    let start = "==== START logs for container app of pod shop/web-1 ====";
                    let report = scan(&format!("{start}\n{}\nERROR the gadget failed", message.example));
                    report.unexplained[0].evidence[0].pod.as_deref() != Some("web-1")
                }
                FactRule::Dropped | FactRule::Waiting => !report.incomplete.is_empty(),
                FactRule::NotCollected => {
                    let report =
                        scan(&format!("==== START logs for container app of pod shop/web-1 ====\n{}", message.example));
                    report.unexplained.is_empty() && report.assumptions[0].contains(&message.example)
                }
                FactRule::Success => {
                    let prefix = message.example.split_inclusive("]: ").next().filter(|it| it.ends_with("]: "));
                    let words = message.of.first().map_or("the gadget failed", String::as_str);
                    let log = format!("{}ERROR {words}\n{}", prefix.unwrap_or(""), message.example);
                    scan(&log).unexplained[0].state == State::Past
                }
            };
            assert!(is_told, "{}", message.example);
        }
    }
}
