//! Whether a case with no alarm and no unexplained error may be called clean.

use super::instance::{DraftFinding, Instance};
use crate::{
    report::{Confidence, Kind, Severity, State},
    resolve::case::Case,
};

/// A prompt or a heading does not make a paste unknown; more than one line in so many does.
const STRAY_LINES: u64 = 4;

/// A possible bug is never clean, nor is a failure that is only a warning, nor an event that still comes. A paste was picked
/// out because something is wrong, which may also be a warning, a line of unknown form, or a part that it does not show.
pub fn suffice(case: &Case, drafts: &[DraftFinding]) -> bool {
    let is_paste = case.tally.is_paste;
    let may_be_it = |it: &Instance| {
        let is_weak = it.assessment.confidence == Confidence::Possible || is_paste && it.severity == Severity::Warning;
        let goes_on = it.is_routine && it.state == State::Active && it.lead().tallied.object.is_some();
        (is_weak || it.is_excused || goes_on) && it.kind != Kind::Noise && it.state != State::Past
    };
    // Something is down, though that alone is no reason for alarm.
    let is_down = |draft: &DraftFinding| {
        case.catalogue.pattern(draft.pattern).outcome
            && draft.instances.iter().any(|it| it.is_open() && it.severity == Severity::Warning && !it.is_routine)
    };
    let heeded = || drafts.iter().filter(|draft| draft.suppressed_by.is_none());
    let mut instances = heeded().flat_map(|draft| &draft.instances);
    let lines: u64 = case.tally.streams.iter().map(|stream| stream.lines).sum();
    // What a pattern calls harmless is recognised, whatever stands around it.
    let is_known = !is_paste || case.tally.unrecognised * STRAY_LINES <= lines || !drafts.is_empty();
    // Sound settings alone do not show a host to be well.
    is_known && case.has_records() && !case.tally.is_partial && !instances.any(may_be_it) && !heeded().any(is_down)
}
