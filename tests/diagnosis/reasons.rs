//! Every crash loop gets its reason.

use dejabug::{Report, report::Finding};
use serde_json::json;

use crate::{
    cluster::{File, crashing, event, gather, log, looping, pod},
    logs::{by, time},
    support::{BUILTIN, finding, scan},
};

fn the_loop(report: &Report) -> &Finding {
    finding(report, "outcome/container-crash-loop")
}

#[track_caller]
fn reason(files: &[File]) -> Option<String> {
    the_loop(&gather(&BUILTIN, files)).root.clone()
}

#[test]
fn with_no_error_the_reason_is_the_last_line_of_the_previous_run() {
    let between_crashes = crashing("web-0", json!({ "running": { "startedAt": time(59) + "Z" } }));
    for pod in [looping("web-0"), between_crashes] {
        let logs =
            [log("web-0", "previous", "starting\nSet SHOP_URL first\n\n"), log("web-0", "current", "starting\n")];
        let report = gather(&BUILTIN, &[&[pod], &logs[..]].concat());
        assert_eq!(the_loop(&report).root.as_deref(), Some("Set SHOP_URL first"));
        let proof = &the_loop(&report).evidence[0];
        assert!(proof.path.ends_with("previous.log") && proof.line == 2, "{proof:?}");
    }
}

#[test]
fn two_loops_have_a_reason_each() {
    let logs =
        [log("web-0", "previous", "ERROR the sprocket is bent\nbye\n"), log("db-0", "previous", "Set SHOP_URL first")];
    let report = gather(&BUILTIN, &[&[looping("web-0"), looping("db-0")], &logs[..]].concat());
    let mut roots: Vec<_> =
        the_loop(&report).instances.iter().map(|it| (&*it.key, it.root.as_deref().unwrap())).collect();
    roots.sort_unstable();
    assert_eq!(roots, [("shop/db-0/app", "Set SHOP_URL first"), ("shop/web-0/app", "the sprocket is bent")]);
}

#[test]
fn a_failed_liveness_probe_is_the_reason_from_its_third_time() {
    let probe = |minute| event("web-0", minute, "Liveness probe failed: HTTP probe failed with statuscode: 500");
    let with = |minutes: &[u32]| {
        let files = [looping("web-0"), log("web-0", "previous", "listening\n")];
        let report = gather(&BUILTIN, &files.into_iter().chain(minutes.iter().copied().map(probe)).collect::<Vec<_>>());
        let found = the_loop(&report);
        found.root.clone().filter(|_| found.caused_by.is_none()).or(found.caused_by.clone()).unwrap()
    };
    assert!(with(&[53, 54, 55]).contains("probe"), "{}", with(&[53, 54, 55]));
    assert_eq!(with(&[55]), "listening");
}

#[test]
fn what_the_collector_wrote_in_place_of_a_log_is_no_reason() {
    let aside = "unable to retrieve container logs for cri-o://5e1f0c";
    let files = [looping("web-0"), log("web-0", "previous", aside), log("web-0", "current", "Set SHOP_URL first\n")];
    assert_eq!(reason(&files).as_deref(), Some("Set SHOP_URL first"));
}

#[test]
fn in_a_dump_the_reason_is_the_last_line_of_the_containers_section() {
    for ending in ["\n", ""] {
        let banner = |word| format!("==== {word} logs for container app of pod shop/web-0 ====\n");
        let dump =
            format!("{}\n{}starting\nSet SHOP_URL first{ending}{}", looping("web-0").1, banner("START"), banner("END"));
        assert_eq!(the_loop(&scan(&BUILTIN, dump)).root.as_deref(), Some("Set SHOP_URL first"), "{ending:?}");
    }
}

