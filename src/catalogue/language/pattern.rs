//! The pattern language: what one file of `patterns/` holds.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{
    model::{check::Check, duration::Duration, glob::Glob, signal::Signal},
    report::{Kind, Severity},
};

/// One failure, as its author wrote it.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pattern {
    /// Version of the pattern language.
    #[serde(default = "first_format")]
    pub format: u32,
    /// Ids that the pattern had before it moved.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// One line. `{name}` stands for a named capture.
    pub title: String,
    pub kind: Kind,
    pub severity: Severity,
    /// Why it happens, in a sentence or two.
    pub cause: String,
    /// Commands that confirm the diagnosis.
    #[serde(default)]
    pub confirm: Vec<String>,
    /// Steps that help until the cause is mended.
    #[serde(default)]
    pub workaround: Vec<Step>,
    /// Steps that mend the cause.
    pub remediation: Vec<Step>,
    /// URLs that back the message, the cause and the versions.
    #[serde(default)]
    pub sources: Vec<String>,
    /// Ids of more general patterns, whose records this one takes.
    #[serde(default)]
    pub refines: Vec<String>,
    /// Ids of symptoms, which stand under this finding.
    #[serde(default)]
    pub explains: Vec<String>,
    #[serde(default)]
    pub reach: Reach,
    /// Captures that tell instances apart.
    #[serde(default)]
    pub instance: Vec<String>,
    /// The program stops after this message.
    #[serde(default)]
    pub fatal: bool,
    /// Healthy clusters log this too.
    #[serde(default)]
    pub routine: bool,
    /// Noise, or a routine message, that has gone on for longer at one place, and still does, is an error.
    pub harmless_for: Option<Duration>,
    /// It says that something failed, not why.
    #[serde(default)]
    pub outcome: bool,
    /// It is too general to look for in every line: it speaks only of a failure that no other pattern explains.
    #[serde(default)]
    pub fallback: bool,
    pub threshold: Option<Threshold>,
    /// Any one of these raises the finding.
    #[serde(default, rename = "match")]
    pub matches: Vec<Test>,
    /// So does any one of these. Loading moves them to the end of `matches`.
    #[serde(default, rename = "check")]
    pub checks: Vec<Check>,
    /// Every one must be seen too.
    #[serde(default)]
    pub require: Vec<Test>,
    /// Any one raises confidence.
    #[serde(default)]
    pub support: Vec<Test>,
    /// Any one rules the pattern out.
    #[serde(default)]
    pub exclude: Vec<Test>,
    /// Any one, after the last match, shows recovery.
    #[serde(default)]
    pub clear: Vec<Test>,
    /// Other wordings, of which the first that fits the record is taken.
    #[serde(default, rename = "variant")]
    pub variants: Vec<Variant>,
    #[serde(default, rename = "bug")]
    pub bugs: Vec<KnownBug>,
    #[serde(default)]
    pub examples: Examples,
}

fn first_format() -> u32 {
    1
}

/// Where the symptoms that a pattern explains may be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    #[default]
    Host,
    Cluster,
}

/// The least number of events, at one place, that raises the finding.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    pub count: u64,
    /// Such as `90s`, `10m`, `2h` or `1d`.
    pub within: Option<Duration>,
}

/// Something to find in a record or a document.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub text: Option<String>,
    pub regex: Option<String>,
    pub signal: Option<Signal>,
    /// In place of those, something to find in a document.
    pub check: Option<Check>,
    #[serde(default)]
    pub ignore_case: bool,
    /// A regex; a record that matches it does not count.
    pub unless: Option<String>,
    /// Globs for the program, unit or container.
    #[serde(default)]
    pub program: Vec<Glob>,
    /// Words that the Ansible task's name must hold.
    pub task: Option<String>,
    #[serde(rename = "where")]
    pub scope: Option<Scope>,
    pub when: Option<When>,
    /// Such as `90s`, `10m`, `2h` or `1d`.
    pub within: Option<Duration>,
    /// A few words that name this evidence in the report.
    pub about: Option<String>,
}

/// Where further evidence may stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Host,
    Anywhere,
}

/// On which side of the match further evidence must stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum When {
    Before,
    After,
}

/// What to say where a record's details tell the causes apart. A key that is left out keeps the pattern's own.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    /// For each capture, or for `message`, the whole record: a regex that must match it.
    pub when: BTreeMap<String, String>,
    pub title: Option<String>,
    pub cause: String,
    pub confirm: Option<Vec<String>>,
    pub remediation: Option<Vec<Step>>,
    /// A log that must get this wording.
    pub example: Option<String>,
}

