//! A sampled record as a report quotes it.

use super::{
    case::Case,
    series::{End, PlacedSeries},
};
use crate::{
    aggregate::tally::Sample,
    decode::{document::secrets, line::unquote::unquote},
    detect::{
        excerpt::{self, Excerpt},
        root,
    },
    model::record::Record,
};

/// The sample's message, decoded to valid UTF-8. A setting's secrets are masked.
pub fn decoded(sample: &Sample) -> Vec<u8> {
    let text = if sample.excerpt_root.is_some() { (&sample.text).into() } else { unquote(&sample.text) };
    concealed(sample, &String::from_utf8_lossy(&text)).into()
}

/// A text that was made from the sample, without the secrets that it has if that is a setting.
pub fn concealed(sample: &Sample, text: &str) -> String {
    sample.is_bare.then(|| secrets::conceal_in_line(text)).flatten().unwrap_or_else(|| text.into())
}

/// The lines above the sample and below it, without the secrets of those that are settings.
pub fn context(sample: &Sample) -> [Vec<String>; 2] {
    let concealed = |line: &String| {
        let is_free_text = Record::parse(line.as_bytes()).header.is_none();
        is_free_text.then(|| secrets::conceal_in_line(line)).flatten().unwrap_or_else(|| line.clone())
    };
    let sides = sample.context.as_deref().map(|sides| sides.each_ref().map(|it| it.iter().map(concealed).collect()));
    sides.unwrap_or_default()
}

/// The series' record at that end. Where no words raised it, the root stands for the match.
pub fn quote(case: &Case, placed: &PlacedSeries, end: End) -> Excerpt {
    let sample = placed.sample(end);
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
