//! The flags that several subcommands share, and how they become options.

use std::{num::NonZero, path::PathBuf, sync::Arc};

use clap::{Args, ValueEnum};

use super::{console::output, exit::Failure};
use crate::{
    catalogue::{
        Catalogue,
        load::{entry::CatalogueEntry, regex::REGEX_SIZE},
    },
    data::FACTS,
    model::{
        glob,
        limits::{Limits, MIB},
        stamp::{self, Clock, DAY, Stamp},
        version::Version,
        zone::Zone,
    },
    pipeline::options::Options,
    report::Severity,
};

#[derive(Args, Debug)]
#[command(next_help_heading = "Patterns")]
pub struct CatalogueFlags {
    /// Also load the patterns in this folder (repeatable)
    #[arg(long, value_name = "DIR")]
    pub patterns: Vec<PathBuf>,
    /// Leave out the built-in patterns
    #[arg(long)]
    pub no_builtin: bool,
    /// Largest regex, in bytes with its repeats written out
    #[arg(long, value_name = "BYTES", default_value_t = REGEX_SIZE, hide_short_help = true)]
    pub max_regex_size: u64,
}

impl CatalogueFlags {
    /// The catalogue that folders are added to.
    pub fn builtin(&self) -> Catalogue {
        if self.no_builtin { Catalogue::empty() } else { Catalogue::builtin() }
    }

    /// The catalogue with every folder added.
    pub fn load(&self) -> Result<Catalogue, Failure> {
        let add = |catalogue: Catalogue, path: &PathBuf| catalogue.with_folder_within(path, self.max_regex_size);
        Ok(self.patterns.iter().try_fold(self.builtin(), add)?)
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Diagnosis")]
pub struct ScanFlags {
    /// Silence the patterns with this id (repeatable, globs)
    #[arg(long, value_name = "ID")]
    ignore: Vec<String>,
    /// Leave out records before this time: 2021-01-07 or 2021-01-07T06:58:43Z
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<Time>,
    /// Leave out records after this time; a date alone means the end of that day
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    until: Option<Time>,
    /// Report only on these hosts (repeatable)
    #[arg(long, value_name = "GLOB")]
    host: Vec<String>,
    /// Report only on these namespaces (repeatable)
    #[arg(long, value_name = "GLOB")]
    namespace: Vec<String>,
    /// The year in which logs with no year end
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(1970..=9999))]
    year: Option<i32>,
    /// The zone of times with no zone: America/New_York, UTC or +05:30
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    timezone: Option<Zone>,
    /// State a fact, such as openshift=3.11.82; it overrides the logs (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_fact)]
    fact: Vec<(String, String)>,
    /// The least severity that alarms
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    fail_on: FailOn,
    /// Exit 1 on an inconclusive verdict too
    #[arg(long)]
    pub fail_on_unexplained: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum FailOn {
    Critical,
    Error,
    Warning,
    Never,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Limits")]
struct LimitFlags {
    /// Most archives and codecs inside each other
    #[arg(long, value_name = "N", default_value_t = Limits::default().depth, hide_short_help = true,
          value_parser = clap::value_parser!(u32).range(..=500))]
    max_depth: u32,
    /// Most bytes that one byte of input may expand to, past the first 256 MiB
    #[arg(long, value_name = "RATIO", default_value_t = Limits::default().expansion, hide_short_help = true)]
    max_expansion: u64,
    /// Most members in one archive, nested ones included
    #[arg(long, value_name = "N", default_value_t = Limits::default().members, hide_short_help = true)]
    max_members: u64,
    /// Most memory for one xz or zstd decoder
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().decoder_memory / MIB, hide_short_help = true)]
    max_decoder_memory: u64,
    /// Largest YAML object, JSON document or journal entry
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().document_size / MIB, hide_short_help = true)]
    max_document_size: u64,
}

