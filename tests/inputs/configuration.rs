//! Configuration files and certificates: what is quoted of them, whom they speak for, and what damage costs.

use dejabug::{
    Catalogue, Report, Scanner,
    report::{Confidence, GapKind, Verdict},
};

use crate::{
    fixture::scan_files,
    support::{BUILTIN, catalogue, finding, ids, write},
};

pub const MASTER: &str = "sos/etc/origin/master/master-config.yaml";
const LOGGED: &str = "Jan  7 06:58:43 n1 gadgetd[4]: the gadget is jammed";

pub fn check(kind: &str, when: &str) -> String {
    format!("[[check]]\nkind = '{kind}'\nwhen = \"{when}\"\n")
}

/// Scans the files, beside what makes `sos/` the sosreport of the host n1.
pub fn sos(catalogue: &Catalogue, files: &[(&str, &str)]) -> Report {
    let own =
        [("sos/sos_commands/host/hostname", "n1\n"), ("sos/var/log/cron", "Jan  7 06:00:00 n1 crond[4]: started\n")];
    let files: Vec<_> = own.iter().chain(files).map(|(path, text)| (*path, text.as_bytes().to_vec())).collect();
    scan_files(catalogue, &files)
}

#[test]
fn the_deciding_line_is_quoted_however_the_file_was_saved_or_masked() {
    let catalogue = catalogue(&[("a/format", &check("MasterConfig", "self.imageConfig.format == 'old'"))]);
    for first in ["a: 1", "bindPassword:\"********\"", "token: *******", "\u{feff}a: 1"] {
        for end in ["\n", "\r\n"] {
            let report = sos(&catalogue, &[(MASTER, &[first, "imageConfig:", "  format: 'old'", ""].join(end))]);
            let proof = &finding(&report, "a/format").evidence[0];
            assert_eq!(
                (proof.line, proof.text.as_str(), report.complete),
                (3, "imageConfig.format: old", true),
                "{first}"
            );
        }
    }
}

#[test]
fn damage_costs_one_file_and_is_a_gap_only_where_a_check_needs_it() {
    let files = [("sos/etc/docker/daemon.json", "{\"debug\": tru"), ("sos/etc/os-release", "ID=rhel\n")];
    let release = check("OsRelease", "self.ID == 'rhel'");
    assert!(sos(&catalogue(&[("a/release", &release)]), &files).complete);
    let report =
        sos(&catalogue(&[("a/release", &release), ("a/debug", &check("DockerConfig", "!has(self.bip)"))]), &files);
    let gaps: Vec<_> = report.gaps.iter().map(|gap| (gap.path.as_str(), gap.kind)).collect();
    assert_eq!(
        (ids(&report), gaps),
        (vec!["a/release"], vec![("case.tar!sos/etc/docker/daemon.json", GapKind::Damaged)])
    );
}

#[test]
fn a_site_can_check_any_file_under_etc() {
    let when = "self.filePath == '/etc/gadget/gadget.conf' && self.main.speed == 'fast'";
    let files = [("sos/etc/gadget/gadget.conf", "[main]\n#speed = slow\nspeed = fast\n"), ("sos/etc/other.json", "{")];
    let report = sos(&catalogue(&[("a/speed", &check("ConfigFile", when))]), &files);
    assert_eq!((finding(&report, "a/speed").evidence[0].line, report.complete), (3, true));
}

#[test]
fn a_file_settles_a_bug_only_for_its_own_host() {
    let bug = "kind = 'bug'\nrefines = ['a/fault']\n[[match]]\ntext = 'the gadget is jammed'\n\
        [[support]]\ncheck = { kind = 'OsRelease', when = \"self.ID == 'old'\" }\n\
        [[exclude]]\ncheck = { kind = 'OsRelease', when = \"self.ID == 'new'\" }\n\
        [[bug]]\nid = 'gadget#1'\nurl = 'https://example.com/1'\n";
    let catalogue = catalogue(&[("a/bug", bug), ("a/fault", "[[match]]\ntext = 'gadget is jammed'\n")]);
    for (log, release, expected) in [
        (LOGGED, "ID=old", ("a/bug", Confidence::Confirmed)),
        (LOGGED, "ID=new", ("a/fault", Confidence::Likely)),
        (LOGGED, "", ("a/bug", Confidence::Likely)),
        (&LOGGED.replace("n1", "n2"), "ID=new", ("a/bug", Confidence::Likely)),
        (&LOGGED.replace("n1", "n2"), "ID=old", ("a/bug", Confidence::Likely)),
        ("the gadget is jammed", "ID=new", ("a/bug", Confidence::Likely)),
    ] {
        let report = sos(&catalogue, &[("sent.log", log), ("sos/etc/os-release", release)]);
        let [found] = &report.findings[..] else { panic!("{:?}", ids(&report)) };
        assert_eq!((found.id.as_str(), found.confidence), expected, "{log}, {release}");
        let is_quoted = found.evidence.iter().any(|it| it.text == "ID: old");
        assert_eq!((found.alarm, is_quoted), (true, expected.1 == Confidence::Confirmed));
    }
}

#[test]
fn sound_settings_alone_are_read_and_show_nothing_to_be_well() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(folder.path(), "etc/docker/daemon.json", "{\"log-driver\": \"json-file\"}\n");
    let named = Scanner::new(&BUILTIN).scan_paths(&[file]);
    assert_eq!((named.verdict, named.gaps.len(), named.totals.files), (Verdict::Inconclusive, 0, 1));
    let walked = Scanner::new(&BUILTIN).scan_paths(&[folder.path()]);
    assert_eq!(walked.gaps[0].reason, "it holds settings or certificates, but no log lines");
}
