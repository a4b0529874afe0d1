//! How a cluster is built: what belongs to what, by the bundle, and what waits for what, by `data/dependencies.toml`.
//!
//! A cause shows that some things are down, and a symptom tells of some that it waits for or is about. They are tied
//! where the two have a thing in common, and never by their times alone.

use std::collections::HashMap;

use crate::{
    catalogue::{Catalogue, compiled::links::reachable},
    data::{
        DEPENDENCIES,
        schema::dependencies::{Part, Waiting},
    },
    decode::line::unquote::unquote,
    detect::documents::health::{Pod, Readiness},
    model::{
        glob::{self, Glob},
        id::{PatternId, StreamId},
        place::Place,
        text::holds,
    },
    resolve::{
        case::Case,
        series::{End, PlacedSeries},
        sources::Source,
    },
};

/// The capture in which a check lists the objects that its subject waits for.
const WAITS_FOR: &str = "waits_for";

/// Something that can be down.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Thing<'a> {
    /// With its namespace, as are the next two.
    Pod(&'a str, &'a str),
    /// `kind/name`.
    Object(&'a str, &'a str),
    /// Whatever has this name and makes or serves pods.
    Workload(&'a str, &'a str),
    Operator(&'a str),
    Node(&'a str),
    Part(&'a str),
    PartOnNode(&'a str, &'a str),
    /// A part of whichever node one record speaks of.
    PartInRecord(&'a str, StreamId, u64),
    /// A part as one program at one source finds it. Its several complaints of that part are one story.
    PartForClient(&'a str, &'a Source, &'a str),
}

/// What the table says of one pattern.
struct Roles {
    is_outcome: bool,
    is_of_operator: bool,
    shows_operator_down: bool,
    shows_down: Vec<&'static Part>,
    waits_for: Vec<(&'static Part, &'static Waiting)>,
    names_what_it_waits_for: bool,
}

/// The table's word on the patterns of one case.
pub struct Structure(HashMap<PatternId, Roles>);

impl Roles {
    fn new(catalogue: &Catalogue, pattern: PatternId) -> Self {
        let is_in = |globs: &[Glob]| {
            catalogue.links.lineage(pattern).any(|it| glob::any_matches(globs, &catalogue.entries[it].id))
        };
        let waiting = DEPENDENCIES.parts.iter().flat_map(|part| part.waiting.iter().map(move |it| (part, it)));
        let is_outcome = catalogue.pattern(pattern).outcome;
        Self {
            is_outcome,
            names_what_it_waits_for: catalogue.entries[pattern].captures.iter().any(|name| name == WAITS_FOR),
            is_of_operator: is_outcome && is_in(&DEPENDENCIES.operator_unwell),
            shows_operator_down: is_outcome && is_in(&DEPENDENCIES.operator_down),
            shows_down: DEPENDENCIES.parts.iter().filter(|part| is_in(&part.down)).collect(),
            // A cause of its own does not merely wait, though it may refine a message that does.
            waits_for: waiting
                .filter(|(_, it)| glob::any_matches(&it.patterns, &catalogue.entries[pattern].id))
                .collect(),
        }
    }

    /// The parts that the series' last message waits for.
    fn waited_for(&self, series: &PlacedSeries) -> impl Iterator<Item = &'static Part> {
        let text = &series.sample(End::Last).text;
        let is_said = |it: &Waiting| it.words.is_empty() || it.words.iter().any(|words| holds(text, words));
        self.waits_for.iter().filter(move |(_, waiting)| is_said(waiting)).map(|&(part, _)| part)
    }
}

impl Structure {
    /// For these patterns, and no others.
    pub fn new(catalogue: &Catalogue, patterns: &[PatternId]) -> Self {
        Self(patterns.iter().map(|&pattern| (pattern, Roles::new(catalogue, pattern))).collect())
    }

    /// Whether anything can be tied to the pattern as its cause.
    pub fn may_be_symptom(&self, pattern: PatternId) -> bool {
        let roles = &self.0[&pattern];
        roles.is_outcome || roles.names_what_it_waits_for || !roles.waits_for.is_empty()
    }

    /// Whether the would-be cause merely waits for a part that the would-be symptom shows to be down.
    pub fn is_upside_down(&self, cause: PatternId, symptom: PatternId) -> bool {
        let is_down = |part: &Part| self.0[&symptom].shows_down.iter().any(|down| down.name == part.name);
        self.0[&cause].waits_for.iter().any(|(part, waiting)| waiting.words.is_empty() && is_down(part))
    }

    /// What the series shows to be down.
    pub fn down<'a>(&self, case: &'a Case, pattern: PatternId, series: &'a PlacedSeries) -> Vec<Thing<'a>> {
        let (roles, place, tallied) = (&self.0[&pattern], series.place(), series.tallied);
        let mut things = Vec::new();
        let pod = case.cluster.pod(place).filter(|_| case.cluster.readiness(place) != Some(Readiness::Well));
        // Of all that a container logs, only its last trouble may be why it is down.
        if tallied.object.is_some() || pod.is_some() && series.is_last_trouble {
            things.extend(own_thing(place));
            things.extend(pod.into_iter().flat_map(|pod| above_pod(case, &place.namespace, pod)));
            let parts = parts_of_pod(&place.pod).filter(|_| pod.is_some());
            things.extend(parts.map(|part| Thing::PartOnNode(&part.name, &place.host)));
        }
        // A node that is down for want of a pod is not why that pod is down.
        let is_awaited = |pod: &str| {
            let ids = || tallied.patterns.iter().map(|&it| &case.catalogue.entries[it].id);
            let mut waiting = parts_of_pod(pod).flat_map(|part| &part.waiting);
            waiting.any(|it| ids().any(|id| glob::any_matches(&it.patterns, id)))
        };
        // Other hosts may have servers of their own, or belong to another cluster.
        let stopped = parts_of_program(stopped_program(roles, series)).filter(|_| is_of_control_plane(series));
        things.extend(stopped.map(|part| Thing::PartOnNode(&part.name, &place.host)));
        for part in &roles.shows_down {
            if !part.per_node {
                things.push(Thing::Part(&part.name));
                continue;
            }
            things.push(Thing::PartInRecord(&part.name, tallied.stream, tallied.last.line));
            things.extend(series.host.is_known().then_some(Thing::PartOnNode(&part.name, &place.host)));
            if case.cluster.nodes.get(place.host.as_str()) == Some(&false) && place.pod.is_empty() {
                for (namespace, name, pod) in case.cluster.unwell_pods_on(&place.host).filter(|it| !is_awaited(it.1)) {
                    things.extend(above_pod(case, namespace, pod).chain([Thing::Pod(namespace, name)]));
                }
            }
        }
        let operated = parts_of_operator(series).filter(|_| roles.shows_operator_down);
        things.extend(operated.map(|part| Thing::Part(&part.name)));
        things.extend(roles.waited_for(series).filter_map(|part| for_client(part, series)));
        things
    }

    /// What the series is about, if it says only that this has failed, and what it waits for.
    pub fn awaited<'a>(&self, case: &'a Case, pattern: PatternId, series: &'a PlacedSeries) -> Vec<Thing<'a>> {
        let (roles, place, tallied) = (&self.0[&pattern], series.place(), series.tallied);
        let mut things = Vec::new();
        if roles.is_outcome && tallied.object.is_some() {
            things.extend(own_thing(place));
            if let Some((_, name)) = place.object.split_once('/') {
                things.push(if roles.is_of_operator {
                    Thing::Operator(name)
                } else {
                    Thing::Workload(&place.namespace, name)
                });
            }
        }
        let named = tallied.captures.iter().filter(|(name, _)| name == WAITS_FOR);
        things.extend(named.flat_map(|(_, list)| list.split(", ")).filter_map(named_thing));
        let operated = parts_of_operator(series).filter(|_| roles.is_of_operator);
        things.extend(operated.flat_map(awaiting));
        for part in roles.waited_for(series) {
            things.extend(for_client(part, series));
            if !part.per_node {
                let here = |thing| {
                    if let Thing::Part(name) = thing { Some(Thing::PartOnNode(name, &place.host)) } else { None }
                };
                things.extend(awaiting(part).into_iter().filter_map(here).chain(awaiting(part)));
                continue;
            }
            let text = String::from_utf8(unquote(&series.sample(End::Last).text).into()).unwrap_or_default();
            let words =
                text.split(|c: char| !c.is_alphanumeric() && !"-.".contains(c)).map(|it| it.trim_end_matches('.'));
            let named = words.filter_map(|word| Some(*case.cluster.nodes.get_key_value(word)?.0));
            things.extend(named.chain([place.host.as_str()]).map(|node| Thing::PartOnNode(&part.name, node)));
            things.push(Thing::PartInRecord(&part.name, tallied.stream, tallied.last.line));
        }
        things
    }
}

fn for_client<'a>(part: &'static Part, series: &'a PlacedSeries) -> Option<Thing<'a>> {
    (!part.programs.is_empty() && series.tallied.object.is_none() && series.attempt.is_none())
        .then_some(Thing::PartForClient(&part.name, &series.source, &series.tallied.program))
}

fn parts_of_program(name: &str) -> impl Iterator<Item = &'static Part> {
    DEPENDENCIES.parts.iter().filter(move |part| part.programs.iter().any(|it| it == name))
}

/// Whether the series is of no pod that a user runs, who may have an etcd too.
fn is_of_control_plane(series: &PlacedSeries) -> bool {
    let namespace = match series.place().namespace.as_str() {
        "" => series.pods().first().map_or("", |pod| &pod.namespace),
        own => own,
    };
    namespace.is_empty() || DEPENDENCIES.control_plane.iter().any(|it| it == namespace)
}

/// The unit or container that the series shows to have stopped, or nothing.
fn stopped_program<'a>(roles: &Roles, series: &'a PlacedSeries) -> &'a str {
    let (tallied, container) = (series.tallied, series.place().container.as_str());
    match tallied.key.rsplit(' ').next() {
        Some(named) if roles.is_outcome && !roles.is_of_operator && !named.is_empty() => named,
        _ if tallied.is_fatal || roles.is_outcome && tallied.holds_at_collection => container,
        _ => "",
    }
}

