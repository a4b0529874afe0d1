//! Failures that were left behind with no sign of recovery. They are warnings, and their case is never clean.

use super::{
    logged::{Logged, QUIET},
    programs::{is_ansible_error, never_stops, program_names},
    restarts, state,
    units::Units,
};
use crate::{
    aggregate::ansible::attempt::TaskResult,
    data::PROGRAMS,
    model::{duration::span, id::PatternId, stamp::DAY},
    report::{Kind, Severity, State},
    resolve::{case::Case, count, series::PlacedSeries, sources::Writer},
};

/// What was logged so often would be logged again if it still failed.
const RETRIED: u64 = 5;

/// How the series of one instance were left behind, if all that are not past were.
pub fn reason<'a>(
    case: &Case,
    units: &Units<'a>,
    pattern: PatternId,
    series: &[&'a PlacedSeries<'a>],
    state: State,
) -> Option<String> {
    let of_one = |&placed: &&'a PlacedSeries<'a>| {
        of_command(case, placed)
            .or_else(|| of_task(case, placed))
            .or_else(|| restarts::lapse(case, placed))
            .or_else(|| units.lapse(case, case.catalogue.pattern(pattern), placed))
    };
    let of_each = series.iter().find_map(of_one).filter(|_| {
        let rest: Vec<&PlacedSeries> = series.iter().copied().filter(|placed| of_one(placed).is_none()).collect();
        rest.is_empty() || state::judge(case, Some(pattern), &rest).0 == State::Past
    });
    of_each.or_else(|| {
        (state == State::Unknown)
            .then(|| of_host(case, pattern, series).or_else(|| of_container(case, pattern, series)))?
    })
}

/// By a later boot of its host, by its units, or by its age. What has stopped stays stopped, so that takes longer.
fn of_host(case: &Case, id: PatternId, series: &[&PlacedSeries]) -> Option<String> {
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
fn of_container(case: &Case, id: PatternId, series: &[&PlacedSeries]) -> Option<String> {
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
    let names = PROGRAMS.run_pods.iter().flat_map(|unit| program_names(unit));
    let silence = names.filter_map(|name| node.last_heard(Writer::Program(&name))).max()? - latest.last?;
    (silence > logged.long_enough.max(QUIET))
        .then(|| format!("the container has stopped retrying, and its node logs on for {}", span(silence)))
}

/// Whether the bundle lists the failed units, and none of them runs the program that logged the series.
fn has_no_failed_unit(case: &Case, placed: &PlacedSeries) -> bool {
    let (program, failed) = (&*placed.tallied.program, case.bundle_of(placed).and_then(|it| it.failed_units.as_ref()));
    let runs_it = |unit: &String| program_names(unit).any(|name| name == program);
    !program.is_empty() && !never_stops(program) && failed.is_some_and(|units| !units.iter().any(runs_it))
}

/// For what Ansible said outside any playbook's task, which its user read before running the next.
fn of_command(case: &Case, placed: &PlacedSeries) -> Option<String> {
    let last = &placed.tallied.last;
    let starts = &case.file_of(placed).stream.run_starts;
    // Output with no times may be that of one command, which goes on after such an error.
    let is_command = placed.attempt.map_or_else(
        || is_ansible_error(&last.text) && placed.last.is_some(),
        |it| it.is_ad_hoc && it.outcome == TaskResult::Failed,
    );
    (is_command && starts.has_run_after(last.line)).then(|| "a playbook was run after it".into())
}

/// By the later runs of an Ansible log.
fn of_task(case: &Case, placed: &PlacedSeries) -> Option<String> {
    let (attempt, file) = (placed.attempt?, case.file_of(placed));
    // What a task printed before a failure goes with that.
    let attempt = match attempt.outcome {
        TaskResult::PrecededFailure { failure } => &file.stream.attempts[failure as usize],
        _ => attempt,
    };
    if !matches!(attempt.outcome, TaskResult::Failed | TaskResult::EndedRun) {
        return None;
    }
    let host = &attempt.host;
    if attempt.is_bypassed {
        return Some(format!("its play later went well on {host}, but without running the task"));
    }
    let fate = match attempt.is_last_sequel_good {
        None => format!("{host} was never tried again"),
        Some(false) => format!("the last run on {host} failed too"),
        Some(true) => format!("{host} has only passed other plays since"),
    };
    if attempt.is_false_start && attempt.has_good_replay && attempt.outcome == TaskResult::EndedRun {
        return Some(format!("its run reached no host and the play later went well on others, but {fate}"));
    }
    let (starts, line) = (&file.stream.run_starts, placed.tallied.last.line);
    if starts.ends_well_long_after(line) {
        return Some(format!("several runs followed and the last went well, but {fate}"));
    }
    let age = file.end? - placed.last?;
    (age > DAY && line < starts.last_good())
        .then(|| format!("the log goes on for {} and a later run went well, but {fate}", span(age)))
}
