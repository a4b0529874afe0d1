//! An Ansible log of several runs. Each rule that silences has a twin that alarms.

use std::sync::LazyLock;

use dejabug::{
    Catalogue,
    report::{
        State::{self, Active, Past},
        Verdict::{self, Alarm, Inconclusive},
    },
};

use crate::{
    logs::{JAM, STALL, pattern, time},
    support::{BUILTIN, catalogue, finding, scan},
};

static FAULTS: LazyLock<Catalogue> =
    LazyLock::new(|| catalogue(&[("a/jam", &pattern("severity = 'critical'", JAM)), ("a/stall", &pattern("", STALL))]));

/// A run of one task as `log_path` has it, which fails with the message if there is one.
fn run(minute: u32, play: &str, host: &str, failure: Option<&str>) -> String {
    let result =
        failure.map_or(format!("ok: [{host}]"), |it| format!("fatal: [{host}]: FAILED! => {{\"msg\": \"{it}\"}}"));
    let recap = format!("{host} : ok=1 changed=0 unreachable=0 failed={} rescued=0", u8::from(failure.is_some()));
    let lines =
        [format!("PLAY [{play}] ***"), format!("TASK [step {minute}] ***"), result, "PLAY RECAP ***".into(), recap];
    let time = time(minute).replace('T', " ");
    (0..).zip(lines).map(|(second, line)| format!("{}{second},000 p={minute}1 u=me |  {line}\n", &time[..18])).collect()
}

#[track_caller]
fn state_after(play: &str, later: String) -> State {
    finding(&scan(&FAULTS, run(1, play, "n1", Some(JAM)) + &later), "a/jam").state
}

#[test]
fn a_good_run_of_the_same_play_clears_a_task_that_is_gone() {
    assert_eq!(state_after("Set up", run(5, "Set up", "n1", None)), Past);
    assert_eq!(state_after("Set up", run(5, "Set up", "n2", None)), Active);
    assert_eq!(state_after("Set up", run(5, "Tear down", "n1", None)), Active);
    assert_eq!(state_after("Set up", run(5, "Set up", "n1", Some(STALL))), Active);
    assert_eq!(state_after("all", run(5, "all", "n1", None)), Active, "many playbooks have such a play");
}

/// The verdict on a failure on `n1` and what follows it, with the reason for its state.
fn outcome_after(play: &str, later: String) -> (Verdict, String) {
    let report = scan(&FAULTS, run(1, play, "n1", Some(JAM)) + &later);
    let jam = finding(&report, "a/jam");
    assert_ne!(jam.state, Past);
    (if jam.alarm { Alarm } else { report.verdict }, jam.instances[0].state_reason.clone())
}

#[track_caller]
fn assert_left_behind(play: &str, later: String, fate: &str) {
    let (verdict, reason) = outcome_after(play, later);
    assert!(verdict == Inconclusive && reason.contains(fate), "{verdict:?}: {reason}");
}

#[test]
fn a_failure_is_a_warning_a_day_later_if_another_run_has_gone_well() {
    assert_left_behind("Set up", run(1500, "Tear down", "n1", None), "n1 has only passed other plays");
    assert_eq!(state_after("Set up", run(1400, "Tear down", "n1", None)), Active);
    assert_left_behind("Set up", run(1500, "Tear down", "n2", None), "n1 was never tried again");
    assert_eq!(state_after("Set up", run(1500, "Tear down", "n1", Some(STALL))), Active);
    let again = run(1500, "Set up", "n1", Some(JAM)).replace("step 1500", "step 1");
    assert_eq!(outcome_after("Set up", run(5, "Tear down", "n1", None) + &again).0, Alarm);
}

#[test]
fn a_play_that_goes_well_on_other_hosts_a_day_later_leaves_a_warning_that_names_the_host() {
    let elsewhere = || run(1500, "all", "n2", None);
    assert_left_behind("all", elsewhere(), "n1 was never tried again");
    assert_left_behind("all", run(5, "all", "n1", Some(JAM)).replace("step 5", "step 1") + &elsewhere(), "n1");
    let (_, reason) = outcome_after("all", run(5, "all", "n1", Some(STALL)) + &elsewhere());
    assert!(reason.contains("the last run on n1 failed too"), "{reason}");
    assert_eq!(state_after("all", run(1400, "all", "n2", None)), Active);
    assert_eq!(state_after("all", run(1500, "all", "n2", Some(STALL))), Active);
    let again = run(1501, "all", "n1", Some(JAM)).replace("step 1501", "step 1");
    assert_eq!(outcome_after("all", elsewhere() + &again).0, Alarm);
}

