//! Makes every check on the documents of a case.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::Arc,
};

use super::{
    health::{self, Health},
    pasted,
    statement::Statement,
};
use crate::{
    catalogue::{
        Catalogue,
        expression::run::{Holding, OutOfSteps, Program},
    },
    data::schema::objects::StatusRole,
    decode::document::secrets,
    detect::{
        hits::{Hit, Hits, ObjectStatement},
        matches::{MatchCache, Message, Read},
        prefilter::Prefilter,
    },
    model::{
        check::Check,
        id::{PatternId, RuleId, StreamId},
        parallel,
        place::Place,
        record::Level,
        snapshot::{Filed, Shelf, Snapshot},
        wanted::OTHER_KINDS,
    },
};

const LONGEST_VALUE: usize = 600;
/// So many documents repay a thread.
const DOCUMENTS_EACH: usize = 200;

/// What the checks found, by the stream that holds the proof. Lines count from the start of each.
#[derive(Default)]
pub struct Checked {
    pub hits: BTreeMap<StreamId, Hits>,
    pub health: Vec<(StreamId, Health)>,
    /// Where a check had to be given up, and why.
    pub unfinished: Vec<(StreamId, String)>,
    /// How many documents there were of each kind that a check is about.
    pub counts: BTreeMap<String, u64>,
}

/// One check, and the documents that it is about.
struct Job<'j, 'a> {
    owner: &'j str,
    check: &'j Check,
    program: &'j Program,
    subjects: &'j [&'a Filed],
}

impl<'a> Job<'_, 'a> {
    /// Where the check holds, and where and why it was given up, if it was.
    fn run(&self, snapshot: &'a Snapshot<'a>, case: &'a Shelf<'a>) -> (Vec<Holding<'a>>, Option<(StreamId, String)>) {
        let (Self { owner, check, program, subjects }, mut holdings) = (self, Vec::new());
        let Err(OutOfSteps(filed)) = program.run(check, subjects, (snapshot, case), &mut holdings) else {
            return (holdings, None);
        };
        let reason = format!("a check of {owner} takes too many steps, so not every {} was checked", check.kind);
        (holdings, Some((filed.stream, reason)))
    }
}

struct Checker<'a, 'c> {
    catalogue: &'a Catalogue,
    cache: &'a mut MatchCache<'c>,
    prefilter: &'a Prefilter,
    case: &'a Shelf<'a>,
    threads: usize,
    checked: Checked,
    /// The patterns and instances that commands' output has shown on each host of this snapshot.
    shown: HashSet<(Option<PatternId>, String, String)>,
}

/// Judges each snapshot. `cache` and `prefilter` are for the messages that the documents hold.
pub fn run(snapshots: &[Snapshot], cache: &mut MatchCache, prefilter: &Prefilter, threads: usize) -> Checked {
    let catalogue = cache.catalogue;
    let case = &Shelf::new(snapshots.iter().flat_map(|snapshot| snapshot.shelf.all()));
    let mut checker =
        Checker { catalogue, cache, prefilter, case, threads, checked: Checked::default(), shown: HashSet::new() };
    for snapshot in snapshots {
        checker.shown.clear();
        let mut by_kind: BTreeMap<&str, Vec<&Filed>> = BTreeMap::new();
        for &filed in &snapshot.documents {
            let kind = &*filed.document.kind;
            let is_named = catalogue.checks().subjects.contains(kind);
            if is_named || !filed.document.is_local {
                by_kind.entry(if is_named { kind } else { OTHER_KINDS }).or_default().push(filed);
            }
        }
        for filed in snapshot.shelf.all().filter(|filed| catalogue.checks().subjects.contains(&*filed.document.kind)) {
            *checker.checked.counts.entry(filed.document.kind.to_string()).or_default() += 1;
        }
        checker.status(snapshot, &by_kind);
        let jobs = catalogue.checks().of_patterns.iter().filter_map(|(rule, kind, program)| {
            let (subjects, owner) = (by_kind.get(kind.as_str())?, catalogue.owner(*rule).map_or("", |owner| &owner.id));
            Some((*rule, Job { owner, check: catalogue.test(*rule).check.as_ref()?, program, subjects }))
        });
        for (rule, holding) in checker.holdings(jobs.collect(), snapshot) {
            checker.raise(rule, &holding, snapshot);
        }
        let pasted: Vec<_> = snapshot.documents.iter().copied().filter(|filed| filed.document.is_pasted).collect();
        for of_stream in pasted.chunk_by(|a, b| a.stream == b.stream) {
            let hits = checker.checked.hits.entry(of_stream[0].stream).or_default();
            pasted::search(of_stream, checker.cache, prefilter, hits);
        }
    }
    checker.checked.hits.values_mut().for_each(explain_troubles);
    checker.checked
}

/// A trouble in the status is no unexplained error where a pattern's check points at the same line of the same place.
fn explain_troubles(hits: &mut Hits) {
    let spot = |hit: &Hit| Some((hit.line, hit.object()?.place.clone()));
    let is_error = |hit: &Hit| hit.matches.as_ref().is_some_and(|it| it.error.is_some());
    let raises = |hit: &&Hit| hit.matches.iter().flat_map(|it| &it.rules).any(|it| it.pattern.is_some());
    let explained: BTreeSet<_> =
        hits.list.iter().filter(|hit| !is_error(hit)).filter(raises).filter_map(spot).collect();
    for hit in hits.list.iter_mut().filter(|hit| is_error(hit) && spot(hit).is_some_and(|it| explained.contains(&it))) {
        hit.matches.iter_mut().for_each(|matches| Arc::make_mut(matches).error = None);
    }
}

