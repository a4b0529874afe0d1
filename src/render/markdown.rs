//! The report as Markdown, short enough to paste into a support case or a bug.

use super::{
    View,
    wording::{
        changes::Leads,
        coverage, earlier, evidence,
        outline::{self, Outline},
        phrases,
        prose::{self, Span},
        risks, summary,
        text::{self, counted, inert, some_of},
    },
};
use crate::report::{Evidence, Finding, Part, Report, Risk, State};

/// How many of each sort are shown without `--all`.
const IN_FULL: usize = 3;
const IN_LIST: usize = 8;
const EVIDENCE: usize = 2;
const UNEXPLAINED: usize = 5;
/// Characters of one record.
const EXCERPT: usize = 400;

/// The whole report.
pub fn render(report: &Report, view: View) -> String {
    let mut document = Document { report, view, blocks: Vec::new() };
    document.header();
    document.findings();
    document.changes();
    document.unexplained();
    document.risks();
    document.caveats();
    document.blocks.join("\n\n") + "\n"
}

struct Document<'a> {
    report: &'a Report,
    view: View<'a>,
    blocks: Vec<String>,
}

impl Document<'_> {
    fn header(&mut self) {
        let report = self.report;
        let (headline, sentence) = phrases::verdict(report);
        self.blocks.extend(["# dejabug report".into(), format!("**{headline}.** {}", escaped(&sentence))]);
        let problem = |it: summary::Problem| {
            let first = it.first_step.map(|step| format!("First: {}", sentences(step)));
            let parts = [Some(format!("**{}**", escaped(&it.finding.title))), Some(escaped(&it.whereabouts)), first];
            parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
        };
        self.list("## Summary", summary::problems(report).into_iter().map(problem).collect());
        let input = format!("Input: {} ({})", code(&phrases::inputs(report)), phrases::extent(report));
        let facts = outline::facts(report).into_iter().map(|fact| {
            let hosts = if fact.hosts.is_empty() { String::new() } else { format!(" on {}", some_of(&fact.hosts, 1)) };
            format!("{}: {}{}", escaped(fact.name), code(fact.value), escaped(&hosts))
        });
        self.list("## Environment", std::iter::once(input).chain(facts).collect());
        self.list("## State at collection", report.parts.chunk_by(|a, b| a.kind == b.kind).map(state).collect());
    }

    fn findings(&mut self) {
        let report = self.report;
        let outline = Outline::new(report);
        let full: Vec<&Finding> = match outline.alarms.as_slice() {
            _ if self.view.all => report.findings.iter().collect(),
            [] => outline.lead.into_iter().collect(),
            alarms => alarms.iter().take(IN_FULL).copied().collect(),
        };
        for (number, finding) in (1..).zip(&full) {
            self.blocks.push(format!("## {number}. {}", escaped(&finding.title)));
            self.diagnosis(finding);
            self.evidence(finding);
            self.next_steps(finding);
        }
        for (heading, roots) in [("## More problems", &outline.alarms), ("## Worth a look", &outline.notable)] {
            let rest = roots.iter().filter(|root| full.iter().all(|shown| shown.id != root.id));
            self.list(heading, rest.map(|finding| brief(finding)).collect());
        }
        if !self.view.all && !outline.quiet.is_empty() {
            let count = counted(outline.quiet.len() as u64, "past, harmless or silenced finding");
            self.blocks.push(format!("Not shown: {count}. `--all` shows everything in full."));
        }
    }

    fn diagnosis(&mut self, finding: &Finding) {
        let mut lines = vec![format!("- **Finding:** {} ({})", code(&finding.id), phrases::standing(finding))];
        for bug in &finding.bugs {
            let url = if prose::is_web_address(&bug.url) { format!("<{}>", bug.url) } else { code(&bug.url) };
            let line = format!("- **Bug:** {} {url} {}", escaped(&bug.id), escaped(&phrases::bug_status(bug)));
            lines.push(line.trim_end().into());
        }
        let roots = phrases::root_lines(finding);
        lines.extend(roots.iter().take(self.view.most(4)).map(|root| format!("- **Root:** {}", code(root))));
        lines.push(format!("- **{}:** {}", phrases::cause_label(finding), sentences(&finding.cause)));
        lines.push(format!("- **Basis:** {}", sentences(&finding.confidence_reason)));
        lines.push(format!("- **Seen:** {}; {}", escaped(&phrases::seen(finding)), escaped(&finding.state_reason)));
        lines.extend(
            earlier::precedents(&finding.seen_in, self.view.most(3))
                .map(|it| format!("- **Before:** {}", escaped(&it))),
        );
        for (at, link) in outline::chain(self.report, finding).iter().enumerate() {
            lines.extend((at == 0).then(|| "- **Explains:**".to_owned()));
            let part = || format!("in part: {} ({})", escaped(&link.title), code(&link.finding.id));
            let words = if link.is_partial { part() } else { brief(link.finding) };
            lines.push(format!("{}- {words}", "  ".repeat(link.depth + 1)));
        }
        self.blocks.push(lines.join("\n"));
    }

    fn evidence(&mut self, finding: &Finding) {
        let mut shown: Vec<&Evidence> = Vec::new();
        for record in &finding.evidence {
            if self.view.all || shown.len() < EVIDENCE && shown.iter().all(|known| known.text != record.text) {
                shown.push(record);
            }
        }
        if !shown.is_empty() {
            let records: Vec<_> = shown.into_iter().map(quoted).collect();
            self.blocks.extend(["### Evidence".into(), fenced("text", &records.join("\n\n"))]);
        }
    }

    fn next_steps(&mut self, finding: &Finding) {
        self.blocks.push("### Next steps".into());
        if !finding.confirm.is_empty() {
            self.blocks.extend(["Confirm:".into(), fenced("sh", &finding.confirm.join("\n"))]);
        }
        for (label, steps) in [("For now:", &finding.workaround), ("Fix:", &finding.remediation)] {
            if !steps.is_empty() {
                let steps = (1..).zip(steps).map(|(number, step)| format!("{number}. {}", sentences(step)));
                self.blocks.extend([label.into(), steps.collect::<Vec<_>>().join("\n")]);
            }
        }
    }

    fn changes(&mut self) {
        if let Some(leads) = Leads::new(self.report) {
            let lines = leads.lines(self.report).iter().map(|line| escaped(line)).collect();
            self.list(&format!("## {}", leads.heading()), lines);
        }
    }

    fn unexplained(&mut self) {
        let open = self.report.unexplained.iter().filter(|errors| self.view.all || errors.state != State::Past);
        let open = open.take(self.view.most(UNEXPLAINED));
        let lines: Vec<_> =
            open.map(|errors| inert(&format!("{}× {}", errors.count, phrases::unexplained(errors)))).collect();
        if !lines.is_empty() {
            let total = counted(self.report.unexplained_total, "kind");
            self.blocks.push(format!("## Unexplained errors ({} of {total})", lines.len()));
            self.blocks.push(fenced("text", &lines.join("\n")));
        }
    }

    fn risks(&mut self) {
        let line = |risk: &Risk| {
            let (summary, name) = (sentences(&risk.summary), escaped(&risk.name));
            format!("{summary} ({name}; {}; {}; <{}>)", risks::standing(risk), risks::fixes(risk), risk.url)
        };
        self.list("## Known risks of this version (not alarms)", self.report.risks.iter().map(line).collect());
    }

    fn caveats(&mut self) {
        let gaps = self.report.gaps.iter();
        let gaps = gaps.map(|gap| format!("{}: {}", code(text::input_name(&gap.path)), escaped(&gap.reason)));
        self.list("## Not read", gaps.collect());
        self.list(
            "## State",
            coverage::lines(self.report, self.view.most(IN_LIST)).iter().map(|it| escaped(it)).collect(),
        );
        for (heading, notes) in outline::notes(self.report) {
            self.list(&format!("## {heading}"), notes.iter().map(|note| escaped(note)).collect());
        }
    }

    fn list(&mut self, heading: &str, mut items: Vec<String>) {
        let left_out = items.split_off(items.len().min(self.view.most(IN_LIST))).len();
        items.extend((left_out > 0).then(|| format!("and {left_out} more")));
        if !items.is_empty() {
            self.blocks.extend([heading.into(), format!("- {}", items.join("\n- "))]);
        }
    }
}

