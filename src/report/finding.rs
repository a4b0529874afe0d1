//! One pattern, wherever it matched.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    evidence::Evidence,
    kinds::{Kind, Severity},
};

/// One pattern, wherever it matched.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The pattern's id, which never changes.
    pub id: String,
    /// One line that says what is wrong.
    pub title: String,
    /// Why it happens.
    pub cause: String,
    /// The deepest cause that its first record gives, where the pattern's match does not hold all of it.
    #[serde(default)]
    pub root: Option<String>,
    /// The pattern covers only an outer clause, so `cause` tells what is usual and `root` what happened here.
    #[serde(default)]
    pub cause_is_usual: bool,
    /// The words of `root` to look up in a tracker, where no pattern explains it.
    #[serde(default)]
    pub search: Option<String>,
    /// Commands that confirm the diagnosis.
    pub confirm: Vec<String>,
    /// Steps that help until the cause is mended.
    pub workaround: Vec<String>,
    /// Steps that mend the cause.
    pub remediation: Vec<String>,
    /// URLs that back the pattern.
    pub sources: Vec<String>,
    /// Bug, fault or noise.
    pub kind: Kind,
    /// How much it matters here.
    pub severity: Severity,
    /// How sure the diagnosis is.
    pub confidence: Confidence,
    /// Why, and what would raise it.
    pub confidence_reason: String,
    /// The worst state among the instances.
    pub state: State,
    /// Why.
    pub state_reason: String,
    /// Whether it needs attention.
    pub alarm: bool,
    /// It is no alarm because healthy systems log the same, and the status or its end shows that it did no harm.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) routine: bool,
    /// What silenced it: `ignore` or `baseline`.
    pub suppressed_by: Option<String>,
    /// The id of the finding that explains every instance that alarms.
    pub caused_by: Option<String>,
    /// Its entries in bug trackers.
    pub bugs: Vec<Bug>,
    /// Records; an event that stands in several files counts once.
    pub count: u64,
    /// False where there were too many events to tell duplicates apart.
    pub count_exact: bool,
    /// The time of the first record.
    pub first: Option<DateTime<Utc>>,
    /// The time of the last.
    pub last: Option<DateTime<Utc>>,
    /// Where it was seen, worst first. Bounded.
    pub hosts: Vec<String>,
    /// The pattern at each place, worst first. Bounded.
    pub instances: Vec<Instance>,
    /// How many instances there are, listed or not.
    pub instances_total: u64,
    /// Records that show it, those that alarm first. Bounded.
    pub evidence: Vec<Evidence>,
    /// Its dated records, counted by host and stretch of time. Bounded.
    pub timeline: Vec<Tick>,
    /// The reports under `--history` that had it.
    #[serde(default)]
    pub seen_in: Vec<String>,
}

/// How sure a diagnosis is, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Confidence {
    /// The signature without its distinguishing evidence, or a version that has the fix.
    Possible,
    /// The evidence, with the version unknown.
    Likely,
    /// The evidence and an affected version, or a fault with its supporting evidence.
    Confirmed,
}

/// Whether a problem is still there, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum State {
    /// There is a sign of recovery.
    Past,
    /// The logs do not tell.
    Unknown,
    /// It went on to the end.
    Active,
}

/// An entry in a bug tracker.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Bug {
    /// Such as `rhbz#1913582`.
    pub id: String,
    /// Its page.
    pub url: String,
    /// Its status in the tracker.
    pub status: Option<String>,
    /// The bug that it was closed as a duplicate of.
    pub duplicate_of: Option<String>,
    /// The advisory that shipped the fix.
    pub advisory: Option<String>,
    /// The fact that the versions speak of.
    pub component: Option<String>,
    /// The first fixed version of each release stream.
    pub fixed_in: Vec<String>,
    /// Whether the case's version has the bug.
    pub verdict: BugVerdict,
}

/// Whether the case's version has a bug.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BugVerdict {
    /// It does.
    Affected,
    /// It has the fix.
    Fixed,
    /// The version, or what holds for its stream, is not known.
    Unknown,
}

/// A pattern at one place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Instance {
    /// The container, task or captured name, where the host alone does not say which.
    pub key: String,
    /// The pattern's title, with this instance's names in it.
    #[serde(default)]
    pub title: String,
    /// The host, if known.
    pub host: Option<String>,
    /// Whether it is still there.
    pub state: State,
    /// Why.
    pub state_reason: String,
    /// Whether this instance needs attention.
    pub alarm: bool,
    /// The id of the finding that explains it.
    pub caused_by: Option<String>,
    /// For a program that stopped and has no such finding: its last words, or the probe that it fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    /// Its records.
    pub count: u64,
    /// The time of its first record.
    #[serde(default)]
    pub first: Option<DateTime<Utc>>,
    /// The time of its last.
    #[serde(default)]
    pub last: Option<DateTime<Utc>>,
    /// Its dated records, counted by stretch of time. Only a finding's first few instances have any.
    #[serde(default)]
    pub timeline: Vec<Tick>,
}

/// Records on one host in one stretch of time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Tick {
    /// The host; none stands for unknown hosts and those past the bound.
    pub host: Option<String>,
    /// The time of the stretch's first record.
    pub time: DateTime<Utc>,
    /// How many records.
    pub count: u64,
}
