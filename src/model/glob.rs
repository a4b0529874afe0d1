//! Globs for ids, hosts, namespaces and programs: `*` and `?`, with no special meaning for `/`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

/// A glob, ready to match.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "String", into = "String")]
#[schemars(inline, with = "String")]
pub struct Glob {
    text: String,
    /// None for a plain name.
    wildcards: Option<WildMatch>,
}

impl Glob {
    /// Whether it matches the whole name.
    pub fn matches(&self, name: &str) -> bool {
        self.wildcards.as_ref().map_or_else(|| self.text == name, |wildcards| wildcards.matches(name))
    }

    /// As it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl From<String> for Glob {
    fn from(text: String) -> Self {
        Self { wildcards: text.contains(['*', '?']).then(|| WildMatch::new(&text)), text }
    }
}

impl From<Glob> for String {
    fn from(glob: Glob) -> Self {
        glob.text
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

/// Whether any of the globs matches the whole name.
pub fn any_matches(globs: &[Glob], name: &str) -> bool {
    globs.iter().any(|glob| glob.matches(name))
}
