//! What state was checked, and what was not there to check.

use std::cmp::Reverse;

use super::{phrases, text::some_of};
use crate::report::Report;

/// A line for each, where there is any. Of the kinds that were checked, the `most` numerous are named.
pub fn lines(report: &Report, most: usize) -> Vec<String> {
    let mut checked: Vec<_> = report.checked.iter().collect();
    checked.sort_by_key(|it| Reverse(it.count));
    let checked: Vec<String> = checked.iter().map(|it| format!("{} ({})", it.kind, it.count)).collect();
    let lists = [("Checked", some_of(&checked, most)), ("Not there to check", unchecked(report).join(", "))];
    lists.into_iter().filter(|(_, kinds)| !kinds.is_empty()).map(|(label, kinds)| format!("{label}: {kinds}")).collect()
}

/// The kinds that were not there, unless the verdict has named them, as one of health does.
pub fn unchecked(report: &Report) -> &[String] {
    if phrases::is_healthy(report) { &[] } else { &report.unchecked }
}
