//! Chooses the lines of a chunk that are not plainly quiet. Every line of a text passes through here.

use super::last_heard::LastHeard;
use crate::{
    catalogue::Catalogue,
    decode::{
        frame::chunk::Chunk,
        line::{
            flattened,
            triage::{self, Triage},
        },
    },
    detect::prefilter::{Prefilter, line_breaks},
    model::id::RuleId,
};

/// Lines are also read for their times alone, which tell a stream's year, zone and span: all in its first and last
/// bytes, one in every so many between, and the last of each host and program.
const HEAD: u64 = 64 << 10;
const TAIL: usize = 4 << 10;
const SAMPLE: u64 = 16 << 10;

/// A line to look at. Offsets count from the chunk's own text.
#[derive(Clone, Copy, Default)]
pub struct Chosen {
    pub number: u32,
    pub start: u32,
    pub end: u32,
    /// Where its rules stand among the [`Choice`]'s.
    rules: [u32; 2],
    pub is_candidate: bool,
    pub is_sample: bool,
    /// Only a hint among its words would make it worth reading.
    pub needs_hint: bool,
    /// It may hold terminal codes or the like.
    pub is_dirty: bool,
}

/// The lines of a chunk to look at.
pub struct Choice<'a> {
    /// In order.
    pub chosen: &'a [Chosen],
    rules: &'a [RuleId],
    /// How many lines there are in all.
    pub lines: u64,
}

impl<'a> Choice<'a> {
    /// The rules whose anchors the line holds as it stands.
    pub fn rules(&self, line: &Chosen) -> &'a [RuleId] {
        &self.rules[line.rules[0] as usize..line.rules[1] as usize]
    }
}

/// Kept from chunk to chunk for its memory alone.
#[derive(Default)]
pub struct Chooser {
    breaks: Vec<u32>,
    /// The offset of each anchor, in order, and its rule.
    anchors: Vec<(u32, RuleId)>,
    /// The rules of one line's anchors.
    tried: Vec<RuleId>,
    rules: Vec<RuleId>,
    chosen: Vec<Chosen>,
    last_heard: LastHeard,
}

impl Chooser {
    /// With `reads_all`, every line is a candidate.
    pub fn choose(
        &mut self,
        chunk: &Chunk,
        catalogue: &Catalogue,
        prefilter: &Prefilter,
        reads_all: bool,
    ) -> Choice<'_> {
        let (base, own) = (chunk.own.start, &chunk.text()[chunk.own.clone()]);
        let Self { breaks, anchors, tried, rules, chosen, last_heard } = self;
        line_breaks::find(own, breaks);
        if own.last().is_some_and(|&byte| byte != b'\n') {
            breaks.push(own.len() as u32);
        }
        anchors.clear();
        prefilter.find(own, |rule, at| anchors.push((at as u32, rule)));
        if prefilter.has_short_anchors() {
            anchors.sort_by_key(|&(at, _)| at);
        }
        rules.clear();
        chosen.clear();

        let offset = chunk.offset + base as u64;
        let tail = if chunk.reaches_end { chunk.text().len().saturating_sub(base + TAIL) as u64 } else { u64::MAX };
        // A line is a sample if it reaches this offset.
        let next_sample = |start: u32| match offset + u64::from(start) {
            ..HEAD => 0,
            position => ((position | (SAMPLE - 1)) - offset).min(tail),
        };
        let (mut number, mut start, mut sample) = (0, 0, next_sample(0));
        let (mut anchors, mut is_dirty, mut has_error) = (&anchors[..], false, false);
        for &end in breaks.iter() {
            if own.get(end as usize).is_some_and(|&byte| byte != b'\n') {
                is_dirty |= line_breaks::hides_anchor(own, end as usize);
                has_error |= line_breaks::states_error(own, end as usize);
                continue;
            }
            let line = &own[start as usize..end as usize];
            let mut is_noted = false;
            let mut triage = triage::triage(line, |names| {
                last_heard.note(names, [number, start, end]);
                is_noted = true;
            });
            if !is_noted {
                last_heard.note_nameless(line, triage == Triage::Words, [number, start, end]);
            }
            let (first_rule, mut is_sample) = (rules.len(), u64::from(end) >= sample);
            let is_parsed = triage == Triage::NeedsParse || is_sample || is_dirty || reads_all;
            if anchors.first().is_some_and(|&(at, _)| at < end) {
                let held = anchors.iter().take_while(|&&(at, _)| at < end).count();
                tried.clear();
                tried.extend(anchors[..held].iter().map(|&(_, rule)| rule));
                anchors = &anchors[held..];
                // A long line may hold an anchor thousands of times, and each try reads all of it.
                if held > 1 {
                    tried.sort_unstable();
                    tried.dedup();
                }
                rules.extend(tried.iter().filter(|&&rule| is_parsed || catalogue.may_match(rule, line)));
            }
            let is_candidate = reads_all || rules.len() > first_rule;
            if is_parsed || is_candidate {
                // Only parsing tells who wrote such a line, so each one is heard.
                is_sample |= triage == Triage::NeedsParse && !is_noted;
                (sample, triage) = (next_sample(end + 1), Triage::NeedsParse);
            } else if has_error || chunk.is_ansible || flattened::is_long_run(line) {
                triage = Triage::NeedsParse;
            }
            if triage != Triage::Quiet && start < end {
                chosen.push(Chosen {
                    number,
                    start,
                    end,
                    rules: [first_rule as u32, rules.len() as u32],
                    is_candidate,
                    is_sample,
                    needs_hint: triage == Triage::Words,
                    is_dirty: is_dirty || reads_all,
                });
            }
            (number, start, is_dirty, has_error) = (number + 1, end + 1, false, false);
        }
        self.add_last_heard();
        Choice { chosen: &self.chosen, rules: &self.rules, lines: number.into() }
    }

    fn add_last_heard(&mut self) {
        let (known, chosen) = (self.chosen.len(), &mut self.chosen);
        self.last_heard.drain(|[number, start, end]| {
            match chosen[..known].binary_search_by_key(&number, |line| line.number) {
                Ok(at) => (chosen[at].is_sample, chosen[at].needs_hint) = (true, false),
                Err(_) => chosen.push(Chosen { number, start, end, is_sample: true, ..Chosen::default() }),
            }
        });
        if chosen.len() > known {
            chosen.sort_by_key(|line| line.number);
            chosen.dedup_by_key(|line| line.number);
        }
    }
}
