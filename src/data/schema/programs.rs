//! Units, and the programs that they run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::glob::Glob;

/// See `programs.toml` for what each key means.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Programs {
    pub never_stop: Vec<String>,
    pub supervisor: String,
    pub leave_children: Vec<String>,
    pub run_pods: Vec<String>,
    pub about_pods: Vec<String>,
    pub dispensable: Vec<Glob>,
    pub agents: Vec<Glob>,
    pub own_logs: Vec<Glob>,
    pub ansible_errors: Vec<String>,
    pub fatal_probes: Vec<String>,
    pub probe_failures: u64,
    pub endings: Vec<String>,
    pub dropped_prefixes: Vec<String>,
    pub aliases: BTreeMap<String, Vec<String>>,
}
