//! A secret in a setting reaches no report, whatever quotes it.

use dejabug::{Report, Scanner, report::Verdict};
use proptest::prelude::*;

use crate::{
    configuration::{MASTER, check, sos},
    support::{BUILTIN, catalogue, finding, seeded},
};

const SECRET: &str = "Zq7neverShown";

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
