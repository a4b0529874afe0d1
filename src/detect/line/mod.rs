//! Reads the lines that need a closer look, and keeps a hit of each that has something to tell.
//!
//! A line is first parsed and joined. The catalogue is asked about all of a unit's messages at its end, and only the
//! hits that then have matches take their evidence from the lines around them.

mod evidence;
mod whole;

use super::{
    excerpt,
    hits::{Hit, Hits, part},
    listing::lister::Lister,
    matches::{Candidates, Known, MatchCache, Message},
    prefilter::Prefilter,
};
use crate::{
    decode::{
        ansible::{
            marks::{self, Mark},
            task_result,
        },
        journal::notes::{self, Note},
        line::{decoded::Line, flattened, quotes},
        multiline::block,
        window::LineWindow,
    },
    model::{
        id::RuleId,
        record::{Level, Record, Wrapper},
        signal::Signal,
    },
};

/// A case of up to so many lines is a paste. Only the fold can tell, so the first lines of any unit keep their text.
pub const PASTE_LINES: u32 = 200;

/// Why a line is read.
#[derive(Clone, Copy, Default)]
pub struct Need<'a> {
    /// It may hold an anchor.
    pub is_candidate: bool,
    /// Its time is wanted, whatever it says.
    pub is_sample: bool,
    /// The only rules that may match a message within the line, if those are known.
    pub rules: Option<&'a [RuleId]>,
}

/// Where a line stands in its unit.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    /// Counted from the unit's first line.
    pub number: u32,
    pub window: LineWindow<'a>,
}

/// Gathers the hits of one unit.
pub struct LineReader<'a, 'c> {
    prefilter: &'a Prefilter,
    cache: &'a mut MatchCache<'c>,
    hits: Hits,
    unsettled: Vec<Unsettled<'a>>,
    /// If set, it is given each record, and no hit is made.
    pub lister: Option<Lister<'a>>,
}

/// A hit whose message the catalogue is still to be asked about.
struct Unsettled<'a> {
    at: usize,
    window: LineWindow<'a>,
    level: Level,
    signal: Option<Signal>,
    /// None if it has been asked already.
    known: Option<Known>,
    candidates: Candidates<'a>,
    /// It is of use even if nothing matches.
    is_kept: bool,
}

impl<'a, 'c> LineReader<'a, 'c> {
    /// A reader that expects about so many hits, with so many bytes of text.
    pub fn new(prefilter: &'a Prefilter, cache: &'a mut MatchCache<'c>, expected: usize, bytes: usize) -> Self {
        let (list, bytes) = (Vec::with_capacity(expected), Vec::with_capacity(bytes));
        Self {
            prefilter,
            cache,
            hits: Hits { list, bytes, ..Hits::default() },
            unsettled: Vec::with_capacity(expected),
            lister: None,
        }
    }

    /// Reads the records of a line; most lines are one.
    pub fn read(&mut self, line: &Line, position: Position<'a>, need: Need<'a>) {
        let parts = if line.envelope().is_none() { flattened::split(line.text()) } else { None };
        let Some(parts) = parts else { return self.read_record(line, position, need, true) };
        for (at, part) in parts.iter().enumerate() {
            self.read_record(&line.part(part), position, Need { is_sample: true, ..need }, at + 1 == parts.len());
        }
    }

    /// Reads one record. `ends_line` is false for all but the last of those that were run together.
    fn read_record(&mut self, line: &Line, position: Position<'a>, need: Need<'a>, ends_line: bool) {
        let window = position.window;
        if line.envelope().is_none() && (line.text().trim_ascii().is_empty() || self.takes_note(line, position)) {
            return;
        }
        let mut record = line.record();
        let fragments = record.is_fragment.then(|| window.fragments(&record));
        if let Some(fragments) = &fragments {
            record.body = &fragments.text;
        }
        record.read_body();

        let mark = match line.mark() {
            None if record.header.is_none() => marks::mark(record.body).or_else(|| whole::summary(&record, window)),
            mark => mark.cloned(),
        };
        // A message that came in an envelope with several lines is whole.
        let is_whole = line.envelope().is_some() && memchr::memchr(b'\n', record.message).is_some();
        let may_go_on = ends_line && fragments.is_none() && !is_whole;
        let (signal, joined) = whole::message(&record, mark.as_ref(), may_go_on.then_some(window));
        let level = whole::level(&record, signal, mark.is_some(), joined.is_some());
        if let Some(lister) = &mut self.lister {
            let text = joined.as_ref().map_or(record.message, |joined| &joined.text);
            let lines = joined.as_ref().or(fragments.as_ref()).map_or(&[][..], |joined| &joined.lines);
            return lister.add(position.number, &record, level, text, lines);
        }
        let must_match = need.is_candidate || level >= Level::Error || fragments.is_some();
        let is_structure = mark.as_ref().is_some_and(|mark| *mark != Mark::Connection);
        let is_kept = is_structure || fragments.is_some() || need.is_sample;
        if !must_match && !is_kept {
            return;
        }

        let text = joined.as_ref().map_or(record.message, |joined| &joined.text);
        let without_echoes =
            (must_match && matches!(mark, Some(Mark::Result { .. }))).then(|| task_result::without_echoes(text));
        let message = must_match.then(|| Message { text: without_echoes.as_deref().unwrap_or(text), level, signal });
        let straight = message.and_then(|message| self.straightened(message));
        let message = message.map(|message| Message { text: straight.as_deref().unwrap_or(message.text), ..message });
        let rules = need.rules.filter(|_| mark.is_none() && joined.is_none() && fragments.is_none());
        let candidates = rules.map_or(Candidates::Sought(self.prefilter), Candidates::Listed);
        let mut hit = self.hit(&record, position.number);
        if level >= Level::Error || position.number < PASTE_LINES {
            hit.source_file = self.hits.keep(record.source_file());
        }
        if !must_match
            && position.number < PASTE_LINES
            && text.len() <= excerpt::KEPT_WHOLE
            && !block::is_blank(&record)
        {
            hit.text = self.hits.keep(text);
        }
        if mark.is_some() {
            hit.extras().repeats_line_above = evidence::repeats_line_above(&record, mark.as_ref(), window);
            hit.extras().mark = mark;
        }
        if let Some(joined) = joined.as_ref().or(fragments.as_ref()) {
            hit.extras().joined.clone_from(&joined.lines);
        }
        let may_repeat = record.wrapper == Wrapper::Syslog && ends_line && hit.extras.is_none() && must_match;
        let head = self.hits.list.len();
        self.add(hit, message, candidates, window, is_kept);
        if may_repeat {
            // The syslog daemon's notes under a record are further hits of it.
            for (distance, (stamp, count)) in (1..).zip(window.repeats(&record)) {
                let mut repeat = Hit { stamp, extras: None, ..self.hits.list[head].clone() };
                repeat.extras().left_out = count;
                self.hits.list[head].extras().joined.push(distance);
                self.add(repeat, message, candidates, window, is_kept);
            }
        }
    }

