//! Compares a whole diagnosis with what ripgrep and `wc -l` take only to count lines, and journalctl to print them.
//!
//! `cargo bench --bench peers [-- LOG]`. With no log it generates three: a usual one, one in which every line is an
//! error, and a binary journal, for which it needs `systemd-journal-remote`. `DEJABUG` names another binary to measure.

mod support;

use std::{
    error::Error,
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

const SIZE: usize = 300 << 20;
/// Enough to fill a journal file.
const JOURNAL_TEXT: usize = 36 << 20;
const JOURNAL_WRITER: &str = "/lib/systemd/systemd-journal-remote";
const ROUNDS: usize = 5;

fn binary() -> String {
    std::env::var("DEJABUG").unwrap_or_else(|_| env!("CARGO_BIN_EXE_dejabug").into())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let regexes = folder.path().join("regexes");
    fs::write(&regexes, Command::new(binary()).args(["patterns", "export"]).output()?.stdout)?;
    if let Some(log) = std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        return compare(&log, Path::new(&log), &regexes);
    }
    for (name, error_every) in [("One line in 30 an error", 30), ("Every line an error", 1)] {
        let log = folder.path().join("generated.log");
        fs::write(&log, support::log(SIZE, error_every))?;
        compare(name, &log, &regexes)?;
    }
    let journal = write_journal(folder.path()).map_err(|error| format!("{JOURNAL_WRITER}: {error}"))?;
    compare("A binary journal", &journal, &regexes)
}

/// Has systemd write it, so that it is laid out as a real one is. Gives the largest of the files that it rotates.
fn write_journal(folder: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let (export, journal) = (folder.join("generated.export"), folder.join("generated.journal"));
    let mut out = BufWriter::new(File::create(&export)?);
    for (number, line) in (0_u64..).zip(support::log(JOURNAL_TEXT, 30).lines()) {
        let (time, node) = (1_610_000_000_000_000 + number * 10_000, number % 4);
        let message = line.split_once("]: ").or_else(|| line.split_once("Z ")).map_or(line, |(_, message)| message);
        writeln!(out, "__REALTIME_TIMESTAMP={time}\n__MONOTONIC_TIMESTAMP={}\n_BOOT_ID={:032x}", number + 1, 1)?;
        writeln!(out, "_HOSTNAME=node{node}\n_SYSTEMD_UNIT=kubelet.service\nSYSLOG_IDENTIFIER=kubelet\n_PID=1410")?;
        writeln!(out, "_TRANSPORT=stdout\nPRIORITY=6\nMESSAGE={message}\n")?;
    }
    out.flush()?;
    let written = Command::new(JOURNAL_WRITER).arg("--output").arg(journal).arg(export).output()?;
    if !written.status.success() {
        return Err(String::from_utf8_lossy(&written.stderr).into());
    }
    let journals = fs::read_dir(folder)?.flatten().filter(|file| is_journal(&file.path()));
    let largest = journals.max_by_key(|file| file.metadata().map_or(0, |it| it.len()));
    Ok(largest.ok_or("it wrote nothing")?.path())
}

fn is_journal(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "journal")
}

fn compare(name: &str, log: &Path, regexes: &Path) -> Result<(), Box<dyn Error>> {
    let megabytes = log.metadata().map_err(|error| format!("{}: {error}", log.display()))?.len() as f64 / 1e6;
    let regexes = regexes.to_string_lossy();
    let binary = binary();
    let (alone, shared) = ([&binary, "-j1"], [binary.as_str()]);
    let ripgrep = ["rg", "--no-config", "-ac", "--no-unicode", "--dfa-size-limit", "2G", "-f", &regexes];
    let mut commands: Vec<(&str, &[&str])> = vec![("dejabug, one thread", &alone), ("dejabug, every core", &shared)];
    if is_journal(log) {
        commands.push(("journalctl", &["journalctl", "--no-pager", "--file"]));
    } else {
        commands.extend([("ripgrep", &ripgrep[..]), ("wc -l", &["wc", "-l"])]);
    }
    println!("{name}, {megabytes:.0} MB");
    let mut ours = None;
    for (label, command) in commands {
        let mut times = (0..ROUNDS).map(|_| seconds(command, log)).collect::<Result<Vec<_>, _>>()?;
        times.sort_by(f64::total_cmp);
        let median = times[ROUNDS / 2];
        println!(
            "  {label:20} {median:7.3} s {:7.0} MB/s {:6.2} times the first",
            megabytes / median,
            median / *ours.get_or_insert(median)
        );
    }
    Ok(())
}

fn seconds(command: &[&str], log: &Path) -> Result<f64, String> {
    let start = Instant::now();
    let status = Command::new(command[0]).args(&command[1..]).arg(log).stdout(Stdio::null()).status();
    match status.map_err(|error| format!("{}: {error}", command[0]))?.code() {
        Some(0 | 1) => Ok(start.elapsed().as_secs_f64()),
        code => Err(format!("{} failed with {code:?}", command[0])),
    }
}
