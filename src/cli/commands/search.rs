//! `dejabug patterns search TEXT`.

use std::io::{self, IsTerminal, Read};

use crate::{
    authoring::search::{Fit, search},
    cli::{
        console::output,
        exit::{CommandResult, Exit},
        flags::CatalogueFlags,
    },
    pipeline::scanner::Scanner,
    render::{terminal::entry::summary, wording::text::inert},
};

const SHOWN: usize = 10;
const LONGEST_QUERY: u64 = 64 << 10;

#[derive(clap::Args)]
pub struct Args {
    /// An error as it was printed, or plain words [default: standard input]
    #[arg(value_name = "TEXT")]
    words: Vec<String>,
    /// List every pattern that fits, not only the best ten
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    catalogue: CatalogueFlags,
}

/// Prints the patterns that fit, and exits like grep.
pub fn run(args: &Args) -> CommandResult {
    let mut query = args.words.join(" ").into_bytes();
    if query.is_empty() && !io::stdin().is_terminal() {
        io::stdin().take(LONGEST_QUERY).read_to_end(&mut query).map_err(|error| format!("standard input: {error}"))?;
    }
    let query = String::from_utf8_lossy(&query);
    if !query.contains(char::is_alphanumeric) {
        return Err("give it an error or a few words: dejabug patterns search etcd out of space".into());
    }
    let catalogue = args.catalogue.load()?;
    let mut found = search(&Scanner::new(&catalogue).threads(1), &query);
    if found.is_empty() {
        output::complain("No pattern fits. Try fewer words, or the error's last clause.");
        return Ok(Exit::Alarm);
    }
    let left_out = if args.all { 0 } else { found.split_off(found.len().min(SHOWN)).len() };
    let width = found.iter().map(|(_, pattern)| catalogue.entries[*pattern].id.len()).max().unwrap_or(0);
    let rows = found.into_iter().map(|(fit, pattern)| {
        let entry = &catalogue.entries[pattern];
        let fit = match fit {
            Fit::Matches => "matches",
            Fit::Possible => "possible",
            Fit::Similar => "similar",
        };
        inert(&format!("{fit:8}  {:width$}  {}", entry.id, summary(entry))) + "\n"
    });
    output::print(&rows.collect::<String>())?;
    if left_out > 0 {
        output::complain(&format!("--all lists {left_out} more."));
    }
    Ok(Exit::Fine)
}
