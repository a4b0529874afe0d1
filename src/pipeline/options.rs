//! Everything that a scan and its diagnosis can be told.

use std::sync::{Arc, atomic::AtomicU64};

use chrono::{DateTime, Utc};

use super::budget::Budget;
use crate::{
    decode::frame::chunk::CHUNK_SIZE,
    detect::{Route, listing::query::Query, search},
    diagnose,
    model::{glob::Glob, limits::Limits, zone::Zone},
    report::Severity,
    resolve,
};

/// What the flags say. Each stage is given only its own part, as its `Settings`.
#[derive(Debug, Clone)]
pub struct Options {
    pub threads: usize,
    pub chunk_size: usize,
    pub route: Route,
    pub limits: Limits,
    /// Counts the bytes read from the paths, before any decompression.
    pub progress: Arc<AtomicU64>,
    pub year: Option<i32>,
    pub zone: Option<Zone>,
    /// Stands in for the year when nothing else gives one.
    pub today: DateTime<Utc>,
    pub since: Option<i64>,
    pub until: Option<i64>,
    pub hosts: Vec<String>,
    pub namespaces: Vec<String>,
    pub facts: Vec<(String, String)>,
    pub ignore: Vec<String>,
    /// The least severity that alarms; with none, nothing does.
    pub fail_on: Option<Severity>,
    pub baseline: Option<Arc<diagnose::Baseline>>,
    /// What is quoted will be given stand-ins.
    pub is_redacted: bool,
    /// The records to list.
    pub query: Option<Arc<Query>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            chunk_size: CHUNK_SIZE,
            route: Route::Fast,
            limits: Limits::default(),
            progress: Arc::default(),
            year: None,
            zone: None,
            today: Utc::now(),
            since: None,
            until: None,
            hosts: Vec::new(),
            namespaces: Vec::new(),
            facts: Vec::new(),
            ignore: Vec::new(),
            fail_on: Some(Severity::Error),
            baseline: None,
            is_redacted: false,
            query: None,
        }
    }
}

impl Options {
    /// The times at which `--since` and `--until` cut the case.
    pub(super) fn bounds(&self) -> Vec<i64> {
        self.since.into_iter().chain(self.until.map(|until| until + 1)).collect()
    }

    pub(super) fn for_detect(&self) -> search::Settings {
        let is_cut_by_time = self.since.is_some() || self.until.is_some();
        search::Settings { route: self.route, cache_size: Budget::for_threads(self.threads).cache, is_cut_by_time }
    }

    pub(super) fn for_resolve(&self) -> resolve::Settings {
        let Self { threads, year, zone, today, since, until, hosts, namespaces, facts, is_redacted, .. } = self.clone();
        let (hosts, namespaces) = (globs(hosts), globs(namespaces));
        resolve::Settings { threads, year, zone, today, since, until, hosts, namespaces, facts, is_redacted }
    }

    pub(super) fn for_diagnose(&self) -> diagnose::Settings {
        diagnose::Settings {
            ignore: globs(self.ignore.clone()),
            fail_on: self.fail_on,
            baseline: self.baseline.clone(),
        }
    }
}

fn globs(texts: Vec<String>) -> Vec<Glob> {
    texts.into_iter().map(Glob::from).collect()
}
