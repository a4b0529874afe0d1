//! Counts an event once, in however many files it stands.

use std::collections::{BTreeMap, HashSet};

use super::series::PlacedSeries;
use crate::{
    aggregate::events::{Event, LEFT_OUT, coarsened, merge, total},
    input::layout::has_drifting_times,
    model::id::StreamId,
};

/// How long after a repeat the syslog daemon may write its note of it.
const LATEST_NOTE: i64 = 120;

/// A longer pause ends a spell of events. Back-offs go up to five minutes.
pub const SPELL_PAUSE: i64 = 330;

/// Events, with the copies among files left out.
pub struct Distinct {
    /// The dated ones, in order.
    pub events: Vec<Event>,
    pub count: u64,
    pub is_exact: bool,
    /// How many seconds each event stands for, where there were too many to keep apart.
    stretch: i64,
}

impl Distinct {
    /// Those since the last long pause.
    pub fn last_events(&self) -> &[Event] {
        self.events.chunk_by(|a, b| b.second - a.second <= SPELL_PAUSE + self.stretch).next_back().unwrap_or_default()
    }

    /// For how many seconds the events have gone on without a pause, up to the last.
    pub fn last_spell(&self) -> i64 {
        let spell = self.last_events();
        spell.first().zip(spell.last()).map_or(0, |(first, last)| last.second - first.second)
    }
}

/// The events of one instance's series. Each counts as often as any one file has it.
pub fn distinct(series: &[&PlacedSeries]) -> Distinct {
    let (dated, undated): (Vec<_>, Vec<_>) = series.iter().partition(|placed| placed.last.is_some());
    let (dated, undated) = (merged(&dated), merged(&undated));
    Distinct { count: dated.count + undated.count, is_exact: dated.is_exact && undated.is_exact, ..dated }
}

fn merged(series: &[&PlacedSeries]) -> Distinct {
    let stretch = series.iter().map(|placed| placed.tallied.events.stretch).max().unwrap_or(0);
    let mut by_stream: BTreeMap<StreamId, Vec<Event>> = BTreeMap::new();
    for placed in series {
        let events = placed.events.iter().map(|&event| coarsened(event, stretch));
        by_stream.entry(placed.tallied.stream).or_default().extend(events);
    }
    let is_exact = (stretch == 0 || by_stream.len() == 1) && !series.iter().any(|placed| placed.tallied.spans_streams);
    let is_merged = by_stream.len() > 1;
    if is_merged {
        drop_repeats_listed_elsewhere(&mut by_stream);
    }
    let mut events = Vec::new();
    for mut more in by_stream.into_values() {
        merge(&mut more);
        events.append(&mut more);
    }
    if is_merged {
        events.sort_by_key(|event| (event.second, event.identity, std::cmp::Reverse(event.count)));
        events.dedup_by_key(|event| (event.second, event.identity));
    }
    let count = total(&events);
    Distinct { events, count, is_exact, stretch }
}

/// Repeats that syslog only counted stand one by one in a journal of the same time.
fn drop_repeats_listed_elsewhere(by_stream: &mut BTreeMap<StreamId, Vec<Event>>) {
    let is_counted = |event: &Event| event.identity == LEFT_OUT;
    if !by_stream.values().flatten().any(is_counted) {
        return;
    }
    let span = |events: &Vec<Event>| {
        let seconds = || events.iter().map(|event| event.second);
        Some(seconds().min()?..=seconds().max()? + LATEST_NOTE)
    };
    let listed: Vec<_> = by_stream.values().filter(|events| !events.iter().any(is_counted)).filter_map(span).collect();
    for events in by_stream.values_mut() {
        events.retain(|event| !is_counted(event) || !listed.iter().any(|span| span.contains(&event.second)));
    }
}

/// Drops undated series that another file has with times, as `dmesg` repeats the journal.
pub fn drop_undated_copies(series: &mut Vec<&PlacedSeries>) {
    drop_copies(series, |placed| placed.last.is_some());
    drop_copies(series, |placed| placed.last.is_some() && !has_drifting_times(placed.path));
}

fn drop_copies(series: &mut Vec<&PlacedSeries>, is_dated: fn(&PlacedSeries) -> bool) {
    let is_undated =
        |placed: &PlacedSeries| !is_dated(placed) && placed.host.is_known() && !placed.tallied.holds_at_collection;
    if !series.iter().any(|placed| is_undated(placed)) {
        return;
    }
    let dated: Vec<&PlacedSeries> = series.iter().copied().filter(|placed| is_dated(placed)).collect();
    let known: HashSet<u32> = dated.iter().flat_map(|placed| &placed.events).map(|event| event.identity).collect();
    let streams: HashSet<StreamId> = dated.iter().map(|placed| placed.tallied.stream).collect();
    let is_copy = |placed: &PlacedSeries| {
        placed.events.iter().all(|event| known.contains(&event.identity)) && !streams.contains(&placed.tallied.stream)
    };
    series.retain(|placed| !is_undated(placed) || !is_copy(placed));
}
