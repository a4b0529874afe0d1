//! `dejabug [PATH]...`, the main job.

use std::{
    io::{self, IsTerminal},
    num::NonZero,
    path::PathBuf,
    sync::Arc,
};

use super::{
    earlier,
    follow::{self, Live},
    records,
};
use crate::{
    cli::{
        console::{
            output::{self, Destination},
            progress,
        },
        exit::{CommandResult, Exit},
        flags::{CatalogueFlags, ScanFlags},
        rerun,
    },
    pipeline::{options::Options, scanner::Scanner},
    redact::Redactor,
    render::{Format, View, terminal},
    report::{Report, Verdict},
};

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders and archives of one case; "-" or none for standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The report's format [default: from the extension of -o, else text]
    #[arg(long)]
    pub format: Option<Format>,
    /// Write the report to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// In text and Markdown, also list past findings and noise in full
    #[arg(long)]
    all: bool,
    /// Alarm only on what is not in this earlier JSON report or bundle, and list the facts that differ
    #[arg(long, value_name = "REPORT.json|BUNDLE")]
    baseline: Option<PathBuf>,
    /// Say which of the JSON reports in this folder had the same findings and errors
    #[arg(long, value_name = "DIR")]
    history: Option<PathBuf>,
    /// Replace host names, addresses and secrets with stand-ins
    #[arg(long)]
    redact: bool,
    /// Go on reading as the input grows, and print findings as they come
    #[arg(short, long)]
    follow: bool,
    /// Say on standard error how each file was read, and why a pattern that matched was dropped
    #[arg(long)]
    pub debug: bool,
    /// How many threads to use [default: one for each core]
    #[arg(short = 'j', long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    records: records::Flags,
    #[command(flatten)]
    catalogue: CatalogueFlags,
    #[command(flatten)]
    scan: ScanFlags,
}

/// Scans the paths as one case, and writes its report.
pub fn run(mut args: Args, given: &clap::ArgMatches) -> CommandResult {
    if args.paths.is_empty() {
        args.paths.push("-".into());
    }
    let destination = Destination::new(args.output.as_deref(), &args.paths)?;
    let format = args.format.or_else(|| Format::of_file(args.output.as_ref()?)).unwrap_or(Format::Text);
    let catalogue = args.catalogue.load()?;
    let options = Options { is_redacted: args.redact, ..args.scan.options(&catalogue, args.threads)? };
    if args.records.records {
        let output = records::Output { destination: &destination, format, is_redacted: args.redact };
        return records::run(&args.records, &args.paths, &catalogue, options, &output);
    }
    let mut scanner = Scanner::with_options(&catalogue, options);
    args.history.as_deref().map(earlier::check_history).transpose()?;
    if let Some(path) = &args.baseline {
        scanner.options.baseline = Some(Arc::new(earlier::baseline(path, &scanner)?));
    }

    let mut redactor = args.redact.then(Redactor::default);
    let live = args.follow.then(|| Live::beside(format, &destination));
    let mut report = if let Some(live) = live {
        follow::run(&scanner, &args.paths, live, redactor.as_mut())?
    } else {
        progress::show(&args.paths, &scanner.options.progress, || scanner.scan_last_paths(&args.paths))
    };
    if let Some(folder) = &args.history {
        earlier::recall(&mut report, &catalogue, folder, args.output.as_deref());
    }
    let report = redactor.map(|mut redactor| redactor.redact(&report)).unwrap_or(report);
    // A redacted report would have stand-ins for its paths.
    let records_command = (!args.redact).then(|| rerun::records_command(given));
    let view = View {
        records_command: records_command.as_deref(),
        width: destination.width(),
        all: args.all,
        fail_on_unexplained: args.scan.fail_on_unexplained,
    };
    destination.write(&if live == Some(Live::Json) {
        terminal::follow::json_summary(&report)
    } else {
        format.render(&report, view)
    })?;

    // On a terminal the text report has just said so.
    if format != Format::Text || destination.is_file() || !io::stdout().is_terminal() {
        output::tell_gaps_of(&report);
    }
    let exit = exit(&report, args.scan.fail_on_unexplained);
    // Freeing a large catalogue piece by piece only delays the exit.
    std::mem::forget(scanner);
    std::mem::forget(catalogue);
    Ok(exit)
}

fn exit(report: &Report, fail_on_unexplained: bool) -> Exit {
    match report.verdict {
        _ if !report.gaps.is_empty() => Exit::Trouble,
        Verdict::Alarm => Exit::Alarm,
        Verdict::Inconclusive if fail_on_unexplained => Exit::Alarm,
        Verdict::Inconclusive | Verdict::Clean => Exit::Fine,
    }
}
