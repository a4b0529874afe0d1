//! Objects that someone typed or edited. A check takes what it does not expect for unknown, which must not pass for
//! health: `kind: pod` is a `Pod`, `replicas: "3"` is 3, and `kind: Pdo` is named as a mistake.

use crate::{
    data::OBJECTS,
    model::{
        document::{Node, Value},
        glob::any_matches,
        wanted::{OTHER_KINDS, Wanted},
    },
};

/// A kind that no check names, and one that it comes close to.
pub enum Resemblance<'a> {
    /// They differ only in case or punctuation.
    Same(&'a str),
    OneLetterOff(&'a str),
}

/// None in another API group than the platform's own, where any name may be a kind.
pub fn resemblance<'a>(kind: &str, group: &str, wanted: &'a Wanted) -> Option<Resemblance<'a>> {
    if !any_matches(&OBJECTS.handwritten.groups, group) {
        return None;
    }
    let written = kind.trim_matches(|c: char| !c.is_alphanumeric());
    let close = || wanted.kinds().filter(|known| *known != OTHER_KINDS && known.len().abs_diff(written.len()) <= 1);
    let same = close().find(|known| known.eq_ignore_ascii_case(written));
    let is_off_by_one = |known: &&str| strsim::osa_distance(&known.to_lowercase(), &written.to_lowercase()) == 1;
    same.map(Resemblance::Same).or_else(|| close().find(is_off_by_one).map(Resemblance::OneLetterOff))
}

/// Gives the fields below the node the types that the API has for them.
pub fn restore_types(node: &mut Node) {
    let is_condition = node.get("type").is_some();
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(restore_types),
        Value::Map(members) => {
            for (key, member) in members {
                if let Some(value) = retyped(key, &member.value, is_condition) {
                    member.value = value;
                } else if matches!(member.value, Value::List(_) | Value::Map(_)) && !is_free_map(key) {
                    restore_types(member);
                }
            }
        }
        _ => {}
    }
}

fn is_free_map(key: &str) -> bool {
    OBJECTS.handwritten.free_maps.iter().any(|name| name == key)
}

/// None if the value is right as it is.
fn retyped(key: &str, value: &Value, is_in_condition: bool) -> Option<Value> {
    let truth = match value {
        Value::Bool(truth) => *truth,
        Value::Text(text) if text.eq_ignore_ascii_case("true") => true,
        Value::Text(text) if text.eq_ignore_ascii_case("false") => false,
        Value::Text(text) => {
            return text.parse().ok().filter(|_| any_matches(&OBJECTS.handwritten.numbers, key)).map(Value::Int);
        }
        _ => return None,
    };
    if is_in_condition && key == "status" {
        return Some(if truth { "True" } else { "False" }.into());
    }
    any_matches(&OBJECTS.handwritten.truths, key).then_some(Value::Bool(truth))
}
