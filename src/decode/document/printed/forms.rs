//! The forms of `data/printed/`, with each regex compiled when it is first needed.

use std::sync::{LazyLock, OnceLock};

use regex_automata::util::captures::Captures;

use crate::{
    data::{PRINTED, regex, schema::printed},
    model::regex::Regex,
};

/// What the named groups of some regexes took. Of two with one name, the later counts.
pub type Cells = Vec<(String, String)>;

/// A regex of the table.
#[derive(Debug)]
pub struct Lazy(String, OnceLock<Regex>);

/// What one command prints.
#[derive(Debug)]
pub struct Form {
    pub(super) written: &'static printed::Form,
    pub(super) command: Option<Lazy>,
    pub(super) opens: Lazy,
    pub(super) proof: Option<Lazy>,
    pub(super) row: Lazy,
    pub(super) skips: Option<Lazy>,
    pub(super) runs_on: Option<Lazy>,
    pub(super) runs_to: Option<Lazy>,
    pub(super) rules: Vec<(&'static printed::Rule, Lazy)>,
}

/// All the forms, and what they share.
pub struct Forms {
    pub all: Vec<Form>,
    /// The first line of any form.
    pub opens: Lazy,
    pub prompt: Lazy,
    pub options: Vec<Lazy>,
    pub ends: Lazy,
}

pub static FORMS: LazyLock<Forms> = LazyLock::new(|| {
    let form = |written: &'static printed::Form| Form {
        written,
        command: written.command.as_deref().map(Lazy::new),
        opens: Lazy::new(&format!("^(?:{})", written.opens)),
        proof: written.proof.as_deref().map(Lazy::new),
        row: Lazy::new(&format!("^(?:{})", written.row)),
        skips: written.skips.as_deref().map(Lazy::new),
        runs_on: written.runs_on.as_deref().map(Lazy::new),
        runs_to: written.runs_to.as_deref().map(Lazy::new),
        rules: written.rules.iter().map(|rule| (rule, Lazy::new(&rule.regex))).collect(),
    };
    let openings: Vec<_> = PRINTED.forms.iter().map(|form| form.opens.as_str()).collect();
    Forms {
        all: PRINTED.forms.iter().map(form).collect(),
        opens: Lazy::new(&format!("^(?:{})", openings.join("|"))),
        prompt: Lazy::new(&PRINTED.prompt),
        options: PRINTED.options.iter().map(|option| Lazy::new(option)).collect(),
        ends: Lazy::new(&PRINTED.ends),
    }
});

impl Form {
    /// Whether each row is a document of its own.
    pub fn is_table(&self) -> bool {
        self.written.shape == printed::Shape::Rows
    }
}

/// There is one of each.
impl PartialEq for Form {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Lazy {
    fn new(source: &str) -> Self {
        Self(source.into(), OnceLock::new())
    }

    fn regex(&self) -> &Regex {
        self.1.get_or_init(|| regex::compile(&PRINTED.written_out(&self.0)))
    }

    pub fn is_match(&self, text: impl AsRef<[u8]>) -> bool {
        self.regex().is_match(text.as_ref())
    }

    /// The cells of each match.
    pub fn cells<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Cells> + 'a {
        self.regex().captures_iter(text).map(|found: Captures| {
            let cell = |name: &str| Some((name.into(), text.get(found.get_group_by_name(name)?.range())?.into()));
            found.group_info().all_names().filter_map(|(_, _, name)| cell(name?)).collect()
        })
    }
}

/// None if no group of this name took part.
pub fn cell<'a>(cells: &'a Cells, name: &str) -> Option<&'a str> {
    cells.iter().rfind(|(known, _)| known == name).map(|(_, text)| text.as_str())
}
