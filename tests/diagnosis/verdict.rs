//! Unexplained errors, the verdict, exit codes and filters.

use dejabug::report::{GapKind, State, Verdict};

use crate::{
    logs::{JAM, at, chatter, pattern},
    support::{BUILTIN, catalogue, dejabug, finding, ids, scan},
};

const X509: &str = "x509: certificate signed by unknown authority";

#[test]
fn unknown_errors_are_grouped_with_what_changes_masked() {
    let line = |n: u32| {
        at(
            0,
            "n1",
            &format!(
                "ERROR gadget {:x} of web-7d9c-bcdf{} jammed at 10.0.0.{n}:80 after {n}.5s",
                n * 7_654_321,
                n % 10
            ),
        )
    };
    let report = scan(&BUILTIN, (100..150).map(line).collect::<String>());
    let groups: Vec<_> = report.unexplained.iter().map(|group| (group.template.as_str(), group.count)).collect();
    assert_eq!(
        (groups, report.verdict),
        (vec![("ERROR gadget * of * jammed at * after *", 50)], Verdict::Inconclusive)
    );
}

#[test]
fn errors_still_going_on_and_nearest_the_failure_come_first() {
    let log = [
        at(0, "n1", "ERROR long ago").repeat(9),
        at(55, "n1", "ERROR a while before").repeat(5),
        at(60, "n2", "ERROR elsewhere").repeat(7),
        at(60, "n1", "ERROR just before"),
        at(60, "n1", JAM),
    ];
    let report = scan(&catalogue(&[("a/jam", &pattern("", JAM))]), log.concat());
    let templates: Vec<_> = report.unexplained.iter().map(|group| &group.template[6..]).collect();
    assert_eq!(templates, ["just before", "a while before", "elsewhere", "long ago"]);
}

#[test]
fn past_errors_leave_the_verdict_clean() {
    let report = scan(&BUILTIN, at(0, "n1", "ERROR long ago") + &chatter(1..30, "n1"));
    assert_eq!((report.unexplained[0].state, report.verdict), (State::Past, Verdict::Clean));
}

#[test]
fn input_that_was_cut_short_is_never_clean() {
    for log in
        ["PLAY [All] ***\nTASK [One] ***\nok: [n1]\n".into(), at(0, "n1", "Suppressed 12 messages from gadget.service")]
    {
        let report = scan(&BUILTIN, &log);
        assert_eq!(
            (report.verdict, report.complete, report.incomplete.len()),
            (Verdict::Inconclusive, false, 1),
            "{log}"
        );
    }
}

#[test]
fn nothing_to_read_is_a_gap() {
    for log in ["", "\n\n", "-- No entries --\n"] {
        assert_eq!(scan(&BUILTIN, log).gaps[0].kind, GapKind::Empty);
    }
}

#[test]
fn exit_codes() {
    for (args, log, exit) in [
        (&[][..], "all is well", 0),
        (&[], X509, 1),
        (&["--fail-on", "critical"], X509, 0),
        (&["--fail-on", "never"], X509, 0),
        (&[], "ERROR the sprocket is bent", 0),
        (&["--fail-on-unexplained"], "ERROR the sprocket is bent", 1),
        (&["--fail-on", "never", "-", "no-such-file"], X509, 2),
        (&[], "", 2),
    ] {
        assert_eq!(dejabug(args, log).exit, exit, "{args:?} on {log:?}");
    }
}

#[test]
fn time_filters_keep_their_evidence_and_undated_records() {
    let log: String = (1..8).map(|day| format!("Jan  {day} 12:00:00 n1 oc[4]: {X509}\n")).collect();
    let args = [
        "--format",
        "json",
        "--year",
        "2021",
        "--timezone",
        "-05:00",
        "--since",
        "2021-01-03",
        "--until",
        "2021-01-05",
    ];
    let report = dejabug(&args, format!("{log}\n{X509}\n")).report();
    let finding = finding(&report, "tls/unknown-authority");
    let mut lines: Vec<u64> = finding.evidence.iter().map(|evidence| evidence.line).filter(|&line| line != 4).collect();
    lines.sort_unstable();
    assert_eq!((finding.count, lines), (4, vec![3, 5, 9]));
}

#[test]
fn host_filters_take_globs_and_say_when_nothing_is_left() {
    let log = at(0, "web1.example.com", X509) + &at(0, "db1.example.com", X509);
    let report = |glob| dejabug(&["--format", "json", "--host", glob], &log).report();
    assert_eq!(report("web*").findings[0].hosts, ["web1.example.com"]);
    assert_eq!(report("db1").findings[0].hosts, ["db1.example.com"]);
    assert_eq!(report("mail").verdict, Verdict::Inconclusive);
}

