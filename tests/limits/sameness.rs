//! The report does not depend on chunk size, thread count or the fast route's short cuts.

use std::sync::LazyLock;

use dejabug::{
    Catalogue, Report, Scanner,
    internals::{self, Options, Route, wrappers},
};
use proptest::{collection::vec, prelude::*};
use serde_json::json;

use crate::{
    logs::{assert_no_crash, clock, filler, syslog},
    packing,
    support::{BUILTIN, PHRASE, catalogue, matching, seeded},
};

/// Every line of a stream's first 64 KiB is parsed, so only what follows tries the short cuts.
const PAST_THE_START: usize = 1000;
const MESSAGES: [&str; 6] = [
    PHRASE,
    "request done",
    "failed to sync widget 17",
    "widget sprocket jammed",
    "widget sprocket freed",
    "Error: no",
];
const FORMS: usize = 22;

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let jammed = "[[match]]\nregex = 'widget (?<name>\\w+) jammed'\n[[clear]]\ntext = 'sprocket freed'";
    catalogue(&[("probe/it", &matching(PHRASE)), ("probe/jammed", jammed)])
});

fn record(form: usize, second: usize, message: &str) -> String {
    let (time, quoted) = (clock(second), serde_json::to_string(message).unwrap());
    let (host, utc) = (format!("node{}", second % 3), format!("2021-01-07T{time}.5Z"));
    let (klog, task) =
        (format!("E0107 {time}.335049 1 a.go:1] {message}"), format!("TASK [Step {}] ***\n", second % 5));
    match form {
        0 => syslog(second, &host, message),
        1 => syslog(second, &host, &klog),
        2 => format!("{klog}\n\tcaused by {message}\n"),
        3 => format!("time=\"{utc}\" level=error msg={quoted}\n"),
        4 => format!("{{\"level\":\"error\",\"ts\":\"{utc}\",\"msg\":{quoted}}}\n"),
        5 => format!("2021-01-07 {time}.5 E | etcdserver: {message}\r\n"),
        6 => format!("{utc} stderr P {}\n{utc} stdout F between\n{utc} stderr F {}\n", &message[..8], &message[8..]),
        7 => format!("panic: {message}\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/main.go:5 +0x1d\n"),
        8 => format!("Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nOSError: {message}\n"),
        9 => format!("{}\x1b[0;31m{}\x1b[0m\n", &message[..8], &message[8..]),
        10 => format!("{task}\x1b[0;31mfatal: [{host}]: FAILED! => {{\"msg\": {quoted}}}\x1b[0m\n"),
        11 => format!("{task}fatal: [{host}]: FAILED! => {{\n    \"msg\": {quoted}\n}}\n...ignoring\n"),
        12 => format!("PLAY [all] ***\n\n{task}ok: [{host}] => {{\n    \"msg\": {quoted}\n}}\n"),
        13 => format!("PLAY RECAP ***\n{host} : ok=3 changed=0 unreachable=0 failed=1\n"),
        14 => format!("+\u{a0}\t{}\n", message.replace(' ', "\u{a0}")),
        15 => format!("\x1b[36mlevel\x1b[0m=\x1b[31merror\x1b[0m msg={quoted}\n"),
        16 => format!("I0107 {time}.335049 1 a.go:1] \x1b[1mdone\x1b[0m E\x1b[0m{}\n", &klog[1..]),
        _ => wrappers::ALL[form - 17].1(&klog),
    }
}

fn report(catalogue: &Catalogue, log: &str, options: Options) -> Report {
    let report = internals::scanner(catalogue, options).scan_reader("log", log.as_bytes());
    assert_no_crash(&report);
    report
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 300, ..seeded(12) })]

    #[test]
    fn a_mixed_log_gives_one_report(
        opens_as_ansible: bool,
        records in vec((0..FORMS, 0..MESSAGES.len()), 1..1200),
        chunk_size in 200_usize..40_000,
        threads in 2_usize..9,
    ) {
        let mut log = if opens_as_ansible { "PLAY [all] ***\n" } else { "" }.to_owned() + &filler(PAST_THE_START);
        log.extend(records.iter().enumerate().map(|(at, &(form, message))| record(form, at * 7, MESSAGES[message])));
        let usual = Options { threads: 1, ..Options::default() };
        let expected = report(&CATALOGUE, &log, usual.clone());
        for options in [
            Options { route: Route::Plain, ..usual.clone() },
            Options { chunk_size, ..usual.clone() },
            Options { chunk_size, threads, ..usual },
        ] {
            let (route, threads) = (options.route, options.threads);
            let texts = [&report(&CATALOGUE, &log, options), &expected].map(|it| format!("{it:#?}"));
            let difference = texts[0].lines().zip(texts[1].lines()).enumerate().find(|(_, (got, wanted))| got != wanted);
            prop_assert_eq!(difference, None, "{:?} on {} threads", route, threads);
        }
    }
}

#[test]
fn a_case_whose_checks_and_judging_are_shared_among_threads_gives_one_report() {
    let mut files = Vec::new();
    for number in 0..1100 {
        let (pod, reason) = (format!("web-{number}"), ["CrashLoopBackOff", "ImagePullBackOff"][number % 2]);
        let status = json!({ "containerStatuses": [{ "name": "app", "state": { "waiting": { "reason": reason } } }] });
        let object = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": pod, "namespace": "shop" }, "status": status });
        let log = syslog(number, "node1", "E0107 06:58:43.335049 1 sync.go:12] the widget went sideways");
        files.push((format!("namespaces/shop/pods/{pod}/{pod}.yaml"), object.to_string()));
        files.push((format!("namespaces/shop/pods/{pod}/app/app/logs/current.log"), log));
    }
    let examples = internals::examples(&BUILTIN).map(|(_, log)| log).filter(|log| log.lines().count() == 1);
    files.push(("node.log".into(), examples.take(200).map(|log| format!("{}\n", log.trim_end())).collect()));
    let archive = packing::tar(&files.iter().map(|(path, text)| (&path[..], text.as_bytes())).collect::<Vec<_>>());
    let [alone, shared] =
        [1, 4].map(|threads| Scanner::new(&BUILTIN).threads(threads).scan_reader("case", &archive[..]));
    assert!(alone.findings.len() > 50 && alone.findings.iter().any(|finding| finding.instances_total == 550));
    assert_eq!(format!("{alone:#?}"), format!("{shared:#?}"));
}

#[test]
fn the_fast_route_finds_every_example_at_every_alignment() {
    let examples: String = internals::examples(&BUILTIN).map(|(_, log)| format!("{}\n", log.trim_end())).collect();
    let log = |shift| format!("{}{}\n{examples}", filler(PAST_THE_START), " ".repeat(shift));
    let counts = |report: Report| {
        report.findings.into_iter().map(|it| (it.id, it.count)).collect::<std::collections::BTreeSet<_>>()
    };
    let expected = counts(report(&BUILTIN, &log(0), Options { route: Route::Plain, ..Options::default() }));
    assert!(expected.len() > 500);
    let fast = Scanner::new(&BUILTIN);
    for shift in 0..8 {
        let found = counts(fast.scan_reader("log", log(shift).as_bytes()));
        let differing: Vec<_> = found.symmetric_difference(&expected).collect();
        assert!(differing.is_empty(), "shifted by {shift}: {differing:?}");
    }
}
