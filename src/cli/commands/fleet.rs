//! `dejabug fleet [--reports DIR] [BUNDLE]...`.

use std::{
    io::{self, IsTerminal},
    num::NonZero,
    path::{Path, PathBuf},
};

use crate::{
    cli::{
        console::{
            output::{self, Destination},
            progress,
        },
        exit::{CommandResult, Exit},
        flags::{CatalogueFlags, ScanFlags},
    },
    fleet::{
        self,
        store::{self, Store},
        summary::Summary,
    },
    pipeline::scanner::Scanner,
    render::{
        self, View,
        fleet::{Format, phrases},
    },
};

/// As much as the main thread has, since nested archives are read by recursion.
const STACK_SIZE: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Archives, folders or files, each its own case; with none, the saved reports are summarised
    #[arg(value_name = "BUNDLE", required_unless_present = "reports")]
    bundles: Vec<PathBuf>,
    /// Keep a JSON report for each bundle here, and reuse those that still hold
    #[arg(long, value_name = "DIR")]
    reports: Option<PathBuf>,
    /// The summary's format [default: from the extension of -o, else text]
    #[arg(long)]
    format: Option<Format>,
    /// Write the summary to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// In text, list every finding with all of its bundles
    #[arg(long)]
    all: bool,
    /// How many bundles to scan at once [default: one for each core]
    #[arg(short = 'j', long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    catalogue: CatalogueFlags,
    #[command(flatten)]
    scan: ScanFlags,
}

/// Sweeps the bundles, or recalls their saved reports, and writes the summary.
pub fn run(args: &Args) -> CommandResult {
    if args.bundles.iter().any(|bundle| bundle == Path::new("-")) {
        return Err("fleet takes paths, not standard input; `dejabug -` scans a pipe".into());
    }
    let saved = args.reports.as_deref().filter(|_| args.bundles.is_empty()).map(saved_reports).transpose()?;
    let destination = Destination::new(args.output.as_deref(), saved.as_ref().unwrap_or(&args.bundles))?;
    let format =
        args.format.or_else(|| Format::like(render::Format::of_file(args.output.as_ref()?)?)).unwrap_or(Format::Text);
    let catalogue = args.catalogue.load()?;
    let scanner = Scanner::with_options(&catalogue, args.scan.options(&catalogue, args.threads)?);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(scanner.options.threads).stack_size(STACK_SIZE).build();
    let pool = pool.map_err(|error| format!("cannot start the threads: {error}"))?;

    let summary = if let Some(saved) = saved {
        if !fleet::has_usual_options(&scanner) {
            return Err("options that change a diagnosis need the bundles, not only their reports".into());
        }
        pool.install(|| fleet::recall(&saved))
    } else {
        let store = args.reports.as_deref().map(|folder| Store::create(folder).map_err(|it| unusable(folder, &it)));
        let store = store.transpose()?;
        let sweep = || pool.install(|| fleet::sweep(&scanner, &args.bundles, store.as_ref()));
        progress::show(&args.bundles, &scanner.options.progress, sweep)
    };
    if summary.bundles.is_empty() {
        return Err("the only bundle is the folder of --reports; leave it out to summarise them".into());
    }
    let view = View {
        records_command: None,
        width: destination.width(),
        all: args.all,
        fail_on_unexplained: args.scan.fail_on_unexplained,
    };
    destination.write(&format.render(&summary, view))?;

    // On a terminal the text summary has just said so.
    if format != Format::Text || destination.is_file() || !io::stdout().is_terminal() {
        output::tell_gaps(summary.gaps.iter().map(phrases::gap));
    }
    Ok(exit(&summary, args.scan.fail_on_unexplained))
}

fn saved_reports(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let files = store::list(folder).map_err(|error| unusable(folder, &error))?;
    if files.is_empty() {
        return Err(format!("--reports {} holds no .json reports; name the bundles to scan", folder.display()));
    }
    Ok(files)
}

fn unusable(folder: &Path, error: &io::Error) -> String {
    format!("--reports {}: {error}", folder.display())
}

fn exit(summary: &Summary, fail_on_unexplained: bool) -> Exit {
    if !summary.gaps.is_empty() {
        Exit::Trouble
    } else if summary.totals.alarm > 0 || fail_on_unexplained && summary.totals.inconclusive > 0 {
        Exit::Alarm
    } else {
        Exit::Fine
    }
}
