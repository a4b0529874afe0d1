//! Settles which files count, whose each is, and how its times are to be read.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{
    Settings,
    bundle::Bundle,
    clock::{Hints, Timing},
    cluster::Cluster,
    hosts::is_address,
    log_folders::LogFolders,
};
use crate::{
    aggregate::tally::{Activity, Passage, Stream, Tally},
    input::layout::{self, Role},
    model::{
        id::StreamId,
        parallel,
        place::{Place, is_anonymous},
        stamp::{Clock, DAY},
    },
};

/// A last date so far beyond all others is no guide to the year.
const FAR: i64 = 180 * DAY;

/// So many paths repay a thread.
const PATHS_EACH: usize = 500;

/// A stream that is evidence.
pub struct File<'a> {
    pub stream: &'a Stream,
    /// The root of its bundle.
    pub root: Option<&'a str>,
    /// What its path tells.
    pub place: Place,
    pub timing: Timing,
    /// Until when it surely goes on.
    pub end: Option<i64>,
    /// The first stream of its log, which rotation may have spread over several files.
    pub log: StreamId,
    /// The first stream of its bundle if that is one host's, and otherwise of its log.
    pub machine: StreamId,
    /// The host that its lines from `localhost` are by: one that got its name while booting.
    pub named_later: Option<&'a str>,
    /// The folder such as `/var/log` that it lies in.
    pub folder: Option<&'a str>,
    /// It tells of the installation of an OS that has run since.
    pub is_of_installation: bool,
}

impl File<'_> {
    /// The place of a record at this point of the file.
    pub fn place_at(&self, passage: Passage) -> &Place {
        passage.section.map_or(&self.place, |section| &self.stream.sections[section as usize].place)
    }

    /// The id of the container's run that logged this point, where its banner gives one, or else its path may.
    pub fn run_at(&self, passage: Passage) -> &str {
        passage.section.map_or(&self.place.container, |section| &self.stream.sections[section as usize].run)
    }

    /// The host of a record at this place whose line names `logged`, or nothing. The place wins over the name.
    pub fn host_of<'a>(&'a self, place: &'a Place, logged: &'a str, cluster: &'a Cluster) -> &'a str {
        let named_later = self.named_later.filter(|_| !logged.is_empty() && is_anonymous(logged));
        let names = [Some(&*place.host), cluster.pod(place).map(|pod| &*pod.node), named_later, Some(logged)];
        names.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or_default()
    }

    /// Whether this point is in the log of the machine from which the user runs the cluster, in a zone of its own.
    pub fn is_users_own(&self, passage: Passage) -> bool {
        passage.section.is_some() && self.place_at(passage).container.is_empty()
    }

    /// The last line of the log that holds that point.
    pub fn last_line_at(&self, passage: Passage) -> u64 {
        passage
            .section
            .and_then(|section| self.stream.sections[section as usize].last_line)
            .unwrap_or(self.stream.lines)
    }
}

/// Whether the stream is evidence, now that all bundles are known.
pub fn counts(tally: &Tally, stream: &Stream) -> bool {
    let is_document = stream.is_whole_file && tally.layout.whole_file(&stream.path).is_some();
    stream.is_named || is_document || tally.layout.role(&stream.path) != Role::Skip
}

