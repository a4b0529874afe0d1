//! Searches one unit: decides which lines need a closer look, and has each of those read.
//!
//! The choice may be too wide, never too narrow. A klog line at level `I` with no anchor is passed over after its first
//! bytes, unless its time is wanted.

mod choose;
mod last_heard;
pub mod list;

use self::choose::{Chooser, Chosen};
use super::{
    Route,
    excerpt::KEPT_WHOLE,
    hits::Hits,
    line::{LineReader, Need, Position},
    matches::MatchCache,
    prefilter::{Prefilter, line_breaks},
};
use crate::{
    catalogue::Catalogue,
    decode::{
        frame::{chunk::Chunk, entries::EntryBatch, truncated_json},
        line::{
            decoded::Line,
            flattened,
            triage::{self, Triage},
            wrapper::json,
        },
        window::LineWindow,
    },
    model::lines::without_line_end,
};

/// How far up a stream's last message is looked for, and how long it may be.
const ENDING_LINES: usize = 5;
const LONGEST_ENDING: usize = 600;

/// How a worker searches.
#[derive(Clone, Copy)]
pub struct Settings {
    pub route: Route,
    /// About how many bytes it may spend on remembering messages.
    pub cache_size: usize,
    /// `--since` or `--until` cuts the case, and each side of the cut needs evidence of its own.
    pub is_cut_by_time: bool,
}

/// One worker. It keeps nothing from unit to unit that could change a result.
pub struct Searcher<'a> {
    pub cache: MatchCache<'a>,
    settings: Settings,
    chooser: Chooser,
}

impl<'a> Searcher<'a> {
    /// A worker with an empty cache.
    pub fn new(catalogue: &'a Catalogue, settings: Settings) -> Self {
        let cache = MatchCache::new(catalogue, settings.route, settings.cache_size);
        Self { cache, settings, chooser: Chooser::default() }
    }

    /// The hits of a chunk of text.
    pub fn text(&mut self, chunk: &Chunk, prefilter: &Prefilter) -> Hits {
        let (base, own) = (chunk.own.start as u32, &chunk.text()[chunk.own.clone()]);
        let reads_all = self.reads_all(prefilter);
        let choice = self.chooser.choose(chunk, self.cache.catalogue, prefilter, reads_all);
        let (chosen, lines) = (choice.chosen, choice.lines);
        let parsed = || chosen.iter().filter(|line| !line.needs_hint).take(4000);
        let bytes = parsed().map(|line| KEPT_WHOLE.min((line.end - line.start) as usize)).sum();
        let mut reader = LineReader::new(prefilter, &mut self.cache, parsed().count(), bytes);
        // Free text comes in runs, and one search through a run is far cheaper than one for each line.
        for run in chosen.chunk_by(|line, next| line.needs_hint && next.needs_hint && line.end + 1 == next.start) {
            let (run_end, mut rest) = (run[run.len() - 1].end as usize, run);
            while let Some(first) = rest.first() {
                if first.needs_hint {
                    let Some(hint) = triage::hint(own, first.start as usize..run_end) else { break };
                    rest = &rest[rest.partition_point(|line| (line.end as usize) < hint)..];
                }
                let Chosen { number, start, end, is_candidate, is_sample, is_dirty, .. } = rest[0];
                let raw = without_line_end(&own[start as usize..end as usize]);
                let line = if is_dirty || json::may_be_wrapper(raw) { Line::decode(raw) } else { Line::plain(raw) };
                // Codes hide anchors, and so do the arrays of numbers as which the journal writes some messages.
                let is_rewritten = is_dirty || line.envelope().is_some();
                let is_candidate = is_candidate || is_rewritten && may_hold_anchor(&line, prefilter);
                if is_candidate || is_sample || !is_dirty || chunk.is_ansible || !is_quiet(&line) {
                    let need = Need { is_candidate, is_sample, rules: (!is_rewritten).then(|| choice.rules(&rest[0])) };
                    let window = LineWindow::Text { chunk, start: base + start, end: base + end };
                    reader.read(&line, Position { number, window }, need);
                }
                rest = &rest[1..];
            }
        }
        let hits = reader.finish(self.settings.is_cut_by_time);
        let damage = truncated_json::ends(chunk).then(|| (lines as usize - 1, "the JSON record is cut off".into()));
        let ending = chunk.reaches_end.then(|| ending(own, lines)).flatten();
        Hits { lines, continues_line: chunk.continues_line, damage, ending, ..hits }
    }

    /// The hits of a batch of entries. Decoding them cost more than reading them does, so all are read.
    pub fn entries(&mut self, batch: &EntryBatch, prefilter: &Prefilter) -> Hits {
        let (own, reads_all) = (&batch.entries[batch.own.clone()], self.reads_all(prefilter));
        let mut reader = LineReader::new(prefilter, &mut self.cache, own.len(), batch.weight() / 4);
        for (number, entry) in (0..).zip(own) {
            let (line, window) = (entry.line(), LineWindow::Entry { batch, at: batch.own.start as u32 + number });
            let need =
                Need { is_candidate: reads_all || may_hold_anchor(&line, prefilter), is_sample: true, rules: None };
            reader.read(&line, Position { number, window }, need);
        }
        let numbers = own.iter().map(|entry| entry.number).collect();
        Hits { lines: own.len() as u64, numbers, ..reader.finish(self.settings.is_cut_by_time) }
    }

    fn reads_all(&self, prefilter: &Prefilter) -> bool {
        self.settings.route == Route::Plain || !prefilter.unanchored.is_empty()
    }
}

/// The last message of a text of so many lines, with its line's number. A very long one is data, not last words.
fn ending(text: &[u8], lines: u64) -> Option<(u64, Vec<u8>)> {
    let upwards = text.strip_suffix(b"\n").unwrap_or(text).rsplit(|&byte| byte == b'\n');
    let mut messages = (0..lines).rev().zip(upwards).take(ENDING_LINES).map(|(number, raw)| {
        let line = Line::decode(without_line_end(raw));
        (number, line.parsed().message.trim_ascii().to_vec())
    });
    messages.find(|(_, message)| message.iter().any(u8::is_ascii_alphabetic)).filter(|it| it.1.len() <= LONGEST_ENDING)
}

/// Whether a line that has lost its codes turns out to be one that is passed over.
fn is_quiet(line: &Line) -> bool {
    let text = line.text();
    let is_plainly_quiet = || match triage::triage(text, |_| {}) {
        Triage::Quiet => true,
        Triage::Words => triage::hint(text, 0..text.len()).is_none(),
        Triage::NeedsParse => false,
    };
    line.envelope().is_none() && is_plainly_quiet() && flattened::split(text).is_none()
}

fn may_hold_anchor(line: &Line, prefilter: &Prefilter) -> bool {
    let mut is_found = line_breaks::has_quoted_code(line.text());
    prefilter.find(line.text(), |_, _| is_found = true);
    is_found
}
