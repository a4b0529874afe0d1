//! A record that is kept whole.

use serde::{Deserialize, Serialize};

use crate::model::{place::Place, record::Level, stamp::Stamp};

/// The records that one unit lists.
#[derive(Default)]
pub struct Listed {
    /// In the order of their lines.
    pub records: Vec<ListedRecord>,
    /// The time of the unit's last dated line.
    pub last_stamp: Stamp,
}

/// A decoded record. Its time and host are still as the log gave them.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ListedRecord {
    /// A worker counts from 0 at its unit's first line, and the fold from 1 at the file's.
    pub line: u64,
    /// How many lines below were joined to it.
    pub further_lines: u32,
    /// Its own time, or that of the dated record above it.
    pub stamp: Stamp,
    pub has_own_time: bool,
    pub microseconds: u32,
    /// What only the fold can tell: the container's log that it stands in, and whether the clocks have gone back.
    pub section: Option<u32>,
    pub is_hour_repeated: bool,
    pub level: Level,
    pub host: String,
    pub program: String,
    /// For what an object says.
    pub object: Option<Box<Place>>,
    pub text: String,
    /// Its line has no wrapper and no header, and so may be a setting.
    pub is_bare: bool,
    /// Where the regex matched.
    pub highlight: Option<[usize; 2]>,
    /// It passed the worker's tests. If not, it is listed as the context of one that may have.
    pub is_candidate: bool,
}

impl Listed {
    /// About how much memory they hold.
    pub fn weight(&self) -> usize {
        self.records.iter().map(ListedRecord::weight).sum()
    }
}

impl ListedRecord {
    /// About how much memory it holds, with what the allocator adds to each of its texts.
    pub fn weight(&self) -> usize {
        size_of::<Self>() + self.text.len() + self.host.len() + self.program.len() + 64
    }
}
