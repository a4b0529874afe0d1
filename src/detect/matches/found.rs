//! A message, and what was found in it.

use std::sync::Arc;

use crate::{
    detect::excerpt::Excerpt,
    model::{
        id::{PatternId, RuleId},
        record::Level,
        signal::Signal,
    },
};

/// Messages that differ only in what no rule captures share one.
#[derive(Debug, Default, Clone, PartialEq, Eq, Hash)]
pub struct MessageMatches {
    pub rules: Vec<RuleMatch>,
    /// For an error that no pattern is sure to take: its template.
    pub error: Option<RuleMatch>,
    /// Some rule among them counts only for certain programs or tasks.
    pub is_scoped: bool,
    pub is_fatal: bool,
    /// It stands between two containers' logs in a dump.
    pub is_banner: bool,
}

/// One rule that matched a message, or the message's template.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct RuleMatch {
    /// None for an error's template.
    pub rule: Option<RuleId>,
    /// The pattern that the rule raises, if it is a `[[match]]`.
    pub pattern: Option<PatternId>,
    /// The captures that tell instances apart, or an error's template.
    pub key: String,
    /// Of the rule and the key.
    pub hash: u64,
    /// In a message of several lines, the identity of the one that matched.
    pub identity: Option<u32>,
    /// For a message too long to keep whole.
    pub excerpt: Option<Box<Excerpt>>,
}

/// The matches, and a hash of the decoded line, which is the same whatever wrapped it.
pub type Read = (Option<Arc<MessageMatches>>, u32);

/// What a record says, still quoted, and what is known of it without its words.
#[derive(Debug, Clone, Copy)]
pub struct Message<'a> {
    pub text: &'a [u8],
    pub level: Level,
    pub signal: Option<Signal>,
}