#[test]
fn a_bad_time_zone_or_fact_shows_the_accepted_forms() {
    for (flag, value, form) in [
        ("--since", "yesterday", "2021-01-07T06:58:43Z"),
        ("--timezone", "Mars/Olympus", "America/New_York"),
        ("--fact", "openshift", "NAME=VALUE"),
        ("--fact", "openshift=new", "4.7.0-rc.1"),
    ] {
        let ran = dejabug(&[flag, value], "all is well");
        assert!(ran.exit == 2 && ran.err.contains(form), "{}", ran.err);
    }
}

#[test]
fn what_lies_outside_the_window_is_no_sign_of_anything() {
    let log = at(0, "n1", X509) + &chatter(300..302, "n1");
    assert_eq!(dejabug(&[], &log).exit, 0);
    assert_eq!(dejabug(&["--until", "2021-01-07T02:00Z"], &log).exit, 1);
    assert_eq!(dejabug(&["--format", "json", "--since", "2022-01-01"], &log).report().verdict, Verdict::Inconclusive);
}

#[test]
fn what_someone_searched_for_is_no_evidence() {
    let sudo = at(0, "n1", &format!("root : TTY=pts/0 ; USER=root ; COMMAND=/bin/grep {X509} /var/log/messages"));
    let prompts = [
        format!("[root@n1 ~]# journalctl -u kubelet | grep -i \"{X509}\" | tail\n"),
        format!("++ grep -q '{X509}' /tmp/out\n"),
        at(0, "n1", &format!("(root) CMD (dmesg | grep '{X509}' && mail root)")),
        at(0, "n1", &format!("Invoked with _raw_params=dmesg | grep '{X509}' warn=True")),
        format!("$ zgrep -A 3 '{X509}' messages.gz\n"),
        "me@n1:~$ oc get events | egrep 'Back-off restarting failed container'\n".into(),
    ];
    for typed in prompts.iter().chain([&sudo]) {
        let report = scan(&BUILTIN, typed);
        assert!(report.findings.is_empty() && report.unexplained.is_empty(), "{typed}");
        assert_eq!(scan(&BUILTIN, typed.clone() + &at(1, "n1", X509)).findings[0].evidence[0].line, 2, "{typed}");
    }
    assert_eq!(scan(&BUILTIN, format!("$ grep x509 log Get a: {X509}")).verdict, Verdict::Alarm);
}

#[test]
fn trouble_in_calm_words_is_not_clean_in_a_paste() {
    for message in [
        "gadget 7 is DOWN, 0 left",
        "the pool of gadgets is exhausted",
        "gadget 7 was terminated by its peer",
        "the gadget now runs without any sprocket",
        "request done status=503",
    ] {
        assert_eq!(scan(&BUILTIN, at(0, "n1", message)).verdict, Verdict::Inconclusive, "{message}");
    }
}

#[test]
fn a_manifest_alone_is_not_clean() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n  - name: web\n";
    assert_eq!(scan(&BUILTIN, pod).verdict, Verdict::Inconclusive);
}

#[test]
fn a_match_that_comes_to_nothing_leaves_a_paste_as_it_would_be_without_it() {
    let (line, other) = ("sprocket 4 has unsupported teeth", "the gadget was opened");
    let patterns = [
        format!("[[match]]\ntext = '{line}'\n[[require]]\ntext = '{other}'"),
        format!("threshold = {{ count = 2 }}\n[[match]]\ntext = '{line}'"),
        format!("[[match]]\ntext = '{other}'\n[[support]]\ntext = '{line}'"),
        format!("[[match]]\ntext = '{other}'\n[[exclude]]\ntext = '{line}'"),
        format!("kind = 'noise'\n[[match]]\ntext = '{line}'\n[[require]]\ntext = '{other}'"),
    ];
    let general = ("probe/general", "fallback = true\n[[match]]\ntext = 'unsupported teeth'");
    let judged = |patterns: &[(&str, &str)]| {
        let report = scan(&catalogue(patterns), format!("{line}\n"));
        (report.verdict, report.findings.iter().map(|it| (it.id.clone(), it.count)).collect::<Vec<_>>())
    };
    for pattern in &patterns {
        assert_eq!(judged(&[("probe/it", pattern)]), (Verdict::Inconclusive, vec![]), "{pattern}");
        assert_eq!(judged(&[("probe/it", pattern), general]), (Verdict::Alarm, vec![("probe/general".into(), 1)]));
    }
    let of_another_program = format!("[[match]]\ntext = '{line}'\nprogram = ['gadgetd']");
    let logged = format!("Jan  7 06:58:43 n1 widgetd[4]: {line}\n");
    assert_eq!(ids(&scan(&catalogue(&[("probe/it", &of_another_program), general]), logged)), ["probe/general"]);
}
