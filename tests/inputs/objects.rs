use dejabug::report::{GapKind, State};
use serde_json::json;

use crate::{
    fixture::*,
    support::{BUILTIN, PHRASE, PROBE, ids, scan},
};

fn object(kind: &str, condition: &str, status: &str, message: &str) -> String {
    format!(
        "apiVersion: v1\nkind: {kind}\nmetadata:\n  name: a\nstatus:\n  conditions:\n  - lastTransitionTime: \"2021-01-15T17:43:09Z\"\n    message: {message}\n    status: \"{status}\"\n    type: {condition}\n"
    )
}

fn degraded() -> String {
    object("ClusterOperator", "Degraded", "True", &quoted())
}

fn list(items: &[String]) -> String {
    let items: String = items.iter().map(|item| format!("- {}\n", item.trim_end().replace('\n', "\n  "))).collect();
    format!("apiVersion: v1\nitems:\n{items}kind: List\nmetadata:\n  resourceVersion: \"\"\n")
}

#[test]
fn a_message_is_matched_however_yaml_folds_it() {
    let folded = |text: String| text.replace(" was ", "\n      was ");
    for message in [
        folded(PHRASE.into()),
        folded(format!("'{}'", PHRASE.replace('\'', "''"))),
        folded(quoted()),
        format!("|-\n      {PHRASE}\n      and more"),
    ] {
        let finding = probe(object("ClusterOperator", "Degraded", "True", &message));
        assert_eq!((finding.count, finding.state, &*span(&finding)[0]), (1, State::Active, "2021-01-15 17:43:09"));
    }
}

#[test]
fn a_message_counts_only_with_a_bad_status() {
    for (kind, condition, bad, good, id) in [
        ("ClusterOperator", "Degraded", "True", "False", "outcome/operator-degraded"),
        ("ClusterOperator", "Available", "False", "True", "outcome/operator-unavailable"),
        ("ClusterVersion", "Failing", "True", "False", "outcome/cluster-version-failing"),
        ("MachineConfigPool", "NodeDegraded", "True", "False", "outcome/pool-degraded"),
        ("Node", "Ready", "Unknown", "True", "outcome/node-not-ready"),
    ] {
        assert_eq!(ids(&scan(&BUILTIN, object(kind, condition, bad, "bent"))), [id]);
        assert_eq!(ids(&scan(&PROBE, object(kind, condition, good, &quoted()))), [""; 0]);
    }
}

#[test]
fn a_list_and_its_items_own_files_count_once() {
    let list =
        list(&[object("ClusterOperator", "Degraded", "False", "fine").replace("name: a", "name: b"), degraded()]);
    assert_eq!(lines(&probe(&list)), [line_of(&list, "gadget")]);
    let files = [("clusteroperators.yaml", list.into()), ("clusteroperators/a.yaml", degraded().into())];
    assert_eq!(found(&scan_files(&PROBE, &files)).count, 1);
}

#[test]
fn json_is_read_like_yaml() {
    let condition = json!({ "type": "Degraded", "status": "True", "message": PHRASE, "lastTransitionTime": null });
    let operator = json!({ "apiVersion": "v1", "kind": "ClusterOperator", "metadata": { "name": "a" }, "status": { "conditions": [condition] } });
    let text = serde_json::to_string_pretty(&operator).unwrap();
    assert_eq!(lines(&probe(&text)), [line_of(&text, "gadget")]);
}

#[test]
fn an_event_stands_for_its_count() {
    let event =
        |kind: &str, rest: &str| format!("apiVersion: v1\nkind: Event\nmessage: {}\n{rest}type: {kind}\n", quoted());
    let finding = probe(list(&[
        event("Warning", "count: 5\nlastTimestamp: \"2021-01-15T17:00:00Z\"\n"),
        event("Warning", "eventTime: \"2021-01-15T17:10:00.000100Z\"\nlastTimestamp: null\nseries:\n  count: 3\n"),
        event("Normal", "count: 100\n"),
    ]));
    assert_eq!((finding.count, span(&finding)), (8, ["2021-01-15 17:00:00", "2021-01-15 17:10:00"].map(String::from)));
}

#[test]
fn the_version_comes_from_the_history() {
    let status = "  desired:\n    version: 4.9.0\n  history:\n  - state: Completed\n    version: 4.8.2\n  - state: Completed\n    version: 4.7.0\n";
    let report = scan(&PROBE, object("ClusterVersion", "Failing", "False", "fine") + status);
    assert_eq!(report.facts.iter().map(|fact| &*fact.value).collect::<Vec<_>>(), ["4.8.2"]);
}

#[test]
fn a_comment_after_any_line_changes_nothing() {
    for objects in [degraded(), list(&[degraded()])] {
        let text = objects.replace('\n', "  # checked\n");
        let finding = probe(&text);
        assert_eq!((finding.state, lines(&finding)), (State::Active, vec![line_of(&text, "gadget")]), "{text}");
    }
}

#[test]
fn objects_are_read_under_a_title_a_prompt_or_a_fence() {
    for (above, below) in [
        ("[me@bastion ~]$ oc get co -o yaml\n", "[me@bastion ~]$ \n"),
        ("Status of the operators\n\n```yaml\n", "```\n"),
        ("", "$ \n"),
    ] {
        for objects in [degraded(), list(&[degraded()])] {
            let text = format!("{above}{objects}{below}");
            let finding = probe(&text);
            assert_eq!((finding.state, lines(&finding)), (State::Active, vec![line_of(&text, "gadget")]), "{text}");
        }
    }
}