impl<'a> Checker<'a, '_> {
    /// Runs the rules of `data/objects.toml`.
    fn status(&mut self, snapshot: &'a Snapshot<'a>, by_kind: &BTreeMap<&str, Vec<&'a Filed>>) {
        let jobs = self.catalogue.checks().of_status.iter().filter_map(|(role, check, program)| {
            Some((*role, Job { owner: "the status", check, program, subjects: by_kind.get(check.kind.as_str())? }))
        });
        let mut found = self.holdings(jobs.collect(), snapshot);
        found.sort_by_key(|(_, holding)| holding.subject.order());
        for of_one in found.chunk_by(|(_, a), (_, b)| std::ptr::eq(a.subject, b.subject)) {
            let (mut well, stream) = (Vec::new(), of_one[0].1.subject.stream);
            for (role, holding) in of_one {
                match *role {
                    StatusRole::Health(role) => well.push((role, holding)),
                    StatusRole::Statement(signal) => {
                        let text = words(holding);
                        let read = self
                            .cache
                            .read(Message { text: text.as_bytes(), level: Level::Error, signal }, self.prefilter);
                        self.add(holding, snapshot, &text, read);
                    }
                }
            }
            let health = health::of(&well, well.len() == of_one.len());
            if !snapshot.outdated.contains(&of_one[0].1.subject.order()) {
                self.checked.health.extend(health.into_iter().map(|health| (stream, health)));
            }
        }
    }

    /// Adds the hit of a pattern's check.
    fn raise(&mut self, rule: RuleId, holding: &Holding, snapshot: &Snapshot) {
        let names = self.catalogue.owner(rule).map_or(&[][..], |owner| &owner.pattern.instance);
        let key =
            names.iter().map(|name| holding.capture(name)).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ");
        // Several commands, and several rows of one, often show the same fact.
        let (document, pattern) = (&holding.subject.document, self.catalogue.raised_by(rule));
        let is_output = document.is_local && document.printed.is_some() && pattern.is_some();
        let is_current = !snapshot.outdated.contains(&holding.subject.order());
        if is_output && is_current && !self.shown.insert((pattern, key.clone(), document.place.host.clone())) {
            return;
        }
        let text = words(holding);
        let read = self.cache.read_checked(rule, key, text.as_bytes(), self.prefilter);
        self.add(holding, snapshot, &text, read);
    }

    /// Each place where a job's check holds, in order, with that job's label.
    fn holdings<L: Copy + Send>(
        &mut self,
        jobs: Vec<(L, Job<'_, 'a>)>,
        snapshot: &'a Snapshot<'a>,
    ) -> Vec<(L, Holding<'a>)> {
        let (case, threads) = (self.case, self.threads.min(snapshot.documents.len() / DOCUMENTS_EACH));
        let done = parallel::map(jobs, (threads, 1), |(label, job)| (label, job.run(snapshot, case)));
        let mut found = Vec::new();
        for (label, (holdings, unfinished)) in done {
            found.extend(holdings.into_iter().map(|holding| (label, holding)));
            self.checked.unfinished.extend(unfinished);
        }
        found
    }

    fn add(&mut self, holding: &Holding, snapshot: &Snapshot, text: &str, read: Read) {
        let ((filed, field), document) = (holding.proof, &holding.subject.document);
        let mut place = document.place.clone();
        if document.is_local && !snapshot.host.is_empty() {
            place.host.clone_from(&snapshot.host);
        }
        let Place { host, namespace, pod, container, .. } = &mut place;
        for (name, part) in [("host", host), ("namespace", namespace), ("pod", pod), ("container", container)] {
            Some(holding.capture(name))
                .filter(|it| !it.is_empty())
                .into_iter()
                .for_each(|value| value.clone_into(part));
        }
        let line = u32::try_from(filed.lines_above + u64::from(field.line)).unwrap_or(u32::MAX);
        let is_over = snapshot.outdated.contains(&holding.subject.order());
        let about = ObjectStatement {
            place,
            is_over,
            holds_at_collection: !is_over,
            captures: holding.captures.clone(),
            ..Default::default()
        };
        Statement { text, line, stamp: holding.since, program: "", about }
            .add_to(self.checked.hits.entry(filed.stream).or_default(), read);
    }
}

/// The text of the evidence: the check's own, the line as it was printed, or the field and its value.
fn words(holding: &Holding) -> String {
    let (Filed { document, .. }, field) = holding.proof;
    // A host's commands print its settings too: the options of a mount, or the arguments of a service.
    let quoted = |line: &str| if document.is_local { secrets::without_secret_settings(line) } else { line.into() };
    holding.says.clone().or_else(|| document.printed_line(field).map(quoted)).unwrap_or_else(|| {
        let (path, value) = (document.root.path_to(field).unwrap_or_default().join("."), field.to_string());
        let subject = if document.is_local {
            String::new()
        } else {
            format!("{}/{}: ", document.kind.to_lowercase(), document.name)
        };
        format!("{subject}{path}: {}", &value[..value.floor_char_boundary(LONGEST_VALUE)])
    })
}
