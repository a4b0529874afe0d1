//! What a host's bundle says of its logs. Each rule that silences has a twin that alarms.

use dejabug::report::State::{Past, Unknown};

use crate::{
    cluster::{self, File, sosreport},
    logs::{JAM, at, chatter, pattern},
    support::{BUILTIN, catalogue, finding, scan},
};

#[test]
fn a_line_with_no_time_is_past_once_its_log_has_gone_on() {
    let faults = catalogue(&[("a/jam", &pattern("fatal = true", JAM))]);
    let log = |minute| {
        chatter(0..minute, "n1") + JAM + "\n" + &at(minute, "n1", "error: no oil") + &chatter(minute..61, "n1")
    };
    let state = |log| finding(&cluster::scan(&faults, &sosreport("var/log/agent.log", log)), "a/jam").state;
    assert_eq!(state(log(5)), Past);
    assert_eq!(state(log(55)), Unknown);
    assert_eq!(state(log(5) + JAM + "\n"), Unknown, "it came again");
    assert_eq!(finding(&scan(&faults, log(5)), "a/jam").state, Unknown, "a loose file may be pasted together");
}

#[test]
fn a_unit_that_failed_in_a_log_with_no_times_is_judged_by_the_list_of_failed_units() {
    let alarms = |row: &str| {
        let log = "Job for gadget.service failed because the control process exited with error code.\n";
        let list =
            ("sos_commands/systemd/systemctl_list-units_--failed".into(), format!("{row}1 loaded units listed.\n"));
        let files: Vec<File> = sosreport("var/log/apt/term.log", log.into()).into_iter().chain([list]).collect();
        finding(&cluster::scan(&BUILTIN, &files), "outcome/unit-failed").alarm
    };
    assert!(!alarms("other.service loaded failed failed Other\n"));
    assert!(alarms("gadget.service loaded failed failed Gadget\n"));
}

#[test]
fn the_messages_that_the_insights_client_looks_for_are_not_the_hosts() {
    let faults = catalogue(&[("a/jam", &pattern("", JAM))]);
    let findings = |messages: String| {
        let files = [
            ("meta_data/insights.specs.Specs.messages.json".into(), format!("{{\"cmd\": \"grep -F '{JAM}'\"}}\n")),
            ("data/insights_commands/date_--utc".into(), "Thu Jan  7 01:00:00 UTC 2021\n".into()),
            ("data/var/log/messages".into(), messages),
        ];
        let report = cluster::scan(&faults, &files);
        assert!(report.collected.is_some());
        report.alarms().count()
    };
    assert_eq!([findings(chatter(50..60, "n1")), findings(at(59, "n1", JAM))], [0, 1]);
}

#[test]
fn a_fatal_line_with_no_time_is_no_stop_if_the_program_logged_on() {
    let alarms =
        |log| finding(&cluster::scan(&BUILTIN, &sosreport("var/log/agent.log", log)), "outcome/fatal-log-line").alarm;
    let log = |minute| chatter(0..2, "n1") + "probe: FATAL: no sprocket\n" + &chatter(minute..minute + 2, "n1");
    assert!(!alarms(log(2)));
    assert!(alarms(log(58)), "it may have been started again just now");
    assert!(alarms(log(2) + "probe: FATAL: no sprocket\n"), "it is the last line");
}
