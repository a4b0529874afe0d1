//! Where facts come from. See `facts.toml` for what each key means.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::glob::Glob;

/// The whole table.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Facts {
    pub reported: Vec<String>,
    pub case_wide: Vec<String>,
    pub products: Vec<[String; 2]>,
    pub platforms: Vec<String>,
    pub derived: Vec<Derived>,
    pub packages: Vec<Package>,
    pub package_log: Vec<PackageLine>,
    pub of_images: Vec<String>,
    pub updated: String,
    pub labels: Labels,
    pub released: BTreeMap<String, String>,
    #[serde(rename = "message")]
    pub messages: Vec<Message>,
}

/// The words by which a bundle's small files are read.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Labels {
    pub zone: String,
    pub utc: String,
    pub release: BTreeMap<String, String>,
    pub bare_release: String,
    pub installed: String,
    pub units_listed: String,
    pub service: String,
}

/// A fact that follows from another.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Derived {
    pub from: String,
    pub when: Glob,
    pub fact: String,
}

/// Packages that give a fact of another name, or none.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Package {
    pub names: Vec<String>,
    pub when: Option<Glob>,
    pub fact: Option<String>,
    #[serde(default)]
    pub upstream: bool,
}

/// One sort of line in a package manager's log.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PackageLine {
    pub regex: String,
    pub what: String,
}

/// A message that tells about the case itself.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Message {
    pub tells: FactRule,
    pub regex: String,
    pub example: String,
    pub value: Option<String>,
    #[serde(default)]
    pub of: Vec<String>,
    #[serde(default)]
    pub bare: bool,
}

/// What such a message tells.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FactRule {
    Change { kind: String, what: String },
    Version(String),
    Dropped,
    NotCollected,
    Success,
    Waiting,
    SectionStart,
    SectionEnd,
}