    /// The unit's hits. With `by_second`, each second of a series may need evidence of its own.
    pub fn finish(mut self, by_second: bool) -> Hits {
        // Nearly every look-up misses the processor's cache. In a loop of their own, the misses overlap.
        self.unsettled.iter_mut().filter_map(|it| it.known.as_mut()).for_each(|known| self.cache.look_up(known));
        let mut contexts = evidence::Contexts::new(by_second);
        let Hits { list, bytes, .. } = &mut self.hits;
        let mut unsettled = self.unsettled.iter().peekable();
        for (at, hit) in list.iter_mut().enumerate() {
            contexts.notice(hit);
            let Some(&Unsettled { window, level, signal, known, candidates, is_kept, .. }) =
                unsettled.next_if(|it| it.at == at)
            else {
                continue;
            };
            if let Some(known) = known {
                let message = Message { text: part(bytes, &hit.text), level, signal };
                (hit.matches, hit.identity) = self.cache.read_known(known, message, candidates);
            }
            hit.is_idle = hit.matches.is_none() && !is_kept;
            if hit.matches.is_some() {
                evidence::complete(hit, window, bytes);
                contexts.keep(hit, window, bytes);
            }
        }
        self.hits
    }

    /// The message with straight quotes, if a further rule matches it so. Some programs write curly ones themselves.
    fn straightened(&mut self, message: Message) -> Option<Vec<u8>> {
        let straight = quotes::straightened(message.text)?;
        let [straight_rules, own_rules] = [&straight, message.text].map(|text| {
            let (matches, _) = self.cache.read(Message { text, ..message }, self.prefilter);
            matches.iter().flat_map(|it| &it.rules).map(|matched| matched.rule).collect::<Vec<_>>()
        });
        straight_rules.iter().any(|rule| !own_rules.contains(rule)).then_some(straight)
    }

    fn add(
        &mut self,
        mut hit: Hit,
        message: Option<Message>,
        candidates: Candidates<'a>,
        window: LineWindow<'a>,
        is_kept: bool,
    ) {
        if let Some(message @ Message { text, level, signal }) = message {
            // A long message is not kept, so it cannot wait.
            let known = if text.len() > excerpt::KEPT_WHOLE {
                (hit.matches, hit.identity) = self.cache.read_known(Known::of(message), message, candidates);
                None
            } else {
                hit.text = self.hits.keep(text);
                Some(Known::of(message))
            };
            self.unsettled.push(Unsettled {
                at: self.hits.list.len(),
                window,
                level,
                signal,
                known,
                candidates,
                is_kept,
            });
        }
        self.hits.list.push(hit);
    }

    fn hit(&mut self, record: &Record, number: u32) -> Hit {
        let mut hit = Hit {
            line: number,
            stamp: record.stamp,
            inner_stamp: record.header.map(|header| header.stamp).unwrap_or_default(),
            wrapper: record.wrapper,
            has_header: record.header.is_some(),
            is_warning: record.level == Level::Warning,
            is_indented: record.is_indented(),
            is_task_input: record.is_indented() && task_result::is_input(record.body),
            process: self.hits.keep(record.process),
            ..Hit::default()
        };
        hit.set_origin(record.host, record.program, &mut self.hits.bytes);
        hit
    }

    /// Whether the line is one of journalctl's own.
    fn takes_note(&mut self, line: &Line, position: Position) -> bool {
        let Some(note) = notes::note(line.text(), position.window) else { return false };
        if note != Note::Other {
            let mut hit = Hit { line: position.number, ..Hit::default() };
            hit.extras().note = Some(note);
            self.hits.list.push(hit);
        }
        true
    }
}
