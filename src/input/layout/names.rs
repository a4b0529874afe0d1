//! What a path tells by itself, in or out of a bundle.

use std::sync::LazyLock;

use super::globs::Globs;
use crate::{data::BUNDLES, model::place::Place};

/// How much of a container's id its runtime shows.
const SHORT_ID: usize = 12;

/// The container whose log this is; all is empty if it is none's.
pub fn container_of(path: &str) -> Place {
    static CONTAINERS: LazyLock<Globs<()>> = LazyLock::new(|| BUNDLES.containers.iter().map(|it| (it, ())).collect());
    let mut place = Place::default();
    CONTAINERS.fill(path, &mut place);
    if place.container.len() == 64 && place.container.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        place.container.truncate(SHORT_ID);
    }
    place
}

/// Whether a container's log is that of its run before the present one.
pub fn is_previous_run(path: &str) -> bool {
    static RUNS: LazyLock<Globs<()>> = LazyLock::new(|| BUNDLES.previous_runs.iter().map(|it| (it, ())).collect());
    RUNS.get(path).is_some()
}

/// Whether someone may have saved a command's output under this name.
pub fn may_be_paste(path: &str) -> bool {
    static LOGS: LazyLock<Globs<()>> =
        LazyLock::new(|| BUNDLES.never_pasted.iter().chain(&BUNDLES.containers).map(|it| (it, ())).collect());
    LOGS.get(path).is_none()
}

/// The kind of the objects in a file of this name, for those that do not say.
pub fn object_kind(path: &str) -> Option<&'static str> {
    static KINDS: LazyLock<Globs<&str>> = LazyLock::new(|| {
        BUNDLES.objects.iter().flat_map(|files| files.paths.iter().map(|it| (it, files.kind.as_str()))).collect()
    });
    KINDS.get([".yaml", ".yml", ".json"].iter().find_map(|ending| path.strip_suffix(ending))?)
}

/// The path without what rotation adds, which is the same for all files of one log.
pub fn log_name(path: &str) -> &str {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let name = without_endings(path);
    // `messages.1` is a rotation; `worker-1` and `192.0.2.1` are names.
    let counted = name.rsplit_once('.').filter(|(stem, count)| is_number(count) && !stem.ends_with(char::is_numeric));
    let undated = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '.');
    let date = name[undated.len()..].split(['-', '.']).nth(1).filter(|date| date.len() >= 8);
    let dated = date.filter(|_| name[undated.len()..].starts_with(['-', '.'])).map(|_| undated);
    dated.or(counted.map(|(stem, _)| stem)).unwrap_or(name)
}

/// Whether a newer file has taken this one's place in its log.
pub fn is_rotated(path: &str) -> bool {
    log_name(path) != without_endings(path)
}

fn without_endings(mut path: &str) -> &str {
    while let Some(shorter) = BUNDLES.log_endings.iter().find_map(|ending| path.strip_suffix(ending)) {
        path = shorter;
    }
    path
}

/// The last name of a path or a bundle's root.
pub fn last_name(path: &str) -> &str {
    path.trim_end_matches(['/', '!']).rsplit(['/', '!']).next().unwrap_or_default()
}

/// Whether a log's times are reckoned from the uptime, and so drift from those of other logs.
pub fn has_drifting_times(path: &str) -> bool {
    BUNDLES.drifting.iter().any(|name| name == last_name(path))
}

#[cfg(test)]
mod tests {
    #[test]
    fn rotation_is_taken_off_a_name_and_nothing_else() {
        for rotated in ["a.log", "a.log.1", "a.log.12.gz", "a.log-20210107", "a.log.20210107-061500.gz", "a.log.tailed"]
        {
            assert_eq!(super::log_name(rotated), "a.log");
        }
        for name in ["worker-1", "192.0.2.11", "n1.log", "ip-192-0-2-11", "node1-20210107"] {
            assert_eq!(super::log_name(name), name);
        }
    }
}
