//! `dejabug --records`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use clap::ValueEnum;

use crate::{
    catalogue::Catalogue,
    cli::{
        console::output::{self, Destination},
        exit::{CommandResult, Exit},
    },
    detect::listing::query::{Findings, Grep, Query},
    model::{glob::Glob, record, zone::Zone},
    pipeline::{
        options::Options,
        records::{self, Records},
    },
    redact::Redactor,
    render::{Format, terminal},
    report::{Report, json},
};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Records")]
pub struct Flags {
    /// Print the records themselves, of all files, in the order of time
    #[arg(long, conflicts_with_all = ["follow", "baseline", "history", "all"])]
    pub records: bool,
    /// Only those of this finding or group of unexplained errors (repeatable, globs)
    #[arg(long, value_name = "ID", requires = "records")]
    finding: Vec<String>,
    /// Only those whose decoded message matches
    #[arg(long, value_name = "REGEX", requires = "records", allow_hyphen_values = true)]
    grep: Option<String>,
    /// Only those of this level or a worse one
    #[arg(long, requires = "records")]
    level: Option<Level>,
    /// Only those of this program, unit or container (repeatable)
    #[arg(long, value_name = "GLOB", requires = "records")]
    program: Vec<String>,
    /// Also print those within so many lines of each, in its file
    #[arg(short = 'C', long, value_name = "N", requires = "records", value_parser = clap::value_parser!(u32).range(..=10_000))]
    context: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    Warning,
    Error,
}

/// Where the records go, and in what form.
pub struct Output<'a> {
    pub destination: &'a Destination,
    pub format: Format,
    pub is_redacted: bool,
}

/// Prints the records that are asked for, and exits like grep.
pub fn run(
    flags: &Flags,
    paths: &[PathBuf],
    catalogue: &Catalogue,
    options: Options,
    output: &Output,
) -> CommandResult {
    if !matches!(output.format, Format::Text | Format::Json) {
        return Err("--records prints text, or JSON Lines with --format json".into());
    }
    let query = flags.query(catalogue, &options)?;
    records::list(catalogue, options, paths, query, |records| output.show(records))
        .map_err(|error| format!("cannot keep the records in a temporary file: {error}; TMPDIR says where it goes"))?
}

impl Flags {
    fn query(&self, catalogue: &Catalogue, options: &Options) -> Result<Query, String> {
        let globs = |texts: &[String]| texts.iter().cloned().map(Glob::from).collect::<Vec<_>>();
        if let Some(id) =
            self.finding.iter().find(|id| Findings::new(&[String::clone(id).into()], catalogue).is_empty())
        {
            return Err(format!("--finding {id} matches no pattern; the report gives each finding's id"));
        }
        let grep = |regex: &String| Grep::new(regex).map_err(|error| format!("--grep {regex}: {error}"));
        Ok(Query {
            findings: (!self.finding.is_empty()).then(|| Findings::new(&globs(&self.finding), catalogue)),
            grep: self.grep.as_ref().map(grep).transpose()?,
            is_grep_a_rule: false,
            level: match self.level {
                None => record::Level::Quiet,
                Some(Level::Warning) => record::Level::Warning,
                Some(Level::Error) => record::Level::Error,
            },
            programs: globs(&self.program),
            namespaces: globs(&options.namespaces),
            since: options.since,
            until: options.until,
            given_offset: if let Some(Zone::Fixed(offset)) = options.zone { offset } else { 0 },
            context: self.context.unwrap_or(0),
        })
    }
}

impl Output<'_> {
    fn show(&self, records: &Records) -> CommandResult {
        let mut redactor = self.is_redacted.then(Redactor::default);
        let report = redactor.as_mut().map(|redactor| learn(redactor, records)).transpose()?;
        let report = report.as_ref().unwrap_or(&records.report);
        let (mut replacer, mut is_any) = (redactor.as_mut().map(Redactor::replacer), false);
        self.destination.stream(|out: &mut dyn Write, is_coloured| {
            records.iter().try_for_each(|shown| {
                let mut shown = shown?;
                if let Some(replacer) = &mut replacer {
                    shown.evidence = replacer.replace(&shown.evidence);
                }
                is_any = true;
                let line = match self.format {
                    Format::Json => json::line(&shown.evidence),
                    _ => terminal::records::text(&shown, is_coloured),
                };
                out.write_all(line.as_bytes())
            })
        })?;
        report.incomplete.iter().chain(&report.assumptions).for_each(|note| output::note(note));
        output::tell_gaps_of(report);
        Ok(match is_any {
            _ if !report.gaps.is_empty() => Exit::Trouble,
            true => Exit::Fine,
            false => Exit::Alarm,
        })
    }
}

/// A name that a late record gives away must be hidden in the first. Returns the report, redacted.
fn learn(redactor: &mut Redactor, records: &Records) -> io::Result<Report> {
    let report = redactor.redact(&records.report);
    redactor.learn(&serde_json::json!({ "hosts": records.hosts() }));
    records.iter().try_for_each(|shown| shown.map(|shown| redactor.learn(&shown.evidence)))?;
    Ok(report)
}
