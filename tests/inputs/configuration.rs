//! Configuration files and certificates: what is quoted of them, whom they speak for, and what damage costs.

use dejabug::{
    Catalogue, Report, Scanner,
    report::{Confidence, GapKind, Verdict},
};
use proptest::prelude::*;

use crate::{
    fixture::scan_files,
    support::{BUILTIN, catalogue, finding, ids, seeded, write},
};

const MASTER: &str = "sos/etc/origin/master/master-config.yaml";
const SECRET: &str = "Zq7neverShown";
const LOGGED: &str = "Jan  7 06:58:43 n1 gadgetd[4]: the gadget is jammed";

fn check(kind: &str, when: &str) -> String {
    format!("[[check]]\nkind = '{kind}'\nwhen = \"{when}\"\n")
}

/// Scans the files, beside what makes `sos/` the sosreport of the host n1.
fn sos(catalogue: &Catalogue, files: &[(&str, &str)]) -> Report {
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

/// A kind, a path, and a file in which `@@` stands for a secret.
const SECRETS: [(&str, &str, &str); 9] = [
    (
        "MasterConfig",
        MASTER,
        "a: 1\nproviders:\n- provider:\n    bindPassword: @@\n    clientSecret: {value: @@}\n    url: ldap://me:@@@l\n",
    ),
    (
        "Inventory",
        "sos/etc/ansible/hosts",
        "[v]\noreg_auth_password=@@\nb=[{'bindPassword': '@@'}]\nusers={'me': '$apr1$@@'}\naws_secret_access_key=@@\n",
    ),
    (
        "UnitFile",
        "sos/etc/systemd/system/a.service",
        "[Service]\nEnvironment=HTTP_PROXY=http://me:@@@p:1 A=me:@@@p\nExecStart=/a --token @@\n",
    ),
    ("EnvironmentFile", "sos/etc/sysconfig/docker", "A=1\nhttps_proxy='http://me:a/@@@p:1'\nOPTIONS='--password=@@'\n"),
    (
        "ContainerdConfig",
        "sos/etc/containerd/config.toml",
        "a = 1\n[configs.r.auth]\npassword = '@@'\nauth = '@@'\nidentitytoken = '@@'\n",
    ),
    ("DockerConfig", "sos/etc/docker/daemon.json", "{\"a\": 1, \"log-opts\": {\"splunk-token\": \"@@\"}}"),
    (
        "StaticPod",
        "sos/etc/kubernetes/manifests/a.yaml",
        "kind: Pod\nenv:\n- name: A_TOKEN\n  value: @@\nargs: [--password, @@]\n",
    ),
    ("FstabEntry", "sos/etc/fstab", "//s/a /a cifs ro,password=@@ 0 0\n"),
    (
        "ConfigFile",
        "sos/etc/a/kubeconfig.yaml",
        "users:\n- user:\n    token: @@\n    client-key-data: @@\nkey: |\n  -----BEGIN PRIVATE KEY-----\n  @@\n",
    ),
];

/// The report of a check that quotes the whole file.
fn quoted(kind: &str, path: &str, text: &str) -> Report {
    let whole = check(kind, "size(self) > 0") + "evidence = 'self'\n";
    sos(&catalogue(&[("a/whole", &whole)]), &[(path, &text.replace("@@", SECRET))])
}

#[test]
fn a_check_that_quotes_a_whole_file_shows_no_secret() {
    for (kind, path, text) in SECRETS {
        let report = quoted(kind, path, text);
        let shown = &finding(&report, "a/whole").evidence[0].text;
        assert!(shown.contains("********") && !format!("{report:?}").contains(SECRET), "{shown}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_file_that_is_cut_off_shows_no_secret(which in 0..SECRETS.len(), end: prop::sample::Index) {
        let (kind, path, text) = SECRETS[which];
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let report = quoted(kind, path, &(lines[..=end.index(lines.len())].concat() + "\t: [{\"\n"));
        prop_assert!(!format!("{report:?}").contains(SECRET), "{:?}", report.findings);
    }
}

#[test]
fn a_secret_that_a_command_printed_is_not_quoted() {
    let mounts = format!("/dev/sda1 on / type xfs (ro,password={SECRET})\n");
    let report = sos(&BUILTIN, &[("sos/sos_commands/filesys/mount_-l", &mounts)]);
    let proof = &finding(&report, "host/mounted-read-only").evidence[0];
    assert_eq!(proof.text, "/dev/sda1 on / type xfs (ro,password=********");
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

#[test]
fn a_pasted_setting_that_sounds_doubtful_does_not_show_its_secret() {
    for line in [
        format!("DB_PASSWORD={SECRET} # not for production"),
        format!(r#"{{"auths":{{"quay.io":{{"auth":"{SECRET}","email":"no one"}}}}}}"#),
    ] {
        let report = Scanner::new(&BUILTIN).scan_reader("paste", format!("# is this it?\n{line}\n").as_bytes());
        assert_eq!(report.verdict, Verdict::Inconclusive, "{line}");
        assert!(!serde_json::to_string(&report).unwrap().contains(SECRET), "{line}");
    }
}

#[test]
fn a_setting_shows_no_secret_as_an_error_as_a_match_or_beside_one() {
    let jammed = catalogue(&[("probe/it", "[[match]]\ntext = 'the gadget is jammed'")]);
    for setting in [
        "DB_PASSWORD=@@",
        "#export API_TOKEN = '@@'",
        "  bindPassword: \"@@\"",
        "- --token=@@",
        "https_proxy=http://me:@@@proxy:3128",
        r#"{ "auths": {"quay.io": {"auth": "@@"}}}"#,
    ] {
        let setting = setting.replacen("@@", SECRET, 1);
        for rest in [" # login failed", " # the gadget is jammed", "\nthe gadget is jammed"] {
            // Only the first is a paste.
            for below in [0, 300] {
                let log = format!("{setting}{rest}\n{}", "all is well\n".repeat(below));
                let report = serde_json::to_string(&Scanner::new(&jammed).scan_reader("it", log.as_bytes())).unwrap();
                assert!(report.contains("********") && !report.contains(SECRET), "{setting}{rest}: {report}");
            }
        }
    }
}

#[test]
fn an_error_that_speaks_of_a_secret_is_quoted_whole() {
    for line in [
        "token: failed to parse",
        r#"{"error":"failed to get token: Unauthorized"}"#,
        r#"level=error msg="sync failed" secret=pull-secret"#,
    ] {
        let report = Scanner::new(&catalogue(&[])).scan_reader("paste", line.as_bytes());
        assert_eq!(report.unexplained[0].evidence[0].text, line);
    }
}
