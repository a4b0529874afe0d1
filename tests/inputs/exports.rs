//! What a log store answers in JSON gives the same events as the log.

use serde_json::{Value, json};

use crate::{
    fixture::*,
    support::{PHRASE, PROBE, finding, scan},
};

const TIME: &str = "2021-01-15T17:00:00Z";

fn answers() -> [Value; 4] {
    let source = json!({ "@timestamp": TIME, "hostname": "node1", "message": PHRASE });
    let cells = [("@timestamp", "2021-01-15 17:00:00.000"), ("@message", PHRASE), ("host", "node1")];
    let message = format!("2021-01-15T17:00:00+0000 node1 gadgetd[4]: {PHRASE}");
    let stream = json!({ "stream": { "host": "node1" }, "values": [["1610730000000000000", PHRASE]] });
    [
        json!({ "_shards": { "failed": 1 }, "hits": { "total": 1, "hits": [{ "_index": "a", "_source": source }] } }),
        json!({ "events": [{ "timestamp": 1_610_730_000_000_u64, "message": message, "ingestionTime": 1 }] }),
        json!({ "results": [cells.map(|(field, value)| json!({ "field": field, "value": value }))] }),
        json!({ "status": "success", "data": { "resultType": "streams", "result": [stream] } }),
    ]
}

#[test]
fn each_row_has_its_time_its_host_and_its_line() {
    for answer in answers() {
        let pretty = serde_json::to_string_pretty(&answer).unwrap();
        for text in [answer.to_string(), format!("$ curl store\n{pretty}\n$ \n"), pretty.replace('\n', "\r\n")] {
            let report = scan(&PROBE, &text);
            let finding = found(&report);
            assert_eq!((finding.count, &*span(&finding)[0]), (1, "2021-01-15 17:00:00"), "{text}");
            assert_eq!((hosts(&finding), report.unexplained.len(), report.gaps.len()), (vec!["node1"], 0, 0), "{text}");
            // A row starts a few lines above its message.
            assert!((0..8).contains(&(line_of(&text, "gadget") - lines(&finding)[0])), "{text}");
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
