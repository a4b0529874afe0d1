//! The root of a finding: the deepest cause that its record gives.

use super::{reason::Reason, search};
use crate::{
    catalogue::language::pattern::Pattern,
    detect::root,
    diagnose::judge::instance::Instance,
    report::{Confidence, Kind},
    resolve::{case::Case, quote::quote, series::End},
};

/// The basis of a finding whose pattern covers only an outer clause.
pub const DEEPER: &str = "the message says what failed; why is in its root, which this pattern does not cover";

/// What a finding's record gives as its deepest cause.
#[derive(Default)]
pub struct Root {
    /// None where the match holds it all.
    pub text: Option<String>,
    /// It lies beyond the match, so the pattern's usual cause may not be the one.
    pub is_deeper: bool,
    /// No pattern speaks of it, so it is what to look up.
    pub is_unexplained: bool,
}

/// The root of the instance's first piece of evidence, or of its program's last words.
pub fn of_finding(case: &Case, pattern: &Pattern, instance: &Instance, reason: Option<&Reason>) -> Root {
    let has_cause = instance.cause.is_some();
    if let Some(reason) = reason {
        return Root { text: Some(reason.root.clone()), is_deeper: false, is_unexplained: reason.is_error };
    }
    let mut quoted = quote(case, instance.lead(), End::First);
    if !pattern.outcome {
        quoted.root = root::of_match(&quoted.text, &quoted.found, &quoted.root).unwrap_or(quoted.root);
    }
    let is_by_words = instance.lead().tallied.rule.is_some_and(|rule| case.catalogue.test(rule).as_regex().is_some());
    let is_matched = is_by_words
        && !pattern.is_general_outcome()
        && quoted.found.start <= quoted.root.start
        && quoted.root.end <= quoted.found.end;
    // A row of a table has no clauses, so its root would only repeat the evidence.
    let is_bare_state =
        instance.lead().tallied.holds_at_collection && quoted.root.len() == quoted.text.trim_ascii().len();
    if is_matched || is_bare_state || quoted.root.is_empty() || pattern.kind == Kind::Noise {
        return Root::default();
    }
    let rests_on_message = pattern.kind == Kind::Fault && instance.assessment.confidence == Confidence::Likely;
    let is_deeper = rests_on_message && quoted.is_wrapper_match() && !is_foreseen(pattern, &quoted.root_text());
    // A check's own words follow the name of its object. Only a message that it quotes is worth looking up.
    let is_own_words = case.is_from_check(instance.lead())
        && memchr::memmem::find_iter(&quoted.text[..quoted.root.start], ": ").count() < 2;
    let is_bare_outcome = pattern.outcome && (pattern.fallback || !is_by_words && !is_own_words);
    Root { text: Some(quoted.root_text()), is_deeper, is_unexplained: (is_deeper || is_bare_outcome) && !has_cause }
}

/// Whether one of the pattern's own examples has this root, so that its cause was written with that in mind.
fn is_foreseen(pattern: &Pattern, root: &str) -> bool {
    let words = search::public_words(root, &[]);
    let has_them = |example: &String| words.iter().all(|word| example.contains(word));
    !pattern.outcome && pattern.examples.matches.iter().any(has_them)
}