impl Variant {
    /// The name in `when` that needs no capture.
    pub const MESSAGE: &str = "message";
}

/// An entry in a bug tracker.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KnownBug {
    pub id: String,
    pub url: String,
    pub status: Option<String>,
    pub duplicate_of: Option<String>,
    pub advisory: Option<String>,
    /// The fact that the versions speak of.
    pub component: Option<String>,
    /// The first fixed version of each release stream.
    #[serde(default)]
    pub fixed_in: Vec<String>,
    /// Further affected streams, or the first affected version of one.
    #[serde(default)]
    pub affected: Vec<String>,
    /// The fix also needs a step by hand.
    #[serde(default)]
    pub manual_step: bool,
}

/// Logs that `patterns test` scans. One that opens with `==> PATH <==` is several files, each under such a line.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Examples {
    #[serde(default, rename = "match")]
    pub matches: Vec<String>,
    #[serde(default)]
    pub near_miss: Vec<String>,
    /// Each must raise the pattern as confirmed.
    #[serde(default)]
    pub confirmed: Vec<String>,
    /// Each must not raise the pattern at all, and must still alarm.
    #[serde(default)]
    pub refuted: Vec<String>,
}

/// One thing to do.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(with = "WrittenStep")]
pub struct Step {
    pub text: String,
    pub warning: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "a string, or { step = \"…\", warning = \"…\" }")]
enum WrittenStep {
    Plain(String),
    Risky { step: String, warning: String },
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        // The built-in catalogue's binary form cannot tell a string from a table.
        let (text, warning) = if source.is_human_readable() {
            match WrittenStep::deserialize(source)? {
                WrittenStep::Plain(step) => (step, None),
                WrittenStep::Risky { step, warning } => (step, Some(warning)),
            }
        } else {
            Deserialize::deserialize(source)?
        };
        Ok(Self { text, warning })
    }
}

/// Which block of a pattern a test stands in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Block {
    Match,
    Require,
    Support,
    Exclude,
    Clear,
}

impl Block {
    /// Its name in a pattern file.
    pub fn key(self) -> &'static str {
        match self {
            Self::Match => "match",
            Self::Require => "require",
            Self::Support => "support",
            Self::Exclude => "exclude",
            Self::Clear => "clear",
        }
    }
}

impl Pattern {
    /// Whether its messages are another's report of a program, which each instance names.
    pub fn names_program(&self) -> bool {
        self.instance == ["program"]
    }

    /// The tests of one block.
    pub fn block(&self, block: Block) -> &[Test] {
        match block {
            Block::Match => &self.matches,
            Block::Require => &self.require,
            Block::Support => &self.support,
            Block::Exclude => &self.exclude,
            Block::Clear => &self.clear,
        }
    }

    /// Whether a match alone is sure to be reported as likely.
    pub fn is_unconditional(&self) -> bool {
        !self.fallback
            && self.kind != Kind::Bug
            && self.threshold.is_none()
            && self.require.is_empty()
            && self.exclude.is_empty()
    }

    /// Whether it says no more than that some command or program failed.
    pub fn is_general_outcome(&self) -> bool {
        self.fallback && self.outcome
    }

    /// Whether it names a cause that any program's failure may have.
    pub fn is_general_cause(&self) -> bool {
        self.fallback && !self.outcome
    }

    /// Every test, with its block and its position there.
    pub fn tests(&self) -> impl Iterator<Item = (Block, usize, &Test)> {
        [Block::Match, Block::Require, Block::Support, Block::Exclude, Block::Clear]
            .into_iter()
            .flat_map(|block| self.block(block).iter().enumerate().map(move |(at, test)| (block, at, test)))
    }
}

impl Test {
    /// Whether it counts only for certain programs or tasks.
    pub fn is_scoped(&self) -> bool {
        !self.program.is_empty() || self.task.is_some()
    }

    /// Its text or its regex, as it was written.
    pub fn words(&self) -> Option<&String> {
        self.text.as_ref().or(self.regex.as_ref())
    }

    /// What the test finds, as a regex; a signal has none.
    pub fn as_regex(&self) -> Option<String> {
        self.regex.clone().or_else(|| self.text.as_deref().map(regex_syntax::escape))
    }
}
