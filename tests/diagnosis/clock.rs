//! One clock for the case, and what supersedes what. Each rule that silences has a twin that alarms.

use std::sync::LazyLock;

use dejabug::{
    Catalogue,
    report::State::{self, Active, Past, Unknown},
};
use serde_json::json;

use crate::{
    cluster::{self, File, condition, event, gather, log, node, operator, pod, running},
    logs::{JAM, at, chatter, pattern, time},
    support::{BUILTIN, catalogue, finding, scan},
};

static JAMS: LazyLock<Catalogue> = LazyLock::new(|| catalogue(&[("a/jam", &pattern("", JAM))]));

#[track_caller]
fn state(files: &[File]) -> State {
    finding(&gather(&JAMS, files), "a/jam").state
}

fn stamped(minute: u32, message: &str) -> String {
    format!("{}.000000000Z {message}\n", time(minute))
}

#[test]
fn one_stray_line_is_no_recovery_and_ends_no_case() {
    let state = |log: String| scan(&JAMS, log).findings[0].state;
    assert_eq!(state(at(0, "n1", JAM) + &chatter(1..3, "n1") + &chatter(500..501, "n1")), Active);
    assert_eq!(state(at(0, "n1", JAM) + &chatter(500..501, "n2")), Active);
    assert_eq!(state(at(0, "n1", JAM) + &chatter(500..502, "n1")), Past);
}

#[test]
fn another_log_going_on_ends_the_case_but_shows_no_recovery() {
    let state = |later: &str| {
        let files = [("a.log.1".into(), stamped(0, JAM)), (later.into(), stamped(50, "fine") + &stamped(51, "fine"))];
        cluster::scan(&JAMS, &files).findings[0].state
    };
    assert_eq!([state("b.log"), state("a.log")], [Unknown, Past]);
}

#[test]
fn with_no_collection_the_objects_tell_how_late_it_is() {
    for (ready, minute, expected) in [(true, 5, Past), (true, 55, Active), (false, 5, Unknown)] {
        let files =
            [running("web-0", ready, 0), running("web-1", true, 60), log("web-0", "current", &stamped(minute, JAM))];
        assert_eq!(cluster::scan(&JAMS, &files).findings[0].state, expected);
    }
}

#[test]
fn a_ready_container_has_got_over_what_it_logged_with_no_times() {
    let with = |is_ready, run, text: String| state(&[running("web-0", is_ready, 5), log("web-0", run, &text)]);
    assert_eq!(with(true, "current", format!("{JAM}\nserving\n")), Past);
    assert_eq!(with(true, "current", format!("{JAM}\nretrying\n").repeat(5)), Unknown);
    assert_eq!(with(false, "current", format!("{JAM}\nserving\n")), Unknown);
    assert_eq!(with(true, "previous", format!("{JAM}\n")), Past);
    assert_eq!(with(false, "previous", format!("{JAM}\n")), Active);
    assert_eq!(state(&[running("web-0", true, 59), log("web-0", "previous", JAM)]), Unknown, "it crashed just now");
}

#[test]
fn events_of_a_pod_are_past_once_another_has_taken_its_place() {
    let gone = || event("web-6d4f8-aaaaa", 58, JAM);
    assert_eq!(state(&[gone(), running("web-6d4f8-bbbbb", true, 59)]), Past);
    assert_eq!(state(&[gone(), running("web-6d4f8-aaaaa", false, 59)]), Active);
}

#[test]
fn an_old_event_is_past_if_its_pod_fell_ill_only_later() {
    assert_eq!(state(&[event("web-0", 5, JAM), running("web-0", false, 40)]), Past);
    assert_eq!(state(&[event("web-0", 5, JAM), running("web-0", false, 4)]), Unknown);
}

#[test]
fn a_list_of_events_alone_shows_no_recovery() {
    let events = [event("web-0", 5, JAM), event("web-1", 50, "other trouble"), event("web-1", 51, "more trouble")];
    let events = events.map(|(path, text)| (path.replace('/', "-"), text));
    assert_eq!(cluster::scan(&JAMS, &events).findings[0].state, Unknown);
}

#[test]
fn a_message_about_a_pod_goes_by_that_pods_status() {
    let back_off = "back-off 5m0s restarting failed container=app pod=web-0_shop(77c1)";
    for (is_ready, expected) in [(true, Past), (false, Unknown)] {
        let journal = ("host_service_logs/kubelet.log".into(), at(5, "n1", back_off));
        let report = gather(&BUILTIN, &[journal, running("web-0", is_ready, 4)]);
        assert_eq!(finding(&report, "outcome/container-crash-loop").state, expected);
    }
}

