//! The kinds of failure that a pattern may match in place of words.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the parsers know of a record without reading its words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Signal {
    TaskFailed,
    HostUnreachable,
    FatalLevel,
    GoPanic,
    PythonTraceback,
    OperatorDegraded,
    OperatorUnavailable,
    NodeNotReady,
    NodeDegraded,
    PoolDegraded,
    VersionFailing,
    CrashLoop,
}
