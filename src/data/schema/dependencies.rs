//! What depends on what in a cluster. See `dependencies.toml` for what each key means.

use serde::{Deserialize, Serialize};

use crate::model::glob::Glob;

/// The whole table.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dependencies {
    pub operator_unwell: Vec<Glob>,
    pub operator_down: Vec<Glob>,
    pub control_plane: Vec<String>,
    #[serde(rename = "part")]
    pub parts: Vec<Part>,
}

/// Something that others wait for.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Part {
    pub name: String,
    pub per_node: bool,
    pub pods: Vec<Glob>,
    pub programs: Vec<String>,
    pub needs: Vec<String>,
    pub operators: Vec<String>,
    pub down: Vec<Glob>,
    pub waiting: Vec<Waiting>,
    pub example: Option<String>,
}

/// What is said by those who wait.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waiting {
    pub patterns: Vec<Glob>,
    #[serde(default)]
    pub words: Vec<String>,
}
