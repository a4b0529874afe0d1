use super::*;
use crate::{
    data::WORDS,
    decode::{
        ansible::marks::{Mark, Status},
        frame::truncated_json,
    },
    model::{record::Level, stamp::Clock},
};

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

#[test]
fn wrappers_and_headers_are_peeled() {
    for (line, wrapper, clock, level, message) in [
        (
            "Jan  5 19:00:02 a kubelet[4]: E0105 19:00:02.5 4 a.go:1] x",
            Wrapper::Syslog,
            Clock::Yearless,
            Level::Error,
            "x",
        ),
        ("2021-01-15T17:43:09.195796000Z stderr F x", Wrapper::Clock, Clock::Utc, Level::Quiet, "x"),
        ("2021-01-15T17:43:09.195796000Z stderr F:y x", Wrapper::Clock, Clock::Utc, Level::Quiet, "x"),
        ("2019-01-05 19:00:02,500 p=4 u=a |  x", Wrapper::AnsibleLog, Clock::Local, Level::Quiet, "x"),
        ("F0115 17:43:09.195796    7276 a.go:135] x", Wrapper::None, Clock::Yearless, Level::Fatal, "x"),
        ("2019-01-05 19:00:02.500300 C | etcdmain: x", Wrapper::None, Clock::Local, Level::Fatal, "etcdmain: x"),
        ("level=warning msg=failed", Wrapper::None, Clock::None, Level::Warning, "level=warning msg=failed"),
        (r#"{"ts":1610732589195.7,"err":"x"}"#, Wrapper::None, Clock::Utc, Level::Error, r#""err":"x"}"#),
        ("2019-01-05T19:00:02+01:00 ERROR main: x", Wrapper::None, Clock::Utc, Level::Error, "ERROR main: x"),
        ("2019/01/05 19:00:02 [emerg] 1#1: x", Wrapper::None, Clock::Local, Level::Fatal, "[emerg] 1#1: x"),
        ("0 failed, error.log is empty", Wrapper::None, Clock::None, Level::Quiet, "0 failed, error.log is empty"),
    ] {
        let it = Record::parse(line.as_bytes());
        assert_eq!(
            (it.wrapper, it.stamp.clock, it.level, text(it.message)),
            (wrapper, clock, level, message),
            "{line}"
        );
    }
}

#[test]
fn an_impossible_time_is_no_time() {
    for line in ["Feb 30 19:00:02 a b: x", "2019-01-05T25:00:02Z x", "E1305 19:00:02.5 4 a.go:1] x"] {
        assert!(!Record::parse(line.as_bytes()).stamp.is_dated(), "{line}");
    }
}

#[test]
fn an_ambiguous_zone_name_leaves_the_time_local() {
    let clock = |zone| stamp::weekday_first(format!("Sat 2019-01-05 19:00:02 {zone}").as_bytes()).unwrap().1.clock;
    assert_eq!(["EST", "+03", "CST"].map(clock), [Clock::Utc, Clock::Utc, Clock::Local]);
}

#[test]
fn quoting_is_undone_at_any_depth() {
    for (raw, plain) in [
        (r#"\\\"a\\\" \u003cb\u003e"#, r#""a" <b>"#),
        (r"u'doesn\'t' doesn''t", "u'doesn't' doesn't"),
        (r"a#012b #0: \x1b[31mc", "a\nb #0: c"),
        (r"#033[1ma#033(B#033[m \u001b]8;;file://b\u0007c\u001b]8;;\u0007", "a c"),
        (r"open C:\k\node\token: gone\nsee E:\n", "open C:\\k\\node\\token: gone\nsee E:\n"),
        (r#""C:\\Program Files\\node\nnext \"c:\\temp\"""#, "\"C:\\Program Files\\node\nnext \"c:\\temp\"\""),
        (r"dial \\.\pipe\runtime", r"dial \\.\pipe\runtime"),
        (r"dial \\\\\.\pipe", r"dial \.\pipe"),
    ] {
        assert_eq!(text(&unquote::unquote(raw.as_bytes())), plain);
    }
}

#[test]
fn ansible_marks_are_told_from_their_lookalikes() {
    let failed = |is_ad_hoc| {
        Some(Mark::Result { host: "a".into(), status: Status::Failed, is_ad_hoc, is_delegated: !is_ad_hoc })
    };
    for (line, mark) in [
        ("TASK [role : Use [x]] ****", Some(Mark::Task("role : Use [x]".into()))),
        ("< TASK: role | Use it >", Some(Mark::Task("role | Use it".into()))),
        ("RUNNING HANDLER [restart] ****", Some(Mark::Task("restart".into()))),
        ("fatal: [a -> b]: FAILED! => {}", failed(false)),
        ("a | FAILED | rc=4 >>", failed(true)),
        ("failed: [one two]", None),
        ("fatal: not a git repository", None),
    ] {
        assert_eq!(marks::mark(line.as_bytes()), mark, "{line}");
    }
}

#[test]
fn the_examples_of_words_are_taken_as_they_say() {
    let examples = &WORDS.examples;
    for line in examples.error.iter().chain(WORDS.shapes.iter().map(|shape| &shape.example)) {
        assert!(Record::parse(line.as_bytes()).level >= Level::Error, "{line}");
        assert!(triage::hint(line.as_bytes(), 0..line.len()).is_some(), "triage would dismiss {line}");
    }
    for line in &examples.quiet {
        assert!(Record::parse(line.as_bytes()).level < Level::Error, "{line}");
    }
    for (lines, is_doubtful) in [(&examples.doubt, true), (&examples.no_doubt, false)] {
        lines.iter().for_each(|line| assert_eq!(words::sounds_doubtful(line.as_bytes()), is_doubtful, "{line}"));
    }
    for shape in &WORDS.shapes {
        assert!(crate::data::regex::compile(&shape.regex).is_match(&shape.example), "{}", shape.regex);
    }
}

#[test]
fn the_hints_suit_the_vectorised_search() {
    let hints = triage::hints();
    assert!(hints.len() <= 64 && hints.iter().all(|hint| hint.len() >= 4), "{hints:?}");
}

#[test]
fn a_log_that_a_result_quotes_is_not_split_from_it() {
    let result = r#"fatal: [a]: FAILED! => {"stdout": "x E0115 17:43:09.1 7 a.go:1] y TASK [z]"}"#;
    let line = format!("TASK [a] *** {result} ...ignoring");
    let parts: Vec<&str> = flattened::split(line.as_bytes()).unwrap().into_iter().map(text).collect();
    assert_eq!(parts, ["TASK [a] ***", result, "...ignoring"]);
}

#[test]
fn only_a_wrapper_that_ends_early_is_torn() {
    let lines = [r#"{"log":"a"#, r#"{ "__CURSOR" : "s=1", "MES"#, r#"{"log":"a"}"#, r#"{"level":"info","msg":"a"#, "{"];
    assert_eq!(lines.map(|line| truncated_json::is_truncated(line.as_bytes())), [true, true, false, false, false]);
}

#[test]
fn json_that_was_cut_off_is_closed_after_its_last_whole_object() {
    assert_eq!(text(&truncated_json::closed(br#"{"items":[{"a":"}"},{"b":"#)), r#"{"items":[{"a":"}"}]}"#);
}
