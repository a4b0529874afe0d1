//! How sure a diagnosis is, going by its further evidence and by versions.

use super::exposure::{Exposure, exposure};
use crate::{
    catalogue::language::pattern::{KnownBug, Pattern, Test},
    report::{BugVerdict, Confidence, Kind, word},
    resolve::facts::{Facts, Known},
};

/// How sure one instance is, and why.
#[derive(Debug, Clone)]
pub struct Assessment {
    pub confidence: Confidence,
    pub reason: String,
    /// One for each of the pattern's bugs.
    pub verdicts: Vec<BugVerdict>,
}

/// `support` is the supporting evidence that was seen, if any.
pub fn assess(pattern: &Pattern, support: Option<&Test>, facts: &Facts, host: Option<&str>) -> Assessment {
    let exposures: Vec<_> = pattern.bugs.iter().map(|bug| expose(bug, facts, host)).collect();
    let verdicts = exposures.iter().map(|(exposure, _)| match exposure {
        Exposure::Affected => BugVerdict::Affected,
        Exposure::Fixed => BugVerdict::Fixed,
        Exposure::Earlier | Exposure::Unknown => BugVerdict::Unknown,
    });
    let wanted = || pattern.support.iter().map(describe).collect::<Vec<_>>().join(" or ");
    let (confidence, reason) = match (pattern.kind, support) {
        // A file that was not collected leaves the logs' word as it was.
        (Kind::Bug, None) if pattern.support.iter().any(|test| test.check.is_none()) => (
            Confidence::Possible,
            format!("the message has other causes too; it would take {} to name this bug", wanted()),
        ),
        (Kind::Bug, Some(test)) if test.check.is_some() => match by_version(&pattern.bugs, &exposures) {
            ruled_out @ (Confidence::Possible, _) => ruled_out,
            (Confidence::Confirmed, words) => {
                (Confidence::Confirmed, format!("{words}; the bundle shows {}", describe(test)))
            }
            _ => (Confidence::Confirmed, format!("the evidence fits, and the bundle shows {}", describe(test))),
        },
        (Kind::Bug, _) => by_version(&pattern.bugs, &exposures),
        (_, Some(test)) if test.check.is_some() => {
            (Confidence::Confirmed, format!("the bundle also shows {}", describe(test)))
        }
        (_, Some(test)) => (Confidence::Confirmed, format!("the logs also show {}", describe(test))),
        (_, None) if pattern.support.is_empty() => (Confidence::Likely, "the program's own message says so".into()),
        (_, None) => (Confidence::Likely, format!("the program's own message says so; {} would confirm it", wanted())),
    };
    Assessment { confidence, reason, verdicts: verdicts.collect() }
}

/// A test in a few words.
pub fn describe(test: &Test) -> String {
    let quoted = || format!("\"{}\"", test.words().map_or_else(|| word(test.signal), String::clone));
    test.about.clone().unwrap_or_else(quoted)
}

/// Whether the case has the bug, and that in words.
fn expose(bug: &KnownBug, facts: &Facts, host: Option<&str>) -> (Exposure, String) {
    let Some(component) = bug.component.as_ref().filter(|_| has_versions(bug)) else {
        return (Exposure::Unknown, "no versions are on record for this bug".into());
    };
    let version = match facts.version(component, host) {
        Known::Version(version) => version,
        Known::Conflicting => {
            return (
                Exposure::Unknown,
                format!("the logs give several {component} versions; --fact {component}=VERSION would settle it"),
            );
        }
        Known::Nothing => {
            return (
                Exposure::Unknown,
                format!("the {component} version is unknown; --fact {component}=VERSION would settle it"),
            );
        }
    };
    let exposure = exposure(&version, bug);
    let words = match exposure {
        Exposure::Affected if bug.fixed_in.is_empty() => "is affected".into(),
        Exposure::Affected => format!("is affected, fixed in {}", bug.fixed_in.join(", ")),
        Exposure::Fixed if bug.manual_step => "has the fix, but the fix also needs a step by hand".into(),
        Exposure::Fixed => "has the fix, so this is something else".into(),
        Exposure::Earlier => "is older than the bug, so this is something else".into(),
        Exposure::Unknown => "is not known to be affected or fixed".into(),
    };
    (exposure, format!("{component} {version} {words}"))
}

fn has_versions(bug: &KnownBug) -> bool {
    !bug.fixed_in.is_empty() || !bug.affected.is_empty()
}

/// The entries of a pattern tell of one defect, so one that places the version speaks for all.
fn by_version(bugs: &[KnownBug], exposures: &[(Exposure, String)]) -> (Confidence, String) {
    let weigh = |(bug, (exposure, words)): (&KnownBug, &(Exposure, String))| {
        let (weight, confidence) = match exposure {
            Exposure::Affected => (4, Confidence::Confirmed),
            Exposure::Fixed if bug.manual_step => (3, Confidence::Likely),
            Exposure::Fixed | Exposure::Earlier => (2, Confidence::Possible),
            Exposure::Unknown => (u8::from(has_versions(bug)), Confidence::Likely),
        };
        (weight, confidence, words.clone())
    };
    let (_, confidence, words) = bugs.iter().zip(exposures).map(weigh).rev().max_by_key(|it| it.0).unwrap_or((
        0,
        Confidence::Likely,
        String::new(),
    ));
    (
        confidence,
        format!("the evidence fits, {} {words}", if confidence == Confidence::Confirmed { "and" } else { "but" }),
    )
}
