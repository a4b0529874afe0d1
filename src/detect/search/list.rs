//! Lists the records of a unit that has been searched.

use crate::{
    decode::{frame::Unit, window::LineWindow},
    detect::{
        hits::Hits,
        line::{LineReader, Need, Position},
        listing::{
            lister::{Lister, microseconds},
            query::Query,
            record::{Listed, ListedRecord},
        },
        matches::MatchCache,
        prefilter::Prefilter,
    },
    model::stamp::Stamp,
};

/// How many lines up from a unit's end its last time is looked for.
const LAST_TIME_WITHIN: usize = 200;

/// The records that the query may ask for, and those that may be their context.
pub fn records(unit: &Unit, hits: &Hits, query: &Query, cache: &mut MatchCache, prefilter: &Prefilter) -> Listed {
    let windows = windows(unit);
    if windows.is_empty() {
        return statements(hits, query);
    }
    let mut reader = LineReader::new(prefilter, cache, 0, 0);
    reader.lister = Some(Lister { query, records: Vec::new() });
    let mut read = |number: usize| {
        let (window, need) = (windows[number], Need::default());
        reader.read(&window.line(), Position { number: number as u32, window }, need);
        reader.lister.as_mut().map(|lister| std::mem::take(&mut lister.records)).unwrap_or_default()
    };
    let mut records = Vec::new();
    for number in candidates(&windows, hits, query) {
        records.extend(read(number).into_iter().filter(|it| it.is_candidate && query.may_be_at(it.stamp)));
    }
    if query.context > 0 {
        let around = context(&records, windows.len(), query.context as usize);
        let around = around.into_iter().flat_map(read).map(|record| ListedRecord { is_candidate: false, ..record });
        records.extend(around);
        records.sort_by_key(|record| record.line);
    }
    date(&mut records, &windows);
    let last_stamp = windows.iter().rev().take(LAST_TIME_WITHIN).find_map(|&window| stamp_of(window));
    Listed { records, last_stamp: last_stamp.unwrap_or_default() }
}

/// What the events or checks among the hits say.
pub fn statements(hits: &Hits, query: &Query) -> Listed {
    let mut lister = Lister { query, records: Vec::new() };
    hits.list.iter().for_each(|hit| lister.add_statement(hit, &hits.bytes));
    lister.records.retain(|record| record.is_candidate);
    Listed { records: lister.records, last_stamp: Stamp::default() }
}

fn windows(unit: &Unit) -> Vec<LineWindow<'_>> {
    match unit {
        Unit::Text(_, chunk) => {
            let (own, mut start) = (&chunk.text()[chunk.own.clone()], chunk.own.start as u32);
            let unended = own.last().is_some_and(|&byte| byte != b'\n').then_some(own.len());
            let ends = memchr::memchr_iter(b'\n', own).chain(unended).map(|end| (chunk.own.start + end) as u32);
            ends.map(|end| LineWindow::Text { chunk, start: std::mem::replace(&mut start, end + 1), end }).collect()
        }
        Unit::Entries(_, batch) => batch.own.clone().map(|at| LineWindow::Entry { batch, at: at as u32 }).collect(),
        _ => Vec::new(),
    }
}

/// The lines that are worth decoding in full. Their wrappers rule most out of a narrow query.
fn candidates(windows: &[LineWindow], hits: &Hits, query: &Query) -> Vec<usize> {
    if query.goes_by_hits() {
        let mut lines: Vec<_> =
            hits.list.iter().filter(|hit| query.may_want(hit)).map(|hit| hit.line as usize).collect();
        lines.dedup();
        return lines;
    }
    let is_narrow = query.since.or(query.until).is_some() || !query.programs.is_empty();
    let may_fit = |number: &usize| {
        let line = windows[*number].line();
        let (record, name) = (line.record(), String::from_utf8_lossy);
        query.may_be_at(record.stamp)
            && (record.program.is_empty() || query.wants_program(&name(record.program), &name(record.process)))
    };
    (0..windows.len()).filter(|number| !is_narrow || may_fit(number)).collect()
}

/// The lines near the records, and those at the unit's ends, which may be near a record of another unit.
fn context(records: &[ListedRecord], lines: usize, reach: usize) -> Vec<usize> {
    let near = records.iter().map(|it| (it.line as usize, it.line as usize + it.further_lines as usize + 1));
    let (mut wanted, mut next) = (Vec::new(), 0);
    for (start, end) in [(0, 0)].into_iter().chain(near).chain([(lines, lines)]) {
        let end = (end + reach).min(lines);
        wanted.extend(start.saturating_sub(reach).max(next)..end);
        next = next.max(end);
    }
    wanted.retain(|&line| records.binary_search_by_key(&(line as u64), |it| it.line).is_err());
    wanted
}

/// Gives each dated record its fraction of a second, and each other the time of the dated line above it.
fn date(records: &mut [ListedRecord], windows: &[LineWindow]) {
    let (mut above, mut searched) = ((Stamp::default(), 0), 0);
    let time = |window: LineWindow, stamp: Stamp| (stamp, microseconds(window.raw(), stamp.seconds));
    for record in records {
        let number = record.line as usize;
        let unseen = &windows[searched.min(number)..number];
        let nearest = || unseen.iter().rev().find_map(|&window| Some(time(window, stamp_of(window)?)));
        above = if record.has_own_time { time(windows[number], record.stamp) } else { nearest().unwrap_or(above) };
        ((record.stamp, record.microseconds), searched) = (above, number + 1);
    }
}

fn stamp_of(window: LineWindow) -> Option<Stamp> {
    Some(window.line().parsed().stamp).filter(|stamp| stamp.is_dated())
}
