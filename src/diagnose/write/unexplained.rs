//! The errors that no pattern took, by template.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use super::{evidence, search};
use crate::{
    decode::line::words,
    diagnose::judge::state,
    model::{parallel, stamp::moment, text::named},
    report::{self, Share, State, Unexplained},
    resolve::{
        case::Case,
        count,
        quote::{concealed, decoded, quote},
        series::{End, PlacedSeries},
    },
};

const MAX_LISTED: usize = 50;
const MAX_HOSTS: usize = 200;
const MAX_EVIDENCE: usize = 3;
/// So many places repay a thread.
const PLACES_EACH: usize = 500;

/// The errors of one template at one place.
struct AtPlace<'a> {
    template: &'a str,
    host: &'a str,
    series: Vec<&'a PlacedSeries<'a>>,
    state: State,
    count: u64,
    is_vouched_for: bool,
}

struct Errors<'a> {
    template: &'a str,
    /// Worst first.
    series: Vec<&'a PlacedSeries<'a>>,
    state: State,
    count: u64,
    shares: Vec<Share>,
    /// The status shows every source of them to be well.
    is_vouched_for: bool,
}

/// Those to list, and how many there are. `failure` is the series of the first alarm.
pub fn rank(
    case: &Case,
    is_taken: impl Fn(&PlacedSeries) -> bool,
    failure: Option<&PlacedSeries>,
) -> (Vec<Unexplained>, u64) {
    let mut templates: BTreeMap<&str, Vec<&PlacedSeries>> = BTreeMap::new();
    for placed in case.series.iter().filter(|placed| case.purpose(placed).is_none() && case.is_selected(placed)) {
        if !is_taken(placed) {
            let template = if placed.tallied.is_overflow { report::FURTHER_ERRORS } else { &placed.tallied.key };
            templates.entry(template).or_default().push(placed);
        }
    }
    let mut groups = Vec::new();
    for (&template, series) in &mut templates {
        series.sort_by_key(|placed| placed.place());
        groups.extend(series.chunk_by(|a, b| a.place() == b.place()).map(|series| (template, series)));
    }
    let judged = parallel::map(groups, (case.settings.threads, PLACES_EACH), |(template, series)| {
        judge(case, template, series.to_vec())
    });
    let mut all: Vec<Errors> = judged.chunk_by(|a, b| a.template == b.template).map(gather).collect();
    all.sort_by_cached_key(|errors| {
        let distance = failure.and_then(|failure| errors.series.iter().map(|placed| distance(placed, failure)).min());
        // In a paste the first error is the likeliest cause, and the lines that only sound doubtful were filed last.
        let filed =
            case.tally.is_paste.then(|| case.tally.series.iter().position(|it| it.key == errors.series[0].tallied.key));
        (
            errors.state == State::Past,
            case.tally.is_paste && words::is_calm(&decoded(case, errors.series[0].sample(End::First))),
            errors.is_vouched_for,
            Reverse(errors.state),
            distance,
            filed,
            Reverse(errors.count),
        )
    });
    let listed = all.iter().take(MAX_LISTED).map(|errors| write(case, errors));
    (listed.collect(), all.len() as u64)
}

fn write(case: &Case, errors: &Errors) -> Unexplained {
    let (lead, evidence) = (errors.series[0], evidence::choose(case, &errors.series, MAX_EVIDENCE));
    let root = quote(case, lead, End::First).root_text();
    let hosts: BTreeSet<String> = errors.series.iter().filter_map(|placed| named(&placed.place().host)).collect();
    Unexplained {
        id: Unexplained::id_of(errors.template),
        template: concealed(case, lead.sample(End::First), errors.template),
        search: search::words(&root, &evidence[0]),
        root,
        component: named(&lead.place().container).or_else(|| named(&lead.tallied.program)),
        source_file: named(&lead.tallied.source_file),
        count: errors.count,
        state: errors.state,
        first: errors.series.iter().filter_map(|placed| placed.first).min().map(moment),
        last: errors.series.iter().filter_map(|placed| placed.last).max().map(moment),
        hosts: hosts.into_iter().take(MAX_HOSTS).collect(),
        shares: errors.shares.iter().take(MAX_HOSTS).cloned().collect(),
        evidence,
        seen_in: Vec::new(),
    }
}

fn judge<'a>(case: &Case, template: &'a str, mut series: Vec<&'a PlacedSeries<'a>>) -> AtPlace<'a> {
    let place = series[0].place();
    count::drop_undated_copies(&mut series);
    let ((state, _), count) = (state::judge(case, None, &series), count::distinct(&series).count);
    let is_vouched_for = state == State::Past || case.cluster.vouches_for(place);
    AtPlace { template, host: &place.host, series, state, count, is_vouched_for }
}

/// The errors of one template, from those at each of its places.
fn gather<'a>(places: &[AtPlace<'a>]) -> Errors<'a> {
    let template = places[0].template;
    let mut errors =
        Errors { template, series: Vec::new(), state: State::Past, count: 0, shares: Vec::new(), is_vouched_for: true };
    let mut by_host: BTreeMap<&str, (State, u64)> = BTreeMap::new();
    for &AtPlace { host, ref series, state, count, is_vouched_for, .. } in places {
        let share = by_host.entry(host).or_insert((state, 0));
        *share = (share.0.max(state), share.1 + count);
        errors.count += count;
        errors.is_vouched_for &= is_vouched_for;
        let at = if state > errors.state { 0 } else { errors.series.len() };
        errors.series.splice(at..at, series.iter().copied());
        errors.state = errors.state.max(state);
    }
    errors.shares.extend(by_host.into_iter().map(|(host, (state, count))| Share { host: named(host), state, count }));
    errors.shares.sort_by_key(|share| Reverse(share.state));
    errors
}

/// On its host first; then by minutes, or by lines where there are no times.
fn distance(placed: &PlacedSeries, failure: &PlacedSeries) -> (bool, u64) {
    let apart = match (placed.first.zip(placed.last), failure.last) {
        (Some((first, last)), Some(time)) => time.abs_diff(time.clamp(first, last.max(first))) / 60,
        _ if placed.is_in_stream_of(failure) => placed.tallied.last.line.abs_diff(failure.tallied.last.line),
        _ => u64::MAX,
    };
    (!placed.host.may_be(failure.host), apart)
}
