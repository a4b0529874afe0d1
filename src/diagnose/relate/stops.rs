//! Whether an error is of the program that an outcome says has stopped, and among its last.

use crate::{
    catalogue::language::pattern::{Pattern, Reach},
    diagnose::judge::programs::{is_own_log, never_stops, program_names},
    resolve::{case::Case, index::Key, series::PlacedSeries, subjects::workload},
};

/// A program's last errors before it stopped.
pub const LAST_WORDS: i64 = 300;
pub const LAST_LINES: u64 = 50;
/// systemd tells of an exit in so many lines.
const EXIT_LINES: u64 = 2;

/// The keys under which a series is filed as what a program may have logged last.
pub fn keys_of_last_words(series: &PlacedSeries) -> Vec<Key> {
    program_keys(series, [&*series.tallied.program, &series.tallied.key])
}

/// The keys under which to look for the last words of the program that the series says has stopped.
pub fn keys_of_stop(series: &PlacedSeries) -> Vec<Key> {
    let tallied = series.tallied;
    let units: Vec<String> = program_names(&tallied.key).filter(|_| !tallied.key.is_empty()).collect();
    let mut keys = program_keys(series, units.iter().map(String::as_str).chain([&*tallied.program]));
    keys.extend(tallied.key.split(' ').next().map(Key::of));
    keys
}

/// For the series' pod or container, and for these programs at its source.
fn program_keys<'a>(series: &PlacedSeries, programs: impl IntoIterator<Item = &'a str>) -> Vec<Key> {
    let place = series.place();
    let pod = (!place.pod.is_empty()).then(|| Key::of(&place.pod));
    let container = (!place.container.is_empty()).then(|| Key::of(place));
    programs.into_iter().map(|program| Key::of((&series.source, program))).chain(pod).chain(container).collect()
}

/// What stops one known program or pod does not stop another.
pub fn stops_another(pattern: &Pattern, cause: &PlacedSeries, outcome: &PlacedSeries) -> bool {
    let is_about_one =
        outcome.place().object.is_empty() && (!outcome.place().pod.is_empty() || !outcome.tallied.key.is_empty());
    let is_of_one =
        !cause.place().pod.is_empty() || !cause.tallied.program.is_empty() && !never_stops(&cause.tallied.program);
    // A bare fatal line in a log of its own is of the program that the log is named after.
    let is_of_other_log = pattern.outcome
        && cause.tallied.program.is_empty()
        && is_own_log(cause.path)
        && !cause.is_in_stream_of(outcome)
        && !cause.path.contains(&*outcome.tallied.key);
    pattern.fatal
        && pattern.reach == Reach::Host
        && is_about_one
        && (is_of_one || is_of_other_log)
        && !is_of_same_program(cause, outcome)
}

/// What one container logs does not crash another that merely shares its host.
pub fn is_of_another_pod(ours: &Pattern, theirs: &Pattern, cause: &PlacedSeries, outcome: &PlacedSeries) -> bool {
    let (container, named) = (&cause.place().container, &outcome.tallied.key);
    let is_named = !outcome.place().pod.is_empty() || !named.is_empty();
    let is_same = is_of_same_program(cause, outcome)
        || !cause.place().pod.is_empty() && cause.place().pod == outcome.place().pod
        || cause.place().pod.is_empty() && (*container == outcome.place().container || named.ends_with(container));
    let is_about_pod = theirs.instance.iter().any(|name| name == "pod") && is_named;
    ours.reach == Reach::Host && !container.is_empty() && is_about_pod && !is_same
}

/// Whether the cause stands under a pasted `oc logs` of a pod that is not the outcome's, nor a replica of it.
pub fn is_pasted_from_another_pod(case: &Case, cause: &PlacedSeries, outcome: &PlacedSeries) -> bool {
    let (said, pod) = (cause.tallied, &outcome.place().pod);
    let above =
        case.tally.logs_commands.iter().rfind(|(stream, line, _)| *stream == said.stream && *line < said.first.line);
    said.object.is_none() && !pod.is_empty() && above.is_some_and(|(.., logged)| workload(logged) != workload(pod))
}

/// Whether the cause is about one pod or its replicas, and the symptom about others. A kubelet tells of all its pods.
pub fn is_about_other_pods(cause: &PlacedSeries, symptom: &PlacedSeries) -> bool {
    let [pod, more @ ..] = cause.pods() else { return false };
    let is_replica = |other| pod.is_like(other);
    more.iter().all(is_replica) && !symptom.pods().is_empty() && !symptom.pods().iter().any(is_replica)
}

/// Whether the one was logged by the program that the other says has stopped, shortly before.
pub fn are_last_words(case: &Case, cause: &PlacedSeries, outcome: &PlacedSeries) -> bool {
    let (said, stopped) = (cause.tallied, outcome.tallied);
    let is_just_before = match (cause.first.zip(cause.last), outcome.last) {
        _ if stopped.holds_at_collection => true,
        (Some((began, ended)), Some(end)) => began <= end && ended >= end - LAST_WORDS,
        _ => {
            cause.is_in_stream_of(outcome)
                && said.first.line <= stopped.last.line
                && said.last.line + LAST_LINES >= stopped.last.line
        }
    };
    // A program that reports its own end, as by a panic, got over what it logged long above.
    let is_far_above = said.program == stopped.program
        && stopped.key.is_empty()
        && stopped.object.is_none()
        && cause.is_in_stream_of(outcome)
        && said.first.line + LAST_LINES < stopped.first.line
        && said.last.line + LAST_LINES < stopped.last.line;
    outcome.attempt.is_none()
        && is_just_before
        && !is_far_above
        && is_of_same_program(cause, outcome)
        && !is_beside_the_point(case, cause, outcome)
}

/// Whether nothing stands between the one and systemd's report of the other.
pub fn is_right_above(cause: &PlacedSeries, stop: &PlacedSeries) -> bool {
    let lines = stop.tallied.last.line.checked_sub(cause.tallied.last.line);
    cause.is_in_stream_of(stop) && lines.is_some_and(|lines| lines <= EXIT_LINES)
}

/// Whether the two only share their reporter, who tells in the outcome of a pod's failure and not of its own.
fn is_beside_the_point(case: &Case, cause: &PlacedSeries, outcome: &PlacedSeries) -> bool {
    if cause.source != outcome.source || outcome.tallied.object.is_some() || outcome.pods().is_empty() {
        return false;
    }
    match cause.pods() {
        // A container stops for a reason of its own, unless someone pasted the two together.
        [] => !case.tally.is_paste && outcome.tallied.key.starts_with(&outcome.pods()[0].name),
        named => !named.iter().any(|pod| outcome.pods().iter().any(|it| it.is_like(pod))),
    }
}

fn is_of_same_program(cause: &PlacedSeries, outcome: &PlacedSeries) -> bool {
    let (said, stopped, here, there) = (cause.tallied, outcome.tallied, outcome.place(), cause.place());
    // The kubelet's events name a pod, and its log names the pod and the container in the message.
    let is_one_pod =
        here.pod == there.pod && here.container.is_empty() || stopped.key.split(' ').next() == Some(&there.pod);
    let is_named = !stopped.key.is_empty()
        && (said.key == stopped.key || program_names(&stopped.key).any(|name| name == *said.program));
    let is_one_program =
        cause.source == outcome.source && !stopped.holds_at_collection && (is_named || said.program == stopped.program);
    !there.pod.is_empty() && is_one_pod || !here.container.is_empty() && here == there || is_one_program
}
