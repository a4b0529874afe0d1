//! The words by which free text tells of failure.

use serde::{Deserialize, Serialize};

/// See `words.toml` for what each key means.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub failure: Vec<String>,
    pub doubt: Vec<String>,
    pub calm: Vec<String>,
    pub searches: Vec<String>,
    pub setting: String,
    pub logs_command: String,
    pub unready: Vec<String>,
    pub subjects: Vec<String>,
    pub constant: Vec<String>,
    pub naming: Vec<String>,
    pub plain: Vec<String>,
    pub levels: Levels,
    #[serde(rename = "shape")]
    pub shapes: Vec<Shape>,
    pub examples: Examples,
}

/// The names of levels, by where they may stand.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Levels {
    pub named: LevelNames,
    pub stated: LevelNames,
    pub bracketed: LevelNames,
    pub marked: LevelNames,
}

/// The names of each level.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct LevelNames {
    pub fatal: Vec<String>,
    pub error: Vec<String>,
    pub warning: Vec<String>,
    pub quiet: Vec<String>,
}

/// A form of line that is always a failure.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    pub hint: String,
    pub regex: String,
    pub example: String,
}

/// Lines of free text, by how they must be taken.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Examples {
    pub error: Vec<String>,
    pub quiet: Vec<String>,
    pub doubt: Vec<String>,
    pub no_doubt: Vec<String>,
}