#[test]
fn a_pod_may_wait_a_few_minutes_beside_a_replica_that_serves() {
    let catalogue = catalogue(&[("a/jam", &pattern("routine = true", JAM))]);
    for (since, has_replica, is_alarm) in [(58, true, false), (40, true, true), (58, false, true)] {
        let pending = pod("web-6d4f8-aaaaa", json!({ "conditions": [condition("PodScheduled", "False", since, JAM)] }));
        let report = gather(&catalogue, &[pending, running("web-6d4f8-bbbbb", has_replica, 0)]);
        assert_eq!(finding(&report, "a/jam").alarm, is_alarm, "since {since}");
    }
}

#[test]
fn a_routine_message_alarms_once_it_outlasts_its_bound() {
    let catalogue = catalogue(&[("a/jam", &pattern("routine = true\nharmless_for = '10m'", JAM))]);
    for (from, is_alarm) in [(55, false), (45, true)] {
        let text: String = (from..60).map(|minute| stamped(minute, JAM)).collect();
        assert_eq!(
            gather(&catalogue, &[running("web-0", true, 0), log("web-0", "current", &text)]).findings[0].alarm,
            is_alarm
        );
    }
}

#[test]
fn an_older_snapshot_inside_a_bundle_is_history_and_alone_is_not() {
    let inside = |clock: &str, name: &str, text: String| (format!("insights-2021-01-07-{clock}/config/{name}"), text);
    let archive = |clock| {
        let degraded = operator("dns", condition("Degraded", "True", 1, "no pods")).1;
        [inside(clock, "clusteroperator/dns.json", degraded), inside(clock, "node/logs/n2.log", at(4, "n2", JAM))]
    };
    let well = operator("dns", condition("Degraded", "False", 20, ""));
    let within = |catalogue, clock| gather(catalogue, &[&archive(clock)[..], std::slice::from_ref(&well)].concat());
    let history = within(&BUILTIN, "000500");
    assert!(history.healthy.is_some() && history.alarms().count() == 0 && history.assumptions[0].contains("history"));
    assert_eq!(within(&JAMS, "000500").findings[0].state, Past);
    assert_eq!(within(&BUILTIN, "005900").alarms().count(), 1, "it is as new as the bundle");
    assert_eq!(cluster::scan(&BUILTIN, &archive("000500")).alarms().count(), 1);
}

#[test]
fn a_runs_success_clears_what_came_before_and_nothing_after() {
    let line = |minute, level, text| format!("time=\"{}Z\" level={level} msg=\"{text}\"\n", time(minute));
    let (jam, done) = (|minute| line(minute, "error", JAM), line(5, "info", "Install complete!"));
    assert_eq!(scan(&JAMS, jam(4) + &done).findings[0].state, Past);
    assert_eq!(scan(&JAMS, jam(4) + &done + &jam(6)).findings[0].state, Active);
    assert_eq!(cluster::scan(&JAMS, &[("a.log".into(), jam(4)), ("b.log".into(), done)]).findings[0].state, Active);
}

#[test]
fn each_container_of_a_dump_is_a_source_of_its_own() {
    let section = |pod, text: String| {
        let banner = |word| format!("==== {word} logs for container app of pod shop/{pod} ====\n");
        banner("START") + &text + &banner("END")
    };
    for (is_ready, expected) in [(true, Past), (false, Unknown)] {
        let objects = [node("n1", "True"), running("web-0", is_ready, 0)].map(|(_, text)| text + "\n").concat();
        let logs = section("web-0", stamped(5, JAM)) + &section("web-1", stamped(50, "fine") + &stamped(51, "fine"));
        let jam = &scan(&JAMS, objects + &logs).findings[0];
        assert_eq!((jam.state, jam.evidence[0].pod.as_deref()), (expected, Some("web-0")));
    }
}

#[test]
fn a_log_that_is_named_after_a_pod_is_that_pods() {
    let with = |name: &str| state(&[running("web-0", true, 0), (name.into(), stamped(5, JAM))]);
    assert_eq!([with("extra/web-0.log"), with("extra/web-9.log")], [Past, Unknown]);
}

#[test]
fn a_step_of_the_installer_that_passes_clears_only_its_own_failures() {
    let line = |minute, level, text: &str| format!("time=\"{}Z\" level={level} msg=\"{text}\"\n", time(minute));
    let passed = line(5, "info", "Consuming Install Config from target directory");
    let own = |minute| line(minute, "fatal", &format!("failed to load asset: {JAM}"));
    let state = |log: String| scan(&JAMS, log).findings[0].state;
    assert_eq!(state(own(4) + &passed), Past);
    assert_eq!(state(passed.clone() + &own(6)), Active);
    assert_eq!(state(line(4, "fatal", JAM) + &passed), Active);
}

