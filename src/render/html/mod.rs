//! The report as one page that opens offline.
//!
//! It requests nothing, and reads the same without scripts. Askama escapes every value, so `<b>` in a log is
//! `&lt;b&gt;`.

mod names;
mod scale;
mod timeline;

use std::collections::BTreeSet;

use askama::Template;

use self::{
    names::{Tone, anchor},
    timeline::{Subject, Timeline},
};
use super::wording::{
    changes::{self, Leads},
    coverage, earlier,
    evidence::{around_match, location},
    outline::{self, Link, Outline},
    phrases,
    prose::{self, Span},
    risks, summary,
    text::{self, inert},
};
use crate::{
    data::ADVICE,
    report::{self, Evidence, Finding, Part, Report, State, Unexplained},
};

/// The style sheet, which a fleet's page shares.
pub const STYLE: &str = include_str!("style.css");
const TIMELINE_STYLE: &str = include_str!("timeline.css");
/// The filters, which a fleet's page shares too.
pub const FILTER: &str = include_str!("filter.js");
const SCRIPT: &str = include_str!("page.js");
/// How many problems start unfolded.
const OPEN: usize = 3;
/// A longer list starts folded.
const SHORT_LIST: usize = 8;

#[derive(Template)]
#[template(path = "html/page.html", config = "src/render/askama.toml")]
struct Page<'a> {
    report: &'a Report,
    records_command: Option<&'a str>,
    outline: Outline<'a>,
    hosts: Vec<&'a str>,
    timeline: Timeline,
}

/// The whole page.
pub fn render(report: &Report, records_command: Option<&str>) -> String {
    let hosts = hosts(report);
    let timeline = Timeline::new(report, &hosts);
    let page = Page { report, records_command, outline: Outline::new(report), hosts, timeline };
    page.render().expect("writing to a string cannot fail") + "\n"
}

impl Page<'_> {
    fn is_open(&self, finding: &Finding) -> bool {
        let mut open = self.outline.alarms.iter().take(OPEN).chain(&self.outline.lead);
        self.report.findings.len() == 1 || open.any(|it| it.id == finding.id)
    }

    fn has_filters(&self) -> bool {
        let instances: usize = self.report.findings.iter().map(|finding| finding.instances.len()).sum();
        instances + self.report.unexplained.len() > 1 || self.hosts.len() > 1
    }

    /// Those that may still be going on, and the past ones.
    fn unexplained(&self) -> (Vec<&Unexplained>, Vec<&Unexplained>) {
        self.report.unexplained.iter().partition(|errors| errors.state != State::Past)
    }

    /// None for a pipe, which the page's reader cannot run again.
    fn records(&self, id: &str) -> Option<String> {
        let command = self.records_command.filter(|_| self.report.inputs.iter().all(|path| path != "-"))?;
        Some(inert(&format!("{command} --finding {}", text::shell_word(id))))
    }

    /// Those that it explains wholly, or else those that it explains in part.
    fn explained<'a>(&'a self, cause: &'a Finding, is_partial: bool) -> Vec<Link<'a>> {
        outline::chain(self.report, cause).into_iter().filter(|link| link.is_partial == is_partial).collect()
    }

    fn cause(&self, symptom: &Finding) -> Option<&Finding> {
        self.report.findings.iter().find(|finding| symptom.caused_by.as_ref() == Some(&finding.id))
    }

    /// Each kind of part: the troubled, and the others.
    fn parts(&self) -> Vec<(&str, &[Part], &[Part])> {
        let kinds = self.report.parts.chunk_by(|a, b| a.kind == b.kind);
        let split = kinds.map(|parts| (&*parts[0].kind, parts.split_at(parts.partition_point(|part| part.troubled))));
        split.map(|(kind, (troubled, others))| (kind, troubled, others)).collect()
    }

    /// `Deployment (31), Pod (214)`, for the kinds that are not listed part by part.
    fn also_checked(&self) -> String {
        let others = self.report.checked.iter().filter(|it| self.report.parts.iter().all(|part| part.kind != it.kind));
        others.map(|it| format!("{} ({})", it.kind, it.count)).collect::<Vec<_>>().join(", ")
    }
}

/// Every host that the page says something of.
fn hosts(report: &Report) -> Vec<&str> {
    let instances = report.findings.iter().flat_map(|it| &it.instances).flat_map(|it| &it.host);
    let hosts = (report.findings.iter().flat_map(|it| &it.hosts).chain(instances))
        .chain(report.unexplained.iter().flat_map(|it| &it.hosts))
        .chain(report.changes.iter().flat_map(|it| &it.host))
        .chain(report.facts.iter().flat_map(|it| &it.host))
        .chain(report.parts.iter().flat_map(|it| &it.host));
    hosts.map(String::as_str).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Inert text, or nothing.
fn named(name: &Option<String>) -> String {
    name.as_deref().map(inert).unwrap_or_default()
}

/// The record's text before, in and after the match.
fn highlighted(evidence: &Evidence) -> (String, String, String) {
    around_match(evidence).unwrap_or([&evidence.text, "", ""]).map(prose::block).into()
}

/// When, where and by what a record was logged.
fn caption(evidence: &Evidence) -> String {
    let pod = [&evidence.namespace, &evidence.pod, &evidence.container].into_iter().flatten();
    let pod = pod.map(String::as_str).collect::<Vec<_>>().join("/");
    let parts = [
        text::period(evidence.time, evidence.time),
        evidence.host.clone(),
        if pod.is_empty() { evidence.program.clone() } else { Some(pod) },
        evidence.task.as_ref().map(|task| format!("task {task}")),
    ];
    inert(&parts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
}

fn more(count: usize, noun: &str) -> String {
    counted(count, &format!("more {noun}"))
}

fn counted(count: usize, noun: &str) -> String {
    text::counted(count as u64, noun)
}
