//! Puts to each listed record the tests that had to wait for the whole case, keeps its context, and masks its secrets.

use std::{collections::VecDeque, io};

use super::sorted::{Kept, Sorted};
use crate::{
    aggregate::listing::Listing,
    decode::document::quoted_secrets::Quoting,
    detect::listing::{query::Query, record::ListedRecord},
    model::id::StreamId,
    resolve::placer::Placer,
};

pub struct Selection<'a> {
    query: &'a Query,
    placer: &'a Placer<'a>,
    /// The lines of the findings that are asked for, in order.
    members: Option<Vec<(StreamId, u64, u32)>>,
    /// Those that are context if one that is asked for follows soon.
    waiting: VecDeque<(StreamId, ListedRecord)>,
    /// The last line that is context of the record before.
    context_until: Option<(StreamId, u64)>,
    /// The record that was kept last, as it was written, with its stream and line.
    above: Option<(StreamId, u64, String)>,
    is_redacted: bool,
    sorted: Sorted,
}

impl Selection<'_> {
    /// `reported` says of each series whether the report counts it.
    pub fn run(listing: Listing, reported: &[bool], placer: &Placer, is_redacted: bool) -> io::Result<Sorted> {
        let Listing { query, spool, mut members, error } = listing;
        error.map_or(Ok(()), Err)?;
        let members = query.findings.is_some().then(|| {
            members.retain(|&(.., series)| reported[series as usize]);
            members.sort_unstable();
            members
        });
        let (waiting, context_until, above, sorted) = Default::default();
        let mut selection =
            Selection { query: &query, placer, members, waiting, context_until, above, is_redacted, sorted };
        for listed in spool.read(0..spool.end()) {
            let (stream, record) = listed?;
            selection.take(stream, record)?;
        }
        selection.sorted.end_run()?;
        Ok(selection.sorted)
    }

    fn take(&mut self, stream: StreamId, mut record: ListedRecord) -> io::Result<()> {
        let reach = u64::from(self.query.context);
        let is_near = |(of, it): &(StreamId, ListedRecord)| {
            *of == stream && (it.line..=it.line + u64::from(it.further_lines) + reach).contains(&record.line)
        };
        while self.waiting.pop_front_if(|waiting| !is_near(waiting)).is_some() {}
        record.is_candidate = record.is_candidate && self.is_asked_for(stream, &record);
        if record.is_candidate {
            self.context_until = (reach > 0).then_some((stream, record.line + u64::from(record.further_lines) + reach));
            while let Some((stream, before)) = self.waiting.pop_front() {
                self.keep(stream, before)?;
            }
            return self.keep(stream, record);
        }
        if self.context_until.is_some_and(|(of, last)| of == stream && record.line <= last) && record.object.is_none() {
            return self.keep(stream, record);
        }
        if reach > 0 && record.object.is_none() {
            self.waiting.push_back((stream, record));
        }
        Ok(())
    }

    fn is_asked_for(&self, stream: StreamId, record: &ListedRecord) -> bool {
        let Some(place) = self.placer.place(stream, record) else { return false };
        let window = self.query.since.unwrap_or(i64::MIN)..=self.query.until.unwrap_or(i64::MAX);
        let is_member = |members: &Vec<_>| {
            members.binary_search_by_key(&(stream, record.line), |&(stream, line, _)| (stream, line)).is_ok()
        };
        self.members.as_ref().is_none_or(is_member)
            && self.placer.time(stream, record).is_none_or(|time| window.contains(&time))
            && self.placer.is_selected(&place)
            && (!record.program.is_empty() || self.query.wants_program(place.container, ""))
    }

    fn keep(&mut self, stream: StreamId, mut record: ListedRecord) -> io::Result<()> {
        let above = self.above.as_ref().filter(|(of, line, _)| *of == stream && line + 1 == record.line);
        let is_cut_off_above = above.is_none() && !record.is_candidate && record.line > 1;
        let above = above.map_or("", |(.., text)| text);
        let text = Quoting { above, is_cut_off_above, is_bare: record.is_bare, is_redacted: self.is_redacted }
            .conceal(&record.text);
        if text != record.text {
            record.highlight = record.highlight.and(self.query.grep.as_ref()).and_then(|grep| grep.find(&text));
        }
        self.above = Some((stream, record.line, std::mem::replace(&mut record.text, text)));
        self.sorted.push(Kept { time: self.placer.time(stream, &record), stream, record })
    }
}
