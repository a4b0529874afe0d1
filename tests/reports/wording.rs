//! What the text says is true, and is said once.

use crate::{
    probe::{BROKE, Probe, SLOW, line},
    support::dejabug,
};

#[test]
fn what_was_not_there_to_check_is_said_once() {
    for ready in ["True", "False"] {
        let node = format!(
            "apiVersion: v1\nkind: Node\nmetadata:\n  name: n1\nstatus:\n  conditions:\n  - type: Ready\n    status: '{ready}'\n"
        );
        let pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n  namespace: b\nstatus:\n  phase: Succeeded\n";
        for format in ["text", "md", "html"] {
            let out = dejabug(&["--format", format], format!("{node}---\n{pod}")).out;
            assert_eq!(out.contains("cluster") && out.contains("own status"), ready == "True", "{out}");
            assert_eq!(out.split_whitespace().collect::<String>().matches("Nottheretocheck").count(), 1, "{out}");
        }
    }
}

#[test]
fn a_log_with_times_is_not_said_to_have_none() {
    let out = Probe::new().run(&[], &format!("{}\n{BROKE}\n", line(0, "alpha1", "started"))).out;
    assert!(out.contains("2021-03-04 10:00:00") && out.contains("once; it was logged with no time"), "{out}");
}

#[test]
fn a_brief_finding_is_placed_by_its_files_own_name() {
    let probe = Probe::new();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let log = line(0, "alpha1", BROKE) + &line(1, "alpha1", SLOW);
    let (mut tar, mut header) = (tar::Builder::new(&mut packed), tar::Header::new_gnu());
    header.set_size(log.len() as u64);
    tar.append_data(&mut header, "gadgetd.log", log.as_bytes()).unwrap();
    tar.into_inner().unwrap();
    let path = probe.write("the-case-of-the-gadgets/var/logs/gadgetd.log.tar.gz", "");
    std::fs::write(&path, packed.finish().unwrap()).unwrap();
    let out = probe.run(&[&path], "").out;
    assert!(out.contains("; once; …/var/logs/gadgetd.log:2\n"), "{out}");
}

#[test]
fn an_error_that_is_all_root_is_given_once() {
    let error = "the sprocket of the seventh wheel failed to turn when the lever on the left was pulled down as far as it would go";
    let log = line(0, "alpha1", BROKE) + &line(1, "alpha1", &format!("E0304 10:01:00.000000 1 a.go:1] {error}"));
    let out = Probe::new().run(&[], &log).out;
    assert!(out.contains(&format!("1× {error}\n")) && !out.contains("root:"), "{out}");
}

#[test]
fn a_mistyped_command_is_named() {
    for (word, hint) in [("explian", "`explain`?"), ("search", "`patterns search`?"), ("scan", "needs no command")] {
        let ran = dejabug(&[word, "samples/healthy.log"], "");
        assert!(ran.exit == 2 && ran.err.contains(hint), "{}", ran.err);
    }
    assert!(!dejabug(&["missing.log"], "").err.contains("command"));
}
