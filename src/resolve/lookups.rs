//! What else in the case bears on a series: further evidence, recoveries, and the lines below it.

use std::ops::RangeInclusive;

use super::{
    asides,
    case::Case,
    filing::{log_of, marks_boot, run_of},
    hosts::Host,
    index::{ANY_TIME, Key},
    series::{End, PlacedSeries},
};
use crate::{
    aggregate::tally::{Activity, Passage},
    catalogue::Purpose,
    data::{FACTS, schema::facts::FactRule},
    model::id::RuleId,
};

/// How many series to either side of a line are asked for its time.
const NEIGHBOURS: usize = 200;

impl<'a> Case<'a> {
    /// The rule's series in a period, on any host or on one that may be this.
    pub fn occurrences(
        &self,
        rule: RuleId,
        host: Option<Host>,
        during: RangeInclusive<i64>,
    ) -> impl Iterator<Item = &PlacedSeries<'a>> {
        let groups = host.unwrap_or_default().may_be_in();
        let found = groups.into_iter().flat_map(move |group| self.evidence.find(Key::of((rule, group)), &during));
        let is_right = move |other: &&PlacedSeries| {
            other.tallied.rule == Some(rule) && host.is_none_or(|host| host.may_be(other.host))
        };
        found.map(|&at| &self.series[at]).filter(is_right)
    }

    /// The series of a `[[clear]]` rule that are about the same thing as this one, and not over before it.
    pub fn recoveries<'s>(&'s self, rule: RuleId, of: &'s PlacedSeries) -> impl Iterator<Item = &'s PlacedSeries<'a>> {
        let during = of.last.unwrap_or(i64::MIN)..=i64::MAX;
        let keys = [Some(""), Some(&*of.tallied.key).filter(|key| !key.is_empty())].into_iter().flatten();
        keys.flat_map(move |key| {
            let found = self.evidence.find(Key::of((rule, key, log_of(of))), &during).map(|&at| &self.series[at]);
            found.filter(move |it| (it.tallied.rule, &*it.tallied.key, log_of(it)) == (Some(rule), key, log_of(of)))
        })
    }

    /// The message, further down the same file, in which the series' program says that it has reached its goal.
    pub fn later_success(&self, of: &PlacedSeries) -> Option<&PlacedSeries<'a>> {
        let mut found = self.evidence.find(Key::of(run_of(of)), &ANY_TIME).map(|&at| &self.series[at]);
        let is_about_it = |success: &PlacedSeries| {
            let Some(Purpose::FactRule { at, .. }) = self.purpose(success) else { return false };
            let text = || String::from_utf8_lossy(&of.sample(End::Last).text);
            FACTS.messages[at].of.is_empty() || FACTS.messages[at].of.iter().any(|words| text().contains(words))
        };
        found.find(|it| {
            let is_earlier = it.last.zip(of.last).is_some_and(|(success, failure)| success < failure);
            run_of(it) == run_of(of) && it.tallied.last.line > of.tallied.last.line && !is_earlier && is_about_it(it)
        })
    }

    /// When the series' host first booted after it. A mark in another journal may stand long after its boot.
    pub fn boot_after(&self, of: &PlacedSeries) -> Option<i64> {
        let (file, last) = (self.file_of(of), of.last?);
        let marks = file.stream.boots.iter().filter(|(host, ..)| host.is_empty() || **host == *of.tallied.host);
        let marked =
            marks.filter_map(|(_, stamp, _)| file.timing.to_utc(stamp.clock, Passage::default(), stamp.seconds));
        let during = last..=i64::MAX;
        let found = self.evidence.find(Key::of(log_of(of)), &during).map(|&at| &self.series[at]);
        let kernels = found
            .filter(|it| it.last.is_some() && log_of(it) == log_of(of) && self.purpose(it).is_some_and(marks_boot));
        marked.chain(kernels.flat_map(|it| &it.events).map(|event| event.second)).filter(|&time| time > last).min()
    }

    /// Until when the series' host surely logged. A file that names no host is of the one whose folder it lies in.
    pub fn end_of_host(&self, of: &PlacedSeries) -> Option<i64> {
        let of_folder = self.file_of(of).folder.and_then(|folder| self.folder_ends.get(folder).copied());
        self.sources.get(&of.source).and_then(|it| it.end()).max(of_folder.filter(|_| of.tallied.host.is_empty()))
    }

    /// Whether a success, an outcome or a fatal error stands further down the series' file.
    pub fn has_result_below(&self, of: &PlacedSeries) -> bool {
        let is_result = |it: &PlacedSeries| match self.purpose(it) {
            Some(Purpose::FactRule { tells: FactRule::Success, at }) => FACTS.messages[at].of.is_empty(),
            Some(Purpose::Pattern { pattern, .. }) if self.catalogue.pattern(pattern).outcome => true,
            _ => it.tallied.is_fatal,
        };
        let of_file = self.series[self.series.partition_point(|it| it.path < of.path)..].iter();
        of_file
            .take_while(|it| it.path == of.path)
            .any(|it| it.tallied.last.line > of.tallied.last.line && is_result(it))
    }

    /// A time that an undated series is no later than: the earliest that is known of any line below it in its file.
    pub fn time_below(&self, of: &PlacedSeries) -> Option<i64> {
        let below =
            self.series.partition_point(|it| (it.path, it.tallied.first.line) <= (of.path, of.tallied.last.line));
        let near = self.series[below.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS);
        let samples = near.filter(|it| it.is_in_stream_of(of)).flat_map(|it| it.samples);
        samples.filter(|(sample, _)| sample.line > of.tallied.last.line).filter_map(|(_, time)| time).min()
    }

    /// Whether a dump that names no pods holds a later run of the series' container, under a heading of its own.
    pub fn has_later_run(&self, of: &PlacedSeries) -> bool {
        let (file, section) = (self.file_of(of), of.tallied.passage.section);
        let is_later_run = |it: &Activity| {
            it.stream == of.tallied.stream
                && it.passage.section != section
                && file.place_at(it.passage) == file.place_at(of.tallied.passage)
                && file.timing.to_utc(it.clock, it.passage, it.first) > of.last
        };
        section.is_some() && of.place().pod.is_empty() && self.tally.activities.iter().any(is_later_run)
    }

    /// Whether the collector wrote this line of a file.
    pub fn is_aside(&self, path: &str, line: u64) -> bool {
        let from = self.series.partition_point(|it| (it.path, it.tallied.first.line) < (path, line));
        let mut here = self.series[from..].iter().take_while(|it| (it.path, it.tallied.first.line) == (path, line));
        here.any(|placed| asides::is_one(self.catalogue, placed))
    }
}