impl ScanFlags {
    /// The options of a scan. It warns of a flag that can have no effect.
    pub fn options(&self, catalogue: &Catalogue, threads: Option<NonZero<usize>>) -> Result<Options, Failure> {
        for glob in self.ignore.iter().cloned().map(glob::Glob::from) {
            if !catalogue.entries.iter().flat_map(CatalogueEntry::names).any(|id| glob.matches(id)) {
                output::warn(&format!("--ignore {glob} matches no pattern; `dejabug patterns list` shows the ids"));
            }
        }
        check_facts(&self.fact, catalogue)?;
        let zone = self.timezone.clone().unwrap_or(Zone::UTC);
        let utc = |stamp: Stamp| if stamp.clock == Clock::Utc { stamp.seconds } else { zone.to_utc(stamp.seconds) };
        let since = self.since.map(|time| utc(time.stamp));
        let until = self.until.map(|time| utc(time.stamp) + if time.is_whole_day { DAY - 1 } else { 0 });
        if since.zip(until).is_some_and(|(since, until)| since > until) {
            return Err("--since is after --until".into());
        }
        let (limits, defaults) = (&self.limits, Options::default());
        Ok(Options {
            threads: threads.map_or(defaults.threads, |threads| threads.get().min(1024)),
            limits: Limits {
                depth: limits.max_depth,
                expansion: limits.max_expansion,
                members: limits.max_members,
                decoder_memory: limits.max_decoder_memory.saturating_mul(MIB),
                document_size: limits.max_document_size.saturating_mul(MIB),
            },
            progress: Arc::default(),
            year: self.year,
            zone: self.timezone.clone(),
            since,
            until,
            hosts: self.host.clone(),
            namespaces: self.namespace.clone(),
            facts: self.fact.clone(),
            ignore: self.ignore.clone(),
            fail_on: match self.fail_on {
                FailOn::Critical => Some(Severity::Critical),
                FailOn::Error => Some(Severity::Error),
                FailOn::Warning => Some(Severity::Warning),
                FailOn::Never => None,
            },
            ..defaults
        })
    }
}

/// Refuses a component's version that is none, and warns of a fact that nothing asks for.
pub fn check_facts(facts: &[(String, String)], catalogue: &Catalogue) -> Result<(), String> {
    for (name, value) in facts {
        let is_component =
            FACTS.case_wide.contains(name) || catalogue.entries.iter().any(|entry| entry.outline.components.has(name));
        if !is_component {
            output::warn(&format!(
                "--fact {name}: no pattern asks for this; the usual ones are openshift, kubernetes, kernel and etcd"
            ));
        } else if Version::parse(value).is_none() {
            return Err(format!(
                "--fact {name}={value}: write a version such as 3.11.82, 4.7.0-rc.1 or 2:1.13.1-90.el7"
            ));
        }
    }
    Ok(())
}

#[derive(Debug, Clone, Copy)]
struct Time {
    stamp: Stamp,
    is_whole_day: bool,
}

fn parse_time(text: &str) -> Result<Time, &'static str> {
    // What is left out of a time is filled in before any offset.
    let (start, zone) = text.split_at_checked(16).unwrap_or((text, ""));
    let spellings =
        [(text.to_owned(), false), (format!("{start}:00{zone}"), false), (format!("{text} 00:00:00"), true)];
    let parse = |(text, is_whole_day): &(String, bool)| match stamp::iso(text.as_bytes()) {
        Ok(([], stamp)) => Some(Time { stamp, is_whole_day: *is_whole_day }),
        _ => None,
    };
    spellings
        .iter()
        .find_map(parse)
        .ok_or("write 2021-01-07, \"2021-01-07 06:58\", 2021-01-07T06:58:43Z or 2021-01-07T06:58:43-05:00")
}

/// `NAME=VALUE`.
pub fn parse_fact(text: &str) -> Result<(String, String), &'static str> {
    let fact = text.split_once('=').filter(|(name, value)| !name.is_empty() && !value.is_empty());
    fact.map(|(name, value)| (name.into(), value.into())).ok_or("write NAME=VALUE, such as openshift=3.11.82")
}
