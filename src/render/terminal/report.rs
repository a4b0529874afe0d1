//! The report for a terminal: the answer first, and little else unless asked.

use super::{
    changes,
    finding::{WHOLE_LINES, advice, diagnosis, heading},
    page::{BOLD, DIM, GREEN, Page, RED, YELLOW, paint},
    risks as known_risks,
};
use crate::{
    detect::line::PASTE_LINES,
    render::{
        View,
        wording::{
            coverage, earlier,
            evidence::short_location,
            outline::{self, Link, Outline},
            phrases, risks, summary,
            text::{self, counted, inert, some_of},
        },
    },
    report::{Confidence, Evidence, Finding, Kind, Report, State, Unexplained, Verdict, word},
};

/// How many of each sort are shown without `--all`.
const IN_FULL: usize = 4;
const IN_BRIEF: usize = 8;
const UNEXPLAINED: usize = 5;
const ANSWERS: usize = 3;
const GAPS: usize = 10;

/// The whole report.
pub fn render(report: &Report, view: View) -> String {
    let mut text = Text { report, page: Page::new(view.width), view };
    text.header();
    text.summary();
    text.findings();
    changes::section(&mut text.page, report, view.all);
    text.unexplained();
    known_risks::section(&mut text.page, &report.risks, view.all);
    text.caveats();
    if let Some(age) = risks::catalogue_age(report) {
        text.page.blank();
        text.page.line(&paint(DIM, &age));
    }
    text.page.text
}

struct Text<'a> {
    report: &'a Report,
    page: Page,
    view: View<'a>,
}

impl<'a> Text<'a> {
    fn header(&mut self) {
        let report = self.report;
        self.page.line(&paint(BOLD, &phrases::inputs(report)));
        self.page.paragraph("", &phrases::environment(report), 0);
        self.page.line(&paint(DIM, &phrases::extent(report)));
        self.page.blank();
        let (headline, sentence) = phrases::verdict(report);
        let colour = match report.verdict {
            _ if phrases::is_healthy(report) => GREEN,
            Verdict::Alarm => RED,
            Verdict::Inconclusive => YELLOW,
            Verdict::Clean => GREEN,
        };
        self.page.paragraph(&format!("{}  ", paint(colour, &headline.to_uppercase())), &sentence, headline.len() + 2);
    }

    fn summary(&mut self) {
        for (number, problem) in (1..).zip(summary::problems(self.report)) {
            self.page.paragraph(&format!("   {number}. "), &titled(problem.finding), 6);
            let why = problem
                .finding
                .root
                .as_ref()
                .filter(|root| !problem.finding.title.contains(*root))
                .map(|root| format!("Root: {root}"));
            let first = problem.first_step.map(|step| format!("First: {step}"));
            for line in [Some(problem.whereabouts), why, first].iter().flatten().filter(|line| !line.is_empty()) {
                self.page.paragraph("      ", line, 6);
            }
        }
    }

    fn findings(&mut self) {
        let report = self.report;
        let (mut full, mut notable, mut hidden) = if self.view.all {
            (outline::topmost(report).collect(), Vec::new(), Vec::new())
        } else {
            let Outline { alarms, notable, quiet, .. } = Outline::new(report);
            (alarms, notable, quiet)
        };
        // With no alarm and no word from a cluster, whoever asks wants to know what the messages mean.
        if full.is_empty() && report.healthy.is_none() {
            let is_short = report.totals.lines <= PASTE_LINES.into()
                && hidden.first().is_some_and(|first| first.suppressed_by.is_none());
            full.extend(if !notable.is_empty() { Some(notable.remove(0)) } else { is_short.then(|| hidden.remove(0)) });
        }
        if phrases::is_healthy(report) {
            hidden.extend(notable.extract_if(.., |finding| finding.routine));
        }
        let brief = full.split_off(full.len().min(self.view.most(IN_FULL)));
        for (number, finding) in (1..).zip(&full) {
            self.page.blank();
            heading(&mut self.page, &format!("{number}. "), finding);
            self.details(finding);
        }
        self.list("More alarms", &brief, usize::MAX);
        self.list("Worth a look", &notable, IN_BRIEF);
        if self.view.all {
            for symptom in report.findings.iter().filter(|finding| finding.caused_by.is_some()) {
                self.page.blank();
                heading(&mut self.page, "Symptom: ", symptom);
                self.details(symptom);
            }
        }
        self.not_shown(&hidden, !brief.is_empty() || notable.len() > IN_BRIEF);
    }

