//! `-o`.

use std::{
    fs::{self, File, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    process::Command,
};

use crate::{
    probe::{BROKE, Probe, line},
    support::{BINARY, dejabug, sample},
};

#[test]
fn the_extension_picks_the_format_unless_one_is_named() {
    let probe = Probe::new();
    let opening = |name: &str, flags: &[&str]| {
        let ran = probe.run(&[&["-o", &probe.path(name)], flags].concat(), BROKE);
        assert_eq!((ran.exit, &*ran.out), (1, ""));
        fs::read_to_string(probe.path(name)).unwrap()
    };
    let cases =
        [("a.json", "{"), ("a.md", "# "), ("a.HTML", "<!DOCTYPE"), ("a.xml", "<?xml"), ("a.txt", "standard input")];
    for (name, start) in cases {
        assert!(opening(name, &[]).starts_with(start), "{name}");
    }
    assert!(opening("b.html", &["--format", "json"]).starts_with('{'));
}

#[test]
fn an_input_is_never_overwritten() {
    let probe = Probe::new();
    let (log, link) = (probe.write("case/node.log", BROKE), probe.path("link"));
    symlink(&log, &link).unwrap();
    for (input, output) in [(&log, &log), (&log, &link), (&link, &log), (&probe.path("case"), &log)] {
        let ran = probe.run(&[input, "-o", output], "");
        assert!(ran.exit == 2 && ran.err.contains("would overwrite"), "{input} -o {output}");
    }
    let redirected = Command::new(BINARY).args(["-o", &log]).stdin(File::open(&log).unwrap()).output().unwrap();
    assert_eq!(redirected.status.code(), Some(2));
    assert_eq!(fs::read_to_string(log).unwrap(), BROKE);
}

#[test]
fn a_report_in_the_scanned_folder_is_replaced_and_not_read() {
    for name in ["report.txt", "report.json", "report.md", "report.html", "report.xml"] {
        let probe = Probe::new();
        probe.write("case/node.log", BROKE);
        let (case, output) = (probe.path("case"), probe.path(&format!("case/{name}")));
        let write = || (probe.run(&[&case, "-o", &output], "").exit, fs::read_to_string(&output).unwrap());
        assert_eq!(write(), write(), "{name}");
    }
}

#[test]
fn nothing_that_we_print_is_evidence() {
    let case = sample("sandbox-pull/node.log").to_string_lossy().into_owned();
    let log = fs::read_to_string(&case).unwrap();
    let commands: [&[&str]; 5] = [
        &["--all"],
        &["--follow"],
        &["--follow", "--format", "json"],
        &["fleet", &case],
        &["fleet", &case, "--format", "json"],
    ];
    let mut printed: Vec<String> = commands.iter().map(|flags| dejabug(flags, &log).out).collect();
    let coloured = Command::new(BINARY).arg(&case).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap();
    printed.extend([String::from_utf8(coloured.stdout).unwrap(), printed[0].replace('\n', "\r\n")]);
    for text in printed {
        let probe = Probe::new();
        probe.write("case/before-the-fix.txt", &text);
        probe.write("case/node.log", &line(0, "node1", "started"));
        let report = dejabug(&[&probe.path("case"), "--format", "json"], "").report();
        assert_eq!((report.totals.files, report.findings.len()), (1, 0), "{text}");
    }
}

#[test]
fn a_format_given_as_the_file_is_refused_with_a_hint() {
    for word in ["json", "yaml", "html"] {
        let ran = Probe::new().run(&["-o", word], BROKE);
        assert!(ran.exit == 2 && ran.err.contains("--format"), "{word}");
    }
}

#[test]
fn a_failed_write_leaves_the_earlier_file() {
    let probe = Probe::new();
    let output = probe.write("out/report.html", "earlier");
    // A limit on file size stands in for a full disk.
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh", BINARY, "-o", &output]);
    let ran = limited.arg(sample("sandbox-pull")).output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&ran.stderr).contains("cannot write"));
    assert_eq!(fs::read_to_string(output).unwrap(), "earlier");
    assert_eq!(fs::read_dir(probe.path("out")).unwrap().count(), 1);
}

#[test]
fn a_replaced_file_keeps_its_mode() {
    let probe = Probe::new();
    let output = probe.write("report.md", "earlier");
    for mode in [0o600, 0o666] {
        fs::set_permissions(&output, Permissions::from_mode(mode)).unwrap();
        assert_eq!(probe.run(&["-o", &output], BROKE).exit, 1);
        assert_eq!(fs::metadata(&output).unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn a_log_that_opens_somewhat_like_a_report_is_never_overwritten() {
    let probe = Probe::new();
    for opening in ["# journalctl -b | tee /root/dejabug/n1.log", "<85>sudo: dejabug", "{\n  \"schema\": \"v2\"\n}"] {
        let (log, content) = (probe.path("n1.log"), format!("{opening}\n{BROKE}"));
        fs::write(&log, &content).unwrap();
        let ran = probe.run(&[&probe.path(""), "-o", &log], "");
        assert_eq!((ran.exit, fs::read_to_string(&log).unwrap()), (2, content));
    }
}

#[test]
fn gaps_past_the_first_ten_are_counted_on_standard_error() {
    let missing: Vec<String> = (0..13).map(|at| format!("no-such-log-{at}")).collect();
    for command in ["--records", "--format=json", "fleet"] {
        let ran = dejabug(&Vec::from_iter([command].into_iter().chain(missing.iter().map(String::as_str))), "");
        assert_eq!((ran.exit, ran.err.lines().last()), (2, Some("error: 3 more could not be read")), "{command}");
    }
}
