//! A log behind prefixes, wrapped or exported gives what the clean one gives.

use std::sync::LazyLock;

use dejabug::{
    Scanner,
    internals::{self, wrappers},
    report::State,
};
use proptest::{prelude::*, sample::select};
use serde_json::json;

use crate::{
    fixture::*,
    support::{BUILTIN, PHRASE, PROBE, catalogue, matching, scan, seeded},
};

type Rewrite = fn(&str) -> String;

const REWRITINGS: [(&str, Rewrite); 10] = [
    ("wrapped by mail", mailed),
    ("wrapped by a terminal", cut),
    ("quoted and wrapped", |log| prefixed("> ", &mailed(log))),
    ("curly quotes", |log| log.replace(" \"", " “").replace("=\"", "=“").replace('"', "”").replace('\'', "’")),
    ("indented", |log| prefixed("    ", log)),
    ("entities", |log| {
        let plain = log.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        // Without a quote, nothing tells them from a log's own.
        if log.contains(['"', '\'']) { plain.replace('"', "&quot;").replace('\'', "&#39;") } else { log.into() }
    }),
    ("Splunk's JSON", |log| log.lines().map(|line| format!("{}\n", json!({ "result": { "_raw": line } }))).collect()),
    ("OpenShift Logging", |log| {
        log.lines().map(|line| format!("{}\n", json!({ "log_type": "infrastructure", "message": line }))).collect()
    }),
    ("Splunk", |log| exported("_raw,_time", log, |line| format!("{},2021-01-07T06:58:43.000+0000", cell(line)))),
    ("Kibana", |log| {
        exported("\"@timestamp\",message", log, |line| format!("\"Jan 7, 2021 @ 06:58:43.335\",{}", cell(line)))
    }),
];

static SCANNER: LazyLock<Scanner> = LazyLock::new(|| Scanner::new(&BUILTIN).threads(1));

fn prefixed(prefix: &str, log: &str) -> String {
    log.lines().map(|line| format!("{prefix}{line}\n")).collect()
}

fn mailed(log: &str) -> String {
    let mut text = String::new();
    for line in log.lines() {
        let mut width = 0;
        for word in line.split(' ') {
            let breaks = width > 0 && !word.is_empty() && width + 1 + word.chars().count() > 72;
            text.extend(if breaks { Some('\n') } else { (width > 0).then_some(' ') });
            width = word.chars().count() + if breaks || width == 0 { 0 } else { width + 1 };
            text += word;
        }
        text.push('\n');
    }
    text
}

fn cut(log: &str) -> String {
    let rows = |line: &str| line.chars().collect::<Vec<_>>().chunks(80).map(String::from_iter).collect::<Vec<_>>();
    log.lines().flat_map(rows).map(|row| row + "\n").collect()
}

fn exported(headings: &str, log: &str, row: impl Fn(&str) -> String) -> String {
    [headings.to_owned()].into_iter().chain(log.lines().map(row)).map(|row| row + "\r\n").collect()
}

fn counts(log: &str) -> Vec<(String, u64)> {
    let report = SCANNER.scan_reader("log", log.as_bytes());
    assert!(report.gaps.is_empty(), "{:?}\n{log}", report.gaps);
    let mut counts: Vec<_> = report.findings.into_iter().map(|it| (it.id, it.count)).collect();
    counts.sort();
    counts
}

/// The catalogue's examples that a program wrote, as the journal shows them.
fn journals() -> Vec<String> {
    let bare = internals::examples(&BUILTIN).map(|(_, log)| log).filter(|log| wrappers::is_bare(log));
    bare.map(wrappers::ALL[0].1).collect()
}

fn klog(minute: u32, level: char, message: &str) -> String {
    let time = format!("17:{minute:02}:00");
    format!("2021-01-15T{time}.335101000Z {level}0115 {time}.335049    3031 load.go:12] {message}\n")
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(100) })]

    #[test]
    fn an_example_gives_its_findings_behind_each_prefix_and_in_each_rewriting(log in select(journals())) {
        let clean = counts(&log);
        for (name, prefix) in internals::prefixes() {
            prop_assert_eq!(&counts(&prefixed(prefix, &log)), &clean, "{}", name);
        }
        for (name, rewrite) in REWRITINGS {
            prop_assert_eq!(&counts(&rewrite(&log)), &clean, "{}:\n{}", name, rewrite(&log));
        }
    }
}

#[test]
fn a_prefix_hides_no_level_time_or_line_number() {
    let log = klog(0, 'I', "the last load failed") + &klog(1, 'E', PHRASE) + &klog(2, 'E', "sprocket went sideways");
    let stacked = [("two", "> [pod/web/proxy] "), ("colour", "\x1b[32mweb-1\x1b[0m \x1b[33mproxy\x1b[0m ")];
    for (name, prefix) in internals::prefixes().chain(stacked) {
        let report = scan(&PROBE, prefixed(prefix, &log));
        let finding = found(&report);
        assert_eq!((lines(&finding), &*finding.evidence[0].text, unexplained(&report)), (vec![2], PHRASE, 1), "{name}");
        assert_eq!(
            (&*span(&finding)[0], report.totals.files, report.totals.lines),
            ("2021-01-15 17:01:00", 1, 3),
            "{name}"
        );
    }
}

