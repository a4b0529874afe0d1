//! A small cluster's bundle, collected at minute 60.

use dejabug::{Catalogue, Report, Scanner};
use serde_json::{Value, json};

use crate::{logs::time, support::write};

pub type File = (String, String);

pub fn scan(catalogue: &Catalogue, files: &[File]) -> Report {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| drop(write(folder.path(), name, text)));
    Scanner::new(catalogue).threads(1).scan_paths(&[folder.path()])
}

/// With one Ready node, `n1`.
pub fn gather(catalogue: &Catalogue, files: &[File]) -> Report {
    let timestamp = ("timestamp".into(), format!("{} +0000 UTC m=+0\n", time(60).replace('T', " ")).repeat(2));
    scan(catalogue, &[&[timestamp, node("n1", "True")], files].concat())
}

/// A host's bundle with one file, collected at the same time.
pub fn sosreport(path: &str, text: String) -> [File; 2] {
    [("sos_commands/date/date_--utc".into(), "Thu Jan  7 01:00:00 UTC 2021\n".into()), (path.into(), text)]
}

pub fn condition(name: &str, status: &str, minute: u32, message: &str) -> Value {
    json!({ "type": name, "status": status, "lastTransitionTime": time(minute) + "Z", "message": message })
}

fn object(folder: &str, api: &str, kind: &str, metadata: Value, mut rest: Value) -> File {
    let path = format!("{folder}/{kind}-{}.json", metadata["name"].as_str().unwrap());
    (rest["apiVersion"], rest["kind"], rest["metadata"]) = (api.into(), kind.into(), metadata);
    (path, serde_json::to_string_pretty(&rest).unwrap())
}

pub fn node(name: &str, ready: &str) -> File {
    let status = json!({ "status": { "conditions": [condition("Ready", ready, 0, "kubelet has spoken")] } });
    object("cluster-scoped-resources/core", "v1", "Node", json!({ "name": name }), status)
}

/// It answers for the namespace of its own name.
pub fn operator(name: &str, condition: Value) -> File {
    let status = json!({ "conditions": [condition], "relatedObjects": [{ "name": name, "resource": "namespaces" }] });
    let api = "config.openshift.io/v1";
    object("cluster-scoped-resources", api, "ClusterOperator", json!({ "name": name }), json!({ "status": status }))
}

/// In the namespace `shop`, on `n1`, and owned by the Deployment `web`.
pub fn pod(name: &str, status: Value) -> File {
    let owner = json!({ "kind": "ReplicaSet", "name": "web-6d4f8" });
    let metadata = json!({ "name": name, "namespace": "shop", "ownerReferences": [owner] });
    object("namespaces/shop/core", "v1", "Pod", metadata, json!({ "spec": { "nodeName": "n1" }, "status": status }))
}

/// Its one container, `app`, has been Ready or not since that minute.
pub fn running(name: &str, is_ready: bool, minute: u32) -> File {
    let ready = condition("Ready", if is_ready { "True" } else { "False" }, minute, "");
    pod(name, json!({ "conditions": [ready], "containerStatuses": [{ "name": "app", "ready": is_ready }] }))
}

/// Its container last crashed at minute 55, and is now in this state.
pub fn crashing(name: &str, state: Value) -> File {
    let last = json!({ "terminated": { "exitCode": 1, "reason": "Error", "finishedAt": time(55) + "Z" } });
    let container = json!({ "name": "app", "ready": false, "restartCount": 9, "state": state, "lastState": last });
    pod(name, json!({ "containerStatuses": [container] }))
}

pub fn looping(name: &str) -> File {
    crashing(name, json!({ "waiting": { "reason": "CrashLoopBackOff", "message": "back-off" } }))
}

pub fn log(pod: &str, run: &str, text: &str) -> File {
    (format!("namespaces/shop/pods/{pod}/app/app/logs/{run}.log"), text.into())
}

pub fn event(pod: &str, minute: u32, message: &str) -> File {
    let about = json!({ "kind": "Pod", "name": pod, "namespace": "shop" });
    let rest = json!({ "type": "Warning", "reason": "Failed", "message": message, "involvedObject": about, "lastTimestamp": time(minute) + "Z" });
    object("namespaces/shop/core", "v1", "Event", json!({ "name": format!("{pod}.{minute}") }), rest)
}
