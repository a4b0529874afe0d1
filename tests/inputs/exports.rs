//! A log store's CSV or JSON gives each record its fields.

use dejabug::report::State;
use serde_json::{Value, json};

use crate::{
    fixture::*,
    support::{PHRASE, PROBE, dejabug, finding, scan},
};

const TIME: &str = "2021-01-15T17:00:00Z";

fn answers() -> [Value; 8] {
    let source = json!({ "@timestamp": TIME, "hostname": "node1", "message": PHRASE });
    let cells = [("@timestamp", "2021-01-15 17:00:00.000"), ("@message", PHRASE), ("host", "node1")];
    let message = format!("2021-01-15T17:00:00+0000 node1 gadgetd[4]: {PHRASE}");
    let stream = json!({ "stream": { "host": "node1" }, "values": [["1610730000000000000", PHRASE]] });
    let asked = json!({ "@timestamp": [TIME], "host.name": ["node1"], "message": [PHRASE] });
    let collected = json!({ "hostname": "node1", "log_type": "application", "message": PHRASE }).to_string();
    let loki = |labels: Value, line: &str| {
        let stream = json!({ "stream": labels, "values": [["1610730000000000000", line]] });
        json!({ "data": { "resultType": "streams", "result": [stream] } })
    };
    [
        json!({ "hits": { "hits": [{ "_index": "a", "fields": asked }] } }),
        json!({ "events": [{ "timestamp": 1_610_730_000_000_u64, "message": collected, "ingestionTime": 1 }] }),
        loki(json!({ "log_type": "application" }), &collected),
        loki(json!({ "k8s_node_name": "node1" }), PHRASE),
        json!({ "_shards": { "failed": 0 }, "hits": { "total": 1, "hits": [{ "_index": "a", "_source": source }] } }),
        json!({ "events": [{ "timestamp": 1_610_730_000_000_u64, "message": message, "ingestionTime": 1 }] }),
        json!({ "results": [cells.map(|(field, value)| json!({ "field": field, "value": value }))] }),
        json!({ "status": "success", "data": { "resultType": "streams", "result": [stream] } }),
    ]
}

#[test]
fn an_export_gives_its_columns_to_each_line_of_a_row() {
    let log = format!(
        "timestamp;level;hostname;pod;message\n1610730000335;info;node1;web-1;\"loading\n{}\"\n\
         1610730060335;error;node1;web-1;sprocket went sideways\n",
        PHRASE.replace('"', "\"\"")
    );
    let report = scan(&PROBE, &log);
    let finding = found(&report);
    assert_eq!(
        (lines(&finding), hosts(&finding), &*span(&finding)[0]),
        (vec![3], vec!["node1"], "2021-01-15 17:00:00")
    );
    assert_eq!((finding.evidence[0].pod.as_deref(), unexplained(&report)), (Some("web-1"), 1));

    let report = scan(&PROBE, log + "1610730120335;\"cut off");
    assert!(report.gaps[0].reason.contains("CSV row at line 5"), "{:?}", report.gaps);
}

#[test]
fn a_row_with_no_message_is_searched_in_its_other_columns() {
    let log = format!("@timestamp,message,structured.reason\n2021-01-15 17:00:00,-,{}\n", cell(PHRASE));
    assert_eq!(probe(log).evidence[0].text, PHRASE);
}

#[test]
fn an_export_is_read_as_a_spreadsheet_saves_it() {
    let table = |time: &str| format!("time,host,message\n{time},node1,{}\n", cell(PHRASE));
    let iso = table("2021-01-15 17:00:00");
    for (log, line) in [
        (format!("sep=,\n{iso}"), 3),
        (format!("Errors of node1,,\n,,\n{iso}"), 4),
        (format!("```csv\n{iso}  \n```\n"), 3),
        (iso.replace(",host,", " , host , ").replace(",node1", ", node1"), 2),
        (table("1/15/2021 17:00"), 2),
        (table("15/01/2021 17:00:00.335"), 2),
        (table("15.01.2021 17:00"), 2),
        (table("15 Jan 2021 17:00:00"), 2),
    ] {
        let report = scan(&PROBE, &log);
        let finding = found(&report);
        assert_eq!(
            (lines(&finding), hosts(&finding), &*span(&finding)[0], report.gaps.len()),
            (vec![line], vec!["node1"], "2021-01-15 17:00:00", 0),
            "{log}"
        );
    }
    let ambiguous = table("01/02/2021 17:00");
    assert_eq!(probe(&ambiguous).first, None);
    assert!(dejabug(&[], ambiguous).err.contains("\"01/02/2021 17:00\" at line 2 of a CSV export is ambiguous"));
}

