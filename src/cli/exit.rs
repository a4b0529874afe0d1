//! How a command ends.

use std::io;

use crate::{catalogue::CatalogueError, render::wording::text::inert};

/// The exit codes, which scripts rely on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Exit {
    Fine = 0,
    Alarm = 1,
    Trouble = 2,
}

/// An error that ends the command, worded for the user.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("error: {0}")]
    Said(String),
    #[error("{0}")]
    Catalogue(#[from] CatalogueError),
    #[error("error: cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Said(inert(&message))
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self::Said(inert(message))
    }
}

/// What each command returns.
pub type CommandResult = Result<Exit, Failure>;
