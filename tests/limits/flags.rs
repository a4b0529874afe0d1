//! Each limit refuses by the name of its flag, and that flag raises it.

use dejabug::report::GapKind;

use crate::{
    logs::{assert_gap, filler, probe_count, probed, syslog},
    packing::{self, gzip, xz_with_dictionary, zstd_with_window},
    support::{PHRASE, PROBE, dejabug, matching, pattern_file, scan, write},
};

#[track_caller]
fn refuses_until_raised(input: &[u8], flag: &str, low: u32, high: u32) {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "probe/it.toml", pattern_file(&matching(PHRASE)));
    let patterns = folder.path().to_str().unwrap();
    let run =
        |value| dejabug(&["--no-builtin", "--patterns", patterns, "--format=json", &format!("{flag}={value}")], input);
    let (refused, raised) = (run(low), run(high));
    assert_gap(&refused.report(), GapKind::Limit, "", flag);
    assert_eq!((refused.exit, probe_count(&refused.report())), (2, 0));
    assert_eq!((raised.exit, probe_count(&raised.report())), (1, 1), "{:?}", raised.report().gaps);
}

#[test]
fn depth() {
    let nested = (0..17).fold(probed().into_bytes(), |inner, _| gzip(&inner));
    assert_gap(&scan(&PROBE, &nested), GapKind::Limit, "log", "more than 16 deep");
    refuses_until_raised(&nested, "--max-depth", 16, 17);
}

#[test]
fn members_count_across_nested_archives() {
    for pack in [packing::tar, packing::zip] {
        let inner = pack(&[("a.log", b"quiet\n"), ("b.log", probed().as_bytes())]);
        refuses_until_raised(&pack(&[("inner", &inner)]), "--max-members", 2, 3);
    }
}

#[test]
fn decoder_memory() {
    refuses_until_raised(&xz_with_dictionary(probed().as_bytes(), 4 << 20), "--max-decoder-memory", 2, 4);
    refuses_until_raised(&zstd_with_window(probed().as_bytes(), 4 << 20), "--max-decoder-memory", 2, 4);
}

#[test]
fn nested_decoders_share_their_memory() {
    for compress in [xz_with_dictionary, zstd_with_window] {
        let nested = (0..4).fold(probed().into_bytes(), |inner, _| compress(&inner, 4 << 20));
        refuses_until_raised(&nested, "--max-decoder-memory", 8, 32);
    }
}

/// A sosreport of rotated logs, inside an upload, all packed with `xz -9`.
#[test]
fn the_largest_preset_fits_three_deep() {
    let nested = (0..3).fold(probed().into_bytes(), |inner, _| xz_with_dictionary(&inner, 64 << 20));
    assert_eq!(probe_count(&scan(&PROBE, nested)), 1);
}

#[test]
fn document_size() {
    let padding = "a".repeat(3 << 19);
    let event = serde_json::json!({ "apiVersion": "v1", "kind": "Event", "metadata": { "uid": padding }, "type": "Warning", "message": PHRASE });
    let yaml = format!("kind: Event\nmetadata:\n  uid: {padding}\ntype: Warning\nmessage: {PHRASE}\n");
    let export = format!("__REALTIME_TIMESTAMP=1610002723000000\nOTHER={padding}\nMESSAGE={PHRASE}\n\n");
    for input in [event.to_string(), yaml, export] {
        refuses_until_raised(input.as_bytes(), "--max-document-size", 1, 2);
    }
}

#[test]
fn items_in_a_document() {
    let conditions = "{},".repeat(220_000);
    let event = format!(
        r#"{{"apiVersion": "v1", "kind": "Event", "metadata": {{}}, "status": {{"conditions": [{conditions}{{}}]}}, "type": "Warning", "message": {PHRASE:?}}}"#
    );
    refuses_until_raised(event.as_bytes(), "--max-document-size", 64, 128);
}

#[test]
fn fact_files_are_one_document() {
    let packages = "widget-1.0-1.x86_64\n".repeat(30_000);
    let archive = packing::tar(&["a/installed-rpms", "b/installed-rpms"].map(|name| (name, packages.as_bytes())));
    let ran = dejabug(&["--format=json", "--max-document-size=1"], archive);
    assert_gap(&ran.report(), GapKind::Limit, "b/installed-rpms", "--max-document-size");
}

#[test]
fn a_long_package_log_gives_its_last_change_or_is_a_gap_and_is_still_searched() {
    let status = "2021-01-07 05:00:00 status half-configured widget:amd64 1.0\n".repeat(160_000);
    let log = format!("{status}2021-01-07 06:00:00 upgrade gadget:amd64 1.0 2.0\n{}", probed());
    let archive = packing::tar(&[("var/log/dpkg.log", log.as_bytes())]);
    let whole = dejabug::Scanner::new(&PROBE).scan_reader("log", &archive[..]);
    assert!(whole.complete && whole.changes.iter().any(|it| it.what.contains("gadget")), "{:?}", whole.changes);

    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "probe/it.toml", pattern_file(&matching(PHRASE)));
    let flags =
        ["--no-builtin", "--patterns", folder.path().to_str().unwrap(), "--format=json", "--max-document-size=1"];
    let cut = dejabug(&flags, archive).report();
    assert_gap(&cut, GapKind::Limit, "dpkg.log", "--max-document-size");
    assert_eq!((probe_count(&cut), cut.changes.len()), (1, 0));
}

/// The first 256 MiB are free, so this expands into a member that is skipped, not searched.
#[test]
fn expansion() {
    let header = packing::tar_header("._skipped", tar::EntryType::Regular, 300 << 20);
    let rest = packing::tar(&[("last.log", probed().as_bytes())]);
    let parts =
        [packing::zstd(header.as_bytes()), packing::zstd(&vec![b'a'; 1 << 20]).repeat(300), packing::zstd(&rest)];
    refuses_until_raised(&parts.concat(), "--max-expansion", 100, 100_000);
}

#[test]
fn a_log_that_compresses_a_thousandfold_is_read_past_the_free_allowance() {
    let repeated = syslog(0, "node1", &"still waiting ".repeat(500)).repeat(148);
    let block = packing::zstd((filler(30) + &repeated).as_bytes());
    let bytes = [block.repeat(270), packing::zstd(probed().as_bytes())].concat();
    let report = dejabug::Scanner::new(&PROBE).scan_reader("log", &bytes[..]);
    assert_eq!((probe_count(&report), &report.gaps), (1, &vec![]));
    assert!(report.totals.bytes > 256 << 20 && report.totals.bytes / bytes.len() as u64 > 1000, "{}", bytes.len());
}

#[test]
fn regex_size() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "probe/it.toml", pattern_file("[[match]]\nregex = 'gadget (?:x{500}){0,500}'"));
    let args = ["--no-builtin", "--patterns", folder.path().to_str().unwrap()];
    let refused = dejabug(&args, probed());
    assert!(refused.exit == 2 && refused.err.contains("--max-regex-size"), "{}", refused.err);
    assert_eq!(dejabug(&[&args[..], &["--max-regex-size=10000000"]].concat(), probed()).exit, 1);
}
