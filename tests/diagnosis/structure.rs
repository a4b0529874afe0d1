//! Causes follow how a cluster is built, and never time alone.

use dejabug::{Report, report::State};
use serde_json::json;

use crate::{
    cluster::{File, condition, crashing, event, gather, log, looping, node, operator, running},
    logs::{JAM, STALL, at, by, pattern, time},
    support::{BUILTIN, catalogue, finding},
};

const UNTRUSTED: &str = "ERROR x509: certificate signed by unknown authority\n";

fn cause<'a>(report: &'a Report, id: &str) -> Option<&'a str> {
    finding(report, id).caused_by.as_deref()
}

fn waiting() -> File {
    looping("web-0")
}

#[test]
fn a_general_error_explains_a_crash_loop_only_as_its_last_words() {
    let with = |text: &str| gather(&BUILTIN, &[waiting(), log("web-0", "previous", text)]);
    assert_eq!(cause(&with(UNTRUSTED), "outcome/container-crash-loop"), Some("tls/unknown-authority"));
    let other = with(&format!("{UNTRUSTED}ERROR the sprocket is bent\n"));
    assert_ne!(cause(&other, "outcome/container-crash-loop"), Some("tls/unknown-authority"));
}

#[test]
fn a_crash_loop_is_seen_between_two_crashes_but_not_long_after_them() {
    for (started, is_looping) in [(59, true), (30, false)] {
        let report = gather(&BUILTIN, &[crashing("web-0", json!({ "running": { "startedAt": time(started) + "Z" } }))]);
        assert_eq!(report.alarms().any(|it| it.id == "outcome/container-crash-loop"), is_looping);
    }
}

#[test]
fn a_pod_that_is_down_explains_its_own_operator_and_no_other() {
    for (name, expected) in [("shop", Some("outcome/container-crash-loop")), ("insights", None)] {
        let report = gather(&BUILTIN, &[waiting(), operator(name, condition("Degraded", "True", 50, "too few"))]);
        assert_eq!(cause(&report, "outcome/operator-degraded"), expected);
    }
}

#[test]
fn a_node_explains_the_operator_that_names_it_and_no_crash_on_it() {
    for (named, expected) in [("n2", Some("outcome/node-not-ready")), ("n22", None)] {
        let degraded = operator("insights", condition("Degraded", "True", 50, &format!("node \"{named}\" is behind")));
        assert_eq!(cause(&gather(&BUILTIN, &[node("n2", "False"), degraded]), "outcome/operator-degraded"), expected);
    }
    assert_eq!(cause(&gather(&BUILTIN, &[node("n1", "False"), waiting()]), "outcome/container-crash-loop"), None);
}

#[test]
fn the_package_server_waits_for_the_network_and_a_users_operator_has_reasons_of_its_own() {
    for (name, is_tied) in [("packageserver", true), ("widgets.v1.2.0", false)] {
        let words = format!(
            "ClusterServiceVersion olm/{name} observed in phase Failed with reason: InstallCheckFailed, message: install timeout"
        );
        let files = [
            operator("network", condition("Available", "False", 50, "The network is starting up")),
            operator("olm", condition("Degraded", "True", 50, &words)),
        ];
        assert_eq!(cause(&gather(&BUILTIN, &files), "olm/install-timed-out").is_some(), is_tied, "{name}");
    }
}

#[test]
fn operators_wait_for_what_they_need_and_not_the_other_way_round() {
    for (down, degraded, is_tied) in [("etcd", "console", true), ("console", "etcd", false)] {
        let down = operator(down, condition("Available", "False", 50, "none"));
        let report = gather(&BUILTIN, &[down, operator(degraded, condition("Degraded", "True", 50, "few"))]);
        assert_eq!(cause(&report, "outcome/operator-degraded").is_some(), is_tied);
    }
}

#[test]
fn a_refused_connection_waits_for_etcd_only_by_its_port() {
    for (port, is_tied) in [(6443, true), (5432, false)] {
        let refused = at(59, "n2", &format!("error: dial tcp 192.0.2.5:{port}: connect: connection refused"));
        let etcd = operator("etcd", condition("Available", "False", 50, "none"));
        let report = gather(&BUILTIN, &[etcd, ("host_service_logs/a.log".into(), refused)]);
        assert_eq!(cause(&report, "net/connection-refused").is_some(), is_tied);
    }
}

#[test]
fn a_pods_state_and_its_events_are_one_instance() {
    let report =
        gather(&BUILTIN, &[waiting(), crate::cluster::event("web-0", 59, "Back-off restarting failed container")]);
    let keys: Vec<_> = finding(&report, "outcome/container-crash-loop").instances.iter().map(|it| &it.key).collect();
    assert_eq!((keys, report.unexplained_total), (vec![&"shop/web-0/app".to_owned()], 0));
}

