//! Folders such as `/var/log`, whose files are all one installed host's.

use std::collections::HashSet;

use crate::{aggregate::tally::Stream, data::BUNDLES, input::layout::last_name};

/// Whether only an installed system writes a log of this name.
pub fn is_system_log(path: &str) -> bool {
    BUNDLES.installed_logs.iter().any(|name| name == last_name(path))
}

/// The folders that hold such a log.
pub struct LogFolders<'a>(HashSet<&'a str>);

impl<'a> LogFolders<'a> {
    pub fn new(streams: impl Iterator<Item = &'a Stream>) -> Self {
        let folder = |stream: &'a Stream| {
            stream
                .path
                .strip_suffix(last_name(&stream.path))
                .filter(|_| stream.lines > 0 && is_system_log(&stream.path))
        };
        Self(streams.filter_map(folder).collect())
    }

    /// The innermost one that holds the path.
    pub fn around(&self, path: &str) -> Option<&'a str> {
        let ends = path.rmatch_indices(['/', '!']).map(|(at, _)| at + 1).chain([0]);
        ends.take_while(|_| !self.0.is_empty()).find_map(|end| self.0.get(&path[..end]).copied())
    }

    /// Whether the path is that of a log of the OS's installation in one of them.
    pub fn has_as_installation(&self, path: &str) -> bool {
        let is_beside = |opening: &String| path.rfind(opening).is_some_and(|at| self.0.contains(&path[..at]));
        BUNDLES.installation_logs.iter().any(is_beside)
    }
}
