//! The routine errors that every cluster logs and gets over. Each rule that silences has a twin that alarms.

use std::sync::LazyLock;

use dejabug::{Catalogue, report::Verdict};

use crate::{
    cluster::{self, File, gather, running},
    logs::{JAM, STALL, at, by, chatter, pattern, time},
    support::{BUILTIN, catalogue, dejabug, finding, scan, write},
};

static ROUTINE: LazyLock<Catalogue> = LazyLock::new(|| {
    catalogue(&[("a/jam", &pattern("routine = true", JAM)), ("a/stall", &pattern("outcome = true", STALL))])
});

/// `kind export logs`, which has no status. The program falls silent soon after its error.
fn exported(minute: u32, more: &str) -> [File; 3] {
    let own = at(minute, "n1", JAM) + &chatter(minute + 1..minute + 3, "n1");
    let others = chatter(58..61, "n1").replace("gadgetd", "other") + more;
    [
        ("kind-version.txt".into(), "kind v0.20.0".into()),
        ("n1/kubelet.log".into(), own),
        ("n1/journal.log".into(), others),
    ]
}

#[test]
fn a_routine_error_that_has_ceased_is_a_warning_in_a_clusters_logs() {
    let verdict = |files: &[File]| cluster::scan(&ROUTINE, files).verdict;
    assert_eq!(verdict(&exported(5, "")), Verdict::Inconclusive);
    assert_eq!(verdict(&exported(55, "")), Verdict::Inconclusive, "the cluster is only minutes old");
    assert_eq!(verdict(&exported(59, "")), Verdict::Alarm, "it goes on");
    let backing_off: String = [40, 45, 50].map(|minute| at(minute, "n1", JAM)).concat();
    assert_eq!(verdict(&exported(55, &backing_off)), Verdict::Alarm, "its next try is not due");
}

#[test]
fn in_loose_logs_a_routine_error_is_a_warning_only_once_its_host_has_long_outlived_it() {
    let verdict = |minute, more: &str| cluster::scan(&ROUTINE, &exported(minute, more)[1..]).verdict;
    assert_eq!(verdict(5, ""), Verdict::Inconclusive);
    assert_eq!(verdict(5, &[3, 4].map(|minute| at(minute, "n1", JAM)).concat()), Verdict::Inconclusive);
    assert_eq!(verdict(55, ""), Verdict::Alarm, "it is recent");
}

#[test]
fn what_goes_on_ranks_above_a_routine_error_that_fell_silent() {
    let report = cluster::scan(&ROUTINE, &exported(45, &(at(33, "n1", JAM) + &by("other", 60, "n1", STALL)))[1..]);
    assert_eq!(report.alarms().map(|it| &*it.id).collect::<Vec<_>>(), ["a/stall", "a/jam"]);
}

#[test]
fn a_routine_error_of_no_known_place_is_a_warning_only_if_all_pods_are_well() {
    for is_ready in [true, false] {
        let files = [running("web-0", is_ready, 0), ("host_service_logs/a.log".into(), at(59, "n9", JAM))];
        assert_eq!(finding(&gather(&ROUTINE, &files), "a/jam").alarm, !is_ready);
    }
}

#[test]
fn a_ready_node_alone_does_not_vouch_for_a_pod_that_its_kubelet_cannot_run() {
    let alarms = |words: &str, pods: &[File]| {
        let log = ("host_service_logs/a.log".into(), by("kubelet", 59, "n1", &format!("{words}: {JAM}")));
        finding(&gather(&ROUTINE, &[pods, &[log]].concat()), "a/jam").alarm
    };
    assert!(alarms("Error syncing pod", &[]));
    assert!(!alarms("Error updating node status", &[]));
    assert!(!alarms("Error syncing pod", &[running("web-0", true, 0)]));
    let alarms_once_silent = |program| {
        let log = ("host_service_logs/a.log".into(), by(program, 56, "n1", &format!("Error syncing pod: {JAM}")));
        finding(&gather(&ROUTINE, &[log]), "a/jam").alarm
    };
    assert_eq!(["kubelet", "gadgetd"].map(alarms_once_silent), [false, true], "only the kubelet is known to be up");
}

#[test]
fn a_routine_error_that_has_ceased_is_a_warning_in_a_sosreport() {
    let alarms = |minute| {
        let log = at(minute, "n1", JAM) + &chatter(minute..61, "n1");
        finding(&cluster::scan(&ROUTINE, &cluster::sosreport("var/log/messages", log)), "a/jam").alarm
    };
    assert_eq!([alarms(55), alarms(59)], [false, true]);
}

#[test]
fn a_routine_error_ends_with_its_containers_run_if_a_later_run_lacks_it() {
    let run = |id: u8, minute: u32, message: &str| {
        format!("==> kube-apiserver [{id:012}] <==\n{0}Z {message}\n{0}Z {message}\n\n", time(minute))
    };
    let alarms = |later| finding(&scan(&ROUTINE, run(1, 59, JAM) + &run(2, 60, later)), "a/jam").alarm;
    assert_eq!([alarms("serving"), alarms(JAM)], [false, true]);
}

