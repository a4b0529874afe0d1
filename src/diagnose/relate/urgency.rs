//! How pressing an alarm is, by itself and beside what else is down.

use std::collections::HashSet;

use super::structure::shows_part_down;
use crate::{
    diagnose::judge::{
        instance::{DraftFinding, Instance},
        programs::is_ansible_error,
        retries::RETRY,
    },
    report::{Kind, Severity, State},
    resolve::{case::Case, count::SPELL_PAUSE},
};

/// How sure it is that an alarm still stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    NoAlarm,
    Silent,
    /// It kept coming, and has now been absent for longer than ever before, or than an event's back-off.
    Ceased,
    Active,
    InStatus,
}

impl Urgency {
    /// Of the most pressing of its alarms.
    pub fn of(case: &Case, draft: &DraftFinding) -> Self {
        let of_alarm = |it: &Instance| match it.state {
            _ if it.lead().tallied.holds_at_collection => Self::InStatus,
            _ if has_ceased(case, it) => Self::Ceased,
            // With no times, nothing shows that it fell silent.
            State::Unknown if it.last().is_some() => Self::Silent,
            _ => Self::Active,
        };
        draft.instances.iter().filter(|it| it.is_alarm).map(of_alarm).max().unwrap_or(Self::NoAlarm)
    }
}

/// In its last spell, if it came at several times.
fn longest_pause(instance: &Instance) -> Option<i64> {
    let pauses = instance.distinct.last_events().array_windows().map(|[a, b]| b.second - a.second);
    pauses.max().filter(|&pause| pause > 0)
}

fn has_ceased(case: &Case, instance: &Instance) -> bool {
    let silence = case.now(instance.lead()).zip(instance.last()).map(|(now, last)| now - last);
    let is_stop = instance.series.iter().any(|it| {
        it.tallied.is_fatal
            || it.attempt.is_some()
            || it.tallied.patterns.iter().any(|&it| case.catalogue.pattern(it).fatal)
    });
    let are_old_events = instance.series.iter().all(|it| it.tallied.age > Some(SPELL_PAUSE));
    are_old_events
        || !is_stop
            && longest_pause(instance).zip(silence).is_some_and(|(pause, silence)| silence > RETRY.max(pause * 3 / 2))
}

/// For each draft, whether it is a fault that brought nothing down, while something else is down: for a known reason,
/// by a status that shows nothing amiss where the fault is, or while the fault is routine and comes only now and then.
/// A bug, a critical fault or one that others wait for never is.
pub fn bystanders(case: &Case, drafts: &[DraftFinding], chains: &[Vec<usize>], urgencies: &[Urgency]) -> Vec<bool> {
    let pattern = |at: usize| case.catalogue.pattern(drafts[at].pattern);
    let stops = || (0..drafts.len()).filter(|&at| pattern(at).outcome && drafts[at].is_alarm());
    let alarms = stops().flat_map(|at| &drafts[at].instances).filter(|it| it.is_alarm);
    let heads = stops().map(|at| drafts[chains[at][0]].pattern);
    let culprits: HashSet<_> = alarms.filter_map(|it| it.cause).chain(heads).collect();
    // A routine error is as often a symptom, so what it brought down outranks only another such error.
    let explained = |is_routine: bool| {
        let says_why = |head: usize| !pattern(head).routine || is_routine && !pattern(head).outcome;
        stops().filter(|&at| chains[at].len() > 1 && says_why(chains[at][0])).map(|at| urgencies[at]).max()
    };
    let explained = [false, true].map(explained);
    // Retries would come sooner.
    let is_stray = |at: usize| pattern(at).routine && longest_pause(&drafts[at].instances[0]) > Some(RETRY);
    let is_any_steady =
        (0..drafts.len()).any(|at| drafts[at].is_alarm() && urgencies[at] >= Urgency::Active && !is_stray(at));
    let is_any_in_status = stops().any(|at| urgencies[at] == Urgency::InStatus);
    let is_bystander = |at: usize| {
        let lead = &drafts[at].instances[0];
        let is_slight = pattern(at).kind != Kind::Bug
            && lead.severity < Severity::Critical
            && !shows_part_down(case.catalogue, drafts[at].pattern);
        let is_ansibles = lead.lead().attempt.is_some() || is_ansible_error(&lead.lead().tallied.last.text);
        let is_logged = urgencies[at] < Urgency::InStatus && !is_ansibles;
        !case.tally.is_paste
            && is_slight
            && is_logged
            && !culprits.contains(&drafts[at].pattern)
            && (explained[usize::from(pattern(at).routine)] >= Some(urgencies[at])
                || is_any_steady && is_stray(at)
                || is_any_in_status && case.cluster.is_nothing_amiss_at(lead.lead().place()))
    };
    (0..drafts.len()).map(is_bystander).collect()
}
