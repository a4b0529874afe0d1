//! What a unit's later runs say of the errors of an earlier one, where it is too soon for those to be past.

use std::collections::HashMap;

use super::{
    logged::{BURST, EXIT},
    programs::{heard_again, program_names},
};
use crate::{
    catalogue::{
        Purpose,
        language::pattern::{Block, Pattern},
    },
    model::duration::span,
    report::Severity,
    resolve::{case::Case, series::PlacedSeries, sources::Source},
};

/// A run has broken out of a loop once it has lasted for so many of its turns.
const TURNS: i64 = 3;

/// What systemd logged of each unit, by its host and by each name that its program may log under.
#[derive(Default)]
pub struct Units<'a>(HashMap<(&'a Source, String), Unit<'a>>);

#[derive(Default)]
struct Unit<'a> {
    name: &'a str,
    /// In order, one for each run that failed.
    failures: Vec<i64>,
    /// When a run last ended, in whatever way.
    ended: Option<i64>,
}

impl<'a> Units<'a> {
    pub fn new(case: &'a Case<'a>) -> Self {
        let mut units = Self::default();
        for placed in case.series.iter().filter(|it| it.last.is_some() && !it.tallied.key.is_empty()) {
            let Some(Purpose::Pattern { pattern, block, .. }) = case.purpose(placed) else { continue };
            let pattern = case.catalogue.pattern(pattern);
            for program in program_names(&placed.tallied.key).filter(|_| pattern.outcome && pattern.names_program()) {
                let unit = units.0.entry((&placed.source, program)).or_default();
                (unit.name, unit.ended) = (&placed.tallied.key, unit.ended.max(placed.last));
                unit.failures.extend(placed.events.iter().filter(|_| block == Block::Match).map(|event| event.second));
            }
        }
        for unit in units.0.values_mut() {
            unit.failures.sort_unstable();
            unit.failures.dedup_by(|next, kept| *next - *kept <= EXIT);
        }
        units
    }

    /// How its program has left the series behind: by ending a loop of failed starts, or by failing otherwise since.
    pub fn lapse(&self, case: &Case, pattern: &Pattern, placed: &'a PlacedSeries) -> Option<String> {
        let program = if pattern.names_program() { &placed.tallied.key } else { &placed.tallied.program };
        let Unit { name, failures, ended } = self.0.get(&(&placed.source, program.to_string()))?;
        let last = placed.last.filter(|_| !case.tally.is_paste && placed.attempt.is_none())?;
        let [at_exit, later @ ..] = &failures[failures.partition_point(|&time| time < last - EXIT)..] else {
            return None;
        };
        if *at_exit > last + EXIT {
            return None;
        }
        if later.len() >= 2 && !pattern.names_program() && pattern.severity < Severity::Critical {
            return Some(format!("{name} has failed {} times since, and not with this", later.len()));
        }
        let turn = failures.last_chunk().map(|[before, last]| last - before).filter(|&turn| turn <= BURST)?;
        let source = case.sources.get(&placed.source)?;
        let heard = heard_again(source, name)?;
        let (ended, end) = ended.zip(source.end())?;
        (heard > ended + EXIT && end - ended >= BURST.max(TURNS * turn))
            .then(|| format!("{name} kept failing to start, and has now been running for {}", span(end - ended)))
    }
}
