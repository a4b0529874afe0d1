//! What a node's journal says with no status beside it: a unit's later runs, and the pods that a kubelet tells of.
//! Each rule that silences has a twin that alarms.

use dejabug::{
    Report,
    report::Verdict::{Alarm, Inconclusive},
};

use crate::{
    cluster::{self, sosreport},
    logs::{JAM, OIL, STALL, by, chatter, pattern, time},
    support::{BUILTIN, catalogue, dejabug, finding, ids, scan},
};

const UNIT: &str = "outcome = true\nfatal = true\ninstance = ['program']\n[[match]]\nregex = '(?<program>\\w+)\\.service: Failed with result'";
const LOOP: &str = "Back-off restarting failed container=web pod=web-0_shop(1)";

fn line(second: u32, program: &str, message: &str) -> String {
    format!("2021-01-07T06:{:02}:{:02}+0000 n1 {program}[4]: {message}\n", second / 60, second % 60)
}

/// Too long for a paste, and lasting until that second.
fn journal(lines: String, end: u32) -> String {
    line(0, "cron", "woke up").repeat(200) + &lines + &line(end - 1, "cron", "woke up") + &line(end, "cron", "woke up")
}

fn failures(seconds: &[u32], message: &str) -> String {
    let exit = |&at: &u32| {
        line(at, "gadget", message) + &line(at, "systemd", "gadget.service: Failed with result 'exit-code'.")
    };
    seconds.iter().map(exit).collect()
}

fn of_unit(lines: String, end: u32) -> Report {
    let (fatal, routine) = (pattern("fatal = true", JAM), pattern("routine = true", OIL));
    let patterns = [("a/jam", &*fatal), ("a/stall", &pattern("", STALL)), ("a/oil", &routine), ("a/unit", UNIT)];
    scan(&catalogue(&patterns), journal(lines, end))
}

#[test]
fn failed_starts_are_a_warning_once_the_unit_has_broken_out_of_its_loop() {
    let started = || line(40, "gadget", "serving");
    assert_eq!(of_unit(failures(&[10, 20, 30], JAM) + &started(), 100).verdict, Inconclusive);
    assert_eq!(of_unit(failures(&[10, 20, 30], JAM) + &started(), 60).verdict, Alarm, "it is too soon to tell");
    assert_eq!(of_unit(failures(&[10, 20, 30], JAM), 100).verdict, Alarm, "it never came back");
    assert_eq!(of_unit(failures(&[30], JAM) + &started(), 100).verdict, Alarm, "one crash is no loop");
    assert_eq!(of_unit(failures(&[10, 20, 30], JAM) + &started() + &failures(&[95], JAM), 100).verdict, Alarm);
}

#[test]
fn a_unit_that_fails_in_a_new_way_has_left_the_old_one_behind() {
    let report = of_unit(failures(&[10, 20], JAM) + &failures(&[30, 40], STALL), 45);
    assert!(!finding(&report, "a/jam").alarm);
    assert_eq!(finding(&report, "a/unit").caused_by.as_deref(), Some("a/stall"));
    let turns = failures(&[10], JAM) + &failures(&[20], STALL) + &failures(&[30], JAM) + &failures(&[40], STALL);
    assert!(finding(&of_unit(turns, 45), "a/jam").alarm);
}

#[test]
fn a_routine_error_is_why_a_unit_stopped_only_if_it_was_its_last_word() {
    let cause = |lines| finding(&of_unit(lines, 15), "a/unit").caused_by.clone();
    assert_eq!(cause(failures(&[10], OIL)).as_deref(), Some("a/oil"));
    assert_eq!(cause(line(9, "gadget", OIL) + &line(9, "gadget", "serving") + &failures(&[10], "bye")), None);
}

