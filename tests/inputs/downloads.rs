//! A file that is not what its name says is a gap with its cause, or is read as what it is.

use dejabug::{Report, Scanner};

use crate::{
    fixture::*,
    support::{PROBE, dejabug, write},
};

const PAGE: &str = "<!DOCTYPE html>\n<html>\n<title>Log in</title>\n</html>\n";

fn log() -> String {
    syslog("2021-01-15T17:00:00+0000", "node1")
}

fn beside_a_log(name: &str, content: impl AsRef<[u8]>) -> Report {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "node2.log", "2021-01-15T17:00:00+0000 node2 gadgetd[410]: loaded\n");
    write(folder.path(), name, content);
    Scanner::new(&PROBE).scan_paths(&[folder.path()])
}

fn garbage(length: usize) -> Vec<u8> {
    (0..length).map(|at| (xxhash_rust::xxh3::xxh3_64(&at.to_le_bytes()) % 32) as u8).collect()
}

#[test]
fn what_is_not_what_it_claims_is_a_gap() {
    let empty_zip = [&b"PK\x05\x06"[..], &[0; 18]].concat();
    let cases: [(&str, Vec<u8>, &str); 14] = [
        ("sosreport.tar.xz", PAGE.into(), "web page"),
        ("messages.gz", PAGE.into(), "web page"),
        ("node1.log", PAGE.into(), "web page"),
        ("logs.tgz", "<?xml version=\"1.0\"?>\n<Error><Code>AccessDenied</Code></Error>".into(), "XML"),
        ("logs.zip", "{\"message\": \"Not Found\"}".into(), "JSON"),
        ("logs.tar", "Unauthorized\n".into(), "short text"),
        ("logs.tar.gz", Vec::new(), "it is empty"),
        ("logs.tar.gz", gzip(tar(&[])), "archive is empty"),
        ("logs.zip", empty_zip, "archive is empty"),
        ("node1.log", log().encode_utf16().flat_map(u16::to_le_bytes).collect(), "not text"),
        ("node1.rtf", format!("{{\\rtf1\\ansi\n{}}}", log()).into(), "rich text"),
        ("case.eml", format!("Subject: logs\nContent-Transfer-Encoding: quoted-printable\n\n{}", log()).into(), "mail"),
        ("node1.txt", ("RTAxMDcg".repeat(9) + "\n").repeat(300).into(), "base64"),
        ("messages.1", garbage(50_000), "not text"),
    ];
    for (name, content, cause) in cases {
        let gaps = beside_a_log(name, content).gaps;
        assert!(
            matches!(&gaps[..], [gap] if gap.path.ends_with(name) && gap.reason.contains(cause)),
            "{name}: {gaps:?}"
        );
    }
}

#[test]
fn a_log_is_read_under_a_false_name_and_below_garbage() {
    let after_a_crash = [garbage(5000), b"\n".into(), log().into()].concat();
    for (name, content) in [("messages.gz", log().into()), ("logs.tar.gz", log().into()), ("messages.1", after_a_crash)]
    {
        assert_eq!(found(&beside_a_log(name, content)).count, 1, "{name}");
    }
}

#[test]
fn what_claims_nothing_is_no_gap() {
    let picture = [b"\x89PNG\r\n\x1a\n".into(), garbage(500)].concat();
    let cases =
        [("index.html", PAGE.into()), ("wtmp", garbage(500)), ("screen.log", picture), ("archive.tar", tar(&[]))];
    for (name, content) in cases {
        assert_eq!(beside_a_log(name, content).gaps, [], "{name}");
    }
}

#[test]
fn debug_says_how_each_file_was_read_or_why_not() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "core", b"\x7fELF\x02\x01\x01");
    write(folder.path(), "pods.txt.gz", gzip(format!("[pod/web/app] {}", log())));
    let told = dejabug(&["--debug", folder.path().to_str().unwrap()], "").err;
    for line in
        ["core: skipped, since it is not text", "pods.txt.gz: read as lines with the prefix of oc logs --prefix"]
    {
        assert!(told.contains(line), "{told}");
    }
}

#[test]
fn a_pipe_among_the_patterns_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = write(folder.path(), "site/other", "").with_file_name("pipe.toml");
    assert!(std::process::Command::new("mkfifo").arg(pipe).status().unwrap().success());
    let ran = dejabug(&["--patterns", folder.path().to_str().unwrap()], log());
    assert!(ran.exit == 2 && ran.err.contains("pipe.toml") && ran.err.contains("not a regular file"), "{}", ran.err);
}
