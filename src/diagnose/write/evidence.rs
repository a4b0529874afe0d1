//! Chooses and decodes the records that a finding shows.

use crate::{
    aggregate::tally::Sample,
    catalogue::language::pattern::Block,
    diagnose::judge::conditions,
    model::{id::PatternId, place::Place, stamp::moment, text::named},
    report::Evidence,
    resolve::{
        case::Case,
        quote,
        series::{End, PlacedSeries},
    },
};

/// `series` come most telling first. The first and the last record of all are always shown.
pub fn choose(case: &Case, series: &[&PlacedSeries], most: usize) -> Vec<Evidence> {
    let order = |placed: &PlacedSeries, end: End| (placed.time_of(end), placed.sample(end).line);
    let first = series.iter().copied().min_by_key(|placed| (placed.first.is_none(), order(placed, End::First)));
    let last = series.iter().copied().rev().max_by_key(|placed| order(placed, End::Last));
    let lead = series.first().into_iter().flat_map(|&placed| [(placed, End::First), (placed, End::Last)]);
    let ends = first.map(|placed| (placed, End::First)).into_iter().chain(last.map(|placed| (placed, End::Last)));
    let mut chosen: Vec<Evidence> = Vec::new();
    for (placed, end) in
        lead.chain(ends).chain(series.iter().skip(1).take(4 * most).map(|&placed| (placed, End::First)))
    {
        if chosen.len() == most {
            break;
        }
        let evidence = show(case, placed, end);
        let is_same = |known: &Evidence| {
            (&known.text, known.time, &known.host, &known.pod)
                == (&evidence.text, evidence.time, &evidence.host, &evidence.pod)
                && (known.path != evidence.path || known.line == evidence.line)
        };
        if !chosen.iter().any(is_same) {
            chosen.push(evidence);
        }
    }
    chosen
}

/// The lines of documents that the pattern's further checks found for these series.
pub fn proofs(case: &Case, pattern: PatternId, series: &[&PlacedSeries]) -> Vec<Evidence> {
    let rules = [Block::Require, Block::Support].into_iter().flat_map(|block| case.catalogue.block(pattern, block));
    let checks = rules.filter(|&rule| case.catalogue.test(rule).check.is_some());
    checks
        .filter_map(|rule| conditions::find(case, rule, series, false))
        .map(|proof| show(case, proof, End::First))
        .collect()
}

/// The series' last record if that is of this time, and otherwise its first.
pub fn at_time(case: &Case, placed: &PlacedSeries, time: i64) -> Evidence {
    let is_last = placed.time_of(End::First) != Some(time) && placed.time_of(End::Last) == Some(time);
    show(case, placed, if is_last { End::Last } else { End::First })
}

/// The series' record at that end.
pub fn show(case: &Case, placed: &PlacedSeries, end: End) -> Evidence {
    let (sample, (text, found)) = (placed.sample(end), quote::shown(case, placed, end));
    let text = String::from_utf8_lossy(&text);
    let [before, after] = quote::context(case, sample);
    Evidence {
        time: placed.time_of(end).map(moment),
        program: named(&placed.tallied.program),
        task: named(placed.task()),
        highlight: text.get(found.clone()).filter(|it| !it.is_empty()).map(|_| [found.start, found.end]),
        before,
        after,
        ..bare(placed.path, sample.line, placed.place(), &text)
    }
}

/// A line that is in no series.
pub fn show_line(case: &Case, path: &str, sample: &Sample, place: &Place) -> Evidence {
    bare(path, sample.line, place, String::from_utf8_lossy(&quote::decoded(case, sample)).trim())
}

fn bare(path: &str, line: u64, place: &Place, text: &str) -> Evidence {
    Evidence {
        host: named(&place.host),

        namespace: named(&place.namespace),
        pod: named(&place.pod),
        container: named(&place.container),
        ..Evidence::at(path, line, text)
    }
}
