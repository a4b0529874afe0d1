//! The rows of one finding, which the text report, `--follow` and JUnit share.

use super::page::{BOLD, DIM, Page, RED, YELLOW, paint};
use crate::{
    render::wording::{
        earlier, evidence, outline, phrases,
        text::{inert, some_of},
    },
    report::{Bug, Confidence, Evidence, Finding, Kind},
};

/// A record of up to so many lines may be shown whole.
pub const WHOLE_LINES: usize = 5;

/// A finding's title and standing, after an opening such as its number.
pub fn heading(page: &mut Page, opening: &str, finding: &Finding) {
    let colour = if finding.alarm { RED } else { YELLOW };
    page.line(&format!(
        "{}   {}",
        paint(BOLD, &format!("{opening}{}", finding.title)),
        paint(colour, &phrases::standing(finding))
    ));
}

/// A row for each bug, and one for its status.
pub fn bugs(page: &mut Page, bugs: &[Bug]) {
    for (at, bug) in bugs.iter().enumerate() {
        page.row(if at == 0 { "Bug" } else { "" }, &format!("{}  {}", paint(BOLD, &bug.id), inert(&bug.url)));
        let status = phrases::bug_status(bug);
        if !status.is_empty() {
            page.prose("", &status);
        }
    }
}

/// The rows that say what is wrong, and how that is known.
pub fn diagnosis(page: &mut Page, finding: &Finding, inputs: &[String], most_evidence: usize) {
    bugs(page, &finding.bugs);
    let room = 2 * page.room();
    // The first record is not cut for the sake of a line or two.
    let is_short = finding.evidence.first().is_some_and(|first| first.text.len() <= WHOLE_LINES * page.room());
    let first_room = if is_short { WHOLE_LINES * page.room() } else { room };
    let quoted =
        finding.evidence.first().map(|first| evidence::excerpt(first, first_room).concat()).unwrap_or_default();
    let adds_to_evidence = |root: &&String| {
        let (root, quoted) = (single_spaced(root), single_spaced(quoted.trim_end_matches([':', ' '])));
        !quoted.contains(&root) || root != quoted && (finding.cause_is_usual || finding.search.is_some())
    };
    for (at, root) in
        phrases::root_lines(finding).iter().filter(adds_to_evidence).take(most_evidence.max(4)).enumerate()
    {
        page.prose(if at == 0 { "Root" } else { "" }, root);
    }
    page.prose(phrases::cause_label(finding), &finding.cause);
    if finding.kind == Kind::Bug || finding.confidence != Confidence::Likely {
        page.prose("Basis", &finding.confidence_reason);
    }
    page.prose("Seen", &format!("{}; {}", phrases::seen(finding), finding.state_reason));
    if let Some(precedents) = earlier::precedents(&finding.seen_in, most_evidence.max(3)) {
        page.prose("Before", &precedents);
    }
    let pressing = outline::pressing(finding).filter(|it| !it.key.is_empty());
    let mut keys: Vec<&str> = pressing.map(|instance| instance.key.as_str()).collect();
    keys.sort_unstable();
    keys.dedup();
    if keys.iter().any(|key| !finding.title.contains(key)) {
        page.prose("In", &some_of(&keys, 4));
    }
    let mut shown: Vec<&str> = Vec::new();
    for evidence in &finding.evidence {
        if shown.len() < most_evidence && (most_evidence == usize::MAX || !shown.contains(&evidence.text.as_str())) {
            page.row(if shown.is_empty() { "Evidence" } else { "" }, &paint(DIM, &inner_location(evidence, inputs)));
            let [before, found, after] = evidence::excerpt(evidence, if shown.is_empty() { first_room } else { room });
            page.row("", &format!("{before}{}{after}", paint(BOLD, &found)));
            shown.push(&evidence.text);
        }
    }
}

/// The rows that say what to do.
pub fn advice(page: &mut Page, finding: &Finding) {
    page.commands("Confirm", &finding.confirm);
    page.steps("For now", &finding.workaround);
    page.steps("Fix", &finding.remediation);
    finding.search.iter().for_each(|words| page.prose("Look up", words));
    page.row("Pattern", &paint(DIM, &finding.id));
}

/// The whole way from the input, with a `*` for the end of each name that is mostly a digest.
fn inner_location(evidence: &Evidence, inputs: &[String]) -> String {
    let location = evidence::location(evidence);
    let inner = match inputs {
        [only] if location.len() > 70 => {
            location.strip_prefix(only.trim_end_matches('/')).and_then(|rest| rest.strip_prefix(['/', '!']))
        }
        _ => None,
    };
    let shorten = |name: &str| match name.strip_suffix('/') {
        Some(folder) if folder.len() > 80 => format!("{}*/", &folder[..folder.floor_char_boundary(12)]),
        _ => name.to_owned(),
    };
    inner.unwrap_or(&location).split_inclusive(['/', '!']).map(shorten).collect()
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
