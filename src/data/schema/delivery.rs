//! Prefixes, the columns of exports, and the names of files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::glob::Glob;

/// See `delivery.toml` for what each key means.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Delivery {
    pub log_names: Vec<Glob>,
    pub archive_endings: Vec<String>,
    pub packed_endings: Vec<String>,
    pub collected: Vec<Vec<String>>,
    pub time_formats: Vec<String>,
    pub columns: Columns,
    pub answer: Vec<Answer>,
    pub prefix: Vec<Prefix>,
}

/// The headings that each field of an export may have.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Columns {
    pub envelopes: Vec<String>,
    pub message: Vec<String>,
    pub time: Vec<String>,
    pub level: Vec<String>,
    pub host: Vec<String>,
    pub namespace: Vec<String>,
    pub pod: Vec<String>,
    pub container: Vec<String>,
    pub source: Vec<String>,
    pub details: Vec<String>,
}

/// How one log store answers a query.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub name: String,
    pub marks: Vec<Vec<String>>,
    pub rows: Vec<String>,
    pub shared: Option<String>,
    #[serde(default)]
    pub cells: Vec<String>,
    #[serde(default)]
    pub finished: BTreeMap<String, String>,
}

/// What one tool puts before each line.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prefix {
    pub name: String,
    pub regex: String,
    pub share: usize,
    #[serde(default)]
    pub unsure: bool,
    pub example: String,
}