fn own_thing(place: &Place) -> Option<Thing<'_>> {
    match place {
        Place { namespace, pod, .. } if !pod.is_empty() => Some(Thing::Pod(namespace, pod)),
        Place { namespace, object, .. } if !object.is_empty() => Some(Thing::Object(namespace, object)),
        Place { host, .. } => (!host.is_empty()).then_some(Thing::Node(host)),
    }
}

/// `namespace/kind/name`, where the namespace may be empty.
fn named_thing(reference: &str) -> Option<Thing<'_>> {
    let (namespace, object) = reference.split_once('/')?;
    Some(match object.split_once('/')? {
        ("pod", name) => Thing::Pod(namespace, name),
        ("node", name) => Thing::Node(name),
        _ => Thing::Object(namespace, object),
    })
}

/// What is short of a pod while that is down.
fn above_pod<'a>(case: &'a Case, namespace: &'a str, pod: &'a Pod) -> impl Iterator<Item = Thing<'a>> {
    let operators = case.cluster.operators_of(namespace).iter().map(|name| Thing::Operator(name));
    pod.owners.iter().map(move |name| Thing::Workload(namespace, name)).chain(operators)
}

/// Whether the pattern shows a part to be down that others wait for.
pub fn shows_part_down(catalogue: &Catalogue, pattern: PatternId) -> bool {
    !Roles::new(catalogue, pattern).shows_down.is_empty()
}

