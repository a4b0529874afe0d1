//! `dejabug patterns list`.

use crate::{
    catalogue::{
        language::pattern::{KnownBug, Test},
        load::entry::CatalogueEntry,
    },
    cli::{
        console::output,
        exit::Failure,
        flags::{CatalogueFlags, check_facts, parse_fact},
    },
    data::{FACTS, RISKS},
    diagnose::judge::{
        exposure::{Exposure, exposure},
        risks,
    },
    render::{
        terminal::entry::summary,
        wording::{risks::fixes, text::inert},
    },
    report::{Risk, word},
};

#[derive(clap::Args)]
pub struct Args {
    /// List only those that mention this, in any case
    word: Option<String>,
    /// List only the bugs and risks of this version, such as openshift=4.18.5 (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_fact)]
    fact: Vec<(String, String)>,
    #[command(flatten)]
    catalogue: CatalogueFlags,
}

/// A line for each pattern or risk: its name, its kind and what it is about.
pub fn text(args: &Args) -> Result<String, Failure> {
    let (catalogue, wanted) = (args.catalogue.load()?, args.word.as_deref().unwrap_or_default().to_lowercase());
    check_facts(&args.fact, &catalogue)?;
    let mut facts: Vec<(&String, &String)> = args.fact.iter().map(|(name, value)| (name, value)).collect();
    for (name, value) in &args.fact {
        let rules = FACTS.derived.iter().filter(|rule| rule.from == *name && rule.when.matches(value));
        facts.extend(rules.map(|rule| (&rule.fact, value)));
    }
    let is_in_version = |bug: &KnownBug| {
        let mut versions = facts.iter().filter(|(name, _)| bug.component.as_ref() == Some(name));
        versions.any(|(_, version)| exposure(version, bug) == Exposure::Affected)
    };

    let mut rows = Vec::new();
    for entry in catalogue.entries.iter().filter(|entry| mentions(entry, &wanted)) {
        let fixed_in = match entry.pattern.bugs.iter().find(|bug| is_in_version(bug)) {
            None if !facts.is_empty() => continue,
            Some(bug) if !bug.fixed_in.is_empty() => format!("; fixed in {}", bug.fixed_in.join(", ")),
            _ => String::new(),
        };
        rows.push([entry.id.clone(), word(entry.pattern.kind), summary(entry) + &fixed_in]);
    }
    let releases = facts.iter().filter(|(name, _)| catalogue.has_builtin && **name == RISKS.component);
    let is_wanted =
        |risk: &Risk| [&risk.name, &risk.summary, &risk.url].iter().any(|it| it.to_lowercase().contains(&wanted));
    for risk in releases.flat_map(|(_, release)| risks::of_release(release)).filter(is_wanted) {
        rows.push([risk.name.clone(), "risk".into(), format!("{} ({}; {})", risk.summary, fixes(&risk), risk.url)]);
    }

    if rows.is_empty() {
        output::warn(&match (facts.is_empty(), wanted.is_empty()) {
            (true, _) => format!("no pattern mentions \"{wanted}\""),
            (false, true) => "no bug or risk is on record for that version".into(),
            (false, false) => format!("no bug or risk of that version mentions \"{wanted}\""),
        });
    }
    let width = rows.iter().map(|[name, ..]| name.len()).max().unwrap_or(0);
    Ok(rows.iter().map(|[name, kind, about]| inert(&format!("{name:width$}  {kind:5}  {about}")) + "\n").collect())
}

fn mentions(entry: &CatalogueEntry, wanted: &str) -> bool {
    let pattern = &entry.pattern;
    let matches = pattern.matches.iter().filter_map(Test::words);
    let own = [&entry.id, &pattern.title, &pattern.cause].into_iter();
    own.chain(matches).chain(pattern.bugs.iter().map(|bug| &bug.id)).any(|text| text.to_lowercase().contains(wanted))
}
