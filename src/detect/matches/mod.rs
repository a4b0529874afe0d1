//! What the catalogue makes of one message. Errors repeat, so each worker remembers what it found.
//!
//! `reader` runs the rules on a message, and `cache` spares it those that it has read before. Two refused connections
//! to one address share their [`MessageMatches`], whatever their times.

mod cache;
mod found;
mod reader;

pub use self::{
    cache::{Known, MatchCache},
    found::{Message, MessageMatches, Read, RuleMatch},
    reader::Candidates,
};