#[test]
fn three_runs_later_a_failure_is_a_warning_if_the_last_went_well() {
    let runs = |count: u32, host| (2..2 + count).map(|minute| run(minute, "Tear down", host, None)).collect::<String>();
    assert_left_behind("Set up", runs(3, "n1"), "n1 has only passed other plays");
    assert_eq!(state_after("Set up", runs(2, "n1")), Active);
    assert_eq!(outcome_after("Set up", runs(3, "n2")).0, Alarm, "they share neither its host nor its play");
    assert_eq!(state_after("Set up", runs(3, "n1") + &run(9, "Tear down", "n2", Some(STALL))), Active);
    let again = run(9, "Set up", "n1", Some(JAM)).replace("step 9", "step 1");
    assert_eq!(outcome_after("Set up", runs(3, "n1") + &again).0, Alarm);
}

#[test]
fn what_a_task_printed_before_a_failure_is_left_behind_with_it() {
    let log = |runs| {
        let recap = |failed| format!("PLAY RECAP ***\nn1 : ok=1 changed=0 unreachable=0 failed={failed} rescued=0\n");
        let failed = format!(
            "PLAY [Set up] ***\nTASK [debug] ***\nok: [n1] => {{\"msg\": \"{JAM}\"}}\nTASK [Give up] ***\n\
             fatal: [n1]: FAILED! => {{\"msg\": \"see above\"}}\n"
        );
        failed + &recap(1) + &format!("PLAY [Tear down] ***\nTASK [Wipe it] ***\nok: [n1]\n{}", recap(0)).repeat(runs)
    };
    assert_eq!([0, 3].map(|runs| scan(&FAULTS, log(runs)).verdict), [Alarm, Inconclusive]);
}

#[test]
fn an_error_outside_any_task_that_ends_the_log_comes_before_an_earlier_commands_failure() {
    let line = |minute, text: String| format!("{},000 p={minute} u=me |  {text}\n", time(minute).replace('T', " "));
    let failure = line(1, "n1 | FAILED! => {\"msg\": \"you must install the sshpass program\"}".into());
    let error = line(2, "ERROR! 'task' is not a valid attribute for a Play".into());
    let log = line(0, "n1 | SUCCESS => {}".into()).repeat(200) + &failure + &error;
    assert_eq!(scan(&BUILTIN, log).findings[0].id, "ansible/playbook-invalid");
}

#[test]
fn a_single_command_that_failed_is_a_warning_once_a_playbook_has_been_run() {
    let failed = |minute| {
        format!("{},000 p={minute} u=me |  n1 | FAILED! => {{\"msg\": \"{JAM}\"}}\n", time(minute).replace('T', " "))
    };
    let playbook = || run(2, "Tear down", "n2", None);
    assert_eq!(scan(&FAULTS, failed(1) + &playbook()).verdict, Inconclusive);
    assert_eq!(scan(&FAULTS, failed(1)).verdict, Alarm);
    assert_eq!(scan(&FAULTS, failed(1) + &playbook() + &failed(3)).verdict, Alarm);
}

#[test]
fn a_good_run_that_stops_short_of_the_failed_task_leaves_a_warning() {
    let run = |tasks: &[&str], failure: &str| {
        let passed: String = tasks.iter().map(|task| format!("TASK [{task}] ***\nok: [n1]\n")).collect();
        let row = format!("n1 : ok=1 changed=0 unreachable=0 failed={} rescued=0", u8::from(!failure.is_empty()));
        format!("PLAY [Set up] ***\n{passed}{failure}PLAY RECAP ***\n{row}\n")
    };
    let failed = run(&["Copy it"], &format!("TASK [Start it] ***\nfatal: [n1]: FAILED! => {{\"msg\": \"{JAM}\"}}\n"));
    let after = |tasks| finding(&scan(&FAULTS, failed.clone() + &run(tasks, "")), "a/jam").clone();
    let (short, whole) = (after(&["Copy it"]), after(&["Copy it", "Launch it"]));
    assert_eq!([short.state, whole.state], [State::Unknown, Past]);
    assert!(!short.alarm && short.instances[0].state_reason.contains("without running the task"));
}

