//! Turns the text of one pattern file into a checked entry.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{
    checks,
    names::Names,
    packed::Packed,
    problem::{Problem, UnlocatedProblem},
    validate::{check_format, check_pattern},
};
use crate::{
    catalogue::{
        compiled::anchor::Anchors,
        language::pattern::{Block, Pattern, Test},
    },
    model::{signal::Signal, wanted::FieldPath},
};

/// One pattern that has passed every check of loading.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct CatalogueEntry {
    pub id: String,
    pub pattern: Packed<Pattern>,
    pub outline: Outline,
    /// The names that its matches capture.
    pub captures: Names,
    pub digest: u64,
}

/// What every scan needs of a pattern, whether or not it matches.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Outline {
    pub aliases: Names,
    pub refines: Names,
    pub explains: Names,
    pub components: Names,
    pub is_fallback: bool,
    pub tests: Vec<TestOutline>,
    /// What its checks read.
    pub fields: Packed<Vec<FieldPath>>,
}

/// What a scan needs to tell where a test may apply.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct TestOutline {
    pub block: Block,
    /// Its position in the block.
    pub at: usize,
    pub signal: Option<Signal>,
    pub anchors: Anchors,
    /// For a check, the kind of document that it is about.
    pub kind: Option<String>,
}

impl CatalogueEntry {
    /// Its id, and those that it had before.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.outline.aliases.iter().chain([self.id.as_str()])
    }

    /// The entry in a file's text. `regex_size` is the limit on each regex.
    pub fn parse(id: String, file: &Path, source: &str, regex_size: u64) -> Result<Self, Box<Problem>> {
        let source = source.trim_start_matches('\u{feff}');
        let locate = |mistake: UnlocatedProblem| Box::new(mistake.locate(file.to_owned(), source.to_owned()));
        let mut pattern: Pattern = toml::from_str(source).map_err(|error| {
            // A newer format has keys that we lack, and that is the thing to say.
            let format = source.parse::<toml::Table>().ok().and_then(|table| table.get("format")?.as_integer());
            if let Err(mistake) = check_format(format.unwrap_or(1)) {
                return locate(mistake);
            }
            let span = error.span().unwrap_or(0..0);
            let help = syntax_help(source, span.start);
            let mut problem = locate(UnlocatedProblem::new("", error.message(), help));
            problem.span = span;
            problem
        })?;
        let fields = checks::fields_of(&pattern).map_err(locate)?;
        pattern.matches.extend(pattern.checks.drain(..).map(|check| Test { check: Some(check), ..Test::default() }));
        let (anchors, captures) = check_pattern(&pattern, regex_size).map_err(locate)?;
        let digest = xxhash_rust::xxh3::xxh3_64(format!("{id}\n{source}").as_bytes());
        let outline = Outline {
            aliases: pattern.aliases.iter().collect(),
            refines: pattern.refines.iter().collect(),
            explains: pattern.explains.iter().collect(),
            is_fallback: pattern.fallback,
            components: pattern.bugs.iter().filter_map(|bug| bug.component.as_ref()).collect(),
            tests: pattern
                .tests()
                .zip(anchors)
                .map(|((block, at, test), anchors)| {
                    let kind = test.check.as_ref().map(|check| check.kind.clone());
                    TestOutline { block, at, signal: test.signal, anchors, kind }
                })
                .collect(),
            fields: fields.into(),
        };
        Ok(Self { id, pattern: pattern.into(), outline, captures: captures.iter().collect(), digest })
    }
}

/// What to do about a file that stops being a pattern's TOML at this offset.
fn syntax_help(source: &str, at: usize) -> &'static str {
    let (before, rest) = source.split_at_checked(at).unwrap_or((source, ""));
    let line_start = before.rsplit('\n').next().unwrap_or_default();
    // The parser may read on to the next word before it gives up.
    if rest.starts_with(['\u{a0}', '“', '‘']) || line_start.contains('\u{a0}') {
        "this is a no-break space or a curly quote, as copying from a page leaves; type a plain one"
    } else if line_start.starts_with("```") || rest.starts_with("```") {
        "this is a Markdown fence, as copying from a page leaves; remove it"
    } else {
        "`dejabug schema pattern` lists the keys; top-level keys go above the first [[table]]"
    }
}
