//! What is wrong with a pattern that loads: links, sources, examples and anchors.

use super::example_files;
use crate::{
    catalogue::{
        Catalogue, Purpose,
        compiled::{
            anchor::{SHORTEST, STRONG},
            links::reachable,
        },
        language::pattern::{Block, Pattern, Test},
        load::problem::UnlocatedProblem,
    },
    model::id::{PatternId, RuleId},
    pipeline::scanner::Scanner,
};

/// A fallback is tried on errors alone, so an anchor of a few bytes will do.
const SHORTEST_OF_FALLBACK: usize = 4;

/// An error fails `patterns check`, and a warning does not.
pub enum Lint {
    Error(UnlocatedProblem),
    Warning(UnlocatedProblem),
}

/// All that is wrong with one pattern, errors first.
pub fn lint(scanner: &Scanner, position: PatternId) -> Vec<Lint> {
    let catalogue = scanner.catalogue;
    let pattern = catalogue.pattern(position);
    let mut errors = links(catalogue, position);
    errors.extend(duplicates(catalogue, position));
    for (at, source) in pattern.sources.iter().enumerate() {
        if !source.starts_with("https://") && !source.starts_with("http://") {
            errors.push(UnlocatedProblem::new(
                format!("sources.{at}"),
                "a source that is not a URL",
                "give the page's whole address",
            ));
        }
    }
    let mut warnings = weak_anchors(catalogue, position);
    for (key, text) in [("title", &pattern.title), ("cause", &pattern.cause)] {
        if text.trim().is_empty() {
            warnings.push(UnlocatedProblem::new(key, format!("an empty {key}"), "write one; reports show it"));
        }
    }
    if pattern.sources.is_empty() {
        warnings.push(UnlocatedProblem::new(
            "title",
            "no sources",
            "add `sources`, the URLs that back the message and its cause",
        ));
    }
    if pattern.examples.matches.is_empty() || pattern.examples.near_miss.is_empty() {
        warnings.push(UnlocatedProblem::new(
            "examples",
            "no example, or no near miss",
            "give [examples] both `match` and `near_miss`",
        ));
    }
    warnings.extend(matches_without_example(scanner, position));
    errors.into_iter().map(Lint::Error).chain(warnings.into_iter().map(Lint::Warning)).collect()
}

fn links(catalogue: &Catalogue, position: PatternId) -> Vec<UnlocatedProblem> {
    type Field = fn(&Pattern) -> &Vec<String>;
    let mut mistakes = Vec::new();
    for (key, field) in [("refines", (|it| &it.refines) as Field), ("explains", |it| &it.explains)] {
        for (at, id) in field(catalogue.pattern(position)).iter().enumerate() {
            let linked = |from| {
                field(catalogue.pattern(from)).iter().filter_map(|id| catalogue.position(id)).collect::<Vec<_>>()
            };
            let (message, help) = match catalogue.position(id) {
                Some(next) if next == position || reachable(next, linked).contains(&position) => (
                    format!("a cycle: following `{key}` from {id} leads back here"),
                    "remove one link of the cycle".into(),
                ),
                Some(_) => continue,
                None => {
                    let near = super::nearest(id, catalogue.entries.iter().map(|entry| entry.id.as_str()));
                    let help = near
                        .first()
                        .map_or("`dejabug patterns list` shows the ids".into(), |near| format!("did you mean {near}?"));
                    (format!("broken link: no pattern is called {id}"), help)
                }
            };
            mistakes.push(UnlocatedProblem::new(format!("{key}.{at}"), message, help));
        }
    }
    mistakes
}

