//! `dejabug patterns list|search|check|test|new|export`.

use std::{
    io::{self, BufRead, IsTerminal, Read},
    path::PathBuf,
};

use rayon::prelude::*;

use super::{list, search};
use crate::{
    authoring::{
        draft, examples, export,
        lint::{Lint, lint},
    },
    catalogue::{
        Catalogue,
        load::{
            folder,
            problem::{Problem, UnlocatedProblem},
        },
    },
    cli::{
        console::output,
        exit::{CommandResult, Exit},
        flags::CatalogueFlags,
    },
    model::id::PatternId,
    pipeline::scanner::Scanner,
    render::wording::text::counted,
};

/// How far `patterns new` reads for a line with words.
const LONGEST_INPUT: u64 = 1 << 20;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the patterns, those that mention a word, or the bugs and risks of a version
    List(list::Args),
    /// Find patterns by a pasted error or by plain words, best first
    Search(search::Args),
    /// Report broken links, cycles, duplicates, missing sources and weak anchors
    Check(Subjects),
    /// Scan each pattern's examples, bare and inside each wrapper
    Test(Subjects),
    /// Draft a pattern from a log line on standard input
    New,
    /// Print one regex for each match, a line each
    Export(CatalogueFlags),
}

#[derive(clap::Args)]
pub struct Subjects {
    /// Folders of patterns [default: those of --patterns, else the built-in ones]
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    catalogue: CatalogueFlags,
}

/// Runs one of the tools for patterns.
pub fn run(command: Command) -> CommandResult {
    let text = match command {
        Command::Search(args) => return search::run(&args),
        Command::Check(subjects) => return check(&subjects),
        Command::Test(subjects) => return test(&subjects),
        Command::List(args) => list::text(&args)?,
        Command::Export(catalogue) => export::regexes(&catalogue.load()?).map(|regex| regex + "\n").collect(),
        Command::New => new()?,
    };
    output::print(&text)?;
    Ok(Exit::Fine)
}

fn new() -> Result<String, String> {
    let usage = || "give it a log line on standard input: grep -m1 WORDS FILE | dejabug patterns new".to_owned();
    if io::stdin().is_terminal() {
        return Err(usage());
    }
    for line in io::stdin().lock().take(LONGEST_INPUT).split(b'\n') {
        let line = line.map_err(|error| format!("standard input: {error}"))?;
        if let Some(pattern) = draft::draft(line.trim_ascii()) {
            return Ok(pattern);
        }
    }
    Err(usage())
}

/// The catalogue that the subjects stand in, the position and file of each, and what did not load.
struct Loaded {
    catalogue: Catalogue,
    subjects: Vec<(PatternId, Option<PathBuf>)>,
    problems: Vec<Problem>,
}

impl Subjects {
    fn load(&self) -> Loaded {
        let flags = &self.catalogue;
        let (mut entries, mut files, mut problems) = (flags.builtin().entries, Vec::new(), Vec::new());
        for path in flags.patterns.iter().chain(&self.folders) {
            let read = folder::read(path, flags.max_regex_size);
            if self.folders.is_empty() || self.folders.contains(path) {
                files.extend(read.entries.iter().map(|entry| entry.id.clone()).zip(read.files));
            }
            entries.extend(read.entries);
            problems.extend(read.problems);
        }
        let catalogue = Catalogue::new(entries);
        let subjects = match flags.patterns.len() + self.folders.len() {
            0 => PatternId::each(&catalogue.entries).map(|(position, _)| (position, None)).collect(),
            _ => files.into_iter().filter_map(|(id, file)| Some((catalogue.position(&id)?, Some(file)))).collect(),
        };
        Loaded { catalogue, subjects, problems }
    }
}

impl Loaded {
    fn locate(&self, (position, file): &(PatternId, Option<PathBuf>), mistake: UnlocatedProblem) -> Problem {
        let source = file.as_ref().and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default();
        let built_in = || format!("patterns/{}.toml", self.catalogue.entries[*position].id).into();
        mistake.locate(file.clone().unwrap_or_else(built_in), source.trim_start_matches('\u{feff}').to_owned())
    }

    fn finish(self, more: Vec<Problem>, done: &str) -> CommandResult {
        let problems: Vec<&Problem> = self.problems.iter().chain(&more).collect();
        let warnings = problems.iter().filter(|problem| problem.is_warning).count();
        let errors = problems.len() - warnings;
        let shown: String = problems.iter().map(|problem| format!("{problem}\n\n")).collect();
        let counts = [(self.subjects.len(), "pattern"), (errors, "error"), (warnings, "warning")]
            .map(|(count, noun)| counted(count as u64, noun));
        output::print(&format!("{shown}{} {done}: {}, {}\n", counts[0], counts[1], counts[2]))?;
        Ok(match errors {
            _ if !self.problems.is_empty() || self.subjects.is_empty() => Exit::Trouble,
            0 => Exit::Fine,
            _ => Exit::Alarm,
        })
    }
}

fn check(subjects: &Subjects) -> CommandResult {
    let loaded = subjects.load();
    let scanner = Scanner::new(&loaded.catalogue).threads(1);
    let problems = loaded.subjects.par_iter().flat_map_iter(|subject| {
        lint(&scanner, subject.0).into_iter().map(|lint| match lint {
            Lint::Error(mistake) => loaded.locate(subject, mistake),
            Lint::Warning(mistake) => Problem { is_warning: true, ..loaded.locate(subject, mistake) },
        })
    });
    let problems = problems.collect();
    loaded.finish(problems, "checked")
}

fn test(subjects: &Subjects) -> CommandResult {
    let loaded = subjects.load();
    let scanner = Scanner::new(&loaded.catalogue).threads(1);
    let (scans, mistakes): (Vec<usize>, Vec<_>) =
        loaded.subjects.par_iter().map(|subject| examples::test(&scanner, subject.0)).unzip();
    let mut problems = Vec::new();
    for (subject, mistakes) in loaded.subjects.iter().zip(mistakes) {
        problems.extend(mistakes.into_iter().map(|mistake| loaded.locate(subject, mistake)));
    }
    loaded.finish(problems, &format!("tested in {}", counted(scans.iter().sum::<usize>() as u64, "scan")))
}
