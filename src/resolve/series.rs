//! A series once its place and its times are settled.

use std::{ops::RangeInclusive, sync::OnceLock};

use super::{
    cluster::Cluster,
    files::File,
    hosts::{Host, Hosts},
    index::ANY_TIME,
    sources::Source,
};
use crate::{
    aggregate::{
        ansible::attempt::Attempt,
        events::{self, Event},
        tally::{Sample, Series},
    },
    model::place::Place,
};

/// One of the two records that a series keeps.
#[derive(Clone, Copy)]
pub enum End {
    First,
    Last,
}

/// A pod that a record names.
#[derive(PartialEq)]
pub struct NamedPod {
    /// Empty if the record does not say.
    pub namespace: String,
    pub name: String,
}

/// A series, placed and in UTC.
pub struct PlacedSeries<'a> {
    /// As the scan left it.
    pub tallied: &'a Series,
    pub path: &'a str,
    pub source: Source,
    pub host: Host,
    pub attempt: Option<&'a Attempt>,
    /// In order. Their seconds mean something only if the series is dated.
    pub events: Vec<Event>,
    pub first: Option<i64>,
    pub last: Option<i64>,
    /// The first record and the last, with their times.
    pub samples: [(&'a Sample, Option<i64>); 2],
    /// No error or match stands below it in its log.
    pub is_last_trouble: bool,
    pub(super) pods: OnceLock<Vec<NamedPod>>,
}

impl<'a> PlacedSeries<'a> {
    /// None if none of its events is in the window. Undated events always are.
    pub fn new(
        series: &'a Series,
        file: &File<'a>,
        window: RangeInclusive<i64>,
        cluster: &Cluster,
        hosts: &mut Hosts,
    ) -> Option<Self> {
        let place = series.object.as_deref().unwrap_or(file.place_at(series.passage));
        let mut source = Source::new(place.clone(), &series.host, file, cluster, hosts);
        let attempt = series.attempt.map(|attempt| &file.stream.attempts[attempt as usize]);
        if let Some(attempt) = attempt {
            hosts.of_inventory(&attempt.host).unwrap_or(&attempt.host).clone_into(&mut source.place.host);
        }
        let host =
            if series.is_overflow { Host::default() } else { hosts.identify(&source.place.host, attempt.is_some()) };

        let utc = |second| file.timing.to_utc(series.clock, series.passage, second);
        // What stands in the status is true at collection, whenever it began.
        let is_wanted =
            |time: Option<i64>| series.holds_at_collection || time.is_none_or(|time| window.contains(&time));
        let dated = series.events.list.iter().map(|event| (event, utc(event.second)));
        let mut events: Vec<Event> = dated
            .filter(|(_, time)| is_wanted(*time))
            .map(|(event, time)| Event { second: time.unwrap_or(event.second), ..*event })
            .collect();
        events::merge(&mut events);

        let samples = [&series.first, &series.last].map(|sample| (sample, utc(sample.second)));
        let end = |at: usize, event: &Event| {
            samples[at].1.map(|time| if is_wanted(Some(time)) { time } else { event.second })
        };
        let (first, last) = (end(0, events.first()?), end(1, events.last()?));
        let first = first.map(|first| first.min(series.began.unwrap_or(first).max(*window.start())));
        let samples = [0, 1].map(|at| samples[if is_wanted(samples[at].1) { at } else { 1 - at }]);
        let path = &file.stream.path;
        Some(Self {
            tallied: series,
            path,
            source,
            host,
            attempt,
            events,
            first,
            last,
            samples,
            is_last_trouble: false,
            pods: OnceLock::new(),
        })
    }
}

impl<'a> PlacedSeries<'a> {
    /// Where it was logged, or what a status speaks of.
    pub fn place(&self) -> &Place {
        &self.source.place
    }

    /// The record at that end.
    pub fn sample(&self, end: End) -> &'a Sample {
        self.samples[end as usize].0
    }

    /// The time of the record at that end.
    pub fn time_of(&self, end: End) -> Option<i64> {
        self.samples[end as usize].1
    }

    /// The name of its Ansible task, or nothing.
    pub fn task(&self) -> &str {
        self.attempt.map_or("", |attempt| &attempt.task)
    }

    /// Whether the two stand in one file, so that their lines can be compared.
    pub fn is_in_stream_of(&self, other: &Self) -> bool {
        self.tallied.stream == other.tallied.stream
    }

    /// When it may have happened, widened by a margin. What stands in the status goes on until collection.
    pub fn period(&self, margin: i64) -> RangeInclusive<i64> {
        let Some((first, last)) = self.first.zip(self.last) else { return ANY_TIME };
        let margin = margin.saturating_add(self.tallied.events.stretch);
        let end = if self.tallied.holds_at_collection { i64::MAX } else { first.max(last).saturating_add(margin) };
        first.min(last).saturating_sub(margin)..=end
    }
}