    fn details(&mut self, finding: &'a Finding) {
        let all = self.view.all;
        diagnosis(&mut self.page, finding, &self.report.inputs, if all { usize::MAX } else { 2 });
        self.chain(finding);
        advice(&mut self.page, finding);
        self.records(&finding.id);
    }

    /// The command that shows every record of a finding, or of a group of unexplained errors.
    fn records(&mut self, id: &str) {
        if let Some(command) = self.view.records_command {
            self.page.row("Records", &paint(DIM, &format!("{command} --finding {}", text::shell_word(id))));
        }
    }

    fn chain(&mut self, cause: &'a Finding) {
        for (at, Link { finding, depth, is_partial, title }) in
            outline::chain(self.report, cause).into_iter().enumerate()
        {
            let branch = if depth == 0 { String::new() } else { format!("{:indent$}└ ", "", indent = 2 * depth - 2) };
            let place = finding.evidence.first().map(|it| paint(DIM, &format!("({})", short_location(it))));
            let row = if is_partial {
                format!("in part: {}", inert(&title))
            } else {
                format!("{branch}{} {}", titled(finding), place.unwrap_or_default())
            };
            self.page.row(if at == 0 { "Explains" } else { "" }, &row);
        }
    }

    fn list(&mut self, title: &str, findings: &[&'a Finding], most: usize) {
        if findings.is_empty() {
            return;
        }
        self.page.blank();
        self.page.line(&paint(BOLD, &format!("{title} ({})", findings.len())));
        for finding in findings.iter().take(most) {
            let beneath = phrases::symptom_count(self.report, &[finding]);
            let place = finding.evidence.first().map(short_location).unwrap_or_default();
            self.page.line(&format!("   {}{beneath}", titled(finding)));
            let facts = format!("{}; {}; {place}", phrases::standing(finding), text::times(finding.count));
            self.page.line(&format!("      {}", paint(DIM, &facts)));
        }
    }

    fn not_shown(&mut self, hidden: &[&Finding], has_more: bool) {
        let (silenced, hidden): (Vec<&Finding>, Vec<_>) =
            hidden.iter().partition(|finding| finding.suppressed_by.is_some());
        let harmless = hidden.iter().filter(|finding| finding.kind == Kind::Noise).count();
        let routine = hidden.iter().filter(|finding| outline::is_notable(finding)).count();
        let past = hidden.len() - harmless - routine;
        let counts = [(routine, "routine error"), (past, "past problem"), (harmless, "harmless message")];
        let counts: Vec<_> =
            counts.iter().filter(|it| it.0 > 0).map(|(count, noun)| counted(*count as u64, noun)).collect();
        let mut notes = Vec::new();
        for by in ["ignore", "baseline"] {
            let is_silenced = |finding: &&Finding| finding.suppressed_by.as_deref() == Some(by);
            let ids: Vec<_> = self.report.findings.iter().filter(is_silenced).map(|finding| &finding.id).collect();
            notes.extend((!ids.is_empty()).then(|| format!("Silenced by --{by}: {}.", some_of(&ids, IN_BRIEF))));
        }
        let gone: Vec<_> = self.report.gone.iter().map(|gone| &gone.id).collect();
        notes.extend(
            (!gone.is_empty())
                .then(|| format!("Gone since the baseline: {}.", some_of(&gone, self.view.most(IN_BRIEF)))),
        );
        if !counts.is_empty() {
            let counts = counts.join(" and ").replacen(" and ", ", ", counts.len().saturating_sub(2));
            notes.push(format!("Not shown: {counts}. --all shows everything in full."));
        } else if has_more || !silenced.is_empty() {
            notes.push("--all shows everything in full.".into());
        }
        if !notes.is_empty() {
            self.page.blank();
            notes.iter().for_each(|note| self.page.paragraph("", note, 0));
        }
    }

    fn unexplained(&mut self) {
        let report = self.report;
        // A program's last words are unexplained, and also open the evidence of its stop.
        let leads = outline::problems(report).take(IN_FULL).filter_map(|it| it.evidence.first());
        let quoted: Vec<_> = leads.collect();
        let is_quoted = |errors: &Unexplained| {
            !self.view.all
                && errors.count == 1
                && errors.evidence.iter().all(|it| {
                    let is_in_other_run =
                        |lead: &Evidence| lead.pod.is_some() && lead.pod == it.pod && lead.text.contains(&errors.root);
                    quoted.iter().any(|lead| (&lead.path, lead.line) == (&it.path, it.line) || is_in_other_run(lead))
                })
        };
        if report.unexplained.iter().all(is_quoted) {
            return;
        }
        let shown = report.unexplained.iter().filter(|errors| self.view.all || errors.state != State::Past);
        let most = if phrases::is_healthy(report) { ANSWERS } else { UNEXPLAINED };
        let shown: Vec<_> = shown.take(self.view.most(most)).collect();
        let more = match (shown.len(), report.unexplained_total) {
            (0, _) => ", all past".into(),
            (1, 2..) => ", the first shown".into(),
            (shown, total) if (shown as u64) < total => format!(", first {shown} shown"),
            _ => String::new(),
        };
        self.page.blank();
        self.page
            .line(&paint(BOLD, &format!("Unexplained errors ({}{more})", counted(report.unexplained_total, "kind"))));
        for (at, errors) in shown.into_iter().enumerate() {
            let is_lead = self.view.all || at == 0;
            let Some(evidence) = errors.evidence.first() else { continue };
            // With no alarm and no healthy status, the first of these are all that the report has to say.
            let is_answer = at < ANSWERS && report.verdict == Verdict::Inconclusive && report.healthy.is_none();
            let whole = if errors.count == 1 { &evidence.text } else { &errors.template };
            // Cut short, it would only be given again as its root.
            let is_all_root = whole.trim() == errors.root;
            let lines = if self.view.all || is_answer || is_all_root { WHOLE_LINES } else { 1 };
            let text = text::shortened(whole, self.page.room() * lines);
            self.page.line(&format!("{:>8}× {text}", errors.count));
            if !text.contains(&errors.root) && (is_lead || text != errors.template) {
                self.page.paragraph(&format!("{:10}{} ", "", paint(DIM, "root:")), &errors.root, 16);
            }
            let state = (errors.state != State::Unknown).then(|| word(errors.state));
            let search = (!errors.search.is_empty()).then(|| format!("look up: {}", errors.search));
            let precedents = earlier::precedents(&errors.seen_in, self.view.most(2)).map(|it| format!("also in {it}"));
            let notes = [
                state,
                Some(short_location(evidence)),
                precedents,
                phrases::origin(errors),
                search.filter(|_| is_lead),
            ];
            let notes = notes.into_iter().flatten().collect::<Vec<_>>().join("; ");
            self.page.line(&format!("{:10}{}", "", paint(DIM, &notes)));
            if is_lead && errors.count > 1 && (self.view.all || report.healthy.is_none()) {
                self.records(&errors.id);
            }
        }
    }

    fn caveats(&mut self) {
        let report = self.report;
        let gaps = report.gaps.iter().map(|gap| format!("{}: {}", text::input_name(&gap.path), gap.reason)).collect();
        for (title, colour, lines) in [
            ("Differs from the baseline", BOLD, &earlier::differences(report)),
            ("Not read", RED, &gaps),
            ("Incomplete", YELLOW, &report.incomplete),
            ("State", BOLD, &coverage::lines(report, self.view.most(IN_BRIEF))),
            ("Assumed", BOLD, &report.assumptions),
        ] {
            if !lines.is_empty() {
                self.page.blank();
                self.page.line(&paint(
                    colour,
                    &if lines.len() > GAPS { format!("{title} ({})", lines.len()) } else { title.into() },
                ));
                lines.iter().take(self.view.most(GAPS)).for_each(|line| self.page.paragraph("   ", line, 5));
            }
        }
    }
}

/// The title, with the bug that it names.
fn titled(finding: &Finding) -> String {
    let doubt = if finding.confidence == Confidence::Possible { "possibly " } else { "" };
    let bug = finding.bugs.first().filter(|_| finding.kind == Kind::Bug).map(|bug| format!(" ({doubt}{})", bug.id));
    inert(&format!("{}{}", finding.title, bug.unwrap_or_default()))
}
