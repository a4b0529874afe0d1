//! How a pattern's steps are fitted to the case.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// See `advice.toml` for what each key means.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Advice {
    pub trackers: Vec<(String, String, String)>,
    pub signs: Vec<Sign>,
    pub words: BTreeMap<Platform, Vec<String>>,
    pub clients: Clients,
}

/// What a case runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Openshift3,
    Openshift4,
    Kubernetes,
    /// Only the client is known, and either one works on OpenShift.
    Oc,
    Kubectl,
    Unknown,
}

/// Something that tells the platform.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sign {
    pub platform: Platform,
    pub kind: Option<String>,
    pub fact: Option<String>,
    pub client: Option<String>,
    #[serde(default)]
    pub starts: String,
    /// A fact that must be known too.
    pub with: Option<String>,
}

/// How `oc` and `kubectl` differ.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clients {
    pub openshift_only: Vec<String>,
    pub commands: Vec<Command>,
}

/// The opening of one command, for each client.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    pub oc: String,
    pub kubectl: String,
}
