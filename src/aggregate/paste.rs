//! Takes a second look at a case of a few lines.
//!
//! Someone picked those out because something is wrong. So a warning, or a line of any level that merely sounds
//! doubtful, is shown as an error, and a line in no known format is no ground for calling the case clean.

use std::{collections::BTreeSet, sync::Arc};

use super::{located::LocatedHit, series_table::SeriesTable, unmet};
use crate::{
    catalogue::language::pattern::Pattern,
    decode::{
        ansible::marks::Mark,
        line::{unquote::unquote, words},
    },
    detect::{
        hits::{Hit, part},
        line::PASTE_LINES,
        matches::{MatchCache, Message},
        prefilter::Prefilter,
        root,
    },
    model::{
        id::{RuleId, StreamId},
        record::Level,
        snapshot::Filed,
    },
    report::{Kind, Severity},
};

/// Within this much of its start, every line of a stream is a hit.
const PASTE_BYTES: u64 = 64 << 10;

/// The first records of the case, kept until it is known whether they are all of it.
#[derive(Default)]
pub struct Paste {
    records: Vec<Kept>,
    /// Ansible's output has a structure of its own, and is full of doubtful words when all is well.
    ansible: BTreeSet<StreamId>,
    has_task: bool,
    has_recap: bool,
}

struct Kept {
    stream: StreamId,
    line: u64,
    hit: Hit,
    bytes: Vec<u8>,
}

impl Paste {
    /// Keeps the record, if the case may still be a paste.
    pub fn note(&mut self, located: &LocatedHit) {
        let LocatedHit { stream, line, hit, bytes: source, .. } = *located;
        if self.records.len() >= PASTE_LINES as usize || hit.object().is_some() {
            return;
        }
        if let Some(mark) = hit.mark() {
            self.ansible.insert(stream);
            self.has_task |= matches!(mark, Mark::Task { .. });
            self.has_recap |= matches!(mark, Mark::Recap { .. });
            return;
        }
        let (hit, bytes) = Hit { extras: None, ..hit.clone() }.detached(source);
        self.records.push(Kept { stream, line, hit, bytes });
    }

    /// Settles whether the case is a paste, and if so files its doubtful lines and counts its unknown ones.
    pub fn settle(mut self, table: &mut SeriesTable, cache: &mut MatchCache, prefilter: &Prefilter) {
        let (tally, catalogue) = (&mut table.tally, cache.catalogue);
        let streams = || tally.streams.iter();
        tally.is_paste = streams().all(|stream| stream.is_named)
            && streams().map(|stream| stream.lines).sum::<u64>() <= PASTE_LINES.into()
            && streams().map(|stream| stream.bytes).sum::<u64>() <= PASTE_BYTES;
        if !tally.is_paste {
            return;
        }
        tally.logs_commands.extend(self.records.iter().filter_map(|kept| {
            Some((kept.stream, kept.line, words::pod_of_logs_command(part(&kept.bytes, &kept.hit.text))?.to_owned()))
        }));
        let is_cut_from_run = self.has_task && !self.has_recap;
        // A manifest says what is wanted, and nothing of how it went.
        let are_manifests = self.records.is_empty()
            && !tally.documents.is_empty()
            && tally.documents.iter().all(|filed| filed.document.root.get("status").is_none());
        tally.is_partial =
            is_cut_from_run || are_manifests || tally.documents.iter().any(|filed| filed.document.is_partial);
        // A match that comes to nothing must not spare its line the second look.
        let matched = self.records.iter().flat_map(|kept| &kept.hit.matches).flat_map(|matches| &matches.rules);
        let rules = matched.map(|it| it.rule).chain(tally.series.iter().map(|series| series.rule));
        let unmet = unmet::among(rules.flatten(), catalogue, tally);
        self.records.iter_mut().for_each(|kept| forget(&unmet, &mut kept.hit));
        let raised_by = |rule: RuleId| catalogue.raised_by(rule).filter(|_| !unmet.contains(&rule));
        let is_silent = tally.series.iter().all(|it| it.rule.is_some_and(|rule| raised_by(rule).is_none()));
        self.records.retain(|kept| !self.ansible.contains(&kept.stream) || is_cut_from_run && is_silent);
        let is_unknown = |hit: &Hit| hit.is_bare() && hit.matches.is_none();
        tally.unrecognised = self.records.iter().filter(|kept| is_unknown(&kept.hit)).count() as u64;

        let mut raised = tally.series.iter().filter_map(|series| Some(catalogue.pattern(raised_by(series.rule?)?)));
        // A bug that needs further evidence may turn out to be only possible.
        let is_sure = |it: &Pattern| it.kind == Kind::Fault || it.kind == Kind::Bug && it.support.is_empty();
        if raised.any(|it| is_sure(it) && it.severity >= Severity::Error && !it.outcome && !it.fallback) {
            return;
        }
        // Beside a real error, a line whose own level says that it is none needs a word of failure.
        let has_errors = self.records.iter().any(|kept| kept.hit.matches.as_ref().is_some_and(|it| it.error.is_some()));
        self.records.retain(|kept| {
            let is_minor =
                has_errors && kept.hit.has_header && !words::tells_of_failure(part(&kept.bytes, &kept.hit.text));
            kept.hit.matches.is_none() && !is_minor
        });
        if is_silent {
            self.records.extend(tally.documents.iter().flat_map(unready_lines));
        }
        for Kept { stream, line, mut hit, bytes } in self.records {
            let text = part(&bytes, &hit.text);
            (hit.matches, hit.identity) = cache.read(Message { text, level: Level::Error, signal: None }, prefilter);
            forget(&unmet, &mut hit);
            let decoded = unquote(text);
            if hit.has_rules() || hit.is_warning || words::sounds_doubtful(&decoded[root::statement(&decoded)]) {
                table.insert(&LocatedHit { stream, line, hit: &hit, bytes: &bytes, attempt: None, is_repeat: false });
            }
        }
    }
}

/// Takes these rules out of what the hit matched.
fn forget(rules: &BTreeSet<RuleId>, hit: &mut Hit) {
    if let Some(matches) = &mut hit.matches {
        Arc::make_mut(matches).rules.retain(|matched| matched.rule.is_none_or(|rule| !rules.contains(&rule)));
    }
    hit.matches.take_if(|matches| matches.rules.is_empty() && matches.error.is_none());
}

/// The lines of a pasted document that show something not ready, each as a warning.
fn unready_lines(filed: &Filed) -> impl Iterator<Item = Kept> {
    let first = filed.lines_above + u64::from(filed.document.root.line) + 1;
    let lines = (first..).zip(filed.document.printed.as_deref().unwrap_or_default().lines());
    lines.filter(|(_, text)| words::shows_unready(text.as_bytes())).map(|(line, text)| {
        let bytes = text.trim().as_bytes().to_vec();
        let hit = Hit { text: 0..bytes.len() as u32, is_warning: true, ..Hit::default() };
        Kept { stream: filed.stream, line, hit, bytes }
    })
}
