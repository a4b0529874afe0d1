//! Why a program stopped, where no pattern says: in its own words, or in the kubelet's.

use std::{cell::LazyCell, collections::HashMap};

use super::evidence;
use crate::{
    aggregate::tally::Sample,
    data::PROGRAMS,
    detect::documents::health::Readiness,
    diagnose::judge::instance::Instance,
    input::layout,
    model::place::Place,
    report::Evidence,
    resolve::{
        case::Case,
        count,
        quote::quote,
        series::{End, PlacedSeries},
    },
};

/// A container that logged so many lines after an error did not die of it.
const LINES_AFTER: u64 = 50;

/// The words that tell why, and where they stand.
pub struct Reason {
    pub root: String,
    pub evidence: Evidence,
    /// It is an error of the program's, and so worth looking up.
    pub is_error: bool,
}

/// For each instance that is a stop with no cause: its last error, its failed probe, or else its last line.
pub fn of_each<'a>(case: &'a Case<'a>, instances: &[Instance<'a>]) -> Vec<Option<Reason>> {
    let (probes, endings) = (LazyCell::new(|| failed_probes(case)), LazyCell::new(|| last_lines(case)));
    let told = |said, is_error| Reason {
        root: quote(case, said, End::Last).root_text(),
        evidence: evidence::show(case, said, End::Last),
        is_error,
    };
    let reason = |instance: &Instance<'a>| {
        let (stop, error) = (instance.lead().place(), instance.last_words.map(|said| told(said, true)));
        let is_near_end = |said: &PlacedSeries| {
            case.file_of(said).last_line_at(said.tallied.passage) <= said.tallied.last.line + LINES_AFTER
        };
        if !instance.is_bare_stop || stop.container.is_empty() || instance.last_words.is_some_and(is_near_end) {
            return error;
        }
        let probe = probes.get(&(&*stop.namespace, &*stop.pod)).map(|&said| told(said, false));
        probe.or(error).or_else(|| {
            let &(path, line) = endings.get(&names(stop))?;
            let evidence = evidence::show_line(case, path, line, stop);
            Some(Reason { root: evidence.text.clone(), evidence, is_error: false })
        })
    };
    instances.iter().map(|instance| instance.cause.is_none().then(|| reason(instance))?).collect()
}

fn names(place: &Place) -> [&str; 3] {
    [&place.namespace, &place.pod, &place.container]
}

/// The events that tell of a probe for which the kubelet kills a container, by namespace and pod.
fn failed_probes<'a>(case: &'a Case) -> HashMap<(&'a str, &'a str), &'a PlacedSeries<'a>> {
    let is_fatal = |event: &&PlacedSeries| {
        let text = String::from_utf8_lossy(&event.sample(End::Last).text);
        PROGRAMS.fatal_probes.iter().any(|words| text.contains(words))
    };
    // An event names no container, so it tells only where one alone is down.
    let is_about_one = |event: &&PlacedSeries| {
        let containers = case.cluster.pod(event.place()).into_iter().flat_map(|pod| &pod.containers);
        containers.filter(|(_, readiness)| *readiness != Readiness::Well).count() == 1
    };
    let mut by_pod: HashMap<_, Vec<&PlacedSeries>> = HashMap::new();
    for event in case.series.iter().filter(|it| it.tallied.object.is_some()).filter(is_fatal).filter(is_about_one) {
        by_pod.entry((&*event.place().namespace, &*event.place().pod)).or_default().push(event);
    }
    // A pasted table of events does not say how often each came.
    by_pod.retain(|_, events| case.tally.is_paste || count::distinct(events).count >= PROGRAMS.probe_failures);
    by_pod.into_iter().filter_map(|(pod, events)| Some((pod, events.into_iter().max_by_key(|it| it.last)?))).collect()
}

/// The last line of each container's previous run, or else of its latest log, with the file's path.
fn last_lines<'a>(case: &'a Case) -> HashMap<[&'a str; 3], (&'a str, &'a Sample)> {
    let mut lines = Vec::new();
    for file in case.files.iter().flatten() {
        let sections = file.stream.sections.iter().map(|section| (&section.place, &section.ending));
        let own = file.stream.sections.is_empty().then_some((&file.place, &file.stream.ending));
        for (place, ending) in sections.chain(own).filter(|(place, _)| !place.container.is_empty()) {
            lines.extend(ending.as_ref().map(|line| (names(place), (&*file.stream.path, line))));
        }
    }
    lines.retain(|(_, (path, line))| !case.is_aside(path, line.line));
    lines.sort_by_key(|(_, (path, _))| (layout::is_previous_run(path), *path));
    lines.into_iter().collect()
}
