//! A list of names that is used where it lies in the binary. A string for each would be felt at start-up.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::packed::borrowed;

/// No id, capture or component holds it.
const END: char = '\0';

/// Ids, captures or components, in order.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Names(#[serde(deserialize_with = "borrowed")] Cow<'static, str>);

impl Names {
    /// Each name.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_terminator(END)
    }

    /// Whether this is one of them.
    pub fn has(&self, name: &str) -> bool {
        self.iter().any(|it| it == name)
    }
}

impl<'a> FromIterator<&'a String> for Names {
    fn from_iter<I: IntoIterator<Item = &'a String>>(names: I) -> Self {
        Self(names.into_iter().flat_map(|name| name.chars().chain([END])).collect())
    }
}
