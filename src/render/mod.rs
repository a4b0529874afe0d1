//! Output formats. Each renders a finished value, such as the [`Report`], and judges nothing.
//!
//! Log text stays text: whatever comes from a case passes through `wording::text::inert` and then through the
//! format's own escaping. What several formats say, they say in the words of `wording/`.
//! `Format::Markdown.render(&report, view)` is, for instance, a comment that is ready to paste into a bug.

pub mod fleet;
mod html;
mod junit;
mod markdown;
pub mod terminal;
pub mod wording;

use std::path::Path;

use crate::report::{Report, json};

/// The formats of a report.
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
    Html,
    Junit,
}

/// How a report is to look.
#[derive(Debug, Clone, Copy)]
pub struct View<'a> {
    /// The command that lists the case's records, if it can be shown.
    pub records_command: Option<&'a str>,
    /// In columns.
    pub width: usize,
    /// Past findings and noise too, in full.
    pub all: bool,
    /// An inconclusive verdict counts as a failure.
    pub fail_on_unexplained: bool,
}

impl View<'_> {
    /// How many to show of a list that usually shows so many.
    fn most(self, usual: usize) -> usize {
        if self.all { usize::MAX } else { usual }
    }
}

impl Format {
    /// The format that a file's extension asks for.
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "json" => Some(Self::Json),
            "md" | "markdown" => Some(Self::Markdown),
            "html" | "htm" => Some(Self::Html),
            "xml" => Some(Self::Junit),
            _ => None,
        }
    }

    /// The text form carries colour codes, which whoever writes it strips unless for a terminal.
    pub fn render(self, report: &Report, view: View) -> String {
        match self {
            Self::Text => terminal::report::render(report, view),
            Self::Json => json::render(report),
            Self::Markdown => markdown::render(report, view),
            Self::Html => html::render(report, view.records_command),
            Self::Junit => junit::render(report, view.fail_on_unexplained),
        }
    }
}
