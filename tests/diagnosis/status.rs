//! What a bundle's status at collection adds.

use dejabug::{
    Catalogue, Report, Scanner,
    report::{Severity, State, Verdict},
};
use serde_json::json;

use crate::{
    cluster,
    logs::{JAM, by, pattern, time},
    support::{BUILTIN, catalogue, finding, write},
};

/// A cluster collected at minute 60, whose one container last logged the message at this minute.
fn gather(catalogue: &Catalogue, minute: u32, is_ready: bool, degraded: &[&str]) -> Report {
    let folder = tempfile::tempdir().unwrap();
    let put = |name: &str, text: String| write(folder.path(), name, text);
    put("timestamp", format!("{} +0000 UTC m=+0\n", time(60).replace('T', " ")).repeat(2));
    put("namespaces/shop/pods/web/app/app/logs/current.log", format!("{}.000000000Z {JAM}\n", time(minute)));
    let containers = format!("  containerStatuses:\n  - name: app\n    ready: {is_ready}\n");
    let pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n  namespace: shop\nspec:\n  nodeName: n1\nstatus:\n";
    put("namespaces/shop/pods/web/web.yaml", format!("{pod}{containers}"));
    let object = |kind, name, condition, status| {
        format!(
            "apiVersion: v1\nkind: {kind}\nmetadata:\n  name: {name}\nstatus:\n  conditions:\n  - status: \"{status}\"\n    type: {condition}\n"
        )
    };
    put("cluster-scoped-resources/core/nodes/n1.yaml", object("Node", "n1", "Ready", "True"));
    for name in ["shop", "dns"] {
        let operator =
            object("ClusterOperator", name, "Degraded", if degraded.contains(&name) { "True" } else { "False" });
        let path = format!("cluster-scoped-resources/config.openshift.io/clusteroperators/{name}.yaml");
        put(&path, format!("{operator}  relatedObjects:\n  - name: {name}\n    resource: namespaces\n"));
    }
    Scanner::new(catalogue).scan_paths(&[folder.path()])
}

#[test]
fn silence_counts_only_from_a_ready_container() {
    let catalogue = catalogue(&[("a/jam", &pattern("", JAM))]);
    for (minute, is_ready, expected) in [(5, true, State::Past), (5, false, State::Unknown), (55, true, State::Active)]
    {
        let report = gather(&catalogue, minute, is_ready, &[]);
        assert_eq!((report.findings[0].state, &report.findings[0].hosts[..]), (expected, &["n1".to_owned()][..]));
    }
}

#[test]
fn a_routine_error_is_a_warning_only_from_a_ready_container_under_a_healthy_operator() {
    let catalogue = catalogue(&[("a/jam", &pattern("routine = true", JAM))]);
    let severity = |is_ready, degraded| gather(&catalogue, 59, is_ready, degraded).findings[0].severity;
    assert_eq!(severity(true, &["dns"]), Severity::Warning);
    assert_eq!(severity(false, &[]), Severity::Error);
    assert_eq!(severity(true, &["shop"]), Severity::Error);
}

#[test]
fn a_ready_node_excuses_a_failed_unit_only_from_before_it_became_ready() {
    for (ready, expected) in [(10, State::Past), (1, State::Unknown)] {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), "timestamp", format!("{} +0000 UTC m=+0\n", time(60).replace('T', " ")).repeat(2));
        write(
            folder.path(),
            "host_service_logs/a.log",
            by("systemd", 5, "n1", "gadget.service: Failed with result 'signal'."),
        );
        let condition =
            format!("  - lastTransitionTime: \"{}Z\"\n    status: \"True\"\n    type: Ready\n", time(ready));
        let node = format!("apiVersion: v1\nkind: Node\nmetadata:\n  name: n1\nstatus:\n  conditions:\n{condition}");
        write(folder.path(), "cluster-scoped-resources/core/nodes/n1.yaml", node);
        assert_eq!(Scanner::new(&BUILTIN).scan_paths(&[folder.path()]).findings[0].state, expected);
    }
}

#[test]
fn two_degraded_operators_are_never_one() {
    let report = gather(&BUILTIN, 5, true, &["shop", "dns"]);
    let keys: Vec<_> =
        finding(&report, "outcome/operator-degraded").instances.iter().map(|it| (it.key.as_str(), it.alarm)).collect();
    assert_eq!((keys, &report.healthy), (vec![("clusteroperator/dns", true), ("clusteroperator/shop", true)], &None));
    assert!(gather(&BUILTIN, 5, true, &[]).healthy.is_some());
}

#[test]
fn the_clusters_version_may_lag_some_minutes_behind_its_operators() {
    let failing = json!({ "type": "Failing", "status": "True", "reason": "ClusterOperatorsNotAvailable",
        "message": "Cluster operators dns, shop are not available", "lastTransitionTime": time(10) + "Z" });
    let version = json!({ "apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion",
        "metadata": { "name": "version" }, "status": { "conditions": [failing] } });
    let is_failing = |operators: &[(&str, &str, u32)]| {
        let operator =
            |&(name, status, minute)| cluster::operator(name, cluster::condition("Available", status, minute, ""));
        let version = ("cluster-scoped-resources/version.json".into(), version.to_string());
        let files: Vec<_> = operators.iter().map(operator).chain([version]).collect();
        cluster::gather(&BUILTIN, &files).alarms().any(|it| it.id == "outcome/cluster-version-failing")
    };
    assert!(!is_failing(&[("dns", "True", 20), ("shop", "True", 58)]));
    assert!(is_failing(&[("dns", "False", 20), ("shop", "True", 58)]));
    assert!(is_failing(&[("dns", "True", 20), ("shop", "True", 30)]), "it should have noticed by now");
    assert!(is_failing(&[("shop", "True", 58)]) && is_failing(&[]), "dns was not collected");
}

#[test]
fn a_routine_event_that_still_comes_keeps_a_well_cluster_from_being_clean() {
    let verdict = |minute| {
        let files = [cluster::running("web-0", true, 0), cluster::event("web-0", minute, JAM)];
        cluster::gather(&catalogue(&[("a/jam", &pattern("routine = true", JAM))]), &files).verdict
    };
    assert_eq!([verdict(59), verdict(5)], [Verdict::Inconclusive, Verdict::Clean]);
}
