//! The formats of a fleet's summary.
//!
//! All three render one [`Summary`], and the text and the page share their `phrases`, such as `10 of 31 bundles`.

mod html;
pub mod phrases;
mod text;

use super::View;
use crate::{fleet::summary::Summary, report::json};

/// The formats of a summary.
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Html,
}

impl Format {
    /// The like of a report's format that a file's extension may ask for.
    pub fn like(of_report: super::Format) -> Option<Self> {
        match of_report {
            super::Format::Json => Some(Self::Json),
            super::Format::Html => Some(Self::Html),
            _ => None,
        }
    }

    /// The summary in this format.
    pub fn render(self, summary: &Summary, view: View) -> String {
        match self {
            Self::Text => text::render(summary, view),
            Self::Json => json::render(summary),
            Self::Html => html::render(summary),
        }
    }
}