/// `Node: 5 with no fault found; troubled: n1`, for the parts of one kind.
fn state(parts: &[Part]) -> String {
    let troubled: Vec<_> = parts.iter().filter(|part| part.troubled).map(|part| code(&part.name)).collect();
    let others = parts.len() - troubled.len();
    let words = [
        (others > 0).then(|| format!("{others} with no fault found")),
        (!troubled.is_empty()).then(|| format!("troubled: {}", some_of(&troubled, IN_LIST))),
    ];
    format!("{}: {}", escaped(&parts[0].kind), words.into_iter().flatten().collect::<Vec<_>>().join("; "))
}

fn brief(finding: &Finding) -> String {
    let (title, records) = (escaped(&finding.title), counted(finding.count, "record"));
    format!("{title} ({}; {}; {records})", code(&finding.id), phrases::standing(finding))
}

fn quoted(record: &Evidence) -> String {
    let place = inert(&prose::short_path(&record.path));
    format!("{place}:{}\n{}", record.line, evidence::excerpt(record, EXCERPT).concat())
}

fn sentences(text: &str) -> String {
    let written = prose::spans(text).into_iter().map(|span| match span {
        Span::Words(words) => escaped(&words),
        Span::Code(command) => code(&command),
        Span::Warning => "**Warning:**".into(),
    });
    written.collect()
}

/// Text that starts no markup, within a line or at its start.
fn escaped(text: &str) -> String {
    let text = inert(text);
    let opening = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').len();
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let ends_word = text[at + c.len_utf8()..].chars().next().is_none_or(|next| next == ' ' || next == c);
        let is_list_marker = at == opening && ends_word && if at == 0 { "-+" } else { "-+.)" }.contains(c);
        let is_heading = c == '#' && (ends_word || at == opening);
        if is_list_marker || is_heading || "\\`*_[]<>|~&$".contains(c) {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

/// More backticks than any run in the text, which therefore cannot close them.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn code(text: &str) -> String {
    let (fence, space) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", inert(text))
}

fn fenced(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{}\n{fence}", prose::block(text))
}
