//! Units and the programs that they run, as `data/programs.toml` has them.

use crate::{
    catalogue::language::pattern::Pattern,
    data::PROGRAMS,
    model::glob,
    resolve::{
        series::PlacedSeries,
        sources::{SourceActivity, Writer},
    },
};

/// The names that a unit's program may log under: `docker.service` as `dockerd-current`.
pub fn program_names(unit: &str) -> impl Iterator<Item = String> {
    let with_ending = PROGRAMS.endings.iter().map(move |ending| format!("{unit}{ending}"));
    let aliases = PROGRAMS.aliases.get(unit).into_iter().flatten().cloned();
    let shortened = PROGRAMS.dropped_prefixes.iter().filter_map(|prefix| unit.strip_prefix(prefix));
    with_ending.chain(aliases).chain(shortened.map(str::to_owned))
}

/// When a unit's program last logged, unless that is no sign of its running.
pub fn heard_again(source: &SourceActivity, unit: &str) -> Option<i64> {
    let names = program_names(unit).filter(|_| !PROGRAMS.leave_children.iter().any(|it| it == unit));
    names.filter_map(|name| source.last_heard(Writer::Program(&name))).max()
}

/// Whether the program runs for as long as its host does.
pub fn never_stops(program: &str) -> bool {
    PROGRAMS.never_stop.iter().any(|name| name == program)
}

/// Whether the program is one that a Ready node vouches for.
pub fn runs_pods(program: &str) -> bool {
    PROGRAMS.run_pods.iter().any(|unit| program_names(unit).any(|name| name == program))
}

/// Whether the series tells of the end of a program that a host does well without.
pub fn is_dispensable_stop(pattern: &Pattern, stop: &PlacedSeries) -> bool {
    let (tallied, text) = (stop.tallied, String::from_utf8_lossy(&stop.tallied.last.text));
    // A command's output that another program copied into its log opens with the command's name.
    let names = [&*tallied.key, &tallied.program, text.split_once(": ").unwrap_or_default().0];
    pattern.outcome && names.iter().any(|name| glob::any_matches(&PROGRAMS.dispensable, name))
}

/// Whether the program only reports to a vendor.
pub fn is_agent(program: &str) -> bool {
    glob::any_matches(&PROGRAMS.agents, program)
}

/// Whether a log at this path is named after the one program that writes it.
pub fn is_own_log(path: &str) -> bool {
    glob::any_matches(&PROGRAMS.own_logs, path)
}

/// Whether the message is Ansible's own, and not a task's.
pub fn is_ansible_error(text: &[u8]) -> bool {
    PROGRAMS.ansible_errors.iter().any(|opening| text.starts_with(opening.as_bytes()))
}

/// Whether the series is the kubelet's word that it cannot run a pod.
pub fn is_about_pod(placed: &PlacedSeries) -> bool {
    let text = String::from_utf8_lossy(&placed.tallied.last.text);
    PROGRAMS.about_pods.iter().any(|words| text.contains(words))
}