#[test]
fn each_pod_or_file_that_a_prefix_names_is_a_log_of_its_own() {
    let failing: String = (0..5).map(|minute| klog(minute, 'E', PHRASE)).collect();
    let well: String = (5..60).map(|minute| klog(minute, 'I', "loaded")).collect();
    for [ill, other] in
        [["[pod/web-1/app] ", "[pod/web-2/app] "], ["web-1 app ", "web-2 app "], ["a/web.log:", "a/db.log:"]]
    {
        let state = |later| probe(prefixed(ill, &failing) + &prefixed(later, &well)).state;
        assert_eq!((state(ill), state(other) == State::Past), (State::Past, false), "{ill}");
    }
    let evidence = &probe(prefixed("shop web-1 app ", &failing)).evidence[0];
    assert_eq!(
        [&evidence.namespace, &evidence.pod, &evidence.container].map(|it| it.as_deref()),
        ["shop", "web-1", "app"].map(Some)
    );
}

#[test]
fn a_record_is_joined_across_the_lines_of_another_pod() {
    let dump =
        ["panic: sprocket went sideways", "", "goroutine 1 [running]:", "main.main()", "\t/src/main.go:12 +0x1d"];
    let log: String = dump.iter().map(|line| format!("[pod/a/app] {line}\n[pod/b/app] listening\n")).collect();
    let report = scan(&catalogue(&[("probe/it", "[[match]]\nregex = '(?s)panic: sprocket.*main.go'")]), log);
    assert_eq!(found(&report).count, 1);
}

#[test]
fn objects_are_read_behind_a_prefix() {
    let operator = format!(
        "apiVersion: config.openshift.io/v1\nkind: ClusterOperator\nmetadata:\n  name: dns\nstatus:\n  conditions:\n  \
         - message: |\n      {PHRASE}\n    status: \"True\"\n    type: Degraded\n"
    );
    let clean = counts(&operator);
    assert!(!clean.is_empty());
    for prefix in
        ["> ", "    ", "\t", "\n", "     1\t", "17:00:00  ", "2021-01-15T17:00:00.1234567Z ", "[deploy : wait] "]
    {
        assert_eq!(counts(&prefixed(prefix, &operator)), clean, "{prefix}");
    }
    assert_eq!(counts(&operator.replace("\"True\"", "“True”")), clean);
}

#[test]
fn a_program_keeps_its_own_curly_quotes() {
    let message = "cannot create directory ‘/var/lib/gadget’";
    for wanted in ["create directory ‘/var", "create directory '/var"] {
        assert_eq!(found(&scan(&catalogue(&[("probe/it", &matching(wanted))]), message)).count, 1, "{wanted}");
    }
}

#[test]
fn lines_of_one_length_are_not_taken_for_wrapped_ones() {
    let log = (klog(0, 'E', "sprocket went sideways") + PHRASE + "\n").repeat(5);
    assert_eq!(probe(log).evidence[0].text, PHRASE);
}

#[test]
fn an_indented_run_of_ansible_keeps_its_tasks_and_recap() {
    let run = std::fs::read_to_string(crate::support::sample("etcd-header-timeout.log")).unwrap();
    let findings = |log: &str| {
        let findings = SCANNER.scan_reader("log", log.as_bytes()).findings;
        findings.into_iter().map(|it| (it.id, it.state, it.hosts, it.evidence[0].task.clone())).collect::<Vec<_>>()
    };
    assert!(findings(&run).iter().any(|(.., task)| task.is_some()));
    assert_eq!(findings(&prefixed("    ", &run)), findings(&run));
}

#[test]
fn in_a_paste_only_the_message_of_a_json_record_can_sound_doubtful() {
    for (message, expected) in [("sprocket went sideways", 0), ("sprocket is not there", 1)] {
        let record = json!({ "config": { "level": "error" }, "level": "info", "msg": message, "then": "failed" });
        assert_eq!(unexplained(&Scanner::new(&PROBE).scan_reader("log", record.to_string().as_bytes())), expected);
    }
}

#[test]
fn an_error_may_have_all_its_words_on_the_line_below() {
    let log = |words: &str| format!("E0115 17:00:00.335049    3031 load.go:12] \n  {words}\n");
    assert_eq!(probe(log(PHRASE)).count, 1);
    assert_eq!(unexplained(&scan(&PROBE, log("sprocket went sideways"))), 1);
}

#[test]
fn beside_a_pasted_error_a_quiet_line_that_only_names_errors_is_none() {
    for (message, expected) in
        [("the error rate is low", 1), ("got an error turning it: stuck", 2), ("turning failed", 2)]
    {
        let log = klog(0, 'I', message) + &klog(1, 'E', "sprocket went sideways");
        assert_eq!(unexplained(&Scanner::new(&PROBE).scan_reader("log", log.as_bytes())), expected, "{message}");
    }
}