#[test]
fn an_installers_log_that_ends_while_it_waits_is_incomplete() {
    let line = |minute, level, text: &str| format!("time=\"{}Z\" level={level} msg=\"{text}\"\n", time(minute));
    let waiting = |minute| {
        line(minute, "info", "Waiting up to 40m0s for the cluster at https://api.example.com:6443 to initialize...")
    };
    let is_complete = |rest: String| scan(&JAMS, waiting(1) + &rest).complete;
    assert!(!is_complete(line(2, "debug", "Still waiting for the cluster to initialize")));
    assert!(is_complete(line(2, "info", "Install complete!")));
    assert!(is_complete(line(2, "fatal", JAM)));
    assert!(!is_complete(line(2, "fatal", JAM) + &waiting(3)));
}

#[test]
fn assumptions_past_the_twentieth_are_counted() {
    let file =
        |year| (format!("{year}.log"), format!("{year}-01-07T00:01:00Z ready\nJan  7 00:02:00 n1 gadgetd[4]: ready\n"));
    let assumptions = cluster::scan(&JAMS, &(1995..2020).map(file).collect::<Vec<_>>()).assumptions;
    assert!(assumptions.len() == 21 && assumptions[20].starts_with("Further assumptions"), "{assumptions:?}");
}

#[test]
fn a_nodes_lease_tells_how_late_it_is() {
    let state = |renewed: &str| {
        let node = format!(
            "Name: n1\nRoles: worker\nTaints: <none>\nLease:\n  RenewTime: Thu, 07 Jan 2021 {renewed} +0000\nConditions:\n  \
             Ready True Thu, 07 Jan 2021 00:00:00 +0000 Thu, 07 Jan 2021 00:00:00 +0000 KubeletReady fine\n"
        );
        scan(&JAMS, node + &at(1, "n1", JAM)).findings[0].state
    };
    assert_eq!([state("00:30:00"), state("00:02:00")], [Past, Active]);
}

#[test]
fn the_lists_of_an_old_kubectl_give_a_status_too() {
    let dump = |ready| {
        let condition = format!(r#"{{ "type": "Ready", "status": "{ready}" }}"#);
        [
            "{",
            r#"    "selfLink": "/api/v1/nodes","#,
            r#"    "Items": ["#,
            "        {",
            r#"            "name": "n1","#,
            r#"            "Status": {"#,
            &format!(r#"                "Conditions": [{condition}]"#),
            "            }",
            "        }",
            "    ]",
            "}\n",
        ]
        .join("\n")
    };
    let in_folder = [("kube-system/pods.json".into(), "{}".into()), ("nodes.json".into(), dump("False"))];
    assert!(finding(&cluster::scan(&BUILTIN, &in_folder), "outcome/node-not-ready").alarm);
    let alarms = |ready| scan(&BUILTIN, dump(ready)).alarms().map(|it| it.id.clone()).collect::<Vec<_>>();
    assert_eq!((alarms("False"), alarms("True")), (vec!["outcome/node-not-ready".to_owned()], vec![]));
}

#[test]
fn the_users_own_zone_does_not_end_the_logs_of_minikube() {
    let klog = |clock, text: &str| format!("E0107 {clock}:00.000000       1 main.go:9] {text}\n");
    let logs = |start: &str, own: &str| {
        let start =
            klog("19:00", start) + &klog("19:01", "Done! kubectl is now configured to use \"minikube\" cluster");
        let own = klog("12:30", own) + &klog("12:31", "going on");
        format!("==> Last Start <==\n{start}==> dmesg <==\n==> kube-proxy [915770e05fae] <==\n{own}")
    };
    assert_eq!(scan(&JAMS, logs(JAM, "fine")).findings[0].state, Past);
    let jam = &scan(&JAMS, logs("fine", JAM)).findings[0];
    assert_eq!((jam.state, jam.evidence[0].container.as_deref()), (Active, Some("kube-proxy")));
}

#[test]
fn an_event_with_no_time_tells_of_no_crash_of_a_pod_that_has_long_been_ready() {
    let (path, text) = event("web-0", 5, "Back-off restarting failed container");
    let undated = (path, text.replace("lastTimestamp", "seen"));
    for (is_ready, since, is_alarm) in [(true, 30, false), (true, 58, true), (false, 30, true)] {
        let report = gather(&BUILTIN, &[undated.clone(), running("web-0", is_ready, since)]);
        assert_eq!(finding(&report, "outcome/container-crash-loop").alarm, is_alarm, "{is_ready} since {since}");
    }
}
