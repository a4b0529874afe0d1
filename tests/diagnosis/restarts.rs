//! A runtime's list of containers, alone and in `minikube logs`. Each rule that silences has a twin that alarms.

use dejabug::{
    Catalogue,
    report::{
        State::Past,
        Verdict::{self, Alarm, Clean, Inconclusive},
    },
};

use crate::{
    cluster::{self, sosreport},
    logs::{JAM, by, chatter, pattern},
    support::{BUILTIN, catalogue, finding, scan},
};

const LOOP: &str = "outcome/container-crash-loop";

/// The run's number is its id and its attempt.
fn row(run: u8, container: &str, age: &str, state: &str) -> String {
    format!("{run:012}a   0b6c1d2e3f4a5   {age} ago   {state}   {container}   {run}   77c1aa02b3d4e   web-0\n")
}

fn table(rows: &[String]) -> String {
    format!("CONTAINER   IMAGE   CREATED   STATE   NAME   ATTEMPT   POD ID   POD\n{}\n\n", rows.concat())
}

/// The logs of CoreDNS's runs 3 and 4, where the later has this age and state.
fn minikube(earlier_age: &str, (age, state): (&str, &str), logs: [&str; 2]) -> String {
    let rows = [row(4, "coredns", age, state), row(3, "coredns", earlier_age, "Exited")];
    let [earlier, later] =
        [(3, logs[0]), (4, logs[1])].map(|(run, log)| format!("==> coredns [{run:012}] <==\n{log}\n\n\n"));
    format!("==> container status <==\n{}{earlier}{later}==> kubelet <==\n{}", table(&rows), chatter(0..250, "n1"))
}

fn verdict(faults: &Catalogue, log: String) -> Verdict {
    scan(faults, log).verdict
}

#[test]
fn a_container_whose_last_of_several_runs_has_just_ended_is_looping() {
    let loops = |rows: &[String]| scan(&BUILTIN, table(rows)).alarms().any(|it| it.id == LOOP);
    let ended = || row(7, "app", "44 seconds", "Exited");
    assert!(loops(&[ended()]));
    assert!(loops(&[ended(), row(0, "proxy", "2 hours", "Running")]));
    assert!(!loops(&[row(8, "app", "20 seconds", "Running"), ended()]));
    assert!(!loops(&[row(6, "main", "40 seconds", "Running"), ended()]), "it was an init container");
    assert!(!loops(&[row(0, "app", "44 seconds", "Exited")]), "it was a job");
    assert!(!loops(&[row(7, "app", "3 months", "Exited")]));
}

#[test]
fn a_crash_is_past_once_the_next_run_has_lasted_and_a_warning_once_that_has_outlived_it() {
    let faults = catalogue(&[("a/jam", &pattern("fatal = true", JAM))]);
    let after = |earlier, later| verdict(&faults, minikube(earlier, later, [JAM, "serving"]));
    assert_eq!(after("15 minutes", ("14 minutes", "Running")), Clean);
    assert_eq!(after("4 minutes", ("3 minutes", "Running")), Inconclusive);
    assert_eq!(after("About a minute", ("20 seconds", "Running")), Alarm);
    assert_eq!(after("9 minutes", ("3 minutes", "Running")), Alarm, "the earlier run lasted longer");
    assert_eq!(after("3 hours", ("3 minutes", "Running")), Alarm);
    assert_eq!(after("15 minutes", ("14 minutes", "Exited")), Alarm);
    assert_eq!(verdict(&faults, minikube("15 minutes", ("14 minutes", "Running"), [JAM, JAM])), Alarm);
}

#[test]
fn an_error_that_a_long_run_did_not_die_of_is_a_warning_once_it_is_restarted() {
    let faults = catalogue(&[("a/jam", &pattern("", JAM))]);
    let with = |later| verdict(&faults, minikube("3 hours", ("20 seconds", "Running"), [JAM, later]));
    assert_eq!([with("serving"), with(JAM)], [Inconclusive, Alarm]);
}

#[test]
fn a_routine_error_with_no_time_is_a_warning_if_its_container_runs_on_without_it() {
    let faults = catalogue(&[("a/jam", &pattern("routine = true", JAM))]);
    let with = |state, rest: &str| {
        let log = format!("{JAM}\n{JAM}\n{JAM}{rest}");
        verdict(&faults, minikube("3 hours", ("5 minutes", state), ["serving", &log]))
    };
    let more = "\nserving".repeat(3);
    assert_eq!([with("Running", &more), with("Running", ""), with("Exited", &more)], [Inconclusive, Alarm, Alarm]);
    let after_an_hour = |times| {
        verdict(
            &faults,
            minikube("3 hours", ("About an hour", "Running"), ["serving", &[JAM].repeat(times).join("\n")]),
        )
    };
    assert_eq!([after_an_hour(3), after_an_hour(9)], [Inconclusive, Alarm]);
}

#[test]
fn a_routine_error_of_minikubes_etcd_is_a_warning_only_while_its_node_is_ready() {
    let faults = catalogue(&[("a/jam", &pattern("routine = true", JAM))]);
    let alarms = |ready: &str| {
        let time = "Thu, 07 Jan 2021 00:00:00 +0000";
        let node = format!(
            "Name: n1\nRoles: worker\nTaints: <none>\nConditions:\n  Ready {ready} {time} {time} Kubelet fine\n"
        );
        let (dns, etcd) =
            ("==> coredns [000000000004] <==\nserving\n", format!("==> etcd [000000000005] <==\n{JAM}\n"));
        finding(&scan(&faults, format!("{dns}==> describe nodes <==\n{node}\n==> dmesg <==\n{etcd}")), "a/jam").alarm
    };
    assert_eq!(["True", "False"].map(alarms), [false, true]);
}

#[test]
fn the_kubelets_back_off_is_over_once_the_container_has_stayed_up() {
    let alarms = |age| {
        let words = "back-off 10s restarting failed container=coredns pod=web-0_shop(0f1e)";
        let log = minikube("4 minutes", (age, "Running"), ["serving"; 2]) + &by("kubelet", 249, "n1", words);
        finding(&scan(&BUILTIN, log), LOOP).alarm
    };
    assert_eq!([alarms("3 minutes"), alarms("20 seconds")], [false, true]);
}

#[test]
fn a_sosreports_list_tells_which_of_its_containers_logs_are_of_earlier_runs() {
    let faults = catalogue(&[("a/jam", &pattern("", JAM))]);
    let is_past = |run: u8| {
        let list = table(&[row(4, "app", "2 hours", "Running"), row(3, "app", "3 hours", "Exited")]);
        let log = (format!("sos_commands/crio/containers/logs/crictl_logs_-t_{run:012}a"), format!("{JAM}\n"));
        let files = [&sosreport("sos_commands/crio/crictl_ps_-a", list)[..], &[log]].concat();
        finding(&cluster::scan(&faults, &files), "a/jam").state == Past
    };
    assert_eq!([is_past(3), is_past(4)], [true, false]);
}
