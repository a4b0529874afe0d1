//! Runs one test against decoded text. Regexes are compiled on first use, since most never run.

use std::{ops::Range, sync::OnceLock};

use memchr::memmem::Finder;
use regex_syntax::hir::Hir;

use super::needed::Needed;
use crate::{
    catalogue::{language::pattern::Test, load::regex::parse_regex},
    model::regex::Regex,
};

/// Boxed, so that the many which are never compiled take little memory.
#[derive(Debug, Default)]
pub struct Matcher(OnceLock<Box<Compiled>>);

#[derive(Debug)]
struct Compiled {
    text: Option<Finder<'static>>,
    needed: Needed,
    regex: Option<Regex>,
    unless: Option<(Needed, Regex)>,
}

impl Matcher {
    /// False only where the test matches no message in this raw line.
    pub fn may_match<'a>(&self, test: impl FnOnce() -> &'a Test, line: &[u8]) -> bool {
        self.compiled(test).needed.are_in(line)
    }

    /// A signal is taken as given, so for one this only checks `unless`.
    pub fn is_match<'a>(&self, test: impl FnOnce() -> &'a Test, text: &[u8]) -> bool {
        let Compiled { text: finder, needed, regex, unless } = self.compiled(test);
        finder.as_ref().is_none_or(|finder| finder.find(text).is_some())
            && regex.as_ref().is_none_or(|regex| needed.are_in(text) && regex.is_match(text))
            && !unless.as_ref().is_some_and(|(needed, unless)| needed.are_in(text) && unless.is_match(text))
    }

    /// Where the words or the regex match.
    pub fn find<'a>(&self, test: impl FnOnce() -> &'a Test, text: &[u8]) -> Option<Range<usize>> {
        match self.compiled(test) {
            Compiled { text: Some(finder), .. } => finder.find(text).map(|at| at..at + finder.needle().len()),
            Compiled { regex, .. } => regex.as_ref()?.find(text).map(|found| found.range()),
        }
    }

    /// The named captures of the first match.
    pub fn captures<'a>(&self, test: impl FnOnce() -> &'a Test, text: &[u8]) -> Vec<(String, String)> {
        let regex = self.compiled(test).regex.as_ref();
        let Some(regex) = regex.filter(|regex| regex.names().next().is_some()) else { return Vec::new() };
        let found = regex.captures(text);
        let value = |name| Some(String::from_utf8_lossy(&text[found.get_group_by_name(name)?.range()]));
        regex.names().filter_map(|name| Some((name.to_owned(), value(name)?.chars().take(200).collect()))).collect()
    }

    fn compiled<'a>(&self, test: impl FnOnce() -> &'a Test) -> &Compiled {
        self.0.get_or_init(|| {
            let test = test();
            let words = test.text.as_ref().filter(|_| !test.ignore_case);
            let regex = if words.is_none() { test.as_regex().map(|it| parse(&it, test.ignore_case)) } else { None };
            let literal = words.map(|words| Hir::literal(words.as_bytes()));
            let unless = test.unless.as_deref().map(|unless| parse(unless, test.ignore_case));
            Box::new(Compiled {
                text: words.map(|words| Finder::new(words).into_owned()),
                needed: regex.as_ref().or(literal.as_ref()).map(Needed::beside_anchor).unwrap_or_default(),
                regex: regex.map(|parsed| Regex::new(vec![parsed])),
                unless: unless.map(|parsed| (Needed::of(&parsed), Regex::new(vec![parsed]))),
            })
        })
    }
}

/// Compiles a regex that loading has checked.
pub(super) fn compile(regex: &str, ignore_case: bool) -> Regex {
    Regex::new(vec![parse(regex, ignore_case)])
}

fn parse(regex: &str, ignore_case: bool) -> Hir {
    parse_regex(&format!("{}{regex}", if ignore_case { "(?i)" } else { "" })).expect("loading checked the syntax")
}
