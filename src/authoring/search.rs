//! Finds patterns by a pasted error or by plain words.

use std::collections::HashSet;

use crate::{
    catalogue::{language::pattern::Test, load::entry::CatalogueEntry},
    model::id::PatternId,
    pipeline::scanner::Scanner,
    report::Confidence,
};

/// The share of the query's weight that a pattern must have words for.
const LEAST_SHARE: f64 = 0.5;
/// What a word counts in the title, id and bugs; in what is matched; in the cause; and in the examples.
const WEIGHTS: [f64; 4] = [3.0, 2.5, 1.5, 1.0];
/// A query that stands word for word in a pattern beats any that only shares words.
const PHRASE: f64 = 3.0;

/// Why a pattern was found, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// A scan of the text raises it.
    Matches,
    /// A scan raises it, but it takes more evidence to be sure.
    Possible,
    /// It shares words with the text.
    Similar,
}

/// The patterns that fit, best first.
pub fn search(scanner: &Scanner, query: &str) -> Vec<(Fit, PatternId)> {
    let report = scanner.scan_reader("query", query.as_bytes());
    let fit = |confidence| if confidence == Confidence::Possible { Fit::Possible } else { Fit::Matches };
    let raised =
        report.findings.iter().filter_map(|it| Some((fit(it.confidence), scanner.catalogue.position(&it.id)?)));
    let mut found: Vec<_> = raised.collect();
    found.sort_by_key(|(fit, _)| *fit);
    let known: HashSet<PatternId> = found.iter().map(|(_, pattern)| *pattern).collect();
    let similar = by_words(&scanner.catalogue.entries, query).into_iter().filter(|pattern| !known.contains(pattern));
    found.extend(similar.map(|pattern| (Fit::Similar, pattern)));
    // That something failed is no answer while another pattern may say why.
    found.sort_by_key(|(_, pattern)| scanner.catalogue.pattern(*pattern).is_general_outcome());
    found
}

/// A rare word weighs more than a common one, and one that no pattern has, such as a host's name, little.
fn by_words(entries: &[CatalogueEntry], query: &str) -> Vec<PatternId> {
    let phrase = stems(query);
    let mut words: Vec<&str> = phrase.split_whitespace().collect();
    words.sort_unstable();
    words.dedup();
    let words: Vec<String> = words.into_iter().map(|word| format!(" {word} ")).collect();
    let fields: Vec<[String; 4]> = entries.iter().map(fields).collect();
    let best =
        |fields: &[String; 4], word: &str| fields.iter().position(|it| it.contains(word)).map_or(0.0, |at| WEIGHTS[at]);
    let rarity = |word: &String| match fields.iter().filter(|it| best(it, word) > 0.0).count() {
        0 => 2.0,
        count => (1.0 + entries.len() as f64 / count as f64).ln(),
    };
    let rarities: Vec<f64> = words.iter().map(rarity).collect();
    let whole: f64 = rarities.iter().sum();

    let score = |fields: &[String; 4]| {
        let shared =
            || words.iter().zip(&rarities).map(|(word, rarity)| (best(fields, word), rarity)).filter(|it| it.0 > 0.0);
        let share = shared().map(|(_, rarity)| rarity).sum::<f64>() / whole;
        let strength = shared().map(|(weight, rarity)| weight * rarity).sum::<f64>() / whole;
        (share >= LEAST_SHARE).then(|| strength * share + PHRASE * best(fields, &phrase) / WEIGHTS[0])
    };
    let mut scored: Vec<_> =
        PatternId::each(&fields).filter_map(|(pattern, fields)| Some((score(fields)?, pattern))).collect();
    // Of two that fit alike, the one that says less besides.
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(fields[a.1][0].len().cmp(&fields[b.1][0].len())));
    scored.into_iter().map(|(_, pattern)| pattern).collect()
}

/// In the order of `WEIGHTS`.
fn fields(entry: &CatalogueEntry) -> [String; 4] {
    let pattern = &entry.pattern;
    let names = [&entry.id, &pattern.title].into_iter().chain(pattern.bugs.iter().map(|bug| &bug.id));
    let matched = pattern.matches.iter().filter_map(Test::words);
    let texts: [Vec<&String>; 4] =
        [names.collect(), matched.collect(), vec![&pattern.cause], pattern.examples.matches.iter().collect()];
    texts.map(|texts| texts.into_iter().map(|text| stems(text)).collect())
}

/// The words in lower case and without their endings, each between spaces.
fn stems(text: &str) -> String {
    let mut stems = String::from(" ");
    for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        let stem =
            ["ing", "ed", "es", "s", "e"].iter().find_map(|ending| word.strip_suffix(ending).filter(|it| it.len() > 2));
        stems.extend([stem.unwrap_or(word), " "]);
    }
    stems
}
