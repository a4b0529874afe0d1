//! The parts of the hashes that tell series and activities apart.

use crate::{
    aggregate::tally::Passage,
    catalogue::Catalogue,
    model::{
        id::{RuleId, StreamId},
        stamp::{self, Clock, Stamp},
    },
};

/// One hash of both.
pub fn mix(hash: u64, more: u64) -> u64 {
    let product = u128::from(hash ^ 0x243f_6a88_85a3_08d3) * u128::from(more ^ 0x1319_8a2e_0370_7345);
    product as u64 ^ (product >> 64) as u64
}

/// A number for all that the stream and the hit's clock do to tell series apart.
pub fn setting(stream: StreamId, passage: Passage, clock: Clock) -> u64 {
    let section = passage.section.map_or(0, |section| u64::from(section) + 1);
    section << 36 ^ u64::from(stream) << 4 | (clock as u64) << 2 | u64::from(passage.is_hour_repeated) << 1
}

/// Which side of `--since` or `--until` a time is on, so that each side keeps its own evidence.
/// With the zone not yet known, the day around the bound is told apart by quarter hours.
pub fn side(stamp: Stamp, bound: i64) -> i64 {
    let distance = match stamp.clock {
        Clock::None => 0,
        Clock::Utc => return i64::from(stamp.seconds >= bound),
        Clock::Local => stamp.seconds - bound,
        Clock::Yearless => stamp::apart(stamp.seconds, stamp::without_year(bound)),
    };
    distance.div_euclid(stamp::QUARTER).clamp(-160, 160)
}

/// Whether the rule has a series for each shape of message, as templates and fallbacks do. Those share a bound.
pub fn is_by_shape(catalogue: &Catalogue, rule: Option<RuleId>) -> bool {
    rule.is_none_or(|rule| catalogue.is_fallback(rule))
}