#[test]
fn in_a_log_path_the_banners_that_cowsay_drew_go_with_the_results_below() {
    let drawn = |log: String| {
        let draw = |line: &str| match line.split_once("|  ") {
            Some((prefix, banner)) if banner.ends_with('*') => {
                format!("{prefix}|  ____\n< {} >\n ----\n", banner.trim_end_matches([' ', '*']))
            }
            _ => format!("{line}\n"),
        };
        finding(&scan(&FAULTS, log.lines().map(draw).collect::<String>()), "a/jam").clone()
    };
    let failed = run(1, "Set up", "n1", Some(JAM));
    assert_eq!(drawn(failed.clone()).evidence[0].task.as_deref(), Some("step 1"));
    assert_eq!(drawn(failed.clone() + &run(5, "Set up", "n1", None)).state, Past);
    assert_eq!(drawn(failed + &run(5, "Tear down", "n1", None)).state, Active);
}

#[test]
fn a_play_with_no_name_is_known_by_the_task_before_the_failure() {
    let tasks =
        |before| format!("PLAY [all] ***\nTASK [Gathering Facts] ***\nok: [n1]\nTASK [{before}] ***\nok: [n1]\n");
    let recap = |failed| format!("PLAY RECAP ***\nn1 : ok=2 changed=0 unreachable=0 failed={failed} rescued=0\n");
    let failure = format!("TASK [Start it] ***\nfatal: [n1]: FAILED! => {{\"msg\": \"{JAM}\"}}\n");
    for (first, second, expected) in
        [("Copy it", "Copy it", Past), ("Copy it", "Wipe it", Active), ("copy", "copy", Active)]
    {
        let log = tasks(first) + &failure + &recap(1) + &tasks(second) + "TASK [Launch it] ***\nok: [n1]\n" + &recap(0);
        assert_eq!(finding(&scan(&FAULTS, log), "a/jam").state, expected, "{first}, {second}");
    }
}

#[test]
fn banners_that_cowsay_drew_are_banners() {
    let banner = |text| format!(" ________\n< {text} >\n --------\n        \\   ^__^\n\n");
    let opening = banner("PLAY [Set up]") + &banner("TASK [Start it]");
    let recap =
        |failed| banner("PLAY RECAP") + &format!("n1 : ok=1 changed=0 unreachable=0 failed={failed} rescued=0\n");
    let failed = format!("{opening}fatal: [n1]: FAILED! => {{\"msg\": \"{JAM}\"}}\n{}", recap(1));
    let jam = |log: &str| finding(&scan(&FAULTS, log), "a/jam").clone();
    assert_eq!((jam(&failed).state, jam(&failed).evidence[0].task.as_deref()), (Active, Some("Start it")));
    assert_eq!(jam(&format!("{failed}{opening}ok: [n1]\n{}", recap(0))).state, Past);
}

#[test]
fn a_mistyped_command_is_history_once_another_has_gone_well() {
    let mistyped = |minute| format!("{},000 p=7 u=me |  ERROR! the playbook: {JAM}\n", time(minute).replace('T', " "));
    assert_eq!(finding(&scan(&FAULTS, mistyped(1) + &run(2, "one", "n1", None)), "a/jam").state, Past);
    assert_eq!(finding(&scan(&FAULTS, run(2, "one", "n1", None) + &mistyped(3)), "a/jam").state, Active);
    let report = scan(&FAULTS, mistyped(1) + &run(2, "one", "n1", Some(STALL)));
    assert_eq!(report.alarms().map(|it| &*it.id).collect::<Vec<_>>(), ["a/stall"]);
    assert_eq!(finding(&report, "a/jam").state, State::Unknown);
    let cut_off: String = run(0, "one", "n1", None).split_inclusive('\n').take(3).collect();
    assert_eq!(finding(&scan(&FAULTS, cut_off.clone() + &mistyped(1)), "a/jam").state, Active);
    for error in [mistyped(1), mistyped(1).replace("ERROR! ", "")] {
        let log = cut_off.clone() + &error + &run(2, "one", "n1", None);
        assert_eq!(finding(&scan(&FAULTS, log), "a/jam").state, Past, "{error}");
    }
    let by_another_tool =
        format!("ERROR {JAM}\nPLAY [one] ***\nPLAY RECAP ***\nn1 : ok=1 changed=0 unreachable=0 failed=0\n");
    assert!(finding(&scan(&FAULTS, by_another_tool), "a/jam").alarm);
}

#[test]
fn the_failure_of_the_last_run_comes_first() {
    for (earlier, later, first) in [(JAM, STALL, "a/stall"), (STALL, JAM, "a/jam")] {
        let report = scan(&FAULTS, run(1, "one", "n1", Some(earlier)) + &run(2, "two", "n1", Some(later)));
        assert_eq!((&*report.findings[0].id, report.alarms().count()), (first, 2));
    }
}

