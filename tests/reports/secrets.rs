//! A setting's secret reaches no output, wherever in free text it stands.

use crate::{
    FORMATS,
    probe::{BROKE, Probe, line},
};

const SECRET: &str = "Zq7neverShown";

/// `@@` stands for the secret.
const IN_A_LINE: [&str; 11] = [
    "run --client-secret=0f8f-@@ now",
    "with keydata=@@",
    "env DB_PASSWORD=@@ gadgetd",
    "mount -o ro,password=@@ /a",
    "oc login --token @@ -v",
    "args: ['--password', '@@']",
    r#"sent {"user": "me", "bindPassword": "@@"}"#,
    r#"with {"name":"API_TOKEN","value":"@@"}"#,
    "EnvVar{Name:DB_PASSWORD,Value:@@,ValueFrom:nil,}",
    "through http://me:@@@proxy:3128",
    "mount -o name=admin,secret=@@",
];
const OVER_LINES: [&str; 10] = [
    "DB_PASSWORD=@@",
    "bindpw @@",
    "- name: DB_PASSWORD\n  value: @@",
    "- name: DB_PASSWORD\n  value: @@\n- name: MODE",
    "  name: MODE\n- value: @@\n  name: API_TOKEN",
    "  \"name\": \"API_TOKEN\",\n  \"value\": \"@@\"",
    "password: |\n  @@",
    "- --password\n- @@",
    "- --password\n- @@\n- --verbose",
    "-----BEGIN PRIVATE KEY-----\n@@@@@@@@@@\n@@==\n-----END PRIVATE KEY-----",
];

#[track_caller]
fn assert_hidden(probe: &Probe, flags: &[&str], log: &str) {
    let ran = probe.run(flags, &log.replace("@@", SECRET));
    assert!(ran.out.contains(BROKE) && !(ran.out.clone() + &ran.err).contains(SECRET), "{flags:?}: {}", ran.out);
}

#[test]
fn a_secret_in_the_middle_of_a_line_is_not_shown() {
    let probe = Probe::new();
    for setting in IN_A_LINE {
        let message = format!("{BROKE} after {setting}");
        for log in [format!("{message}\n"), line(0, "alpha1", setting) + &line(1, "alpha1", &message)] {
            for flags in [&["--format=json"][..], &["--format=json", "--redact"], &["--records"]] {
                assert_hidden(&probe, flags, &log);
            }
        }
    }
}

#[test]
fn a_secret_beside_a_match_is_not_shown() {
    let probe = Probe::new();
    for setting in OVER_LINES {
        let log = format!("starting\n{setting}\n{BROKE}\n{setting}\n");
        for flags in [&["--format=json"][..], &["--records"], &["--records", "--finding=probe/*", "-C1"]] {
            assert_hidden(&probe, flags, &log);
        }
    }
}

#[test]
fn no_format_shows_a_secret_that_a_pattern_captures() {
    let pattern = format!("title = 'At {{url}}'\ninstance = ['url']\n[[match]]\nregex = '{BROKE} at (?<url>\\S+)'");
    let probe = Probe::with(&[("probe/it", &pattern)]);
    for format in FORMATS {
        assert_hidden(&probe, &["--format", format], &line(0, "alpha1", &format!("{BROKE} at http://me:@@@proxy/")));
    }
}

#[test]
fn grep_finds_a_secret_without_showing_it() {
    let flags = ["--records", "--format=json", "--grep"];
    let log = format!("DB_PASSWORD={SECRET} # {BROKE}\n");
    let found = |regex| {
        serde_json::from_str::<dejabug::report::Evidence>(&Probe::new().run(&[&flags[..], &[regex]].concat(), &log).out)
            .unwrap()
    };
    assert_eq!((found(SECRET).text, found(SECRET).highlight), (format!("DB_PASSWORD=******** # {BROKE}"), None));
    assert_eq!(found("the gadget").highlight, Some([23, 33]));
}

#[test]
fn what_only_looks_like_a_secret_is_shown() {
    let lines = [
        "- name: MODE",
        "  value: strict",
        "me : TTY=pts/0 ; PWD=/root ; USER=root",
        "cannot mount secret=shop/web-tls",
        r#"SetUp failed for volume "pull-secret" : secret "pull-secret" not found"#,
        "Using --password via the CLI is insecure",
        "GET https://api:6443/users/jo@example.com",
        r#"FLAG: --anonymous-auth="true""#,
        r#"facts {"USER": "root", "PWD": "/root"}"#,
        r#"  "passwd": ["#,
        "started with --anonymous-auth=false",
        &"0123456789abcdef".repeat(4),
        "done",
    ];
    let out = Probe::new().run(&["--records"], &(lines.join("\n") + "\n")).out;
    assert!(lines.iter().all(|line| out.contains(line.trim())), "{out}");
}
