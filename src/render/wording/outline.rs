//! How every format arranges a report: findings beneath their causes, notes and facts.

use super::earlier;
use crate::report::{Finding, Instance, Kind, Report, State, titles};

/// The findings that stand under no other, by how much attention they need.
pub struct Outline<'a> {
    pub alarms: Vec<&'a Finding>,
    /// Alarms that several problems explain between them. Each is listed in part beneath those.
    pub shared: Vec<&'a Finding>,
    pub notable: Vec<&'a Finding>,
    pub quiet: Vec<&'a Finding>,
    /// What to read first. Nothing is put forward under a healthy status unless it alarms.
    pub lead: Option<&'a Finding>,
}

impl<'a> Outline<'a> {
    /// Sorts the findings of a report.
    pub fn new(report: &'a Report) -> Self {
        let (alarms, rest): (Vec<_>, Vec<_>) = topmost(report).partition(|root| is_problem(report, root));
        let (shared, rest): (Vec<_>, Vec<_>) = rest.into_iter().partition(|root| leads_to_alarm(report, root));
        let (notable, quiet): (Vec<_>, Vec<_>) = rest.into_iter().partition(|root| is_notable(root));
        let lead = alarms.first().or(notable.first().filter(|_| report.healthy.is_none())).copied();
        Self { alarms, shared, notable, quiet, lead }
    }
}

/// The findings that stand under no other.
pub fn topmost(report: &Report) -> impl Iterator<Item = &Finding> {
    report.findings.iter().filter(|finding| finding.caused_by.is_none())
}

/// The findings that stand right beneath this one.
pub fn symptoms<'a>(report: &'a Report, cause: &'a Finding) -> impl Iterator<Item = &'a Finding> {
    report.findings.iter().filter(|finding| finding.caused_by.as_ref() == Some(&cause.id))
}

/// Whether a finding alarms, or anything beneath it does.
pub fn leads_to_alarm(report: &Report, finding: &Finding) -> bool {
    finding.alarm || symptoms(report, finding).any(|symptom| leads_to_alarm(report, symptom))
}

/// Whether a finding that is no alarm still deserves a line.
pub fn is_notable(finding: &Finding) -> bool {
    finding.kind != Kind::Noise && finding.state != State::Past && finding.suppressed_by.is_none()
}

/// The instances that the finding speaks for: those that alarm if any does, less those that only have another cause.
pub fn pressing(finding: &Finding) -> impl Iterator<Item = &Instance> {
    let stands_alone = finding.alarm && finding.instances.first().is_some_and(|it| it.caused_by.is_none());
    finding.instances.iter().filter(move |it| it.alarm == finding.alarm && !(stands_alone && it.caused_by.is_some()))
}

/// Those of the topmost that alarm or have an alarm beneath them, unless others explain them.
pub fn problems(report: &Report) -> impl Iterator<Item = &Finding> {
    topmost(report).filter(|finding| is_problem(report, finding))
}

fn is_problem(report: &Report, topmost: &Finding) -> bool {
    leads_to_alarm(report, topmost) && !is_shared_symptom(report, topmost)
}

/// Whether several alarms explain all of the finding between them, and it explains nothing itself.
pub fn is_shared_symptom(report: &Report, finding: &Finding) -> bool {
    let has_cause =
        |it: &Instance| topmost(report).any(|cause| cause.alarm && it.caused_by.as_ref() == Some(&cause.id));
    let mut others = report.findings.iter().flat_map(|other| &other.instances);
    finding.instances.iter().any(|it| it.alarm)
        && finding.caused_by.is_none()
        && finding.instances.len() as u64 == finding.instances_total
        && finding.instances.iter().filter(|it| it.alarm).all(has_cause)
        && !others.any(|it| it.caused_by.as_ref() == Some(&finding.id))
        && symptoms(report, finding).next().is_none()
}

/// A finding beneath its cause.
pub struct Link<'a> {
    pub finding: &'a Finding,
    /// 0 for a direct symptom.
    pub depth: usize,
    /// The cause explains only some of its instances.
    pub is_partial: bool,
    /// The title of those that it explains.
    pub title: String,
}

/// Everything that a finding explains, each cause before its symptoms.
pub fn chain<'a>(report: &'a Report, cause: &'a Finding) -> Vec<Link<'a>> {
    fn descend<'a>(report: &'a Report, cause: &'a Finding, depth: usize, links: &mut Vec<Link<'a>>) {
        for finding in symptoms(report, cause) {
            links.push(Link { finding, depth, is_partial: false, title: finding.title.clone() });
            descend(report, finding, depth + 1, links);
        }
    }
    let mut links = Vec::new();
    descend(report, cause, 0, &mut links);
    for finding in topmost(report) {
        let explained = finding.instances.iter().filter(|it| it.alarm && it.caused_by.as_ref() == Some(&cause.id));
        // Older reports give instances no titles.
        let title = titles::merged(explained.map(|it| if it.title.is_empty() { &*finding.title } else { &it.title }));
        links.extend((!title.is_empty()).then_some(Link { finding, depth: 0, is_partial: true, title }));
    }
    links
}

/// A finding, and all that it wholly explains.
pub fn with_symptoms<'a>(report: &'a Report, root: &'a Finding) -> Vec<&'a Finding> {
    let symptoms = chain(report, root).into_iter().filter(|link| !link.is_partial).map(|link| link.finding);
    std::iter::once(root).chain(symptoms).collect()
}

/// What qualifies the diagnosis, under headings.
pub fn notes(report: &Report) -> Vec<(&'static str, Vec<String>)> {
    let silenced_by = |flag: &str| {
        let silenced = report.findings.iter().filter(|finding| finding.suppressed_by.as_deref() == Some(flag));
        silenced.map(|finding| format!("{} ({})", finding.title, finding.id)).collect()
    };
    let notes = [
        ("Differs from the baseline", earlier::differences(report)),
        ("Silenced by --ignore", silenced_by("ignore")),
        ("Silenced by --baseline", silenced_by("baseline")),
        ("Gone since the baseline", report.gone.iter().map(|gone| format!("{} ({})", gone.title, gone.id)).collect()),
        ("Incomplete", report.incomplete.clone()),
        ("Assumed", report.assumptions.clone()),
    ];
    notes.into_iter().filter(|(_, lines)| !lines.is_empty()).collect()
}

/// A fact, once for all the hosts that share it.
pub struct SharedFact<'a> {
    pub name: &'a str,
    pub value: &'a str,
    pub hosts: Vec<&'a str>,
    /// The first file that says so.
    pub path: Option<&'a str>,
}

/// The report's facts, in its order.
pub fn facts(report: &Report) -> Vec<SharedFact<'_>> {
    let mut shared: Vec<SharedFact> = Vec::new();
    for fact in &report.facts {
        let (name, value, host) = (fact.name.as_str(), fact.value.as_str(), fact.host.as_deref());
        match shared.iter_mut().find(|known| (known.name, known.value) == (name, value)) {
            Some(known) => known.hosts.extend(host),
            None => shared.push(SharedFact { name, value, hosts: Vec::from_iter(host), path: fact.path.as_deref() }),
        }
    }
    shared
}