#[test]
fn a_container_that_is_ready_for_want_of_a_probe_loops_until_it_outlives_its_last_run() {
    for (code, died, started, is_looping) in
        [(1, 55, 60, true), (1, 53, 58, false), (1, 60, 60, false), (1, 20, 60, false), (255, 55, 60, false)]
    {
        let at = |minute| time(minute) + "Z";
        let last = json!({ "terminated": { "exitCode": code, "reason": "Error", "startedAt": at(died), "finishedAt": at(died) } });
        let state = json!({ "running": { "startedAt": at(started) } });
        let container = json!({ "name": "app", "ready": true, "restartCount": 9, "state": state, "lastState": last });
        let files =
            [pod("web-0", json!({ "containerStatuses": [container] })), log("web-0", "previous", "Set SHOP_URL first")];
        let roots: Vec<_> = gather(&BUILTIN, &files).alarms().filter_map(|it| it.root.clone()).collect();
        assert_eq!(roots == ["Set SHOP_URL first"], is_looping, "died at {died}, started at {started}: {roots:?}");
    }
}

#[test]
fn with_no_log_the_reason_is_a_termination_message_of_one_line() {
    let (path, text) = looping("web-0");
    let text = text.replace("\"exitCode\": 1,", "\"exitCode\": 1, \"message\": \"the ledger is sealed\\n\",");
    assert_eq!(reason(&[(path, text)]).as_deref(), Some("the ledger is sealed"));
}

#[test]
fn a_pasted_log_explains_only_the_pod_that_it_was_asked_of() {
    let table = "$ oc get pods\nNAME READY STATUS RESTARTS AGE\nweb-0 0/1 CrashLoopBackOff 9 1h\n";
    for (asked, is_its_own) in
        [("web-0", true), ("-p -n shop pod/web-1", true), ("deploy/web", true), ("db-0 -n pay", false)]
    {
        let paste = format!("{table}$ oc logs {asked}\n2024-05-07T09:00:02Z FATAL the sprocket is bent\n");
        assert_eq!(the_loop(&scan(&BUILTIN, paste)).caused_by.is_some(), is_its_own, "{asked}");
    }
}

#[test]
fn the_count_of_restarts_is_no_reason() {
    let root = reason(&[crashing("web-0", json!({ "waiting": { "reason": "CrashLoopBackOff" } }))]);
    assert!(root.as_ref().is_none_or(|root| root.starts_with("container app: Error")), "{root:?}");
}

#[test]
fn a_loop_that_another_finding_explains_is_not_in_the_title_of_the_rest() {
    let logs = [log("db-0", "previous", "Set SHOP_URL first"), log("web-0", "previous", "no space left on device")];
    let report = gather(&BUILTIN, &[&[looping("web-0"), looping("db-0")], &logs[..]].concat());
    let loops = the_loop(&report);
    assert_eq!(loops.title, "A container of db-0 is crash-looping");
    assert!(loops.confirm[0].contains("db-0"), "{:?}", loops.confirm);
    assert!(loops.instances[1].alarm && loops.instances[1].caused_by.is_some());
}

#[test]
fn a_panic_is_not_put_down_to_an_error_far_above_it() {
    let cause = |lines_between| {
        let said = |message| by("gadgetd", 5, "n1", message);
        let log = said("write /a: no space left on device")
            + &said("loaded a plugin").repeat(lines_between)
            + &said("panic: interface conversion: interface {} is nil, not string");
        finding(&scan(&BUILTIN, log), "outcome/go-panic").caused_by.is_some()
    };
    assert_eq!([cause(3), cause(100)], [true, false]);
}

#[test]
fn a_unit_that_systemd_gave_up_on_is_one_problem() {
    let log = ["Start request repeated too quickly.", "Failed with result 'exit-code'."];
    let log = log.map(|message| by("systemd", 5, "n1", &format!("gadget.service: {message}"))).concat();
    assert_eq!(
        finding(&scan(&BUILTIN, log), "systemd/start-limit-hit").caused_by.as_deref(),
        Some("outcome/unit-failed")
    );
}
