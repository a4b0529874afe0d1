//! A command that is mistyped is taken for a path, and "no such file" alone would not say so.

use std::path::PathBuf;

use clap::Command;

use super::console::output;
use crate::authoring::nearest;

/// Names the commands that the first path comes close to, if it does not exist.
pub fn note(paths: &[PathBuf], program: &Command) {
    let is_word = |word: &&str| word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let Some(word) = paths.first().and_then(|path| path.to_str().filter(is_word).filter(|_| !path.exists())) else {
        return;
    };
    let inner = |outer: &Command| {
        Vec::from_iter(outer.get_subcommands().map(|inner| format!("{}/{}", outer.get_name(), inner.get_name())))
    };
    let mut names: Vec<String> = program.get_subcommands().map(|command| command.get_name().into()).collect();
    names.extend(program.get_subcommands().flat_map(inner));
    output::note(&match nearest(word, names.iter().map(String::as_str)).first() {
        Some(name) => format!("{word} is neither a file nor a command; did you mean `{}`?", name.replace('/', " ")),
        None => format!("{word} is neither a file nor a command; a scan needs no command, and --help lists the others"),
    });
}
