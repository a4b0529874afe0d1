//! Where files lie in bundles. See `bundles.toml` for what each key means.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The whole table.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bundles {
    pub files: Vec<Files>,
    pub early_marks: Vec<String>,
    pub containers: Vec<String>,
    pub never_pasted: Vec<String>,
    pub previous_runs: Vec<String>,
    pub installation_logs: Vec<String>,
    pub installed_logs: Vec<String>,
    pub log_endings: Vec<String>,
    pub drifting: Vec<String>,
    pub dated_names: Vec<String>,
    pub objects: Vec<ObjectFiles>,
    #[serde(rename = "bundle")]
    pub kinds: Vec<BundleKind>,
}

/// One kind of bundle.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BundleKind {
    pub name: String,
    pub marks: Vec<String>,
    pub names: Vec<String>,
    pub of_host: bool,
    pub files: Vec<Files>,
    pub places: Vec<String>,
    /// Hosts that no path names, and their files.
    pub hosts: BTreeMap<String, String>,
    pub examples: Vec<[String; 3]>,
}

/// The files that have one role.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Files {
    pub role: Role,
    pub paths: Vec<String>,
}

/// The files that hold one kind of object.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ObjectFiles {
    pub kind: String,
    pub paths: Vec<String>,
}

/// What a file is for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Log,
    /// Kubernetes objects if it holds any, and otherwise nothing.
    Status,
    /// A command's output in one of the forms of `printed/`, and otherwise nothing.
    Printed,
    Facts(FactFile),
    Skip,
}

/// A small file that tells of its bundle.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FactFile {
    Date,
    DateUtc,
    Timedatectl,
    Localtime,
    Hostname,
    Uname,
    OsRelease,
    Rpms,
    PackageLog,
    Debs,
    FailedUnits,
    Timestamp,
}
