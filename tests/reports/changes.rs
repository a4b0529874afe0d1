//! What changed, and which of it is put forward as a lead.

use dejabug::Report;

use crate::probe::{BROKE, Probe, line};

const LEADS: &str = "What changed before the first problem (leads, not proven causes)";

fn boot(time: &str, host: &str) -> String {
    format!("{time}+0000 {host} kernel: Linux version 4.18.0-305.el8.x86_64 (builder) #1 SMP\n")
}

fn told(report: &Report) -> Vec<String> {
    let line = |it: &dejabug::report::Change| {
        let (time, file) = (it.time.format("%m-%d %H:%M"), it.evidence.path.rsplit('/').next().unwrap());
        format!("{time} {} {} @{file}:{}", it.host.as_deref().unwrap_or("-"), it.what, it.evidence.line)
    };
    report.changes.iter().map(line).collect()
}

/// A host five hours behind UTC.
fn sosreport(probe: &Probe, packages: &[(&str, &str)]) -> String {
    probe.write("sos/sos_commands/host/hostname", "alpha1\n");
    probe.write("sos/sos_commands/date/date", "Thu Mar  4 06:00:00 EST 2021\n");
    probe.write("sos/sos_commands/date/date_--utc", "Thu Mar  4 11:00:00 UTC 2021\n");
    probe.write("sos/var/log/messages", &line(0, "alpha1", BROKE));
    let lines: Vec<_> = packages.iter().map(|(name, date)| format!("{name}.x86_64   {date}\r\n")).collect();
    probe.write("sos/installed-rpms", &lines.concat());
    probe.path("sos")
}

#[test]
fn packages_of_one_run_are_one_change_in_the_zone_of_their_host() {
    let probe = Probe::new();
    let (old, run) = ("Mon Jun  1 09:00:00 2020", "Thu Mar  4 03:10:02 2021");
    let packages = [("bash-4-1", old), ("acl-2-1", run), ("bc-1-1", run), ("cpio-2-1", run), ("podman-3.0.1-6", run)];
    let case = sosreport(&probe, &packages);
    probe.write("sos/var/log/dnf.rpm.log", "2021-03-04T03:10:03-0500 SUBDEBUG Upgrade: podman-2:3.0.1-6.x86_64\n");
    assert_eq!(
        told(&probe.run(&["--format", "json", &case], "").report()),
        [
            "06-01 14:00 alpha1 Installed or updated: bash 4-1 @installed-rpms:1",
            "03-04 08:10 alpha1 Installed or updated: podman 3.0.1-6, acl 2-1, bc 1-1 and 1 more @installed-rpms:5",
        ]
    );
    for format in ["text", "markdown", "junit", "html"] {
        let out = probe.run(&["--format", format, &case], "").out;
        assert!(out.contains(LEADS) && out.contains("08:10 UTC, 109 minutes before"), "{out}");
        assert_eq!(out.contains("bash"), format == "html", "only the page lists what is long ago: {format}");
    }
    assert!(probe.run(&["--all", &case], "").out.contains("bash"));
}

#[test]
fn the_dates_of_an_image_are_no_changes() {
    let probe = Probe::new();
    let case = sosreport(&probe, &[("rpm-ostree-2020.7-1", "Thu Mar  4 03:10:02 2021")]);
    assert_eq!(probe.run(&["--format", "json", &case], "").report().changes, []);
}

#[test]
fn a_lead_came_shortly_before_the_problem_and_on_its_host() {
    let log = [
        boot("2021-02-20T07:00:00", "alpha1"),
        boot("2021-03-04T08:00:00", "beta2"),
        boot("2021-03-04T09:30:00", "alpha1"),
        line(0, "alpha1", BROKE),
        boot("2021-03-04T10:05:00", "alpha1"),
        line(6, "alpha1", BROKE),
    ];
    let (probe, log) = (Probe::new(), log.concat());
    let text = probe.run(&[], &log).out;
    let leads: Vec<_> = text.split_once(LEADS).unwrap().1.lines().filter(|line| line.contains(" UTC, ")).collect();
    assert!(matches!(leads[..], [only] if only.contains("09:30 UTC, 30 minutes before")), "{text}");

    let count = |flags: &[&str]| probe.run(&[&["--format", "json"], flags].concat(), &log).report().changes.len();
    assert_eq!([count(&[]), count(&["--host", "beta2"]), count(&["--since", "2021-03-04 09:00"])], [4, 1, 2]);
    assert!(!probe.run(&[], &log.replace(BROKE, "all is well")).out.contains("What changed"));
}

