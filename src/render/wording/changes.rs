//! Which changes are worth telling, and the words for them. They are leads: nothing here says that one is a cause.

use std::collections::HashSet;

use chrono::{DateTime, TimeDelta, Utc};

use super::{outline, text::some_of};
use crate::{
    model::duration::span,
    report::{Change, Report, State},
};

/// Long enough for a change on Friday and a failure on Monday.
const RECENT: TimeDelta = TimeDelta::days(4);
/// A rollout reaches its hosts one after another.
const ONE_ROLLOUT: TimeDelta = TimeDelta::hours(1);
const LEADS: usize = 4;

/// The same change on one host or more.
pub struct Shared<'a> {
    pub first: &'a Change,
    /// One for each host, the first among them.
    pub each: Vec<&'a Change>,
}

/// The few changes that came just before the first problem.
pub struct Leads<'a> {
    /// When the problem was first seen; none if it has no time, and the end of the case stands in.
    onset: Option<DateTime<Utc>>,
    /// In the order of time, and never empty.
    pub changes: Vec<Shared<'a>>,
}

/// Each change once for all the hosts that had it at about one time. `changes` come in the order of time.
pub fn shared<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Vec<Shared<'a>> {
    let mut shared: Vec<Shared> = Vec::new();
    for change in changes {
        let mut recent = shared.iter_mut().rev().take_while(|it| change.time - it.first.time <= ONE_ROLLOUT);
        let is_elsewhere = |other: &&Change| other.host.as_ref().zip(change.host.as_ref()).is_some_and(|(a, b)| a != b);
        match recent.find(|it| it.first.what == change.what) {
            Some(same) if same.each.iter().all(is_elsewhere) => same.each.push(change),
            _ => shared.push(Shared { first: change, each: vec![change] }),
        }
    }
    shared
}

/// The latest of each kind, and then one more of each, so that a few boots do not hide the update before them.
pub fn few(changes: Vec<Shared>, most: usize) -> Vec<Shared> {
    let (mut once, mut twice) = (HashSet::new(), HashSet::new());
    let (mut few, rest): (Vec<_>, Vec<_>) = changes.into_iter().rev().partition(|it| once.insert(&it.first.kind));
    few.extend(rest.into_iter().filter(|it| twice.insert(&it.first.kind)));
    few.truncate(most);
    few.sort_by_key(|it| it.first.time);
    few
}

impl Shared<'_> {
    /// `Booted, on n1, n2`. The one host of a case is not named.
    pub fn words(&self, report: &Report) -> String {
        let hosts: Vec<&String> = self.each.iter().flat_map(|change| &change.host).collect();
        let hosts = (!hosts.is_empty() && report.totals.hosts > 1).then(|| format!(", on {}", some_of(&hosts, 2)));
        format!("{}{}", self.first.what, hosts.unwrap_or_default())
    }
}

impl<'a> Leads<'a> {
    /// None where nothing is wrong, or nothing changed before it on its hosts or in the whole cluster.
    pub fn new(report: &'a Report) -> Option<Self> {
        let (onset, hosts) = first_problem(report)?;
        let end = onset.or(report.collected).or(report.last)?;
        let is_lead = |change: &&Change| {
            (end - RECENT..=end).contains(&change.time)
                && change.host.as_ref().is_none_or(|host| hosts.is_empty() || hosts.contains(&host))
        };
        let changes = few(shared(report.changes.iter().filter(is_lead)), LEADS);
        (!changes.is_empty()).then_some(Self { onset, changes })
    }

    /// What to call the list.
    pub fn heading(&self) -> String {
        let when = if self.onset.is_some() { "before the first problem" } else { "lately" };
        format!("What changed {when} (leads, not proven causes)")
    }

    /// `2021-01-07 05:10 UTC, 1 h 48 min before`.
    pub fn when(&self, change: &Change) -> String {
        let before = self.onset.map(|onset| format!(", {} before", span((onset - change.time).num_seconds())));
        format!("{}{}", minute(change), before.unwrap_or_default())
    }

    /// Each on one line.
    pub fn lines(&self, report: &Report) -> Vec<String> {
        self.changes.iter().map(|it| format!("{}: {}", self.when(it.first), it.words(report))).collect()
    }
}

/// `2021-01-07 05:10 UTC`.
pub fn minute(change: &Change) -> String {
    change.time.format("%Y-%m-%d %H:%M UTC").to_string()
}

/// When it began, and on which hosts; none stands for any. With no alarm, an unexplained error is the problem.
fn first_problem(report: &Report) -> Option<(Option<DateTime<Utc>>, Vec<&String>)> {
    let Some(finding) = outline::problems(report).next() else {
        let errors = report.unexplained.first().filter(|it| it.state != State::Past && report.healthy.is_none())?;
        return Some((errors.first, errors.hosts.iter().collect()));
    };
    let instances = || finding.instances.iter().filter(|it| it.alarm == finding.alarm);
    let hosts: Option<Vec<_>> = instances().map(|it| it.host.as_ref()).collect();
    Some((instances().filter_map(|it| it.first).min(), hosts.unwrap_or_default()))
}
