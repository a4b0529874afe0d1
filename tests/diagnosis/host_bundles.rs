//! What a host's bundle says of its logs. Each rule that silences has a twin that alarms.

use dejabug::report::{
    State::{Past, Unknown},
    Verdict::{Clean, Inconclusive},
};

use crate::{
    cluster::{self, File, sosreport},
    logs::{JAM, at, by, chatter, pattern},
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
    let alarms = |row: &str, times| {
        let log = "Job for gadget.service failed because the control process exited with error code.\n".repeat(times);
        let list =
            ("sos_commands/systemd/systemctl_list-units_--failed".into(), format!("{row}1 loaded units listed.\n"));
        let files: Vec<File> = sosreport("var/log/apt/term.log", log).into_iter().chain([list]).collect();
        finding(&cluster::scan(&BUILTIN, &files), "outcome/unit-failed").alarm
    };
    assert!(!alarms("other.service loaded failed failed Other\n", 1));
    assert!(alarms("other.service loaded failed failed Other\n", 5), "it restarts in a loop");
    assert!(alarms("gadget.service loaded failed failed Gadget\n", 1));
}

#[test]
fn the_logs_of_an_installation_are_history_beside_those_of_the_installed_system() {
    let faults = catalogue(&[("a/jam", &pattern("", JAM))]);
    let alarms = |path: &str, beside: &str| {
        let files = [(path.into(), format!("{JAM}\n")), (beside.into(), chatter(0..5, "n1"))];
        finding(&cluster::scan(&faults, &files), "a/jam").alarm
    };
    assert!(!alarms("log/anaconda/ks-script.log", "log/messages"));
    assert!(!alarms("anaconda.log", "messages"));
    assert!(alarms("anaconda.log", "syslog"), "the installer writes that too");
    assert!(alarms("new/anaconda.log", "old/messages"));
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
fn the_configuration_in_an_archive_of_the_insights_client_is_checked() {
    let files = [
        ("insights_archive.txt".into(), String::new()),
        ("data/insights_commands/hostname".into(), "n1\n".into()),
        ("data/etc/hosts".into(), "127.0.0.1 localhost\n".into()),
    ];
    assert!(cluster::scan(&BUILTIN, &files).checked.iter().any(|it| it.kind == "HostsEntry"));
}

#[test]
fn the_end_of_a_dispensable_program_is_a_warning_unless_it_was_pasted() {
    let failed = |unit| by("systemd", 59, "n1", &format!("{unit}.service: Failed with result 'exit-code'."));
    let alarms = |log| cluster::scan(&BUILTIN, &sosreport("var/log/messages", log)).alarms().count();
    assert_eq!([alarms(failed("kdump")), alarms(failed("gadget"))], [0, 1]);
    assert_eq!(["modprobe", "gadget"].map(|name| alarms(format!("{name}: FATAL: no sprocket\n"))), [0, 1]);
    assert_eq!(scan(&BUILTIN, failed("kdump")).alarms().count(), 1);
    assert_eq!(cluster::scan(&BUILTIN, &sosreport("var/log/messages", failed("kdump"))).verdict, Inconclusive);
}

#[test]
fn a_host_with_a_failed_unit_is_not_clean_though_that_is_only_a_warning() {
    let verdict = |state: &str| {
        let list = format!("UNIT LOAD ACTIVE SUB DESCRIPTION\ngadget.service loaded {state} Gadget\n");
        let log = ("var/log/messages".into(), chatter(50..60, "n1"));
        cluster::scan(&BUILTIN, &[&sosreport("sos_commands/systemd/systemctl_list-units", list)[..], &[log]].concat())
            .verdict
    };
    assert_eq!(["active running", "failed failed"].map(verdict), [Clean, Inconclusive]);
}

#[test]
fn a_fatal_line_explains_only_the_unit_that_its_log_is_named_after() {
    let is_explained = |path: &str| {
        let failed = by("systemd", 59, "n1", "gadget.service: Failed with result 'exit-code'.");
        let files =
            [&sosreport("var/log/messages", failed)[..], &[(path.into(), "FATAL: no sprocket\n".into())]].concat();
        finding(&cluster::scan(&BUILTIN, &files), "outcome/unit-failed").caused_by.is_some()
    };
    assert_eq!(["var/log/gadget/server.log", "var/log/agent.log"].map(is_explained), [true, false]);
}

#[test]
fn an_error_that_came_only_while_the_collector_ran_is_a_warning() {
    let faults = catalogue(&[("a/jam", &pattern("", JAM))]);
    let alarms = |program, minutes: &[u32]| {
        let log: String = minutes.iter().map(|&minute| by(program, minute, "n1", JAM)).collect();
        finding(&cluster::scan(&faults, &sosreport("var/log/messages", log)), "a/jam").alarm
    };
    assert!(!alarms("gadgetctl", &[61]));
    assert!(alarms("gadgetctl", &[59, 61]), "it began before");
    assert!(alarms("gadgetctl", &[61, 62, 63]), "it keeps coming");
    assert!(alarms("kernel", &[61]));
    let critical = catalogue(&[("a/jam", &pattern("severity = 'critical'", JAM))]);
    assert!(finding(&cluster::scan(&critical, &sosreport("var/log/messages", at(61, "n1", JAM))), "a/jam").alarm);
}
