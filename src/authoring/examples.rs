//! Scans a pattern's examples, bare and inside each wrapper.

use super::{example_files, wrappers};
use crate::{
    catalogue::{
        language::pattern::{Block, Pattern, Test, Variant},
        load::{entry::CatalogueEntry, problem::UnlocatedProblem},
    },
    model::id::PatternId,
    pipeline::scanner::Scanner,
    report::{Confidence, Finding, Report, Verdict},
};

/// What went wrong with an example, and a way to mend it.
type Failure = (String, String);

/// Scans the examples of one pattern.
struct Trial<'a> {
    scanner: &'a Scanner<'a>,
    entry: &'a CatalogueEntry,
    scans: usize,
}

/// How many scans were run, and which went wrong.
pub fn test(scanner: &Scanner, position: PatternId) -> (usize, Vec<UnlocatedProblem>) {
    let entry = &scanner.catalogue.entries[position];
    let (examples, mut trial, mut problems) = (&entry.pattern.examples, Trial { scanner, entry, scans: 0 }, Vec::new());
    let mut note = |key: String, failure: Option<Failure>| {
        problems.extend(failure.map(|(message, help)| UnlocatedProblem::new(key, message, help)));
    };
    for (at, log) in examples.matches.iter().enumerate() {
        note(format!("examples.match.{at}"), trial.in_each_wrapper(log, Trial::must_match));
    }
    for (at, log) in examples.near_miss.iter().enumerate() {
        note(format!("examples.near_miss.{at}"), trial.in_each_wrapper(log, Trial::must_miss));
    }
    for (at, log) in examples.confirmed.iter().enumerate() {
        note(format!("examples.confirmed.{at}"), trial.must_confirm(log));
    }
    for (at, log) in examples.refuted.iter().enumerate() {
        note(format!("examples.refuted.{at}"), trial.must_refute(log));
    }
    for (at, variant) in entry.pattern.variants.iter().enumerate() {
        note(format!("variant.{at}.example"), trial.must_be_worded_as(variant));
    }
    (trial.scans, problems)
}

impl Trial<'_> {
    /// The first failure of the test, on the bare log or inside a wrapper.
    fn in_each_wrapper(&mut self, log: &str, test: fn(&mut Self, &str) -> Option<Failure>) -> Option<Failure> {
        let pattern = &self.entry.pattern;
        let is_wrapped =
            survives_wrapping(pattern) && wrappers::is_bare(log) && !needs_documents(self.scanner, pattern, log);
        test(self, log).or_else(|| {
            wrappers::ALL.iter().filter(|_| is_wrapped).find_map(|(name, wrap)| {
                test(self, &wrap(log)).map(|(message, help)| (format!("{message} inside {name}"), help))
            })
        })
    }

    fn must_match(&mut self, log: &str) -> Option<Failure> {
        let report = self.scan(log);
        let raised = report.findings.iter().map(|finding| finding.id.as_str()).collect::<Vec<_>>().join(", ");
        let (message, help) = match self.confidence(&report) {
            Some(Confidence::Possible) => ("is only `possible`", "add its supporting evidence to it".into()),
            Some(_) => return None,
            None if raised.is_empty() => {
                ("does not match", "a match sees the decoded message, without prefix or klog header".into())
            }
            None => ("does not match", format!("it raises {raised}, which may refine this pattern")),
        };
        Some((format!("this example {message}"), help))
    }

    fn must_miss(&mut self, log: &str) -> Option<Failure> {
        let report = self.scan(log);
        (self.confidence(&report) > Some(Confidence::Possible))
            .then(|| ("this near miss matches".into(), "make the match more exact, or add `unless`".into()))
    }

    fn must_confirm(&mut self, log: &str) -> Option<Failure> {
        let report = self.scan(log);
        let (message, help) = ("this example does not confirm it", "it needs a match, and what a [[support]] asks for");
        (self.confidence(&report) != Some(Confidence::Confirmed)).then(|| (message.into(), help.into()))
    }

    fn must_refute(&mut self, log: &str) -> Option<Failure> {
        let report = self.scan(log);
        let (message, help) = match (self.confidence(&report), report.verdict) {
            (Some(_), _) => ("this example does not refute it", "it needs what an [[exclude]] asks for"),
            (None, Verdict::Alarm) => return None,
            (None, _) => ("once it is refuted, nothing alarms", "add a fault that this pattern refines"),
        };
        Some((message.into(), help.into()))
    }

    fn must_be_worded_as(&mut self, variant: &Variant) -> Option<Failure> {
        let report = self.scan(variant.example.as_ref()?);
        let fixed_words = variant.cause.split(['{', '}']).max_by_key(|words| words.len()).unwrap_or_default();
        let help = match self.own(&report).or(report.findings.first()) {
            Some(found) if found.id == self.entry.id && found.cause.contains(fixed_words) => return None,
            Some(found) => format!("it gets \"{}\" ({})", found.title, found.id),
            None => "it raises nothing".into(),
        };
        Some(("this example does not get this wording".into(), help))
    }

    fn scan(&mut self, log: &str) -> Report {
        self.scans += 1;
        scan(self.scanner, log)
    }

    fn own<'r>(&self, report: &'r Report) -> Option<&'r Finding> {
        report.findings.iter().find(|finding| finding.id == self.entry.id)
    }

    fn confidence(&self, report: &Report) -> Option<Confidence> {
        self.own(report).map(|finding| finding.confidence)
    }
}

fn scan(scanner: &Scanner, example: &str) -> Report {
    scanner.scan_reader("example", &example_files::input(example)[..])
}

/// A wrapper would make a log of them.
fn needs_documents(scanner: &Scanner, pattern: &Pattern, example: &str) -> bool {
    let has_checks = pattern.tests().any(|(_, _, test)| test.check.is_some());
    example_files::are_in(example) || has_checks && !scan(scanner, example).checked.is_empty()
}

/// A wrapper brings its own program, task and time, and makes one record of many.
fn survives_wrapping(pattern: &Pattern) -> bool {
    let is_free =
        |test: &Test| !test.is_scoped() && test.words().is_some() && test.when.is_none() && test.within.is_none();
    // A failed task is an outcome already.
    let mut tests = pattern
        .tests()
        .filter(|(block, _, test)| test.check.is_none() || !matches!(block, Block::Support | Block::Exclude));
    !pattern.is_general_outcome() && pattern.threshold.is_none() && tests.all(|(_, _, test)| is_free(test))
}