#[test]
fn a_controllers_event_that_has_ceased_in_a_well_cluster_is_a_warning() {
    let faults = catalogue(&[("a/jam", &pattern("", JAM))]);
    let alarms = |minutes: &[u32], is_ready| {
        let about_set = |&minute| {
            let (path, text) = cluster::event("web", minute, JAM);
            (path, text.replace("\"Pod\"", "\"ReplicaSet\""))
        };
        let files: Vec<File> = minutes.iter().map(about_set).chain([running("web-0", is_ready, 0)]).collect();
        finding(&gather(&faults, &files), "a/jam").alarm
    };
    assert!(!alarms(&[56], true));
    assert!(alarms(&[59], true), "it goes on");
    assert!(alarms(&[50, 51, 52, 54, 56], true), "its next try is not due");
    assert!(alarms(&[56], false), "a pod is not Ready");
}

#[test]
fn a_controller_that_has_failed_for_long_may_wait_a_quarter_of_an_hour_to_try_again() {
    let faults = catalogue(&[("a/jam", &pattern("", JAM))]);
    let alarms = |first, last| {
        let (path, text) = cluster::event("web", last, JAM);
        let counted = format!("\"count\": 17, \"firstTimestamp\": \"{}Z\", \"type\"", time(first));
        let event = (path, text.replace("\"Pod\"", "\"ReplicaSet\"").replace("\"type\"", &counted));
        finding(&gather(&faults, &[event, running("web-0", true, 0)]), "a/jam").alarm
    };
    assert_eq!([alarms(0, 53), alarms(0, 46)], [true, true]);
    assert_eq!([alarms(52, 53), alarms(0, 40)], [false, false]);
}

#[test]
fn the_events_of_a_pod_that_is_gone_are_history() {
    let faults = catalogue(&[("a/jam", &pattern("", JAM))]);
    let alarms =
        |pods: &[File]| finding(&gather(&faults, &[pods, &[cluster::event("probe", 60, JAM)]].concat()), "a/jam").alarm;
    assert!(!alarms(&[running("web-0", true, 0)]));
    assert!(alarms(&[running("web-0", true, 0), running("probe", false, 59)]), "it is still there");
    assert!(alarms(&[]), "its namespace's pods were not collected");
}

#[test]
fn a_pods_error_that_has_ceased_in_a_well_cluster_is_a_warning_unless_it_is_fatal() {
    let alarms = |keys, minute| {
        let files =
            [running("web-0", true, 0), cluster::log("web-0", "current", &format!("{}Z {JAM}\n", time(minute)))];
        finding(&gather(&catalogue(&[("a/jam", &pattern(keys, JAM))]), &files), "a/jam").alarm
    };
    assert_eq!([alarms("", 56), alarms("", 59), alarms("fatal = true", 56)], [false, true, true]);
    assert!(alarms("severity = 'critical'", 56));
}

#[test]
fn the_kubelet_does_without_ipv6_tables_but_not_without_those_of_ipv4() {
    let is_found = |tool: &str| {
        let lines = [
            "E0107 00:01:00.000000    2779 iptables.go:577] \"Could not set up iptables canary\" err=<".to_owned(),
            "        error creating chain \"KUBE-KUBELET-CANARY\": exit status 3: Ignoring deprecated --wait-interval option.".into(),
            format!("        {tool} v1.8.9 (legacy): can't initialize {tool} table `nat': Table does not exist"),
            " > table=\"nat\"".into(),
        ];
        let log: String = lines.iter().map(|line| by("kubelet", 1, "n1", line)).collect();
        scan(&BUILTIN, log).alarms().any(|it| it.id == "cni/iptables-table-unavailable")
    };
    assert_eq!(["ip6tables", "iptables"].map(is_found), [false, true]);
}

#[test]
fn a_healthy_clusters_text_names_its_verdict_and_only_counts_routine_errors() {
    let folder = tempfile::tempdir().unwrap();
    let log = format!("{0}Z ERROR dial tcp 192.0.2.5:80: connect: connection refused\n{0}Z ERROR {JAM}\n", time(60));
    for (name, text) in [cluster::node("n1", "True"), running("web-0", true, 0), cluster::log("web-0", "current", &log)]
    {
        write(folder.path(), &name, text);
    }
    let printed = |flags: &[&str]| dejabug(&[flags, &[folder.path().to_str().unwrap()]].concat(), "").out;
    let (text, json) = (printed(&[]), printed(&["--format", "json"]));
    assert!(text.contains("HEALTHY") && text.contains("`inconclusive`"), "{text}");
    assert!(text.contains("1 routine error") && !text.contains("Connection refused"), "{text}");
    assert!(printed(&["--all"]).contains("Connection refused"));
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert!(json["verdict"] == "inconclusive" && json["findings"][0]["routine"] == true, "{json}");
}