#[test]
fn a_log_that_is_pasted_under_an_object_is_still_read() {
    let healthy = object("ClusterOperator", "Degraded", "False", "fine");
    assert_eq!(probe(format!("$ oc get co a -o yaml\n{healthy}{}", syslog("Jan 05 19:00:02", "node1"))).count, 1);
}

#[test]
fn a_broken_item_is_a_gap_and_the_others_are_read() {
    let report = scan(&PROBE, list(&[object("ClusterOperator", "Degraded", "True", "'never closed"), degraded()]));
    assert_eq!((report.gaps[0].kind, report.findings[0].count), (GapKind::Damaged, 1));
}

#[test]
fn a_log_is_read_whatever_stands_above_it() {
    let (log, manifest) = (syslog("Jan 05 19:00:02", "node1"), "apiVersion: v1\ndata:\n  a: b\nkind: ConfigMap\n");
    let pod = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "a" } });
    for above in [
        manifest.into(),
        format!("{manifest}---\n"),
        format!("{pod}\n"),
        format!("{pod:#}\n"),
        "#!/bin/bash -e\nssh node1 journalctl\n".into(),
        "<html><body>503</body></html>\n".into(),
        "{\"kind\":\"Node\",\"level\":\"info\",\"msg\":\"watching\"}\n".into(),
        "{\"kind\":\"Event\",\"apiVersion\":\"audit.k8s.io/v1\",\"level\":\"Request\"}\n".into(),
    ] {
        let text = format!("{above}{log}");
        let finding = found(&scan_files(&PROBE, &[("notes.txt", text.clone().into())]));
        assert_eq!(lines(&finding), [line_of(&text, "gadget")], "{text}");
    }
}

#[test]
fn an_object_is_read_at_any_offset_of_a_log() {
    for filler in [1, 150, 8000] {
        let text = "Jan 05 19:00:02 node1 systemd[1]: Started a session.\n".repeat(filler) + &degraded();
        let finding = probe(&text);
        assert_eq!((finding.state, lines(&finding)), (State::Active, vec![line_of(&text, "gadget")]));
    }
}

#[test]
fn an_object_is_read_at_any_byte_of_a_block() {
    let log = "Jan 05 19:00:02 node1 systemd[1]: Started a session.\n".repeat(6000);
    for padding in (0..256).filter(|padding| (log.len() + padding + 3) % 256 < 5) {
        let text = format!("{log}{}\n{}{log}", "x".repeat(padding), degraded());
        assert_eq!(lines(&probe(&text)), [line_of(&text, "gadget")]);
        assert_eq!(probe(&text).evidence[0].text, probe(degraded()).evidence[0].text);
    }
}

#[test]
fn an_error_below_an_object_is_no_member_of_it() {
    let healthy = object("ClusterOperator", "Degraded", "False", "fine");
    assert_eq!(probe(format!("{healthy}error: {PHRASE}\n")).count, 1);
}

#[test]
fn an_answer_of_the_api_is_text() {
    assert_eq!(
        probe(json!({ "apiVersion": "v1", "kind": "Status", "metadata": {}, "message": PHRASE }).to_string()).count,
        1
    );
}

#[test]
fn the_items_of_a_json_list_are_read_up_to_where_it_is_cut_off() {
    let event = json!({ "metadata": {}, "type": "Warning", "message": PHRASE });
    let text = format!("{{\"kind\":\"EventList\",\"apiVersion\":\"v1\",\"items\":[\n{event},\n{event},\n{{\"type\":");
    let report = scan(&PROBE, text);
    assert_eq!((report.gaps[0].kind, lines(&report.findings[0])), (GapKind::Damaged, vec![2, 3]));
}

#[test]
fn a_kind_is_known_by_its_group_too() {
    let node = object("Node", "Ready", "False", "bent");
    assert_eq!(ids(&scan(&BUILTIN, &node)), ["outcome/node-not-ready"]);
    assert!(!ids(&scan(&BUILTIN, node.replace("v1", "longhorn.io/v1beta2"))).contains(&"outcome/node-not-ready"));
}

#[test]
fn a_node_that_is_ready_may_have_other_trouble() {
    for condition in ["DiskPressure", "NetworkUnavailable", "KernelDeadlock"] {
        assert_eq!(probe(object("Node", condition, "True", &quoted())).state, State::Active);
    }
    assert_eq!(ids(&scan(&PROBE, object("Node", "EtcdIsVoter", "True", &quoted()))), [""; 0]);
}

#[test]
fn an_event_of_the_newer_api_keeps_its_count_times_and_place() {
    let finding = probe(format!(
        "apiVersion: events.k8s.io/v1\ndeprecatedCount: 40\ndeprecatedFirstTimestamp: \"2021-01-15T17:00:00Z\"\n\
         deprecatedLastTimestamp: \"2021-01-15T17:40:00Z\"\nkind: Event\nnote: {}\nregarding:\n  kind: Pod\n  name: a\ntype: Warning\n",
        quoted()
    ));
    assert_eq!((finding.count, finding.evidence[0].pod.as_deref()), (40, Some("a")));
    assert_eq!(span(&finding), ["2021-01-15 17:00:00", "2021-01-15 17:40:00"]);
}
