//! What the diagnosis works on: an instance, which is a pattern at one place, and the draft of a finding.

use std::collections::HashSet;

use super::confidence::Assessment;
use crate::{
    decode::document::secrets,
    model::{id::PatternId, place::Place},
    report::{Confidence, Kind, Severity, State},
    resolve::{count::Distinct, series::PlacedSeries},
};

/// One pattern at one place, judged.
pub struct Instance<'a> {
    /// The first is what the status says, or else the latest.
    pub series: Vec<&'a PlacedSeries<'a>>,
    pub distinct: Distinct,
    pub assessment: Assessment,
    pub state: State,
    pub state_reason: String,
    /// Noise that has gone on for too long is a fault.
    pub kind: Kind,
    pub severity: Severity,
    /// The status shows its source to be well, and healthy clusters log the same.
    pub is_routine: bool,
    /// It was made a warning, though nothing shows that it is over.
    pub is_excused: bool,
    pub is_alarm: bool,
    /// The pattern that explains it.
    pub cause: Option<PatternId>,
    /// It is a stop that alarms, and its own record gives no reason.
    pub is_bare_stop: bool,
    /// For such a stop: the error that the program logged last.
    pub last_words: Option<&'a PlacedSeries<'a>>,
}

/// One pattern's instances, worst first.
pub struct DraftFinding<'a> {
    pub pattern: PatternId,
    pub instances: Vec<Instance<'a>>,
    pub suppressed_by: Option<&'static str>,
    /// The pattern that explains every instance that matters.
    pub cause: Option<PatternId>,
}

/// Which patterns are likely or better, at which places and in which tasks.
#[derive(Default)]
pub struct ClaimedRecords<'a>(HashSet<(PatternId, &'a Place, &'a str)>);

impl<'a> ClaimedRecords<'a> {
    /// Notes that the pattern is sure of these series' records.
    pub fn add(&mut self, pattern: PatternId, series: &[&'a PlacedSeries<'a>]) {
        self.0.extend(series.iter().map(|placed| (pattern, placed.place(), placed.task())));
    }

    /// The patterns that are sure of the series' records.
    pub fn on(&self, placed: &PlacedSeries) -> impl Iterator<Item = PatternId> {
        let patterns = placed.tallied.patterns.iter().copied();
        patterns.filter(|&pattern| self.0.contains(&(pattern, placed.place(), placed.task())))
    }
}

impl<'a> Instance<'a> {
    /// The series that it is worded after.
    pub fn lead(&self) -> &'a PlacedSeries<'a> {
        self.series[0]
    }

    /// Whether it would alarm if its severity were enough and nothing silenced it.
    pub fn is_open(&self) -> bool {
        self.kind != Kind::Noise && self.state != State::Past && self.assessment.confidence != Confidence::Possible
    }

    /// When it was first seen, in UTC.
    pub fn first(&self) -> Option<i64> {
        self.series.iter().filter_map(|placed| placed.first).min()
    }

    /// When it was last seen.
    pub fn last(&self) -> Option<i64> {
        self.series.iter().filter_map(|placed| placed.last).max()
    }

    /// What tells it from other instances on its host.
    pub fn key(&self) -> String {
        let (placed, Place { namespace, pod, container, object, .. }) = (self.lead(), self.lead().place());
        let container = [namespace, pod, container].into_iter().filter(|name| !name.is_empty()).map(String::as_str);
        let container = container.collect::<Vec<_>>().join("/");
        let captured = secrets::without_passwords(&placed.tallied.key);
        let parts: [&str; 5] = [
            &container,
            object,
            placed.task(),
            &captured,
            if placed.tallied.is_overflow { "(further places)" } else { "" },
        ];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

impl DraftFinding<'_> {
    /// Whether any instance alarms.
    pub fn is_alarm(&self) -> bool {
        self.instances.iter().any(|instance| instance.is_alarm)
    }
}