#[test]
fn what_a_kubelet_says_of_one_pod_does_not_explain_another() {
    let crash =
        "outcome = true\ninstance = ['pod']\n[[match]]\nregex = 'restarting failed container=web pod=(?<pod>[\\w-]+)'";
    let cause = |keys, about: &str| {
        let patterns = catalogue(&[("a/jam", &pattern(keys, JAM)), ("a/crash", crash)]);
        let lines = line(5, "kubelet", &format!("{JAM} {about}")) + &line(6, "kubelet", LOOP);
        finding(&scan(&patterns, journal(lines, 10)), "a/crash").caused_by.is_some()
    };
    for keys in ["", "explains = ['a/crash']"] {
        assert!(cause(keys, r#"pod="shop/web-0""#) && cause(keys, r#"for pod "web-1" (UID: "2")"#));
        assert!(["shop/cart-0", "shop/web-db", "bank/web-0"].iter().all(|pod| !cause(keys, &format!("pod=\"{pod}\""))));
    }
    assert!(!cause("", "") && cause("explains = ['a/crash']", ""));
}

#[test]
fn what_goes_on_comes_before_what_has_ceased() {
    let patterns = catalogue(&[("a/jam", &pattern("severity = 'critical'", JAM)), ("a/stall", &pattern("", STALL))]);
    let order = |last: u32| {
        let said = |at: u32| line(at, "gadget", if at.is_multiple_of(20) && at <= last { JAM } else { STALL });
        ids(&scan(&patterns, journal((1..30).map(|at| said(at * 10)).collect(), 300))).join(" ")
    };
    assert_eq!(order(100), "a/stall a/jam");
    assert_eq!(order(280), "a/jam a/stall");
}

#[test]
fn a_failed_etcd_stands_above_all_that_waits_for_the_api() {
    let lines = line(5, "etcd", "failed to purge wal file open /var/lib/etcd/member/wal: no such file or directory")
        + &line(5, "systemd", "etcd.service: Failed with result 'exit-code'.")
        + &line(9, "kubelet", "dial tcp 192.0.2.1:6443: connect: connection refused");
    let report = scan(&BUILTIN, journal(lines, 12));
    let problems: Vec<_> = report.findings.iter().filter(|it| it.caused_by.is_none()).map(|it| &it.id).collect();
    assert_eq!(problems, ["etcd/data-directory-removed"]);
}

#[test]
fn a_symptom_that_two_problems_share_is_no_third() {
    let fails = |pod: &str, why: &str| {
        let looping = LOOP.replace("web-0", pod);
        line(5, "kubelet", &format!("{why} pod=\"shop/{pod}\"")) + &line(6, "kubelet", &looping)
    };
    let lines = fails("web-0", "Failed to execute PostStartHook")
        + &fails("cart-0", "hostPath type check failed: /a is not a directory");
    let text = dejabug(&[], journal(lines.clone(), 10)).out;
    assert!(text.contains("ALARM  2 problems, with 1 symptom.") && !text.contains("Worth a look"), "{text}");
    assert!(dejabug(&["--format", "html"], journal(lines.clone(), 10)).out.contains("Symptoms of several problems"));
    assert!(dejabug(&[], journal(lines + &fails("db-0", "synced"), 10)).out.contains("ALARM  3 problems"));
}

#[test]
fn a_possible_bug_does_not_hide_a_pasted_failure() {
    let bug = format!(
        "kind = 'bug'\n[[match]]\ntext = '{JAM}'\n[[support]]\ntext = '{OIL}'\n[[bug]]\nid = 'a/b#1'\nurl = 'https://example.com/1'"
    );
    let patterns =
        catalogue(&[("a/bug", &bug), ("a/exit", &pattern("outcome = true\nfallback = true", "exited with status 1"))]);
    assert!(finding(&scan(&patterns, format!("{JAM}\nProcess exited with status 1\n")), "a/exit").alarm);
}

#[test]
fn a_routine_error_that_comes_now_and_then_stands_after_a_unit_that_is_down() {
    let first = |seconds: &[u32]| {
        let strays: String = seconds.iter().map(|&at| line(at, "pump", OIL)).collect();
        ids(&of_unit(strays + &failures(&[400], "bye"), 405))[0].to_owned()
    };
    assert_eq!(first(&[10, 200, 390]), "a/unit");
    assert_eq!(first(&[370, 380, 390]), "a/oil");
}

#[test]
fn a_pasted_event_is_past_if_it_is_old_and_its_node_is_ready() {
    let alarms = |age, status| {
        let nodes = format!("NAME   STATUS   ROLES    AGE   VERSION\nn1     {status}    worker   9d    v1.30.1\n");
        let events = format!(
            "NAMESPACE   LAST SEEN   TYPE      REASON   OBJECT    MESSAGE\ndefault   {age}   Warning   Jammed   node/n1   {JAM}\n"
        );
        finding(&scan(&catalogue(&[("a/jam", &pattern("", JAM))]), nodes + &events), "a/jam").alarm
    };
    assert!(!alarms("50m", "Ready"));
    assert!(alarms("2m", "Ready") && alarms("50m", "NotReady"));
}

#[test]
fn one_programs_complaints_of_one_server_are_one_problem() {
    let problems = |program, port| {
        let lines = line(5, "kubelet", "dial tcp 192.0.2.1:6443: connect: connection refused")
            + &line(6, program, &format!("Get https://192.0.2.1:{port}/api: net/http: TLS handshake timeout"));
        scan(&BUILTIN, journal(lines, 10)).findings.iter().filter(|it| it.caused_by.is_none()).count()
    };
    assert_eq!([problems("kubelet", 6443), problems("kubelet", 5000), problems("gadget", 6443)], [1, 2, 2]);
}

#[test]
fn an_old_pasted_event_is_a_warning_if_its_pod_is_not_among_those_listed() {
    let alarms = |age, namespace| {
        let pods = format!(
            "NAMESPACE   NAME    READY   STATUS    RESTARTS   AGE\n{namespace}        web-1   1/1     Running   0          9m\n"
        );
        let events = format!(
            "NAMESPACE   LAST SEEN   TYPE      REASON   OBJECT    MESSAGE\nshop   {age}   Warning   Jammed   pod/web-0   {JAM}\n"
        );
        finding(&scan(&catalogue(&[("a/jam", &pattern("", JAM))]), pods + &events), "a/jam").alarm
    };
    assert!(!alarms("50m", "shop"));
    assert!(alarms("2m", "shop") && alarms("50m", "bank"));
}

#[test]
fn a_routine_error_that_came_twice_is_a_warning_once_its_host_has_gone_on() {
    let alarms = |end| {
        let burst = |minute| by("gadgetd", minute, "n1", OIL);
        let log =
            chatter(0..1, "n1").repeat(200) + &burst(1) + &chatter(1..41, "n1") + &burst(41) + &chatter(41..end, "n1");
        finding(&scan(&catalogue(&[("a/oil", &pattern("routine = true", OIL))]), log), "a/oil").alarm
    };
    assert!(!alarms(60) && alarms(45));
}

/// A sosreport whose one container logs the jam at these minutes, beside a host's program that logs for an hour.
fn with_container(minutes: &[u32], last_line: Option<u32>, program: &str) -> Report {
    let cri = |minute, message| format!("{}.000000000Z stderr F {message}\n", time(minute));
    let log = minutes.iter().map(|&minute| cri(minute, JAM)).chain(last_line.map(|minute| cri(minute, "served")));
    let host = (0..60).map(|minute| by(program, minute, "n1", "synced")).collect();
    let [marker, messages] = sosreport("var/log/messages", host);
    let container = ("var/log/pods/shop_web-0_1/web/0.log".into(), log.collect());
    let name = ("sos_commands/host/hostname".into(), "n1\n".into());
    cluster::scan(&catalogue(&[("a/jam", &pattern("", JAM))]), &[messages, marker, name, container])
}

#[test]
fn retries_that_ceased_in_a_quiet_container_are_a_warning_while_its_kubelet_logs_on() {
    let alarms = |minutes, program| finding(&with_container(minutes, None, program), "a/jam").alarm;
    assert!(!alarms(&[1, 2, 3, 4, 5], "kubelet"));
    assert!(alarms(&[1, 2, 3, 4, 5], "cron"), "nothing would tell of its crashing");
    assert!(alarms(&[5], "kubelet") && alarms(&[51, 52, 53, 54, 55], "kubelet"));
}

#[test]
fn one_late_line_shows_that_a_container_logged_on() {
    assert!(!finding(&with_container(&[1, 2], Some(50), "cron"), "a/jam").alarm);
}

#[test]
fn only_a_hosts_own_etcd_explains_its_refused_connections() {
    let is_explained = |stop: String| {
        let lines = stop + &line(9, "kubelet", "dial tcp 192.0.2.1:6443: connect: connection refused");
        finding(&scan(&BUILTIN, journal(lines, 12)), "net/connection-refused").caused_by.is_some()
    };
    let unit = || line(5, "systemd", "etcd.service: Failed with result 'exit-code'.");
    let pod = |name| line(5, "kubelet", &format!("Back-off restarting failed container=etcd pod={name}(1)"));
    assert!(is_explained(unit()) && is_explained(pod("etcd-n1_kube-system")));
    assert!(!is_explained(unit().replace(" n1 ", " n2 ")) && !is_explained(pod("etcd-0_shop")));
}

#[test]
fn a_pasted_event_that_has_ceased_comes_after_a_fresh_one() {
    let patterns = catalogue(&[("a/jam", &pattern("severity = 'critical'", JAM)), ("a/stall", &pattern("", STALL))]);
    let first = |age| {
        let rows =
            format!("{age}   Warning   Jammed   pod/web-0   {JAM}\n9s   Warning   Stalled   pod/web-1   {STALL}\n");
        ids(&scan(&patterns, format!("LAST SEEN   TYPE      REASON   OBJECT    MESSAGE\n{rows}")))[0].to_owned()
    };
    assert_eq!([first("8m"), first("1m")], ["a/stall", "a/jam"]);
}