#[test]
fn a_task_that_a_good_run_ignores_or_renames_is_mended_and_one_that_it_skips_is_in_doubt() {
    let run = |task: &str, result: &str, failed: u8| {
        let recap = format!("PLAY RECAP ***\nn1 : ok=1 changed=0 unreachable=0 failed={failed} rescued=0\n");
        format!("PLAY [all] ***\nTASK [{task}] ***\n{result}\n{recap}")
    };
    let failure = format!("fatal: [n1]: FAILED! => {{\"msg\": \"{JAM}\"}}");
    for (later, expected) in [
        (run("Stop it", "skipping: [n1]", 0), State::Unknown),
        (run("Stop it", &format!("{failure}\n...ignoring"), 0), Past),
        (run("Stop it", &failure, 1), Active),
        (run("Stop it", "skipping: [n1]", 1), Active),
        (run("Wipe it", "skipping: [n1]", 0), Active),
    ] {
        assert_eq!(finding(&scan(&FAULTS, run("Stop it", &failure, 1) + &later), "a/jam").state, expected, "{later}");
    }
    for (renamed, expected) in [("php : Halt it", Past), ("sql : Halt it", Active)] {
        let log = run("php : Stop it", &failure, 1) + &run(renamed, "ok: [n1]", 0);
        assert_eq!(finding(&scan(&FAULTS, log), "a/jam").state, expected, "{renamed}");
    }
}

#[test]
fn a_run_that_reached_no_host_is_a_warning_once_its_play_has_gone_well() {
    let row =
        |host: &str, unreachable: u8| format!("{host} : ok=0 changed=0 unreachable={unreachable} failed=0 rescued=0\n");
    let run = |play: &str, lost: Option<&str>, reached: Option<&str>| {
        let failure = lost.map(|host| format!("fatal: [{host}]: UNREACHABLE! => {{\"msg\": \"{JAM}\"}}\n"));
        let results = failure.unwrap_or_default() + &reached.map(|host| format!("ok: [{host}]\n")).unwrap_or_default();
        let rows: String = lost.map(|host| row(host, 1)).into_iter().chain(reached.map(|host| row(host, 0))).collect();
        format!("PLAY [{play}] ***\nTASK [Gathering Facts] ***\n{results}PLAY RECAP ***\n{rows}")
    };
    let state = |log: String| finding(&scan(&FAULTS, log), "a/jam").state;
    let false_start = || run("vpn", Some("me@n0"), None);
    assert_eq!(scan(&FAULTS, false_start() + &run("vpn", None, Some("me@n1"))).verdict, Inconclusive);
    assert_eq!(state(false_start() + &run("web", None, Some("me@n1"))), Active);
    assert_eq!(state(false_start() + &run("vpn", Some("me@n0"), Some("me@n1"))), Active);
    assert_eq!(state(run("vpn", Some("n0"), Some("n1")) + &run("vpn", None, Some("n1"))), Active, "n0 was left out");
}

#[test]
fn the_output_that_ansible_1_prints_below_a_failure_belongs_to_it() {
    let failed = format!("TASK: [Start it] ***\nfailed: [n1] => {{\"rc\": 1}}\nstderr: {JAM}\n");
    let recap = |failed| format!("PLAY RECAP ***\nn1 : ok=1 changed=0 unreachable=0 failed={failed}\n");
    assert_eq!(finding(&scan(&FAULTS, format!("{failed}...ignoring\n{}", recap(0))), "a/jam").state, Past);
    assert_eq!(finding(&scan(&FAULTS, failed + &recap(1)), "a/jam").state, Active);
}

#[test]
fn a_host_that_could_not_be_reached_is_back_once_it_answers_a_later_command() {
    let command =
        |minute, result: &str| format!("{},000 p={minute} u=me |  {result}\n", time(minute).replace('T', " "));
    let lost = |minute| command(minute, &format!("n1 | UNREACHABLE! => {{\"msg\": \"{JAM}\"}}"));
    let alarms = |later: String| finding(&scan(&FAULTS, lost(1) + &later), "a/jam").alarm;
    assert!(!alarms(command(2, "n1 | SUCCESS => {}")));
    assert_eq!(finding(&scan(&FAULTS, lost(1) + &run(2, "Tear down", "n1", None)), "a/jam").state, Past);
    assert!(alarms(command(2, "n2 | SUCCESS => {}")));
    let delegated = run(2, "Tear down", "n1", None).replace("[n1]", "[n1 -> localhost]");
    assert_eq!(scan(&FAULTS, lost(1) + &delegated).verdict, Inconclusive, "it ran elsewhere");
    assert!(alarms(command(2, "n1 | SUCCESS => {}") + &lost(3)));
}
