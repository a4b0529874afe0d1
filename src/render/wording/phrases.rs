//! What every format says in the same words.

use super::{
    earlier,
    outline::{self, is_notable},
    text::{counted, input_name, period, some_of},
};
use crate::{
    data::FACTS,
    report::{Bug, Confidence, Finding, Kind, Report, State, Unexplained, Verdict, word},
};

/// The first few paths that were scanned.
pub fn inputs(report: &Report) -> String {
    some_of(&report.inputs.iter().map(|path| input_name(path)).collect::<Vec<_>>(), 3)
}

/// `OpenShift 3.11.82, Red Hat Enterprise Linux 7.6`, or nothing.
pub fn environment(report: &Report) -> String {
    let values = |name: &str| {
        let mut values: Vec<&str> =
            report.facts.iter().filter(|fact| fact.name == name).map(|fact| fact.value.as_str()).collect();
        values.sort_unstable();
        values.dedup();
        Some(some_of(&values, 2)).filter(|values| !values.is_empty())
    };
    let platform = FACTS.products.iter().find_map(|[name, label]| Some(format!("{label} {}", values(name)?)));
    platform.into_iter().chain(values("os")).collect::<Vec<_>>().join(", ")
}

/// `3 files, 912 lines, 1 host, 2019-04-16 07:45:17 to 08:01:09 UTC`.
pub fn extent(report: &Report) -> String {
    let totals = &report.totals;
    let hosts = (totals.hosts > 0).then(|| counted(totals.hosts, "host"));
    let parts = [
        Some(counted(totals.files, "file")),
        Some(counted(totals.lines, "line")),
        hosts,
        period(report.first, report.last),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Whether all was read, nothing alarms, and the cluster's own status says that it is well.
pub fn is_healthy(report: &Report) -> bool {
    report.healthy.is_some() && report.complete && report.verdict != Verdict::Alarm
}

/// The verdict as a word for a headline, and a sentence that backs it.
pub fn verdict(report: &Report) -> (&'static str, String) {
    let unread = (!report.gaps.is_empty()).then_some("Some input could not be read.");
    let cut = (!report.incomplete.is_empty()).then_some("The input is incomplete.");
    let open = report.unexplained.iter().any(|errors| errors.state != State::Past);
    let (headline, first) = match report.verdict {
        _ if is_healthy(report) => {
            let unchecked = Some(report.unchecked.join(", ")).filter(|kinds| !kinds.is_empty());
            let unchecked = unchecked.map(|kinds| format!(" Not there to check: {kinds}.")).unwrap_or_default();
            let rest = match report.verdict {
                Verdict::Inconclusive if !open => {
                    " Some warnings are not past, so the verdict is `inconclusive` rather than `clean`."
                }
                Verdict::Inconclusive => {
                    " Its logs hold errors up to the end, as healthy clusters' do, so the verdict is `inconclusive` rather than `clean`."
                }
                _ => "",
            };
            (
                "Healthy",
                format!(
                    "By the cluster's own status: {}. Nothing is an alarm.{unchecked}{rest}",
                    report.healthy.as_deref().unwrap_or_default()
                ),
            )
        }
        Verdict::Alarm => {
            let causes: Vec<_> = outline::problems(report).collect();
            ("Alarm", format!("{}{}.", counted(causes.len() as u64, "problem"), symptom_count(report, &causes)))
        }
        Verdict::Inconclusive if open => {
            ("Inconclusive", "No alarm, but there are errors that no pattern explains.".into())
        }
        Verdict::Inconclusive if report.findings.iter().any(is_notable) && report.complete => {
            ("Inconclusive", "No alarm, but a finding below the level of --fail-on may be the failure.".into())
        }
        Verdict::Inconclusive if report.totals.unrecognised > 0 => {
            let (unknown, all) = (report.totals.unrecognised, counted(report.totals.lines, "line"));
            (
                "Inconclusive",
                format!("No alarm, but {unknown} of {all} could not be recognised as a log or a document."),
            )
        }
        Verdict::Inconclusive => ("Inconclusive", "No alarm in what was read.".into()),
        Verdict::Clean if report.findings.iter().any(is_notable) => {
            ("Clean", "Nothing is an alarm, but there are findings below the level of --fail-on.".into())
        }
        Verdict::Clean => ("Clean", "Everything was read, and nothing is an alarm.".into()),
    };
    let healthy = report.healthy.as_ref().filter(|_| report.verdict != Verdict::Alarm && !is_healthy(report));
    let healthy = healthy.map(|status| format!("The status that was read is healthy: {status}."));
    let sentences = [Some(first.as_str()), healthy.as_deref(), unread, cut];
    (headline, sentences.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

/// The finding's root, or where its programs stopped for different reasons, each as `shop/web-0/app: no such table`.
pub fn root_lines(finding: &Finding) -> Vec<String> {
    let told = || finding.instances.iter().filter_map(|it| Some((&it.key, it.root.as_ref()?)));
    if told().all(|(_, root)| Some(root) == finding.root.as_ref()) {
        return finding.root.iter().cloned().collect();
    }
    told().map(|(key, root)| format!("{key}: {root}")).collect()
}

/// `, with 4 symptoms` for all that are listed beneath these, alarms or not; or nothing.
pub fn symptom_count(report: &Report, causes: &[&Finding]) -> String {
    let is_beneath = |finding: &Finding| {
        finding.instances.iter().any(|it| causes.iter().any(|cause| it.caused_by.as_ref() == Some(&cause.id)))
    };
    let shared =
        report.findings.iter().filter(|it| is_beneath(it) && outline::is_shared_symptom(report, it)).count() as u64;
    match shared + causes.iter().map(|cause| outline::with_symptoms(report, cause).len() as u64 - 1).sum::<u64>() {
        0 => String::new(),
        count => format!(", with {}", counted(count, "symptom")),
    }
}

/// `error, confirmed, active`.
pub fn standing(finding: &Finding) -> String {
    let weight = if finding.kind == Kind::Noise { "harmless".into() } else { word(finding.severity) };
    let is_telling = finding.kind == Kind::Bug || finding.confidence != Confidence::Likely;
    let state = if finding.state == State::Unknown { "state unknown".into() } else { word(finding.state) };
    let silenced = finding.suppressed_by.as_ref().map(|by| format!("silenced by --{by}"));
    [Some(weight), is_telling.then(|| word(finding.confidence)), Some(state), silenced]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ")
}

/// `412 times on master1, 2019-04-16 03:45:17 to 04:01:09 UTC`.
pub fn seen(finding: &Finding) -> String {
    let past: u64 = finding.instances.iter().filter(|it| it.state == State::Past).map(|it| it.count).sum();
    let past = if past > 0 && finding.state != State::Past { format!(" ({past} of them past)") } else { String::new() };
    let count = match finding.count {
        1 => "once".into(),
        count => format!("{}{}", if finding.count_exact { "" } else { "about " }, counted(count, "time")),
    };
    let hosts = if finding.hosts.is_empty() { String::new() } else { format!(" on {}", some_of(&finding.hosts, 3)) };
    let period = period(finding.first, finding.last).map(|period| format!(", {period}")).unwrap_or_default();
    format!("{count}{past}{hosts}{period}")
}

/// `fixed in openshift 4.7.0; RHSA-2020:5633; CLOSED ERRATA`, or nothing.
pub fn bug_status(bug: &Bug) -> String {
    let component = bug.component.as_ref().map(|name| format!("{name} ")).unwrap_or_default();
    let fixed = (!bug.fixed_in.is_empty()).then(|| format!("fixed in {component}{}", bug.fixed_in.join(", ")));
    let duplicate = bug.duplicate_of.as_ref().map(|id| format!("duplicate of {id}"));
    [fixed, bug.advisory.clone(), duplicate, bug.status.clone()].into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// What a finding's cause is called, which depends on whether it is established.
pub fn cause_label(finding: &Finding) -> &'static str {
    if finding.cause_is_usual { "Usually" } else { "Cause" }
}

/// `from kubelet, sync.go:12`, or nothing.
pub fn origin(errors: &Unexplained) -> Option<String> {
    let parts: Vec<&str> = [&errors.component, &errors.source_file].into_iter().flatten().map(String::as_str).collect();
    (!parts.is_empty()).then(|| format!("from {}", parts.join(", ")))
}

/// The template of unexplained errors, their root where that lacks it, and the earlier cases that had them.
pub fn unexplained(errors: &Unexplained) -> String {
    let precedents = earlier::precedents(&errors.seen_in, 2).map(|it| format!(" (also in {it})"));
    let root = (!errors.template.contains(&errors.root)).then(|| format!(" (root: {})", errors.root));
    [Some(errors.template.clone()), root, precedents].into_iter().flatten().collect()
}
