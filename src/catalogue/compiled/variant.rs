//! Chooses a pattern's wording by the details of a record.

use std::{cell::OnceCell, collections::HashMap};

use super::matcher::compile;
use crate::{
    catalogue::language::pattern::{Pattern, Variant},
    model::{regex::Regex, text::captured},
};

/// One pattern's variants. A finding may have thousands of instances, so each regex is compiled at most once.
pub struct Variants<'a> {
    all: &'a [Variant],
    regexes: HashMap<&'a str, OnceCell<Regex>>,
}

impl<'a> Variants<'a> {
    /// Those of the pattern.
    pub fn of(pattern: &'a Pattern) -> Self {
        let sources = pattern.variants.iter().flat_map(|variant| variant.when.values());
        Self { all: &pattern.variants, regexes: sources.map(|source| (source.as_str(), OnceCell::new())).collect() }
    }

    /// The first that fits the decoded message and what the match captured in it.
    pub fn choose(&self, captures: &[(String, String)], message: &[u8]) -> Option<&'a Variant> {
        let fits = |(name, source): (&String, &String)| {
            let value = captured(captures, name).map(str::as_bytes).or((name == Variant::MESSAGE).then_some(message));
            value.is_some_and(|value| {
                self.regexes[source.as_str()].get_or_init(|| compile(source, false)).is_match(value)
            })
        };
        self.all.iter().find(|variant| variant.when.iter().all(fits))
    }
}
