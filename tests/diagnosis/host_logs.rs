//! A host's own logs, such as `/var/log`. Each rule that silences has a twin that alarms.

use std::ops::Range;

use dejabug::{
    Catalogue, Report,
    report::{
        State::Active,
        Verdict::{self, Alarm, Inconclusive},
    },
};

use crate::{
    cluster::{self, File},
    logs::{JAM, OIL, STALL, at, by, pattern, time},
    support::{BUILTIN, catalogue, finding, scan},
};

const DAY: u32 = 1440;
const FAILED: &str = "gadget.service: Failed with result 'exit-code'.";

fn jam(keys: &str) -> Catalogue {
    catalogue(&[("a/jam", &pattern(keys, JAM))])
}

/// What several programs log in these minutes: too much for a paste.
fn bustle(minutes: Range<u32>) -> String {
    let programs = ["systemd", "crond", "sshd", "chronyd", "rsyslogd"].repeat(21);
    minutes.flat_map(|minute| programs.iter().map(move |program| by(program, minute, "n1", "all is well"))).collect()
}

/// The verdict on these lines, in a log that ends at that minute.
fn verdict(faults: &Catalogue, lines: &str, end: u32) -> Verdict {
    scan(faults, lines.to_owned() + &bustle(end - 1..end + 1)).verdict
}

fn alarms(report: &Report) -> Vec<&str> {
    report.alarms().map(|it| &*it.id).collect()
}

#[test]
fn a_fault_that_its_host_left_behind_for_a_day_is_a_warning_and_a_stop_after_a_week() {
    let once = at(1, "n1", JAM);
    let after = |keys, end| verdict(&jam(keys), &once, end);
    assert_eq!([after("", DAY - 60), after("", DAY + 60)], [Alarm, Inconclusive]);
    assert_eq!([after("fatal = true", 6 * DAY), after("fatal = true", 8 * DAY)], [Alarm, Inconclusive]);
    assert_eq!(after("severity = 'critical'", 8 * DAY), Alarm);
    assert_eq!(verdict(&jam(""), &(once.clone() + &at(2 * DAY, "n1", JAM)), 4 * DAY), Alarm, "it comes that seldom");
    assert_eq!(verdict(&jam(""), &once.replace(" n1 ", " n2 "), 8 * DAY), Alarm, "its own host fell silent");
}

#[test]
fn a_programs_own_log_is_as_old_as_the_systems_log_beside_it_shows() {
    let verdict = |path: &str, end: u32| {
        let files = [(path.into(), format!("{}Z {JAM}\n", time(1))), ("log/messages".into(), bustle(end - 2..end))];
        cluster::scan(&jam(""), &files).verdict
    };
    assert_eq!([verdict("log/gadget/error.log", 2 * DAY), verdict("log/gadget/error.log", 60)], [Inconclusive, Alarm]);
    assert_eq!(verdict("elsewhere/error.log", 2 * DAY), Alarm);
}

#[test]
fn a_programs_fault_in_a_boot_that_ended_is_a_warning() {
    let kernel = by("kernel", 20, "n1", "Linux version 5.14.0-1.el9.x86_64 (mockbuild@example.com) #1 SMP");
    for boot in [kernel, "-- Reboot --\n".to_owned() + &by("systemd", 20, "n1", "Reached target Paths.")] {
        let after = |before: String, since: &str, end| verdict(&jam("fatal = true"), &(before + &boot + since), end);
        assert_eq!(after(at(1, "n1", JAM), "", 60), Inconclusive, "{boot}");
        assert_eq!(after(at(1, "n1", JAM), "", 25), Alarm, "the boot is young");
        assert_eq!(after(at(1, "n1", JAM), &at(21, "n1", JAM), 120), Alarm, "it came again");
        assert_eq!(after(by("kernel", 19, "n1", JAM), "", 60), Alarm, "it may be why the host went down");
    }
}

#[test]
fn a_failed_unit_is_a_warning_once_it_has_spoken_again_and_systemd_tells_of_no_new_failure() {
    let after = |later: String, end| verdict(&BUILTIN, &(by("systemd", 1, "n1", FAILED) + &later), end);
    let back = || at(2, "n1", "listening");
    assert_eq!([after(back(), 60), after(back(), 8)], [Inconclusive, Alarm]);
    assert_eq!(after(back() + &by("systemd", 3, "n1", FAILED), 60), Alarm, "it failed again");
    assert_eq!(after(at(1, "n1", "giving up"), 60), Alarm, "those are its last words");
    let session = by("systemd", 1, "n1", "vsftpd.service: Failed with result 'exit-code'.")
        + &by("vsftpd", 2, "n1", "session closed");
    assert_eq!(verdict(&BUILTIN, &session, 60), Alarm, "a session outlives its server");
}

