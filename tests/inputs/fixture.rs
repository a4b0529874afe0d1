//! Builds bundles, and reads what the probe found in them.

use std::io::Write;

use dejabug::{
    Catalogue, Report, Scanner,
    internals::{self, Options},
    report::Finding,
};

use crate::support::{PHRASE, PROBE, finding, scan};

pub type Files<'a> = [(&'a str, Vec<u8>)];

#[track_caller]
pub fn probe(log: impl AsRef<[u8]>) -> Finding {
    found(&scan(&PROBE, log))
}

/// The probe's finding, in a report with no gaps.
#[track_caller]
pub fn found(report: &Report) -> Finding {
    assert!(report.gaps.is_empty(), "{:?}", report.gaps);
    finding(report, "probe/it").clone()
}

pub fn scan_with(options: Options, log: impl AsRef<[u8]>) -> Report {
    internals::scanner(&PROBE, options).scan_reader("log", log.as_ref())
}

pub fn scan_files(catalogue: &Catalogue, files: &Files) -> Report {
    Scanner::new(catalogue).threads(1).scan_reader("case.tar", &tar(files)[..])
}

pub fn syslog(time: &str, host: &str) -> String {
    format!("{time} {host} gadgetd[410]: {PHRASE}\n")
}

/// The phrase as a JSON or Go string.
pub fn quoted() -> String {
    serde_json::to_string(PHRASE).unwrap()
}

/// As a field of CSV.
pub fn cell(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// How many records no pattern took.
pub fn unexplained(report: &Report) -> u64 {
    report.unexplained.iter().map(|group| group.count).sum()
}

pub fn lines(finding: &Finding) -> Vec<u64> {
    let mut lines: Vec<u64> = finding.evidence.iter().map(|evidence| evidence.line).collect();
    lines.sort_unstable();
    lines
}

/// The number of the first line that holds the words.
pub fn line_of(log: impl AsRef<[u8]>, words: &str) -> u64 {
    String::from_utf8_lossy(log.as_ref()).lines().position(|line| line.contains(words)).unwrap() as u64 + 1
}

#[track_caller]
pub fn span(finding: &Finding) -> [String; 2] {
    [finding.first, finding.last].map(|time| time.unwrap().naive_utc().to_string())
}

pub fn hosts(finding: &Finding) -> Vec<&str> {
    let mut hosts: Vec<&str> = finding.hosts.iter().map(String::as_str).collect();
    hosts.sort_unstable();
    hosts
}

pub fn tar(files: &Files) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, name, &content[..]).unwrap();
    }
    archive.into_inner().unwrap()
}

pub fn gzip(plain: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(plain.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn xz(plain: impl AsRef<[u8]>) -> Vec<u8> {
    liblzma::encode_all(plain.as_ref(), 0).unwrap()
}

pub fn zstd(plain: impl AsRef<[u8]>) -> Vec<u8> {
    zstd::encode_all(plain.as_ref(), 1).unwrap()
}
