//! Each wrapper's encoding and then our decoding gives back the message.

use dejabug::internals::{unquote, wrappers};
use proptest::prelude::*;

use crate::support::{catalogue, finding, scan, seeded};

/// Every character that some wrapper rewrites, but no escape of its own, which would be decoded too.
const MESSAGE: &str = r#"gadget ([a-zA-Z0-9 "<>&/:={}%,é日🙂\[\]]|' ){0,60}\."#;

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn evidence_holds_the_message_whatever_wrapped_it(message in MESSAGE) {
        let catalogue = catalogue(&[("probe/it", &format!("[[match]]\ntext = '''{message}'''"))]);
        let quoted = serde_json::to_string(&message).unwrap();
        let logged = [
            format!("E0107 06:58:43.335049 1 a.go:1] {message}"),
            format!("time=\"2021-01-07T06:58:43Z\" level=error msg={quoted}"),
            format!(r#"{{"level":"error","ts":1610002723.5,"msg":{quoted}}}"#),
            message.clone(),
        ];
        for (line, (wrapper, wrap)) in logged.iter().flat_map(|line| wrappers::ALL.map(|it| (line, it))) {
            let report = scan(&catalogue, wrap(line));
            let found = finding(&report, "probe/it");
            prop_assert!(found.count == 1 && found.evidence[0].text.contains(&message), "{wrapper}: {found:?}");
        }
    }

    #[test]
    fn quoting_is_undone_at_any_depth(message in "[^\\\\#'\\x08\\x0c\\x1b]{0,40}", depth in 1..5) {
        let quote = |text: String, _| serde_json::to_string(&text).map(|it| it[1..it.len() - 1].to_owned()).unwrap();
        let quoted = (0..depth).fold(message.clone(), quote);
        prop_assert_eq!(unquote(quoted.as_bytes()), message.as_bytes());
    }
}
