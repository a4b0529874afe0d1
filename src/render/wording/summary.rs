//! The case in a few lines, to paste into a ticket: what is wrong, where, since when, and the first thing to do.

use super::{outline, text::some_of};
use crate::report::{Finding, Report};

/// The problems that a summary names.
const PROBLEMS: usize = 4;

/// One problem of the summary.
pub struct Problem<'a> {
    pub finding: &'a Finding,
    /// `on n1 in shop/web-0, since 2021-01-07 06:00 UTC`, or as much of that as is known.
    pub whereabouts: String,
    pub first_step: Option<&'a String>,
}

/// None where there is one problem, since its details follow at once and would only repeat it.
pub fn problems(report: &Report) -> Vec<Problem<'_>> {
    let findings: Vec<_> = outline::problems(report).collect();
    let is_needed = findings.len() > 1;
    findings.into_iter().filter(|_| is_needed).take(PROBLEMS).map(problem).collect()
}

fn problem(finding: &Finding) -> Problem<'_> {
    let instances = || outline::pressing(finding);
    let listed = |word: &str, mut names: Vec<&str>| {
        names.sort_unstable();
        names.dedup();
        (!names.is_empty()).then(|| format!("{word} {}", some_of(&names, 2)))
    };
    let is_telling = |key: &&str| key.rsplit('/').take(2).all(|name| !finding.title.contains(name));
    let hosts: Vec<_> = instances().filter_map(|it| it.host.as_deref()).collect();
    let is_in_title = hosts.iter().all(|host| finding.title.split([' ', ',']).any(|word| word == *host));
    let hosts = listed("on", hosts).filter(|_| !is_in_title);
    let places = listed("in", instances().map(|it| it.key.as_str()).filter(is_telling).collect());
    let since =
        instances().filter_map(|it| it.first).min().map(|time| time.format("since %Y-%m-%d %H:%M UTC").to_string());
    Problem {
        finding,
        whereabouts: [hosts, places, since].into_iter().flatten().collect::<Vec<_>>().join(", "),
        first_step: finding.workaround.first().or(finding.remediation.first()),
    }
}