fn duplicates(catalogue: &Catalogue, position: PatternId) -> Vec<UnlocatedProblem> {
    let pattern = catalogue.pattern(position);
    let mut mistakes = Vec::new();
    let is_same = |a: &Test, b: &Test| {
        (&a.check, &a.text, &a.regex, a.signal, &a.unless, &a.program, &a.task)
            == (&b.check, &b.text, &b.regex, b.signal, &b.unless, &b.program, &b.task)
    };
    // Further evidence tells patterns with one message apart.
    let stands_alone = |it: &Pattern| {
        it.require.is_empty()
            && it.exclude.is_empty()
            && it.threshold.is_none()
            && (it.is_unconditional() || it.support.is_empty())
    };
    for (_, other) in PatternId::each(&catalogue.entries).filter(|(other, _)| *other != position) {
        for (at, alias) in pattern.aliases.iter().enumerate() {
            if other.id == *alias || other.pattern.aliases.contains(alias) {
                mistakes.push(UnlocatedProblem::new(
                    format!("aliases.{at}"),
                    format!("duplicate: {} has this name too", other.id),
                    "an id belongs to one pattern",
                ));
            }
        }
        for (at, test) in
            pattern.matches.iter().enumerate().filter(|_| stands_alone(pattern) && stands_alone(&other.pattern))
        {
            if other.pattern.matches.iter().any(|theirs| is_same(test, theirs)) {
                let help = "merge the two, or tell them apart with [[require]] or [[support]]";
                mistakes.push(UnlocatedProblem::new(
                    key_of_match(pattern, at),
                    format!("duplicate: {} has the same match", other.id),
                    help,
                ));
            }
        }
    }
    mistakes
}

/// `patterns test` shows that some match finds each example, which says nothing of the others.
fn matches_without_example(scanner: &Scanner, position: PatternId) -> Vec<UnlocatedProblem> {
    let (catalogue, pattern) = (scanner.catalogue, scanner.catalogue.pattern(position));
    let mut untried: Vec<RuleId> = catalogue.block(position, Block::Match).collect();
    if untried.len() < 2 || pattern.examples.matches.is_empty() {
        return Vec::new();
    }
    let examples = || pattern.examples.matches.iter().chain(pattern.variants.iter().flat_map(|it| &it.example));
    let finds = |rule, text: &[u8]| catalogue.test(rule).as_regex().is_some() && catalogue.is_match(rule, text);
    untried.retain(|&rule| !examples().any(|log| finds(rule, log.as_bytes())));
    // The rest may need the decoded message, a signal or a document. A record is filed under one match alone.
    for log in examples() {
        if !untried.is_empty() {
            let series = scanner.tally_reader("example", &mut &example_files::input(log)[..]).series;
            untried.retain(|&rule| !series.iter().any(|it| it.rule == Some(rule) || finds(rule, &it.first.text)));
        }
    }
    let mistake = |rule: RuleId| {
        let Purpose::Pattern { at, .. } = catalogue.rules[rule].purpose else { return None };
        let key = key_of_match(pattern, at);
        Some(UnlocatedProblem::new(key, "no example has this", "add one that it finds to `match` in [examples]"))
    };
    untried.into_iter().filter_map(mistake).collect()
}

fn weak_anchors(catalogue: &Catalogue, position: PatternId) -> Vec<UnlocatedProblem> {
    let weak = RuleId::each(&catalogue.rules).filter_map(|(number, rule)| {
        let Purpose::Pattern { pattern, block, at } = rule.purpose else { return None };
        let (test, strength) = (catalogue.test(number), catalogue.anchors(number).strength());

        let least = if catalogue.is_fallback(number) { SHORTEST_OF_FALLBACK } else { SHORTEST };
        (pattern == position && test.as_regex().is_some() && strength < least).then(|| {
            let key = format!("{}.{at}.{}", block.key(), if test.text.is_some() { "text" } else { "regex" });
            let help =
                format!("give it {STRONG} literal bytes in a row, with no quote, backslash, <, > or & among them");
            UnlocatedProblem::new(key, format!("weak anchor of {strength} bytes, which slows every scan"), help)
        })
    });
    weak.collect()
}

/// Where the file has this match. Loading has moved each `[[check]]` to behind those of `[[match]]`.
fn key_of_match(pattern: &Pattern, at: usize) -> String {
    let checks_above = pattern.matches[..at].iter().filter(|test| test.check.is_some()).count();
    if pattern.matches[at].check.is_some() { format!("check.{checks_above}") } else { format!("match.{at}") }
}