#[test]
fn a_programs_end_is_a_warning_where_systemd_lists_no_unit_of_it_as_failed() {
    let verdict = |unit: &str, minute| {
        let list = format!("{unit}.service loaded failed failed A unit\n1 loaded units listed.\n");
        let list: File = ("sos_commands/systemd/systemctl_list-units_--failed".into(), list);
        let files = cluster::sosreport("var/log/messages", at(minute, "n1", JAM) + &bustle(59..61));
        cluster::scan(&jam("outcome = true\nfatal = true"), &[&files[..], &[list]].concat()).verdict
    };
    assert_eq!([verdict("other", 5), verdict("gadget", 5), verdict("other", 58)], [Inconclusive, Alarm, Alarm]);
}

#[test]
fn a_routine_error_that_has_come_now_and_then_for_days_is_a_warning() {
    let hourly = |hours: u32| (0..=hours).map(|hour| at(hour * 60, "n1", JAM)).collect::<String>();
    let routine = jam("routine = true");
    assert_eq!(verdict(&routine, &hourly(48), 2 * DAY + 5), Inconclusive);
    assert_eq!(verdict(&routine, &hourly(48), 2 * DAY + 1), Alarm, "it is being logged just now");
    assert_eq!(verdict(&routine, &hourly(5), 305), Alarm, "it is new");
    assert_eq!(verdict(&jam(""), &hourly(48), 2 * DAY + 5), Alarm, "healthy hosts do not log it");
}

#[test]
fn a_line_with_no_time_is_a_warning_once_it_is_buried_in_one_of_a_hosts_logs() {
    let verdict = |keys, path: &str, below| {
        let transcript = format!("{JAM}\n{}", "Unpacking a package\n".repeat(below));
        cluster::scan(&jam(keys), &[(path.into(), transcript), ("log/messages".into(), bustle(0..2))]).verdict
    };
    assert_eq!([verdict("", "log/apt/term.log", 60), verdict("", "log/apt/term.log.2", 0)], [Inconclusive; 2]);
    assert_eq!(verdict("", "log/apt/term.log", 5), Alarm, "it is among the last lines");
    assert_eq!(verdict("", "install/term.log", 60), Alarm, "it is no host's log");
    let beside = [("app.log".into(), format!("{JAM}\n{}", "waiting\n".repeat(60))), ("messages".into(), bustle(0..2))];
    assert_eq!(cluster::scan(&jam(""), &beside).verdict, Alarm, "someone put the two together");
    assert_eq!(verdict("severity = 'critical'", "log/apt/term.log", 60), Alarm);
}

#[test]
fn a_vendors_agent_alarms_only_in_its_own_log() {
    let complaints = |program| by(program, 1, "n1", JAM).repeat(201);
    assert_eq!(verdict(&jam(""), &complaints("amazon-ssm-agent"), 2), Inconclusive);
    assert_eq!(verdict(&jam(""), &complaints("gadgetd"), 2), Alarm);
    assert_eq!(scan(&jam(""), complaints("amazon-ssm-agent")).verdict, Alarm);
}

#[test]
fn the_zone_and_year_that_one_of_a_hosts_logs_gives_hold_for_the_others() {
    let line = |minute: u32, rest: &str| format!("Jan  7 03:{minute:02}:00 n1 {rest}\n");
    let dated = |minute| line(minute, &format!("webd[4]: {}Z served", time(minute)));
    let messages = dated(1) + &dated(2) + &line(3, &format!("kernel: {JAM}"));
    let secure = line(4, "sshd[5]: session opened") + &line(5, "sshd[5]: session closed");
    let report = cluster::scan(&jam(""), &[("messages".into(), messages), ("secure".into(), secure)]);
    assert_eq!(report.last.unwrap().to_rfc3339(), "2021-01-07T00:05:00+00:00");
    assert_eq!(finding(&report, "a/jam").state, Active);
}

#[test]
fn a_fault_that_brought_nothing_down_comes_after_one_that_did() {
    let order = |[cause, keys]: [&str; 2], stop: &str| {
        let (oil, stall) = (pattern(keys, OIL), pattern("outcome = true", STALL));
        let cause = &format!("explains = ['a/stall']\n{cause}");
        let faults = catalogue(&[("a/jam", &pattern(cause, JAM)), ("a/oil", &oil), ("a/stall", &stall)]);
        let log = by("other", 1, "n1", OIL).repeat(5) + &at(1, "n1", JAM) + stop + &bustle(1..3);
        alarms(&scan(&faults, log)).join(" ")
    };
    let stop = at(1, "n1", STALL);
    assert_eq!(order(["", ""], ""), "a/oil a/jam");
    assert_eq!(order(["", ""], &stop), "a/jam a/stall a/oil");
    assert_eq!(order(["", "severity = 'critical'"], &stop), "a/oil a/jam a/stall");
    assert_eq!(order(["routine = true", ""], &stop), "a/oil a/jam a/stall");
    assert_eq!(order(["routine = true"; 2], &stop), "a/jam a/stall a/oil");
}
