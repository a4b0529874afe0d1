//! A sampled record as a report quotes it.

use super::{case::Case, series::PlacedSeries};
use crate::{
    aggregate::tally::Sample,
    decode::line::unquote::unquote,
    detect::{
        excerpt::{self, Excerpt},
        root,
    },
};

/// The sample's message, decoded to valid UTF-8.
pub fn decoded(sample: &Sample) -> Vec<u8> {
    let text = if sample.excerpt_root.is_some() { sample.text.clone() } else { unquote(&sample.text).into() };
    String::from_utf8(text)
        .map_or_else(|error| String::from_utf8_lossy(error.as_bytes()).as_bytes().to_vec(), String::into_bytes)
}

/// The series' first sample, or with `end` 1 its last. Where no words raised it, the root stands for the match.
pub fn quote(case: &Case, placed: &PlacedSeries, end: usize) -> Excerpt {
    let sample = placed.samples[end].0;
    let text = decoded(sample);
    // Mending the text, or cutting it for want of memory, moves what was noted.
    let noted = sample.excerpt_root.clone().filter(|root| text == sample.text && root.end <= text.len());
    let root = noted.unwrap_or_else(|| root::root(&text));
    // A general outcome matches some word such as `Error`, which is not worth showing.
    let is_vague =
        |rule| case.catalogue.raised_by(rule).is_some_and(|it| case.catalogue.pattern(it).is_general_outcome());
    let found = placed.tallied.rule.filter(|&rule| !is_vague(rule)).and_then(|rule| case.catalogue.find(rule, &text));
    excerpt::cut(&text, found.unwrap_or_else(|| root.clone()), root)
}
