//! Failures that were left behind with no sign of recovery. They are warnings, and their case is never clean.

mod ansible;
mod host;

use self::{
    ansible::{of_command, of_task},
    host::{of_container, of_host},
};
use super::{logged::QUIET, restarts, state, units::Units};
use crate::{
    model::{duration::span, id::PatternId},
    report::State,
    resolve::{case::Case, series::PlacedSeries},
};

/// How the series of one instance were left behind, if all that are not past were.
pub fn reason<'a>(
    case: &Case,
    units: &Units<'a>,
    pattern: PatternId,
    series: &[&'a PlacedSeries<'a>],
    state: State,
) -> Option<String> {
    let of_one = |&placed: &&'a PlacedSeries<'a>| {
        of_command(case, placed)
            .or_else(|| of_task(case, placed))
            .or_else(|| restarts::lapse(case, placed))
            .or_else(|| of_pasted_event(case, placed))
            .or_else(|| units.lapse(case, case.catalogue.pattern(pattern), placed))
    };
    let of_each = series.iter().find_map(of_one).filter(|_| {
        let rest: Vec<&PlacedSeries> = series.iter().copied().filter(|placed| of_one(placed).is_none()).collect();
        rest.is_empty() || state::judge(case, Some(pattern), &rest).0 == State::Past
    });
    of_each.or_else(|| {
        (state == State::Unknown)
            .then(|| of_host(case, pattern, series).or_else(|| of_container(case, pattern, series)))?
    })
}

/// For an old one whose pod is not among those of its namespace. A pasted list may have been filtered.
fn of_pasted_event(case: &Case, placed: &PlacedSeries) -> Option<String> {
    let (place, age) = (placed.place(), placed.tallied.age.filter(|&age| age > QUIET)?);
    (!place.pod.is_empty() && case.cluster.pod(place).is_none() && case.cluster.has_pods_in(&place.namespace))
        .then(|| format!("the event is {} old, and its pod is not among those listed", span(age)))
}