#[test]
fn a_collectors_json_gives_its_fields_to_the_message() {
    let record = |minute: u32, program: &str, message: &str| {
        let (time, systemd) =
            (format!("2021-01-15T17:{minute:02}:00Z"), json!({ "u": { "SYSLOG_IDENTIFIER": program } }));
        let fields = json!({
            "@timestamp": time, "hostname": "node1", "log_type": "infrastructure", "message": message, "systemd": systemd,
        });
        format!("{fields}\n")
    };
    let failing: String = (0..5).map(|minute| record(minute, "gadgetd", &format!("loading\n{PHRASE}"))).collect();
    let then = |program| probe(failing.clone() + &String::from_iter((5..60).map(|at| record(at, program, "loaded"))));
    let finding = then("gadgetd");
    assert_eq!((lines(&finding), hosts(&finding), finding.state), (vec![1, 5], vec!["node1"], State::Past));
    assert_ne!(then("sshd").state, State::Past);

    let report = scan(&PROBE, failing + "{\"message\":\"cut");
    assert!(report.gaps[0].reason.contains("JSON record at line 6"), "{:?}", report.gaps);
}

#[test]
fn each_row_of_an_answer_has_its_time_its_host_and_its_line() {
    for answer in answers() {
        let pretty = serde_json::to_string_pretty(&answer).unwrap();
        for text in [answer.to_string(), format!("$ curl store\n{pretty}\n$ \n"), pretty.replace('\n', "\r\n")] {
            let report = scan(&PROBE, &text);
            let finding = found(&report);
            assert_eq!((finding.count, &*span(&finding)[0]), (1, "2021-01-15 17:00:00"), "{text}");
            assert_eq!((hosts(&finding), report.unexplained.len(), report.gaps.len()), (vec!["node1"], 0, 0), "{text}");
            // A row starts a few lines above its message.
            assert!((0..12).contains(&(line_of(&text, "gadget") - lines(&finding)[0])), "{text}");
            assert!(finding.evidence[0].text.starts_with("gadget"), "{text}");
        }
        assert_eq!(lines(&probe(format!("{answer}\n{}\n", answer.to_string().replace("node1", "node2")))), [1, 2]);
    }
}

#[test]
fn an_answer_that_is_cut_off_is_a_gap_and_is_still_searched() {
    for answer in answers().map(|answer| answer.to_string()) {
        let report = scan(&PROBE, &answer[..answer.len() - 1]);
        assert_eq!(finding(&report, "probe/it").count, 1);
        assert!(report.gaps[0].reason.starts_with("from line 1: broken JSON"), "{:?}", report.gaps);
    }
}

#[test]
fn an_answer_that_the_store_calls_partial_is_a_gap() {
    let hits = json!({ "hits": [{ "_source": { "message": PHRASE } }] });
    for (answer, sign) in [
        (json!({ "timed_out": true, "hits": hits }), "timed_out is true"),
        (json!({ "timed_out": false, "_shards": { "failed": 2 }, "hits": hits }), "_shards.failed is 2"),
        (json!({ "results": [[{ "field": "@message", "value": PHRASE }]], "status": "Running" }), "Running"),
    ] {
        let report = scan(&PROBE, answer.to_string());
        assert_eq!(finding(&report, "probe/it").count, 1);
        assert!(report.gaps[0].reason.contains(sign), "{:?}", report.gaps);
    }
}

#[test]
fn an_answer_with_no_rows_has_no_log_lines() {
    for answer in [
        json!({ "_shards": { "failed": 0 }, "hits": { "hits": [] } }),
        json!({ "events": [], "nextForwardToken": "f/1" }),
        json!({ "results": [], "statistics": { "recordsMatched": 0.0 }, "status": "Complete" }),
        json!({ "status": "success", "data": { "resultType": "streams", "result": [] } }),
    ] {
        let report = scan(&PROBE, answer.to_string());
        assert_eq!(
            Vec::from_iter(report.gaps.iter().map(|gap| &gap.reason)),
            ["there are no log lines in it"],
            "{answer}"
        );
    }
}

#[test]
fn logcli_gives_its_labels_if_it_has_any() {
    for (labels, pod) in [(json!({ "pod": "web-1" }), Some("web-1")), (json!({}), None)] {
        let finding = probe(format!("{}\n", json!({ "labels": labels, "line": PHRASE, "timestamp": TIME })));
        let evidence = &finding.evidence[0];
        assert_eq!(
            (&*span(&finding)[0], evidence.pod.as_deref(), &*evidence.text),
            ("2021-01-15 17:00:00", pod, PHRASE)
        );
    }
}
