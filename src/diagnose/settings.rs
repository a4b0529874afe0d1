//! What the user says of the diagnosis.

use std::sync::Arc;

use super::earlier::Baseline;
use crate::{model::glob::Glob, report::Severity};

/// What the user wants to be alarmed by.
#[derive(Debug, Clone)]
pub struct Settings {
    /// Globs for the ids of patterns that are silenced.
    pub ignore: Vec<Glob>,
    /// The least severity that alarms; with none, nothing does.
    pub fail_on: Option<Severity>,
    pub baseline: Option<Arc<Baseline>>,
}

impl Settings {
    /// Whether `--fail-on` lets this severity alarm.
    pub fn alarms_on(&self, severity: Severity) -> bool {
        self.fail_on.is_some_and(|least| severity >= least)
    }
}
