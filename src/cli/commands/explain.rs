//! `dejabug explain ID|BUG`.

use crate::{
    authoring::nearest,
    catalogue::{Catalogue, load::entry::CatalogueEntry},
    cli::{
        console::output,
        exit::{CommandResult, Exit},
        flags::CatalogueFlags,
    },
    render::terminal::entry,
};

#[derive(clap::Args)]
pub struct Args {
    /// A pattern's id, or a bug's id or number
    #[arg(value_name = "ID|BUG")]
    name: String,
    #[command(flatten)]
    catalogue: CatalogueFlags,
}

/// Prints each pattern that has this id or names this bug.
pub fn run(args: &Args) -> CommandResult {
    let (catalogue, name) = (args.catalogue.load()?, args.name.as_str());
    let entries: Vec<&CatalogueEntry> = match catalogue.position(name) {
        Some(pattern) => vec![&catalogue.entries[pattern]],
        None => catalogue.entries.iter().filter(|entry| names_bug(entry, name)).collect(),
    };
    if entries.is_empty() {
        let near = near_names(&catalogue, name);
        let hint = if near.is_empty() {
            "`dejabug patterns search WORDS` looks for one".into()
        } else {
            format!("did you mean {}? `dejabug patterns search WORDS` finds more", near.join(", "))
        };
        return Err(format!("no pattern or bug is called {name}; {hint}").into());
    }
    let pages: Vec<String> = entries.iter().map(|it| entry::render(it, output::width())).collect();
    output::print(&pages.join("\n"))?;
    Ok(Exit::Fine)
}

fn names_bug(entry: &CatalogueEntry, name: &str) -> bool {
    let is_it = |id: &String| {
        id.eq_ignore_ascii_case(name) || id.rsplit(['#', '-']).next() == Some(name.trim_start_matches('#'))
    };
    entry
        .pattern
        .bugs
        .iter()
        .any(|bug| is_it(&bug.id) || bug.url == name || bug.duplicate_of.as_ref().is_some_and(is_it))
}

fn near_names<'a>(catalogue: &'a Catalogue, name: &str) -> Vec<&'a str> {
    let names =
        catalogue.entries.iter().flat_map(|entry| entry.pattern.bugs.iter().map(|bug| &bug.id).chain([&entry.id]));
    nearest(name, names.map(String::as_str))
}