#[test]
fn a_journal_s_mark_is_a_boot() {
    let log = [&line(0, "alpha1", "stopping"), "-- Reboot --\n", &line(9, "alpha1", "starting")].concat();
    assert_eq!(
        told(&Probe::new().run(&["--format", "json"], &log).report()),
        ["03-04 10:09 alpha1 Booted at or before this time @-:2"]
    );
}

#[test]
fn a_mark_between_two_hosts_is_no_boot() {
    for (next, boots) in [("beta2", 0), ("localhost", 1), ("alpha1.example.com", 1)] {
        let log = [&line(0, "alpha1", "working"), "-- Reboot --\n", &line(9, next, "working")].concat();
        assert_eq!(Probe::new().run(&["--format", "json"], &log).report().boots.len(), boots, "{next}");
    }
}

#[test]
fn the_status_tells_of_upgrades_pools_and_nodes() {
    let objects = "\
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version}
status:
  history:
  - completionTime: null
    startedTime: '2021-03-04T09:00:00Z'
    state: Partial
    version: 4.7.1
  - completionTime: '2021-02-01T09:40:00Z'
    startedTime: '2021-02-01T09:00:00Z'
    state: Completed
    version: 4.7.0
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: {name: worker}
status:
  conditions:
  - {type: Updated, status: 'False', lastTransitionTime: '2021-03-04T09:50:00Z'}
  - {type: Updating, status: 'True', lastTransitionTime: '2021-03-04T09:50:00Z'}
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: '2021-02-01T09:10:00Z'
  name: alpha1
";
    assert_eq!(
        told(&Probe::new().run(&["--format", "json"], objects).report()),
        [
            "02-01 09:00 - The rollout of release 4.7.0 began @-:11",
            "02-01 09:10 alpha1 A new node joined the cluster @-:26",
            "02-01 09:40 - The rollout of release 4.7.0 was completed @-:10",
            "03-04 09:00 - The rollout of release 4.7.1 began @-:7",
            "03-04 09:50 - Pool worker began to update its nodes @-:21",
        ]
    );
}

#[test]
fn a_yum_log_takes_its_years_from_the_collection_and_the_list_of_packages() {
    let probe = Probe::new();
    let case = sosreport(&probe, &[("acl-2-1", "Sat Mar  2 09:00:00 2019")]);
    let log = "Mar 02 09:00:00 Installed: acl-2-1.x86_64\n\
               Dec 30 10:00:00 Erased: bc-1-1.x86_64\n\
               Mar 04 03:10:02 Updated: 2:docker-1.13.1-94.el7.x86_64\n";
    probe.write("sos/var/log/yum.log", log);
    let changes = probe.run(&["--format", "json", &case], "").report().changes;
    let told: Vec<_> = changes.iter().map(|it| format!("{} {}", it.time.format("%F %R"), it.what)).collect();
    assert_eq!(
        told,
        [
            "2019-03-02 14:00 Installed or updated: acl 2-1",
            "2020-12-30 15:00 Removed: bc 1-1",
            "2021-03-04 08:10 Installed or updated: docker 1.13.1-94.el7",
        ]
    );
    let (commands, log) = (format!("{case}/sos_commands"), format!("{case}/var/log/yum.log"));
    let named = probe.run(&["--format", "json", &commands, &log], "").report().changes;
    assert!(named.iter().any(|it| it.what == "Removed: bc 1-1"), "{named:?}");
}

#[test]
fn a_dpkg_log_tells_what_was_installed_or_removed_in_a_bundle_or_alone() {
    let probe = Probe::new();
    let case = sosreport(&probe, &[]);
    let log = "2021-03-04 03:10:01 startup archives unpack\n\
               2021-03-04 03:10:02 upgrade libc6:amd64 2.31-1 2.31-2\n\
               2021-03-04 03:10:03 install runc:amd64 <none> 1.0.0-1\n\
               2021-03-04 03:10:04 trigproc man-db:amd64 2.9-1 <none>\n\
               2021-03-04 03:10:05 status installed man-db:amd64 2.9-1\n\
               2021-03-04 03:30:00 remove bc:amd64 1.07-2 <none>\n";
    probe.write("sos/var/log/dpkg.log", log);
    probe.write("dpkg.log", log);
    assert_eq!(
        told(&probe.run(&["--format", "json", &case], "").report()),
        [
            "03-04 08:10 alpha1 Installed or updated: runc 1.0.0-1, libc6 2.31-2 @dpkg.log:3",
            "03-04 08:30 alpha1 Removed: bc 1.07-2 @dpkg.log:6",
        ]
    );
    let alone = probe.run(&["--format", "json", &probe.path("dpkg.log")], "").report();
    assert_eq!(told(&alone)[1], "03-04 03:30 - Removed: bc 1.07-2 @dpkg.log:6");
}