/// The parts that a pod of this name brings to its node.
fn parts_of_pod(name: &str) -> impl Iterator<Item = &'static Part> {
    DEPENDENCIES.parts.iter().filter(move |part| glob::any_matches(&part.pods, name))
}

/// The parts whose operator has the name of the series' object.
fn parts_of_operator<'a>(series: &'a PlacedSeries) -> impl Iterator<Item = &'static Part> + 'a {
    let name = series.place().object.split_once('/').map_or(&*series.tallied.key, |(_, name)| name);
    DEPENDENCIES.parts.iter().filter(move |part| part.operators.iter().any(|it| it == name))
}

/// The part and all that it needs, directly or not.
fn awaiting<'a>(part: &'static Part) -> Vec<Thing<'a>> {
    let needs = |name: &str| {
        let named = DEPENDENCIES.parts.iter().filter(|part| part.name == name);
        named.flat_map(|part| &part.needs).map(String::as_str).collect::<Vec<&'static str>>()
    };
    reachable(part.name.as_str(), needs).into_iter().chain([part.name.as_str()]).map(Thing::Part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scanner;

    #[test]
    fn the_table_names_what_exists_and_its_examples_hold() {
        let catalogue = Catalogue::builtin();
        for part in &DEPENDENCIES.parts {
            for glob in part.down.iter().chain(part.waiting.iter().flat_map(|it| &it.patterns)) {
                assert!(catalogue.entries.iter().any(|entry| glob.matches(&entry.id)), "no pattern is {glob}");
            }
            assert!(
                part.needs.iter().all(|name| DEPENDENCIES.parts.iter().any(|it| it.name == *name)),
                "{}",
                part.name
            );
            if let Some(log) = &part.example {
                let findings = Scanner::new(&catalogue).scan_reader("log", log.as_bytes()).findings;
                assert_eq!((findings[0].evidence[0].line, findings[1].caused_by.as_ref()), (1, Some(&findings[0].id)));
            }
        }
    }
}
