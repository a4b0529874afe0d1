//! Compiles the regexes of a table. They match bytes, and `^` and `$` mean the ends of the text.

use regex_automata::util::syntax;

use crate::model::regex::Regex;

/// One regex. Each table's examples run all of its regexes, so a mistake in one fails a test.
pub fn compile(source: &str) -> Regex {
    compile_many(&[source])
}

/// Several that run as one, where a match tells which it is of.
pub fn compile_many(sources: &[impl AsRef<str>]) -> Regex {
    let syntax = syntax::Config::new().unicode(false).utf8(false);
    Regex::new(syntax::parse_many_with(sources, &syntax).expect("a table's regex is sound"))
}

/// A regex for any of the alternatives, between what must come before and after them.
pub fn any_between(before: &str, alternatives: &[String], after: &str) -> Regex {
    compile(&format!("{before}(?:{}){after}", alternatives.join("|")))
}

/// A regex for any of the alternatives.
pub fn any(alternatives: &[String]) -> Regex {
    any_between("", alternatives, "")
}
