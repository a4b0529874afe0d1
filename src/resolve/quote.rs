//! A sampled record as a report quotes it.

use std::{borrow::Cow, ops::Range};

use super::{
    case::Case,
    series::{End, PlacedSeries},
};
use crate::{
    aggregate::tally::Sample,
    decode::{document::quoted_secrets::Quoting, line::unquote::unquote},
    detect::{
        excerpt::{self, Excerpt},
        root,
    },
    model::record::Record,
};

/// The sample's message, decoded to valid UTF-8. Its secrets are masked.
pub fn decoded(case: &Case, sample: &Sample) -> Vec<u8> {
    concealed(case, sample, &String::from_utf8_lossy(&unquoted(sample))).into()
}

/// A text that was made from the sample, without its secrets.
pub fn concealed(case: &Case, sample: &Sample, text: &str) -> String {
    let above = sample.context.as_deref().and_then(|[above, _]| above.last()).map_or("", String::as_str);
    Quoting { above, is_cut_off_above: false, is_bare: sample.is_bare, is_redacted: case.settings.is_redacted }
        .conceal(text)
}

/// The lines above the sample and below it, without their secrets.
pub fn context(case: &Case, sample: &Sample) -> [Vec<String>; 2] {
    let conceal = |(line, above): (&String, Option<&str>)| {
        let (is_bare, is_redacted) = (Record::parse(line.as_bytes()).header.is_none(), case.settings.is_redacted);
        Quoting { above: above.unwrap_or_default(), is_cut_off_above: above.is_none(), is_bare, is_redacted }
            .conceal(line)
    };
    let side = |lines: &[String], above: Option<&str>| {
        lines.iter().zip([above].into_iter().chain(lines.iter().map(|line| Some(line.as_str())))).map(conceal).collect()
    };
    let Some([above, below]) = sample.context.as_deref() else { return Default::default() };
    let is_at_top = sample.line <= above.len() as u64 + 1;
    [side(above, is_at_top.then_some("")), side(below, Some(&String::from_utf8_lossy(&sample.text)))]
}

/// The series' record at that end. Where no words raised it, the root stands for the match.
pub fn quote(case: &Case, placed: &PlacedSeries, end: End) -> Excerpt {
    let text = decoded(case, placed.sample(end));
    cut(placed.sample(end), &text, found(case, placed, &text))
}

/// The same with its secrets, for judging alone. Masking costs more than all the rest.
pub fn unmasked(case: &Case, placed: &PlacedSeries, end: End) -> Excerpt {
    let text = unquoted(placed.sample(end));
    cut(placed.sample(end), &text, found(case, placed, &text))
}

/// The text and the match of [`quote`]. Finding a root is most of the work, and a short record needs none.
pub fn shown(case: &Case, placed: &PlacedSeries, end: End) -> (Vec<u8>, Range<usize>) {
    let text = decoded(case, placed.sample(end));
    let Excerpt { text, found, .. } = match found(case, placed, &text) {
        Some(found) if excerpt::is_all_near(&text, &found) => excerpt::cut(&text, found.clone(), found),
        found => cut(placed.sample(end), &text, found),
    };
    (text, found)
}

fn unquoted(sample: &Sample) -> Cow<'_, [u8]> {
    if sample.excerpt_root.is_some() { (&sample.text).into() } else { unquote(&sample.text) }
}

fn found(case: &Case, placed: &PlacedSeries, text: &[u8]) -> Option<Range<usize>> {
    // A general outcome matches some word such as `Error`, which is not worth showing.
    let is_vague =
        |rule| case.catalogue.raised_by(rule).is_some_and(|it| case.catalogue.pattern(it).is_general_outcome());
    placed.tallied.rule.filter(|&rule| !is_vague(rule)).and_then(|rule| case.catalogue.find(rule, text))
}

fn cut(sample: &Sample, text: &[u8], found: Option<Range<usize>>) -> Excerpt {
    // Mending the text, or cutting it for want of memory, moves what was noted.
    let noted = sample.excerpt_root.clone().filter(|root| text == sample.text && root.end <= text.len());
    let root = noted.unwrap_or_else(|| root::root(text));
    excerpt::cut(text, found.unwrap_or_else(|| root.clone()), root)
}
