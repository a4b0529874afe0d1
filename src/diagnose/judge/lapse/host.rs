//! What a host has left behind, and the containers on it.

use crate::{
    data::PROGRAMS,
    diagnose::judge::{
        logged::{Logged, QUIET},
        programs::{heard_again, never_stops, program_names},
    },
    model::{duration::span, id::PatternId, stamp::DAY},
    report::{Kind, Severity},
    resolve::{case::Case, count, series::PlacedSeries},
};

/// What was logged so often would be logged again if it still failed.
const RETRIED: u64 = 5;

/// By a later run or boot, by its host's units, or by its age. What has stopped stays stopped, so that takes longer.
pub fn of_host(case: &Case, id: PatternId, series: &[&PlacedSeries]) -> Option<String> {
    let pattern = case.catalogue.pattern(id);
    let is_hosts = |it: &&PlacedSeries| {
        let is_of_pod = case.is_from_cluster(it) && !it.place().pod.is_empty();
        it.last.is_some() && it.attempt.is_none() && it.tallied.object.is_none() && !is_of_pod
    };
    if case.tally.is_paste
        || pattern.kind != Kind::Fault
        || pattern.severity == Severity::Critical
        || !series.iter().all(is_hosts)
    {
        return None;
    }
    let logged = Logged::new(case, Some(pattern), series);
    if let Some(program) = logged.running_again() {
        return Some(format!("{program} spoke again, and its host has not told of another stop"));
    }
    let (latest, end) = (logged.latest, case.end_of_host(logged.latest)?);
    let age = Some(end - latest.last?).filter(|&age| age > logged.long_enough.max(QUIET))?;
    // What the kernel or systemd said of the host itself may be why it had to boot.
    let is_of_program = logged.named_program().is_some() || !never_stops(&latest.tallied.program);
    let uptime = case.boot_after(latest).map(|boot| end - boot).filter(|&time| time > QUIET && is_of_program);
    if let Some(uptime) = uptime {
        return Some(format!("the host booted again, and has logged for {} without it", span(uptime)));
    }
    if pattern.outcome && has_no_failed_unit(case, latest) {
        return Some(format!("not seen for {}, and systemd lists no unit of its program as failed", span(age)));
    }
    let is_old = age > if logged.is_fatal { 7 * DAY } else { DAY };
    is_old.then(|| format!("the host's logs go on for {} without it", span(age)))
}

/// For a container that has fallen silent while its kubelet, which would tell of its crashing, logs on.
pub fn of_container(case: &Case, id: PatternId, series: &[&PlacedSeries]) -> Option<String> {
    let pattern = case.catalogue.pattern(id);
    let logged = Logged::new(case, Some(pattern), series);
    let (latest, place) = (logged.latest, logged.latest.place());
    let was_retried = count::distinct(series).count >= RETRIED;
    let is_unlisted =
        !place.container.is_empty() && latest.tallied.object.is_none() && case.cluster.pod(place).is_none();
    if !is_unlisted || logged.is_fatal || pattern.kind != Kind::Fault || !was_retried {
        return None;
    }
    let node = case.sources.get(&latest.source.node())?;
    let silence = PROGRAMS.run_pods.iter().filter_map(|unit| heard_again(node, unit)).max()? - latest.last?;
    (silence > logged.long_enough.max(QUIET))
        .then(|| format!("the container has stopped retrying, and its node logs on for {}", span(silence)))
}

/// Whether the bundle lists the failed units, and none of them runs the program that logged the series.
fn has_no_failed_unit(case: &Case, placed: &PlacedSeries) -> bool {
    let (program, failed) = (&*placed.tallied.program, case.bundle_of(placed).and_then(|it| it.failed_units.as_ref()));
    let runs_it = |unit: &String| program_names(unit).any(|name| name == program);
    !program.is_empty() && !never_stops(program) && failed.is_some_and(|units| !units.iter().any(runs_it))
}
