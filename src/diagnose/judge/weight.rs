//! How much one instance weighs: its state, and whether that makes it graver or slighter than its pattern.

use super::{confidence::Assessment, instance::Instance, lapse, programs, standing::Standing, state, units::Units};
use crate::{
    catalogue::language::pattern::Pattern,
    model::{duration::span, id::PatternId, place::Place},
    report::{Kind, Severity, State},
    resolve::{case::Case, count, series::PlacedSeries},
};

/// A new pod may wait so long for its turn.
const ROLLOUT: i64 = 300;

/// A log of so many programs is a host's, and not one unit's.
const HOSTS_PROGRAMS: usize = 5;

/// The instance of these series. It alarms here whatever `--ignore` and `--fail-on` say.
pub fn judge<'a>(
    case: &'a Case<'a>,
    (standing, units): (&Standing, &Units<'a>),
    position: PatternId,
    mut series: Vec<&'a PlacedSeries<'a>>,
    assessment: Assessment,
) -> Instance<'a> {
    let pattern: &Pattern = case.catalogue.pattern(position);
    series.sort_by_key(|placed| {
        std::cmp::Reverse((placed.tallied.holds_at_collection, case.is_from_check(placed), placed.last))
    });
    let judged = state::judge(case, Some(position), &series);
    let lapse = (judged.0 != State::Past && pattern.kind != Kind::Noise)
        .then(|| lapse::reason(case, units, position, &series, judged.0))
        .flatten();
    let has_lapsed = lapse.is_some();
    let (state, mut state_reason) = lapse.map_or(judged, |reason| (State::Unknown, reason));

    let distinct = count::distinct(&series);
    let overdue = pattern.harmless_for.filter(|it| state == State::Active && distinct.last_spell() > it.seconds());
    let is_routine =
        pattern.routine && overdue.is_none() && !standing.is_faulty(series[0].place()) && is_vouched_for(case, &series);
    let is_dispensable = !case.tally.is_paste
        && series[0].attempt.is_none()
        && (programs::is_dispensable_stop(pattern, series[0]) || is_of_agent(case, pattern, &series));
    let is_excused = is_dispensable || has_lapsed;
    let (kind, severity) = match overdue {
        Some(_) if pattern.kind == Kind::Noise => (Kind::Fault, Severity::Error),
        Some(_) => (pattern.kind, pattern.severity.max(Severity::Error)),
        None if is_routine || is_excused => (pattern.kind, pattern.severity.min(Severity::Warning)),
        None => (pattern.kind, pattern.severity),
    };
    if let Some(bound) = overdue {
        state_reason +=
            &format!("; it has gone on for {}, and is harmless for {bound} at most", span(distinct.last_spell()));
    } else if is_dispensable && state != State::Past {
        state_reason += "; only a warning, since this program fails on many sound hosts";
    } else if has_lapsed && severity != pattern.severity {
        state_reason += "; only a warning, since it was left behind";
    } else if severity != pattern.severity && state != State::Past {
        state_reason += "; only a warning, since the status shows its source to be well";
    }
    let instance = Instance {
        distinct,
        series,
        assessment,
        state,
        state_reason,
        kind,
        severity,
        is_routine,
        is_excused,
        is_alarm: false,
        cause: None,
        is_bare_stop: false,
        last_words: None,
    };
    Instance { is_alarm: instance.is_open(), ..instance }
}

/// Whether it is an agent's complaint in a whole host's log. Whoever brings the agent's own log asks about that.
fn is_of_agent(case: &Case, pattern: &Pattern, series: &[&PlacedSeries]) -> bool {
    let is_in_hosts_log = case.sources.get(&series[0].source).is_some_and(|it| it.writer_count() >= HOSTS_PROGRAMS);
    pattern.kind == Kind::Fault
        && pattern.severity < Severity::Critical
        && is_in_hosts_log
        && series.iter().all(|it| programs::is_agent(&it.tallied.program))
}

/// Whether the status shows the place to be well, or a pod there to be only starting, as in a rollout.
fn is_vouched_for(case: &Case, series: &[&PlacedSeries]) -> bool {
    let (cluster, place) = (&case.cluster, series[0].place());
    // With no collection and no node's heartbeat, the latest time known may be that of the trouble itself.
    let has_clock = case.collected().is_some() || !cluster.nodes.is_empty();
    let is_new = |it: &&PlacedSeries| it.first.zip(case.now(it)).is_some_and(|(first, now)| now - first <= ROLLOUT);
    let has_cover = || cluster.has_healthy_operator(place) || cluster.has_well_replica(place) == Some(true);
    let is_rolling_out =
        has_clock && !place.pod.is_empty() && place.container.is_empty() && series.iter().all(is_new) && has_cover();
    let is_in_well_bundle = || cluster.has_only_good_news() && series.iter().all(|it| case.is_from_cluster(it));
    // A dump of one node has logs under headings that are not followed, and so at no place.
    let is_of_ready_node =
        || *place == Place::default() && cluster.is_one_ready_node() && series.iter().all(|it| case.is_in_dump(it));
    let is_logged = !series.iter().any(|it| it.tallied.holds_at_collection);
    // A node is Ready however its pods fare.
    let is_unknown_pods = cluster.has_only_nodes() && series.iter().any(|it| programs::is_about_pod(it));
    is_rolling_out
        || is_logged
            && !is_unknown_pods
            && (cluster.vouches_for(place)
                || is_of_ready_node()
                || cluster.readiness(place).is_none() && is_in_well_bundle())
}
