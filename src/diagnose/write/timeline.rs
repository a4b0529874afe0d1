//! Counts records by host and stretch of time.

use std::collections::BTreeMap;

use crate::{
    aggregate::events::total,
    diagnose::judge::instance::Instance,
    model::{stamp::moment, text::named},
    report::Tick,
};

const HOSTS: usize = 6;
const STRETCHES: i64 = 100;
const INSTANCES: usize = 12;
const STRETCHES_OF_INSTANCE: i64 = 50;

/// `hosts` come worst first, and only the first few are told apart.
pub fn of_finding(instances: &[Instance], hosts: &[String]) -> Vec<Tick> {
    ticks(instances, &hosts[..hosts.len().min(HOSTS)], STRETCHES)
}

/// Nothing, unless it is among the first few.
pub fn of_instance(instances: &[Instance], at: usize) -> Vec<Tick> {
    let host = named(&instances[at].lead().place().host);
    if at < INSTANCES { ticks(&instances[at..=at], host.as_slice(), STRETCHES_OF_INSTANCE) } else { Vec::new() }
}

fn ticks(instances: &[Instance], hosts: &[String], stretches: i64) -> Vec<Tick> {
    let times = || instances.iter().flat_map(|instance| [instance.first(), instance.last()]).flatten();
    let stretch = (times().max().unwrap_or(0) - times().min().unwrap_or(0)) / stretches + 1;
    let mut ticks: BTreeMap<(Option<&String>, i64), (i64, u64)> = BTreeMap::new();
    for instance in instances {
        let host = hosts.iter().find(|host| **host == instance.lead().place().host);
        for events in instance.distinct.events.chunk_by(|a, b| a.second / stretch == b.second / stretch) {
            let (first, count) = ticks.entry((host, events[0].second / stretch)).or_insert((i64::MAX, 0));
            *first = events[0].second.min(*first);
            *count += total(events);
        }
    }
    ticks
        .into_iter()
        .map(|((host, _), (first, count))| Tick { host: host.cloned(), time: moment(first), count })
        .collect()
}
