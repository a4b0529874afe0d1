//! Makes warnings of the errors that a system got over too lately for them to be past.
//!
//! Every cluster logs refused connections while it starts, and its controllers fail at their first try. What has
//! ceased and explains nothing is no reason for alarm.

use std::collections::HashSet;

use super::stops::LAST_LINES;
use crate::{
    catalogue::language::pattern::Pattern,
    detect::documents::health::Readiness,
    diagnose::{
        judge::{
            instance::{DraftFinding, Instance},
            logged::Logged,
            programs::{is_own_log, never_stops},
        },
        settings::Settings,
    },
    input::layout,
    model::stamp::DAY,
    report::{Kind, Severity, State},
    resolve::{case::Case, series::PlacedSeries},
};

/// So few records are no retries.
const STRAY: u64 = 2;
/// A copy of a host's logs holds so many. Fewer were picked out, unless their folder's name says otherwise.
const MANY_LOGS: usize = 10;
/// About the longest that the collector of a host's bundle runs.
const COLLECTING: i64 = 600;

/// Needs the causes to be known. Returns whether there were any.
pub fn demote(case: &Case, settings: &Settings, drafts: &mut [DraftFinding]) -> bool {
    let is_leftover = |draft: &DraftFinding, instance: &Instance| {
        let pattern = case.catalogue.pattern(draft.pattern);
        pattern.routine && is_outlived(case, instance)
            || is_settled(case, pattern, instance)
            || is_collectors(case, pattern, instance)
            || is_buried(case, pattern, instance)
    };
    let instances = drafts.iter().flat_map(|draft| draft.instances.iter().map(move |instance| (draft, instance)));
    let alarms = instances.filter(|(draft, it)| it.is_alarm && !is_outlived(case, it) && !is_leftover(draft, it));
    let causes: HashSet<_> = alarms.filter_map(|(_, it)| it.cause).collect();
    let mut is_any = false;
    for draft in drafts.iter_mut().filter(|it| !causes.contains(&it.pattern)) {
        let is_wanted = |it: &Instance| it.is_open() && !it.is_routine && is_leftover(draft, it);
        let wanted: Vec<bool> = draft.instances.iter().map(is_wanted).collect();
        for (instance, _) in draft.instances.iter_mut().zip(wanted).filter(|(_, is_wanted)| *is_wanted) {
            (instance.severity, instance.is_routine) = (instance.severity.min(Severity::Warning), true);
            instance.is_alarm &= settings.alarms_on(instance.severity);
            instance.state_reason += "; only a warning, since it has ceased and nothing failed with it";
            is_any = true;
        }
    }
    is_any
}

/// Whether its program or its host went on without it. A loose log does not show when it was taken, so there its host
/// must have gone on for long.
fn is_outlived(case: &Case, instance: &Instance) -> bool {
    let logged = Logged::new(case, None, &instance.series);
    let is_left = !case.tally.is_paste && logged.has_host_gone_on();
    let is_over = |&placed: &&PlacedSeries| {
        (is_left
            || case.is_from_cluster(placed)
            || case.bundle_of(placed).is_some_and(|bundle| bundle.collected.is_some()))
            && case.cluster.readiness(placed.place()) != Some(Readiness::Unwell)
            && Logged::new(case, None, &[placed]).is_outlived()
    };
    // Its pace shows only in all its records together.
    instance.series.iter().all(is_over) && logged.is_outlived() || is_background(case, &logged, instance)
}

/// Whether a host logs it only now and then: for days, as a server does of those who probe it, or not for long.
fn is_background(case: &Case, logged: &Logged, instance: &Instance) -> bool {
    let is_chronic = instance.first().zip(instance.last()).is_some_and(|(first, last)| last - first > DAY);
    !case.tally.is_paste
        && (is_chronic || logged.has_host_gone_on())
        && logged.is_between_strays()
        && instance.series.iter().all(|it| it.tallied.object.is_none() && it.attempt.is_none())
        && !case.is_from_cluster(logged.latest)
}

/// Whether it has no time, in one of a host's many logs that has gone on since, as a package manager's transcript does.
fn is_buried(case: &Case, pattern: &Pattern, instance: &Instance) -> bool {
    let is_below_much = |&placed: &&PlacedSeries| {
        let (file, tallied) = (case.file_of(placed), placed.tallied);
        let has_gone_on = || {
            (is_own_log(placed.path) || case.tally.streams.len() >= MANY_LOGS)
                && file.stream.lines > tallied.last.line + LAST_LINES
                && Logged::new(case, None, &[placed]).is_overdue_by_lines()
        };
        placed.last.is_none()
            && file.folder.is_some()
            && !file.stream.is_named
            && placed.attempt.is_none()
            && !never_stops(&tallied.program)
            && (layout::is_rotated(placed.path) || has_gone_on())
    };
    pattern.kind == Kind::Fault
        && instance.severity < Severity::Critical
        && instance.state == State::Unknown
        && instance.series.iter().all(is_below_much)
}

/// Whether what a controller or a pod told of has ceased, in a cluster that is well. A node's own errors are left out,
/// since most tell of what is not tried again.
fn is_settled(case: &Case, pattern: &Pattern, instance: &Instance) -> bool {
    let is_of_workload =
        |placed: &&PlacedSeries| !placed.tallied.holds_at_collection && !placed.place().namespace.is_empty();
    let is_crash = pattern.fatal || instance.series.iter().any(|placed| placed.tallied.is_fatal);
    (pattern.kind, instance.severity, is_crash) == (Kind::Fault, Severity::Error, false)
        && case.cluster.has_only_good_news()
        && instance.series.iter().all(is_of_workload)
        && case.cluster.readiness(instance.lead().place()).is_none_or(|it| it == Readiness::Well)
        && instance.first().is_some_and(|first| Logged::new(case, None, &instance.series).has_stopped_retrying(first))
}

/// Whether it came only while a host's bundle was collected, which runs the clients of services that the host lacks.
fn is_collectors(case: &Case, pattern: &Pattern, instance: &Instance) -> bool {
    let is_meanwhile = |&placed: &&PlacedSeries| {
        let collected = case.bundle_of(placed).and_then(|bundle| bundle.collected);
        let after =
            |time: Option<i64>| time.zip(collected).is_some_and(|(time, at)| (1..COLLECTING).contains(&(time - at)));
        after(placed.first)
            && after(placed.last)
            && !placed.tallied.holds_at_collection
            && !case.is_from_cluster(placed)
    };
    !pattern.outcome
        && pattern.kind == Kind::Fault
        && instance.severity < Severity::Critical
        && instance.distinct.count <= STRAY
        && instance
            .series
            .iter()
            .all(|it| is_meanwhile(it) && !case.is_zone_assumed(it) && !never_stops(&it.tallied.program))
}
