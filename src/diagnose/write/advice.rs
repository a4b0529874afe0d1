//! Fits a finding's steps to the case: its platform, its client, and the names that the evidence gives.

use std::collections::BTreeMap;

use crate::{
    data::{
        ADVICE,
        schema::advice::{Platform, Sign},
    },
    model::place::is_anonymous,
    report::{Fact, Finding},
    resolve::{case::Case, series::PlacedSeries, subjects},
};

/// What the case runs, going by its facts and the kinds of its documents.
pub fn platform(case: &Case, facts: &[Fact]) -> Platform {
    let has_fact =
        |name: &String, start: &str| facts.iter().any(|fact| fact.name == *name && fact.value.starts_with(start));
    let is_shown = |sign: &&Sign| {
        sign.kind.as_ref().is_none_or(|kind| case.tally.checked.contains_key(kind))
            && sign.fact.as_ref().is_none_or(|name| has_fact(name, &sign.starts))
            && sign
                .client
                .as_ref()
                .is_none_or(|name| case.tally.documents.iter().any(|it| *it.document.client == **name))
            && sign.with.as_ref().is_none_or(|name| has_fact(name, ""))
    };
    ADVICE.signs.iter().find(is_shown).map_or(Platform::Unknown, |sign| sign.platform)
}

/// `lead` is the series that the finding is worded after.
pub fn fit(finding: &mut Finding, platform: Platform, lead: &PlacedSeries) {
    let mut known_names = None;
    // A pattern that is all about another platform has matched all the same, so its steps are the best there are.
    let keeps_all = !finding.remediation.iter().any(|step| suits(step, platform));
    let text = finding.evidence.first().map_or("", |evidence| &evidence.text);
    for steps in [&mut finding.confirm, &mut finding.workaround, &mut finding.remediation] {
        steps.retain(|step| keeps_all || suits(step, platform));
        for step in steps {
            if suits(step, platform) {
                *step = for_client(step, platform);
            }
            if step.contains('<') {
                *step = with_names(step, known_names.get_or_insert_with(|| names(lead, text)));
            }
        }
    }
}

fn suits(step: &str, platform: Platform) -> bool {
    let holds = |words: &[String]| words.iter().any(|word| step.contains(word));
    let named: Vec<Platform> = ADVICE.words.iter().filter(|(_, words)| holds(words)).map(|(&it, _)| it).collect();
    let is_for_any = named.is_empty() && !(platform == Platform::Kubernetes && holds(&ADVICE.clients.openshift_only));
    matches!(platform, Platform::Unknown | Platform::Oc | Platform::Kubectl) || is_for_any || named.contains(&platform)
}

fn for_client(step: &str, platform: Platform) -> String {
    ADVICE.clients.commands.iter().fold(step.to_owned(), |step, command| match platform {
        Platform::Unknown => step,
        Platform::Kubernetes | Platform::Kubectl => replace_command(&step, &command.oc, &command.kubectl),
        Platform::Openshift3 | Platform::Openshift4 | Platform::Oc => {
            replace_command(&step, &command.kubectl, &command.oc)
        }
    })
}

/// Replaces the words only where a command starts, and not where prose speaks of the program.
fn replace_command(step: &str, from: &str, to: &str) -> String {
    let mut parts = step.split(from);
    let mut replaced = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let starts_command = replaced.is_empty()
            || replaced.trim_end().ends_with(['`', '|', ';', '&', '(']) && !replaced.ends_with("` ");
        replaced.extend([if starts_command { to } else { from }, part]);
    }
    replaced
}

/// What the record is about, which for a controller's log is not where it was logged.
fn names(lead: &PlacedSeries, text: &str) -> BTreeMap<String, String> {
    let (place, mut names) = (lead.place(), BTreeMap::new());
    let mut add = |name: &str, value: &str| {
        let is_name = value.starts_with(char::is_alphanumeric)
            && value.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
        if is_name && !names.contains_key(name) {
            names.insert(name.to_owned(), value.to_owned());
        }
    };
    let is_object = lead.tallied.object.is_some();
    if is_object {
        [("namespace", &place.namespace), ("pod", &place.pod), ("container", &place.container)]
            .iter()
            .for_each(|(name, value)| add(name, value));
    }
    subjects::names_in(text).for_each(|(name, value)| add(name, value));
    if !is_anonymous(&place.host) && (is_object || place.container.is_empty()) {
        add("node", &place.host);
    }
    names
}

fn with_names(step: &str, names: &BTreeMap<String, String>) -> String {
    // `oc -n openshift-dns logs <pod>` asks for a pod of that namespace.
    let namespace = step.split_once(" -n ").and_then(|(_, rest)| rest.split([' ', '`']).next());
    let is_elsewhere =
        namespace.is_some_and(|it| it != "<namespace>" && names.get("namespace").is_none_or(|ours| ours != it));
    let fitting = names.iter().filter(|(name, _)| !is_elsewhere || *name == "node");
    fitting.fold(step.to_owned(), |step, (name, value)| step.replace(&format!("<{name}>"), value))
}