#[test]
fn what_a_container_logs_explains_only_its_own_pods_loop() {
    let said = format!("{}.000000000Z iptables-restore: unable to initialize table 'nat'\n", time(55));
    for (by, is_tied) in [("web-0", true), ("proxy-0", false)] {
        let report = gather(&BUILTIN, &[waiting(), running("proxy-0", true, 0), log(by, "current", &said)]);
        assert_eq!(cause(&report, "outcome/container-crash-loop").is_some(), is_tied);
    }
}

#[test]
fn a_lost_node_stands_above_the_etcd_member_that_one_message_names_with_it() {
    let message = "EtcdMembersDegraded: 2 of 3 members are available, n2 is unhealthy\nNodeControllerDegraded: The master \
        nodes not ready: node \"n2\" not ready because NodeStatusUnknown (Kubelet stopped posting node status.)";
    let report = gather(&BUILTIN, &[operator("etcd", condition("Degraded", "True", 50, message))]);
    assert_eq!(cause(&report, "etcd/member-unhealthy"), Some("kubelet/node-stopped-reporting"));
}

#[test]
fn an_operand_may_be_away_for_a_moment_while_nodes_update() {
    for (since, desired, is_alarm) in [(59, "b", false), (50, "b", true), (59, "a", true)] {
        let mut away = condition("Available", "False", since, "Waiting for Deployment");
        away["reason"] = "Widget_Deploying".into();
        let (path, text) = node("n2", "True");
        let mut n2: serde_json::Value = serde_json::from_str(&text).unwrap();
        let key = |name| format!("machineconfiguration.openshift.io/{name}Config");
        n2["metadata"]["annotations"] = json!({ key("current"): "a", key("desired"): desired });
        let report = gather(&BUILTIN, &[(path, format!("{n2:#}")), operator("shop", away)]);
        assert_eq!(report.alarms().any(|it| it.id == "outcome/operator-unavailable"), is_alarm, "{since} {desired}");
    }
}

#[test]
fn a_node_with_no_pod_network_waits_for_its_plugins_pod_and_no_other() {
    let (path, text) = node("n1", "False");
    let message = "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady";
    let node = (path, text.replace("kubelet has spoken", message));
    let causes = |pod| {
        let report = gather(&BUILTIN, &[node.clone(), looping(pod)]);
        ["cni/network-not-ready", "outcome/container-crash-loop"].map(|id| cause(&report, id).map(str::to_owned))
    };
    assert_eq!(causes("ovnkube-node-x7k2p"), [Some("outcome/container-crash-loop".into()), None]);
    assert_eq!(causes("web-0"), [None, None]);
}

#[test]
fn what_the_status_shows_to_be_down_comes_before_a_fault_where_nothing_is_amiss() {
    let first = |id: &str, is_ready| {
        let faults = catalogue(&[(id, &pattern("", JAM)), ("a/stall", &pattern("outcome = true", STALL))]);
        let (path, text) = event("web", 59, JAM);
        let files = [
            operator("console", condition("Degraded", "True", 40, STALL)),
            running("db-0", is_ready, 0),
            (path, text.replace("\"Pod\"", "\"Subscription\"")),
        ];
        gather(&faults, &files).findings[0].id.clone()
    };
    assert_eq!(first("a/jam", true), "a/stall");
    assert_eq!(first("a/jam", false), "a/jam", "a pod beside it is unwell");
    assert_eq!(first("cni/network-not-ready", true), "cni/network-not-ready", "others wait for that");
}

#[test]
fn a_kubelets_crash_is_not_why_its_node_was_lost_long_afterwards() {
    let state = |program, lost: u32| {
        let (path, text) = node("n2", "Unknown");
        let log = ("host_service_logs/a.log".into(), by(program, 5, "n2", JAM));
        let files = [(path, text.replace(&time(0), &time(lost))), log];
        finding(&gather(&catalogue(&[("a/jam", &pattern("fatal = true", JAM))]), &files), "a/jam").state
    };
    assert_eq!([state("kubelet", 50), state("kubelet", 6)], [State::Past, State::Unknown]);
    assert_eq!(state("gadgetd", 50), State::Unknown, "a node stays Ready for a while without other programs");
}

#[test]
fn an_event_that_had_ceased_is_not_why_a_condition_began() {
    let is_cause = |minute| {
        let event = format!(
            "apiVersion: v1\nkind: Event\ntype: Warning\nreason: ContainerGCFailed\nlastTimestamp: '{}Z'\n\
             involvedObject: {{kind: Node, name: n1}}\nmessage: container runtime is down\n",
            time(minute)
        );
        let node = format!(
            "apiVersion: v1\nkind: Node\nmetadata: {{name: n1}}\nstatus:\n  conditions:\n  \
             - {{type: Ready, status: 'False', lastTransitionTime: '{}Z'}}\n",
            time(8)
        );
        let report = crate::cluster::scan(&BUILTIN, &[("events.yaml".into(), event), ("node.yaml".into(), node)]);
        cause(&report, "outcome/node-not-ready").is_some()
    };
    assert!(is_cause(7) && !is_cause(1));
}
