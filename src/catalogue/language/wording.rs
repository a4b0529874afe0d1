//! Fills `{name}` in a pattern's prose with what a match captured. `{name|other words}` gives those where it has none.

use super::pattern::Step;
use crate::{
    catalogue::load::entry::CatalogueEntry,
    model::text::{captured, is_safe_in_shell},
};

/// The values that one match gives to its pattern's `{name}`s.
pub struct Wording<'a> {
    pub entry: &'a CatalogueEntry,
    pub captures: Vec<(String, String)>,
    /// In the order of `PLACES`.
    pub places: [&'a str; 7],
}

impl Wording<'_> {
    /// Names that need no capture.
    pub const PLACES: [&'static str; 7] = ["host", "namespace", "pod", "container", "object", "task", "program"];

    /// The text, with any value filled in.
    pub fn prose(&self, text: &str) -> String {
        self.fill(text, |_| true)
    }

    /// Log text must not become shell syntax. Quoting it would not do: the command may quote it already.
    pub fn command(&self, text: &str) -> String {
        self.fill(text, |value| !value.starts_with('-') && is_safe_in_shell(value))
    }

    /// Each step as a command is filled in, with its warning.
    pub fn steps(&self, steps: &[Step]) -> Vec<String> {
        let write = |step: &Step| match &step.warning {
            Some(warning) => format!("{} WARNING: {}", self.command(&step.text), self.command(warning)),
            None => self.command(&step.text),
        };
        steps.iter().map(write).collect()
    }

    fn value(&self, name: &str) -> Option<&str> {
        let captured = captured(&self.captures, name);
        // A captured host or program is seldom the one that logged the line, so that does not stand in.
        if captured.is_some() || matches!(name, "host" | "program") && self.entry.captures.has(name) {
            return captured;
        }
        Self::PLACES.iter().position(|place| *place == name).map(|at| self.places[at])
    }

    fn fill(&self, text: &str, is_safe: impl Fn(&str) -> bool) -> String {
        let mut parts = text.trim().split('{');
        let mut out = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let is_name = |name: &str| self.entry.captures.has(name) || Self::PLACES.contains(&name);
            let named = part.split_once('}').map(|(inside, rest)| match inside.split_once('|') {
                Some((name, other)) => (name, Some(other), rest),
                None => (inside, None, rest),
            });
            let Some((name, other, rest)) = named.filter(|(name, ..)| is_name(name) && !out.ends_with(['$', '{']))
            else {
                out.extend(["{", part]);
                continue;
            };
            match self.value(name).filter(|value| !value.is_empty() && is_safe(value)).or(other) {
                Some(value) => out.extend([value, rest]),
                None => out.extend(["<", name, ">", rest]),
            }
        }
        out
    }
}
