//! Files the series that may bear on others, under the keys by which `lookups` asks for them.

use super::{
    index::{ANY_TIME, Index, Key},
    series::PlacedSeries,
    sources::Source,
};
use crate::{
    catalogue::{Catalogue, Purpose, language::pattern::Block},
    data::schema::facts::FactRule,
    model::id::StreamId,
};

/// The positions in `series` of further evidence, of recoveries, of successes and of boots.
pub fn index(catalogue: &Catalogue, series: &[PlacedSeries]) -> Index<Key, usize> {
    let mut rows = Vec::new();
    for (at, placed) in series.iter().enumerate() {
        let Some(rule) = placed.tallied.rule else { continue };
        let row = |key| (key, placed.period(0), at);
        match catalogue.rules[rule].purpose {
            Purpose::Pattern { block: Block::Clear, .. } => {
                rows.push(row(Key::of((rule, &*placed.tallied.key, log_of(placed)))))
            }
            Purpose::Pattern { block: Block::Require | Block::Support | Block::Exclude, .. } => {
                rows.extend(placed.host.groups().map(|group| row(Key::of((rule, group)))));
            }
            Purpose::FactRule { tells: FactRule::Success, .. } => rows.push((Key::of(run_of(placed)), ANY_TIME, at)),
            purpose if marks_boot(purpose) => rows.push(row(Key::of(log_of(placed)))),
            _ => {}
        }
    }
    rows.into_iter().collect()
}

/// The kernel prints its version first.
pub fn marks_boot(purpose: Purpose) -> bool {
    matches!(purpose, Purpose::FactRule { tells: FactRule::Version(name), .. } if name == "kernel")
}

/// One program's output in one file.
pub fn run_of<'a>(placed: &'a PlacedSeries) -> (StreamId, &'a Source, &'a str) {
    (placed.tallied.stream, &placed.source, &placed.tallied.program)
}

/// The host, or the log that stands for one with no name.
pub fn log_of<'a>(placed: &'a PlacedSeries) -> (&'a str, Option<StreamId>) {
    (&placed.place().host, placed.source.stream)
}
