//! The command line: parses the arguments, runs one of `commands/`, and picks the exit code.
//!
//! A command calls the library as any program would, and decides nothing about a case. The report alone goes to
//! standard output, and all else to standard error. `dejabug sos.tar.xz -o report.html` is `commands::scan` with a
//! `Destination`.

mod commands;
mod console;
mod exit;
mod flags;
mod mistyped;
mod plugin;
mod rerun;

use std::{
    io::{self, IsTerminal},
    process::ExitCode,
};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::{
    commands::{explain, fleet, generate, patterns, scan},
    console::{logger, output},
    exit::{CommandResult, Exit},
};

const EXAMPLES: &str = "\
Examples:
  journalctl -u kubelet | dejabug
  dejabug sosreport-master1.tar.xz ansible.log
  dejabug must-gather.local.123/ -o report.html
  dejabug must-gather.local.123/ --records --level error --since '2021-08-24 13:00'
  dejabug fleet --reports reports/ cases/*

Exit codes:
  0  everything was read, and no finding is an alarm
  1  at least one alarm
  2  wrong usage, a bad pattern file, no log lines, or input that could not be read";

/// Names the known bug in a sosreport, a must-gather, a journal or an Ansible log
#[derive(Parser)]
#[command(name = "dejabug", version, args_conflicts_with_subcommands = true, disable_help_subcommand = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    scan: scan::Args,
}

// The list is closed: a new name would shadow a file.
#[derive(Subcommand)]
enum Command {
    /// Print a pattern in full, by its id or its bug's number
    Explain(explain::Args),
    /// List, search, check, test, draft and export patterns
    #[command(subcommand)]
    Patterns(patterns::Command),
    /// Scan many bundles, each its own case, and rank what they share
    Fleet(Box<fleet::Args>),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
    /// Print a JSON Schema
    Schema {
        /// What it describes
        #[arg(default_value = "report")]
        subject: generate::Subject,
    },
}

/// The definition, under the name by which it was run.
fn command() -> clap::Command {
    plugin::rename(Cli::command(), EXAMPLES)
}

/// With no path and no pipe there is nothing to read.
fn help() -> CommandResult {
    output::print(&command().render_help().ansi().to_string())?;
    Ok(Exit::Trouble)
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let given = command().get_matches();
    let cli = Cli::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    logger::start(cli.scan.debug);
    let outcome = match cli.command {
        None if cli.scan.paths.is_empty() && io::stdin().is_terminal() => help(),
        None => {
            mistyped::note(&cli.scan.paths, &command());
            scan::run(cli.scan, &given)
        }
        Some(Command::Explain(args)) => explain::run(&args),
        Some(Command::Patterns(command)) => patterns::run(command),
        Some(Command::Fleet(args)) => fleet::run(&args),
        Some(Command::Completions { shell }) => generate::completions(Cli::command(), shell),
        Some(Command::Man) => generate::man(Cli::command()),
        Some(Command::Schema { subject }) => generate::schema(subject),
    };
    let exit = outcome.unwrap_or_else(|failure| {
        output::complain(&failure.to_string());
        Exit::Trouble
    });
    ExitCode::from(exit as u8)
}
