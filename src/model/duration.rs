//! Lengths of time as patterns write them and as reports word them.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const UNITS: [(char, i64); 4] = [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400)];

/// Such as `90s`, `10m`, `2h` or `1d`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(inline, with = "String")]
pub struct Duration {
    count: u32,
    unit: (char, i64),
}

impl Duration {
    /// Its length.
    pub fn seconds(self) -> i64 {
        i64::from(self.count) * self.unit.1
    }
}

impl TryFrom<String> for Duration {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let in_unit = |unit: (char, i64)| Some(Self { count: text.strip_suffix(unit.0)?.parse().ok()?, unit });
        UNITS.into_iter().find_map(in_unit).ok_or(r#"not a duration: write one like "90s", "10m", "2h" or "1d""#)
    }
}

impl From<Duration> for String {
    fn from(duration: Duration) -> Self {
        duration.to_string()
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.count, self.unit.0)
    }
}

/// A length of time in round words.
pub fn span(seconds: i64) -> String {
    match seconds / 60 {
        _ if seconds == 1 => "1 second".into(),
        ..2 => format!("{seconds} seconds"),
        minutes @ ..120 => format!("{minutes} minutes"),
        minutes @ ..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    }
}