/// By stream; none for one that does not count.
pub fn settle<'a>(
    tally: &'a Tally,
    bundles: &BTreeMap<&str, Bundle>,
    cluster: &Cluster,
    settings: &Settings,
) -> Vec<Option<File<'a>>> {
    let place = |stream: &Stream| counts(tally, stream).then(|| tally.layout.place(&stream.path));
    let places = parallel::map(tally.streams.iter().collect(), (settings.threads, PATHS_EACH), place);
    let mut activities = vec![Vec::new(); tally.streams.len()];
    tally.activities.iter().filter(|it| places[it.stream].is_some()).for_each(|it| activities[it.stream].push(it));
    let dates: Vec<Option<i64>> = activities.iter().map(|activities| latest_date(activities)).collect();
    let collected = bundles.values().filter_map(|bundle| bundle.collected).max();
    let quoted = || tally.streams.iter().filter_map(|stream| Some(stream.dated?.1)).max();
    let latest = collected.or(dates.iter().copied().max().flatten()).or(tally.time_of_status).or_else(quoted);

    let folders = LogFolders::new(tally.streams.iter());
    let owner = |id: StreamId| folders.around(&tally.streams[id].path).or_else(|| named_hosts(&activities[id]).next());
    let offsets = shared_offsets(StreamId::each(&tally.streams).map(|(id, stream)| (owner(id), stream)));
    let (mut logs, mut machines) = (HashMap::new(), HashMap::new());
    let mut file = |id: StreamId, stream: &'a Stream, mut place: Place| {
        let (root, kind) = tally.layout.bundle(&stream.path).unzip();
        let bundle = root.and_then(|root| bundles.get(root));
        if let Some(part) = &stream.part {
            place.narrow_to(&part.place);
        }
        if place == Place::default() {
            place = cluster.pod_named_in(&stream.path).unwrap_or(place);
        }
        if place.namespace.is_empty() {
            place.namespace = cluster.pod_named(&place.pod).map(|pod| pod.namespace).unwrap_or_default();
        }
        let owners = [cluster.pod(&place).map(|pod| &pod.node), bundle.map(|bundle| &bundle.host)];
        if let Some(host) = owners.into_iter().flatten().find(|host| !host.is_empty()) {
            place.host.clone_from(host);
        }
        let is_cluster = kind.is_some_and(|kind| !kind.of_host) || !stream.sections.is_empty();
        let offset = owner(id).and_then(|owner| *offsets.get(owner)?);
        let timing = Timing::new(stream, &Hints { bundle, is_cluster, nearby: dates[id].or(latest), offset }, settings);
        let part = stream.part.as_ref().map(|part| (&part.place, layout::log_name(&part.name)));
        let log = *logs.entry((layout::log_name(&stream.path), part)).or_insert(id);
        let machine = root.filter(|_| !place.host.is_empty()).map_or(log, |root| *machines.entry(root).or_insert(id));
        let end = activities[id].iter().filter_map(|it| timing.to_utc(it.clock, it.passage, it.before_last?)).max();
        let named_later = named_later(stream, &activities[id]);
        let (folder, is_of_installation) = (folders.around(&stream.path), folders.has_as_installation(&stream.path));
        File { stream, root, place, timing, end, log, machine, named_later, folder, is_of_installation }
    };
    let mut files: Vec<_> =
        StreamId::each(places).map(|(id, place)| Some(file(id, &tally.streams[id], place?))).collect();
    name_addresses(&mut files, &activities);
    files
}

/// The offset from UTC that the logs of each folder or host give, where they agree.
fn shared_offsets<'a>(owned: impl Iterator<Item = (Option<&'a str>, &'a Stream)>) -> HashMap<&'a str, Option<i64>> {
    let mut offsets = HashMap::new();
    for (owner, offset) in owned.filter_map(|(owner, stream)| owner.zip(stream.offset)) {
        let known = offsets.entry(owner).or_insert(Some(offset));
        *known = known.filter(|&known| known == offset);
    }
    offsets
}

fn latest_date(activities: &[&Activity]) -> Option<i64> {
    let dated = activities.iter().filter(|it| matches!(it.clock, Clock::Utc | Clock::Local));
    dated.map(|it| it.before_last.filter(|before| it.last - before > FAR).unwrap_or(it.last)).max()
}

fn named_hosts<'a>(activities: &[&'a Activity]) -> impl Iterator<Item = &'a str> {
    activities.iter().map(|it| &*it.host).filter(|host| !is_anonymous(host))
}

/// The stream's one named host, if `localhost` only comes before it, or between boots.
fn named_later<'a>(stream: &Stream, activities: &[&'a Activity]) -> Option<&'a str> {
    let host = named_hosts(activities).next().filter(|first| named_hosts(activities).all(|host| host == *first))?;
    let named = activities.iter().filter(|it| *it.host == *host).map(|it| it.first).min()?;
    let unnamed =
        activities.iter().filter(|it| !it.host.is_empty() && is_anonymous(&it.host)).map(|it| it.last).max()?;
    (unnamed <= named || !stream.boots.is_empty()).then_some(host)
}

/// A folder that is named by an address is the host that its journals name, unless others name that too.
fn name_addresses(files: &mut [Option<File>], activities: &[Vec<&Activity>]) {
    let mut pairs: BTreeSet<(String, &str)> = BTreeSet::new();
    for (file, activities) in files.iter().zip(activities) {
        if let Some(file) = file.as_ref().filter(|file| is_address(&file.place.host)) {
            pairs.extend(named_hosts(activities).map(|name| (file.place.host.clone(), name)));
        }
    }
    let mut uses: HashMap<&str, usize> = HashMap::new();
    pairs.iter().flat_map(|(address, name)| [address.as_str(), name]).for_each(|it| *uses.entry(it).or_default() += 1);
    let is_only = |(address, name): &&(String, &str)| uses[address.as_str()] == 1 && uses[name] == 1;
    let names: HashMap<&String, &str> = pairs.iter().filter(is_only).map(|(address, name)| (address, *name)).collect();
    for file in files.iter_mut().flatten() {
        if let Some(&name) = names.get(&file.place.host) {
            name.clone_into(&mut file.place.host);
        }
    }
}
