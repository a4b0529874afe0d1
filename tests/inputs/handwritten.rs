//! Objects that someone typed or edited read as the API's own, or the report names what is wrong with them.

use dejabug::{Report, report::Verdict};

use crate::support::{BUILTIN, PHRASE, PROBE, catalogue, finding, ids, scan};

const DEPLOYMENT: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n  namespace: shop\nspec:\n  replicas: 3\n  paused: false\nstatus:\n  availableReplicas: 0\n  conditions:\n  - type: Available\n    status: \"False\"\n";
const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n  namespace: shop\nstatus:\n  containerStatuses:\n  - name: app\n    ready: false\n    restartCount: 9\n    state:\n      waiting:\n        reason: CrashLoopBackOff\n  phase: Running\n";
const UNAVAILABLE: &str = "workload/deployment-unavailable";
const LOOPING: &str = "outcome/container-crash-loop";

fn edited(object: &str, from: &str, to: &str) -> Report {
    assert!(object.contains(from), "{from}");
    scan(&BUILTIN, object.replace(from, to))
}

#[test]
fn a_value_has_the_type_of_its_field_however_it_is_quoted_or_spelt() {
    for (object, id, from, to) in [
        (DEPLOYMENT, UNAVAILABLE, ": 3", ": \"3\""),
        (DEPLOYMENT, UNAVAILABLE, ": 0", ": '0'"),
        (DEPLOYMENT, UNAVAILABLE, ": false", ": \"false\""),
        (DEPLOYMENT, UNAVAILABLE, "\"False\"", "False"),
        (DEPLOYMENT, UNAVAILABLE, "\"False\"", "false"),
        (POD, LOOPING, ": false", ": False"),
        (POD, LOOPING, ": false", ": \"FALSE\""),
        (POD, LOOPING, ": 9", ": \"9\""),
        (POD, LOOPING, "kind: Pod", "kind: pod"),
        (DEPLOYMENT, UNAVAILABLE, "kind: Deployment", "kind: DEPLOYMENT."),
    ] {
        let report = edited(object, from, to);
        assert_eq!((ids(&report), report.verdict, report.gaps.len()), (vec![id], Verdict::Alarm, 0), "{to}");
    }
}

#[test]
fn a_label_stays_text() {
    let check = "[[check]]\nkind = 'Pod'\nwhen = \"self.metadata.labels.replicas == '3' && self.metadata.labels.ready == 'true'\"";
    let labelled = POD.replace("metadata:\n", "metadata:\n  labels:\n    replicas: \"3\"\n    ready: \"true\"\n");
    assert_eq!(ids(&scan(&catalogue(&[("probe/it", check)]), labelled)), ["probe/it"]);
}

#[test]
fn a_misspelt_kind_is_a_gap_and_the_kind_of_another_api_is_none() {
    for kind in ["Deploymnet", "Deployments", "Deplyment"] {
        let report = edited(DEPLOYMENT, "kind: Deployment", &format!("kind: {kind}"));
        let reason = format!("from line 1: the kind {kind} is unknown, and may be a misspelling of Deployment");
        assert_eq!((report.verdict, &report.gaps[0].reason), (Verdict::Inconclusive, &reason));
    }
    assert_eq!(edited(POD, "v1\nkind: Pod", "example.com/v1\nkind: Pad").gaps, []);
}

#[test]
fn tabs_for_indentation_are_named() {
    let report = edited(POD, "  ", "\t");
    assert_eq!(report.gaps[0].reason, "from line 1: the YAML is indented with tabs; replace them with spaces");
    assert_eq!(edited(POD, "  phase: Running\n", "  message: |\n    panic:\n    \tat: main.go\n").gaps, []);
}

#[test]
fn json_may_open_with_its_status() {
    let json = r#"{
  "status": {"containerStatuses": [{"name": "app", "ready": false, "state": {"waiting": {"reason": "CrashLoopBackOff"}}}]},
  "metadata": {"name": "web"}, "kind": "Pod", "apiVersion": "v1"
}"#;
    let report = scan(&BUILTIN, json);
    assert_eq!((ids(&report), &*report.checked[0].kind), (vec![LOOPING], "Pod"));
}

#[test]
fn an_item_in_flow_style_is_a_gap() {
    let report = scan(&BUILTIN, "apiVersion: v1\nitems:\n- {kind: Pod, status: {phase: Failed}}\nkind: List\n");
    assert!(report.gaps[0].reason.contains("from line 3: an item in YAML's flow style"), "{:?}", report.gaps);
}

#[test]
fn an_events_count_may_be_in_quotes() {
    for count in ["7", "'7'"] {
        let event = format!(
            "apiVersion: v1\nkind: Event\ntype: Warning\nreason: Jammed\nmessage: |\n  {PHRASE}\ncount: {count}\n\
             lastTimestamp: '2021-01-15T17:00:00Z'\n"
        );
        assert_eq!(finding(&scan(&PROBE, &event), "probe/it").count, 7, "{count}");
    }
}
