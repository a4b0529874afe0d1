//! Finds the values that stand in the forms of `data/private.toml`.

use std::{ops::Range, sync::LazyLock};

use super::{spans::matches, unescaped::Unescaped};
use crate::{
    data::{
        PRIVATE,
        regex::compile,
        schema::private::{Demand, Form, Sort},
    },
    model::regex::Regex,
    redact::{
        found::{Found, Private},
        public,
    },
};

/// Every form of the table.
pub static FORMS: LazyLock<Vec<Compiled>> = LazyLock::new(|| {
    let compiled = |form: &'static Form| Compiled {
        form,
        regex: compile(&written_out(&form.regex)),
        unless: form.unless.as_deref().map(|unless| compile(&written_out(unless))),
    };
    PRIVATE.form.iter().map(compiled).collect()
});
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| compile(&PRIVATE.placeholder));

/// A form with its regexes.
pub struct Compiled {
    pub form: &'static Form,
    regex: Regex,
    unless: Option<Regex>,
}

/// The secrets, users and accounts of a text.
pub fn in_place(text: &str) -> Vec<Found> {
    let found = |(sort, at): (Sort, Range<usize>)| {
        let value = text[at.clone()].to_owned();
        let what = match sort {
            Sort::User if public::is_common_word(&value.to_ascii_lowercase()) => return None,
            Sort::User => Private::User(value),
            Sort::Account => Private::Account(value),
            _ => Private::Secret(value),
        };
        Some(Found { at, what })
    };
    let (sorts, unescaped) = ([Sort::Secret, Sort::User, Sort::Account], Unescaped::new(text));
    let escaped = unescaped.iter().flat_map(|it| values(&it.text, &sorts).map(|(sort, at)| (sort, it.in_original(at))));
    values(text, &sorts).chain(escaped).filter_map(found).collect()
}

/// The names of hosts and organisations that a text shows as such, in lower case.
pub fn names(text: &str) -> Vec<(Sort, String)> {
    let (sorts, unescaped) = ([Sort::Host, Sort::Address, Sort::Organisation], Unescaped::new(text));
    let mut names = Vec::new();
    for text in std::iter::once(text).chain(unescaped.as_ref().map(|it| it.text.as_str())) {
        for (sort, at) in values(text, &sorts) {
            let listed = text[at].split(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c));
            names.extend(listed.map(|name| (sort, name.trim_matches(['.', '-']).to_ascii_lowercase())));
        }
    }
    names
}

/// Where the text has a value in this form.
fn values<'a>(text: &'a str, sorts: &'a [Sort]) -> impl Iterator<Item = (Sort, Range<usize>)> + 'a {
    let forms = FORMS.iter().filter(|it| sorts.contains(&it.form.hides));
    forms.flat_map(|it| it.values(text).into_iter().map(|at| (it.form.hides, at)))
}

impl Compiled {
    pub fn values(&self, text: &str) -> Vec<Range<usize>> {
        let is_excepted =
            |whole: Range<usize>| self.unless.as_ref().is_some_and(|it| it.is_match(&text.as_bytes()[whole]));
        let spans = matches(&self.regex, text).filter(|(whole, _)| !is_excepted(whole.clone())).map(|(_, value)| value);
        let spans = spans.filter(|at| self.is_met_by(&text[at.clone()])).map(|at| without_punctuation(text, at));
        spans.filter(|at| !PLACEHOLDER.is_match(&text[at.clone()])).collect()
    }

    fn is_met_by(&self, value: &str) -> bool {
        match self.form.only {
            None => true,
            Some(Demand::NotProse) => !is_prose(value),
            Some(Demand::Random) => is_random(value),
            Some(Demand::WithDigit) => value.contains(|c: char| c.is_ascii_digit()),
        }
    }
}

/// The regex with each `{part}` replaced. A part may name others.
fn written_out(source: &str) -> String {
    PRIVATE.parts.iter().fold(source.to_owned(), |source, (name, part)| {
        let mark = format!("{{{name}}}");
        if source.contains(&mark) { source.replace(&mark, &written_out(part)) } else { source }
    })
}

fn without_punctuation(text: &str, at: Range<usize>) -> Range<usize> {
    at.start..at.start + text[at].trim_end_matches([',', ';', ':', '.', ')', ']', '}']).len()
}

/// Whether this is how an error goes on, as in `cannot get token: x509: unknown authority`.
pub fn is_prose(word: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || "-/.,;:()[]".contains(c);
    word.ends_with(':') || word.starts_with('/') || word.chars().skip(1).all(is_plain)
}

/// Base64 changes between capitals, small letters and digits far more often than a path or an identifier.
fn is_random(word: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_uppercase(), byte.is_ascii_digit());
    let changes = word.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    let capitals = word.bytes().filter(u8::is_ascii_uppercase).count();
    changes * 5 > word.len() * 2 && capitals * 4 > word.len() && word.contains(|c: char| c.is_ascii_lowercase())
}
