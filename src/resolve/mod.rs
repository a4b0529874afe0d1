//! The tally becomes a [`Case`](case::Case): which files count, whose they are, and when things happened.
//!
//! In a tar the facts may follow the logs, so nothing is settled before all is read, and the order of files makes no
//! difference. `Jan  5 19:00:02` on `n1` becomes a time in UTC on `n1.example.com`, by the sosreport's own `date` and
//! `hostname`.

mod asides;
pub mod bundle;
pub mod case;
mod clock;
pub mod cluster;
mod collection;
pub mod count;
pub mod facts;
pub mod files;
pub mod filing;
pub mod hosts;
pub mod index;
mod log_folders;
mod lookups;
pub mod placer;
pub mod quote;
pub mod runs;
pub mod series;
pub mod snapshots;
pub mod sources;
pub mod subjects;

use chrono::{DateTime, Utc};

use crate::model::{glob::Glob, zone::Zone};

/// What the user says of the case, and which part of it is wanted.
#[derive(Debug, Clone)]
pub struct Settings {
    /// How many threads may share a long job. The result is the same with any number.
    pub threads: usize,
    pub year: Option<i32>,
    pub zone: Option<Zone>,
    /// Stands in for the year when nothing else gives one.
    pub today: DateTime<Utc>,
    pub since: Option<i64>,
    pub until: Option<i64>,
    pub hosts: Vec<Glob>,
    pub namespaces: Vec<Glob>,
    pub facts: Vec<(String, String)>,
    /// What is quoted will be given stand-ins.
    pub is_redacted: bool,
}

impl Settings {
    /// The times that `--since` and `--until` let through.
    pub fn window(&self) -> std::ops::RangeInclusive<i64> {
        self.since.unwrap_or(i64::MIN)..=self.until.unwrap_or(i64::MAX)
    }
}
