use dejabug::Report;

use crate::{
    logs::{JAM, OIL, STALL, at, by, chatter, pattern},
    support::{BUILTIN, catalogue, finding, ids, scan},
};

fn chain(jam_keys: &str, log: &[String]) -> Report {
    let jam = pattern(&format!("explains = ['a/stall']\n{jam_keys}"), JAM);
    scan(
        &catalogue(&[
            ("a/stall", &pattern("severity = 'critical'", STALL)),
            ("b/jam", &jam),
            ("c/oil", &pattern("explains = ['b/jam']", OIL)),
        ]),
        log.concat(),
    )
}

fn cause_of<'a>(report: &'a Report, id: &str) -> Option<&'a str> {
    finding(report, id).caused_by.as_deref()
}

#[test]
fn a_cause_stands_above_its_symptoms_even_if_logged_later() {
    let report = chain("", &[at(0, "n1", STALL), at(1, "n1", JAM), at(2, "n1", OIL)]);
    assert_eq!(ids(&report), ["c/oil", "b/jam", "a/stall"]);
    assert_eq!([cause_of(&report, "a/stall"), cause_of(&report, "b/jam")], [Some("b/jam"), Some("c/oil")]);
}

#[test]
fn links_respect_the_host_unless_they_reach_the_cluster() {
    let log = [at(0, "n1", JAM), at(0, "n2", STALL)];
    assert_eq!(cause_of(&chain("", &log), "a/stall"), None);
    assert_eq!(cause_of(&chain("reach = 'cluster'", &log), "a/stall"), Some("b/jam"));
    assert_eq!(cause_of(&chain("", &[at(0, "n1", JAM), format!("\n{STALL}\n")]), "a/stall"), Some("b/jam"));
}

#[test]
fn a_finding_is_explained_only_if_every_alarming_instance_is() {
    let report = chain("", &[at(0, "n1", JAM), at(0, "n1", STALL), at(0, "n2", STALL)]);
    let causes: Vec<_> = finding(&report, "a/stall").instances.iter().map(|it| it.caused_by.as_deref()).collect();
    assert_eq!((cause_of(&report, "a/stall"), causes), (None, vec![None, Some("b/jam")]));
}

#[test]
fn links_respect_time() {
    let log = [by("other", 0, "n1", JAM), at(3000, "n1", STALL)];
    assert_eq!(cause_of(&chain("", &log), "a/stall"), None);
}

#[test]
fn a_past_cause_explains_no_active_symptom() {
    let report = chain("", &[at(0, "n1", JAM), chatter(1..30, "n1"), at(30, "n1", STALL)]);
    assert_eq!((ids(&report), cause_of(&report, "a/stall")), (vec!["a/stall", "b/jam"], None));
}

#[test]
fn patterns_that_explain_each_other_form_no_cycle() {
    let patterns =
        [("a/jam", &*pattern("explains = ['a/stall']", JAM)), ("a/stall", &pattern("explains = ['a/jam']", STALL))];
    let report = scan(&catalogue(&patterns), at(0, "n1", JAM) + &at(0, "n1", STALL));
    assert_eq!(report.findings.iter().map(|finding| finding.caused_by.is_some()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_refinement_takes_its_records_and_inherits_its_links() {
    let (general, specific) =
        (pattern("explains = ['a/stall']", JAM), pattern("refines = ['a/jam']", "gadget has jammed on a bolt"));
    let catalogue = catalogue(&[("a/jam", &general), ("a/bolt", &specific), ("a/stall", &pattern("", STALL))]);
    let report = scan(&catalogue, at(0, "n1", &format!("{JAM} on a bolt")) + &at(0, "n1", STALL) + &at(0, "n2", JAM));
    assert_eq!(finding(&report, "a/jam").hosts, ["n2"]);
    assert_eq!(cause_of(&report, "a/stall"), Some("a/bolt"));
}

#[test]
fn an_outcome_alarms_alone_and_stands_under_a_cause_in_its_task() {
    let failed = |message| format!("TASK [Pull] ***\nfatal: [n1]: FAILED! => {{\"msg\": \"{message}\"}}\n");
    let alone = scan(&BUILTIN, failed("the sprocket is bent"));
    assert_eq!((alone.findings[0].title.as_str(), alone.findings[0].alarm), ("Ansible task failed: Pull", true));
    let explained = scan(&BUILTIN, failed("x509: certificate signed by unknown authority"));
    assert_eq!(ids(&explained), ["tls/unknown-authority", "outcome/ansible-task-failed"]);
    assert_eq!(cause_of(&explained, "outcome/ansible-task-failed"), Some("tls/unknown-authority"));
}

#[test]
fn a_programs_last_words_explain_its_end_and_no_others() {
    let stopped = pattern("outcome = true\ninstance = ['program']", "unused words of the test")
        + "[[match]]\nregex = '(?<program>\\w+) has stopped for good'";
    let catalogue = catalogue(&[("a/jam", &pattern("", JAM)), ("a/stopped", &stopped)]);
    for (unit, expected) in [("gadget", Some("a/jam")), ("sshd", None)] {
        let report =
            scan(&catalogue, at(0, "n1", JAM) + &by("systemd", 1, "n1", &format!("{unit} has stopped for good")));
        assert_eq!(cause_of(&report, "a/stopped"), expected);
    }
}

#[test]
fn one_programs_fatal_line_explains_no_other_unit() {
    for (unit, expected) in [("gadget", Some("outcome/fatal-log-line")), ("chronyd", None)] {
        let log = at(0, "n1", "FATAL the sprocket is bent")
            + &by("systemd", 1, "n1", &format!("{unit}.service: Failed with result 'exit-code'."));
        assert_eq!(cause_of(&scan(&BUILTIN, log), "outcome/unit-failed"), expected);
    }
}
