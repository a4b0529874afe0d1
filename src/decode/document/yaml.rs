//! Parses one YAML value into nodes that know their lines.

use bstr::ByteSlice;
use granit_parser::{Event, Parser, ScalarStyle};

use super::{
    block::{self, plain},
    slim::slim,
};
use crate::model::{
    document::{Node, Value},
    wanted::Fields,
};

/// Deeper values are dropped, since nodes are walked by recursion.
const DEEPEST: usize = 64;

/// A list or map that is being read.
struct Open<'a> {
    node: Node,
    /// None if it is not wanted.
    fields: Option<&'a Fields>,
    /// In a map, the key whose value comes next, and its line.
    key: Option<(Box<str>, u32)>,
}

/// The wanted fields that stand before any damage, and what the damage is. An item of a list may come with its dash.
pub fn parse(text: &[u8], first_line: u32, wanted: &Fields) -> (Node, Option<String>) {
    block::parse(text, first_line, wanted, sound)
        .map_or_else(|| by_parser(text, first_line, wanted), |root| (root, None))
}

fn sound(text: &[u8], first_line: u32, wanted: &Fields) -> Option<Node> {
    let (root, damage) = by_parser(text, first_line, wanted);
    damage.is_none().then_some(root)
}

fn by_parser(text: &[u8], first_line: u32, wanted: &Fields) -> (Node, Option<String>) {
    let slim = slim(text, first_line, wanted);
    let mut stack =
        vec![Open { node: Node { line: first_line, value: Value::List(Vec::new()) }, fields: Some(wanted), key: None }];
    let mut damage = None;
    for event in Parser::new_from_str(&slim.text.to_str_lossy()) {
        let (event, span) = match event {
            Ok(event) => event,
            Err(error) => {
                damage = Some(format!("broken YAML: {}", error.info()));
                break;
            }
        };
        let line = slim.numbers.get(span.start.line().wrapping_sub(1)).copied().unwrap_or(first_line);
        let (depth, Some(top)) = (stack.len(), stack.last_mut()) else { break };
        let fields = top.fields_of_next().filter(|_| depth < DEEPEST);
        let open = |value| Open { node: Node { line, value }, fields, key: None };
        match event {
            Event::Scalar { value, .. } if top.awaits_key() => top.key = Some((value.into(), line)),
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. } => {
                top.add(Node { line, value: plain(&value) })
            }
            Event::Scalar { value, .. } => top.add(Node { line, value: Value::Text(value.into()) }),
            // Following aliases would let a small file grow without bound.
            Event::Alias { .. } => top.add(Node { line, value: Value::Null }),
            Event::SequenceStart { .. } => stack.push(open(Value::List(Vec::new()))),
            Event::MappingStart { .. } => stack.push(open(Value::Map(Vec::new()))),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => close(&mut stack),
            _ => {}
        }
    }
    while stack.len() > 1 {
        close(&mut stack);
    }
    let mut root = stack.swap_remove(0).node;
    while let Value::List(items) = root.value {
        root = items.into_iter().next().unwrap_or_default();
    }
    (root, damage)
}

fn close(stack: &mut Vec<Open>) {
    if let (Some(ended), Some(outer)) = (stack.pop(), stack.last_mut()) {
        outer.add(ended.node);
    }
}

impl<'a> Open<'a> {
    fn awaits_key(&self) -> bool {
        self.key.is_none() && matches!(self.node.value, Value::Map(_))
    }

    fn fields_of_next(&self) -> Option<&'a Fields> {
        self.key.as_ref().map_or(self.fields, |(key, _)| self.fields?.of(key.as_bytes()))
    }

    fn add(&mut self, node: Node) {
        let is_wanted = self.fields_of_next().is_some();
        match (&mut self.node.value, self.key.take()) {
            (Value::List(items), _) if is_wanted => items.push(node),
            (Value::Map(members), Some((key, line))) if is_wanted => members.push((key, Node { line, ..node })),
            // A key that is no text is no field.
            (Value::Map(_), None) => self.key = Some(("".into(), node.line)),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::wanted::Wanted;

    const VALUES: [&str; 14] = [
        "",
        " 12",
        " a b",
        " a:b",
        " true",
        " \"x: y\"",
        " 'it''s'",
        " \"a\\nb\"",
        " {}",
        " [a, b]",
        " a # why",
        " -1",
        " |\n@ one\n\n@ # two",
        " a\n@ b",
    ];

    /// A value as it follows its key's colon.
    fn value() -> impl Strategy<Value = String> {
        let leaf = prop::sample::select(&VALUES[..]).prop_map(|value| value.replace('@', " "));
        leaf.prop_recursive(4, 24, 3, |inner| {
            let map = || prop::collection::btree_map("[abc]|'d e'", inner.clone(), 1..4);
            let members = |map: std::collections::BTreeMap<String, String>| {
                map.iter().map(|(key, value)| format!("\n{key}:{value}")).collect::<String>().replace('\n', "\n  ")
            };
            let item = prop_oneof![map().prop_map(move |map| members(map)[2..].to_owned()), " [ab1]"];
            prop_oneof![
                map().prop_map(members),
                prop::collection::vec(item, 1..3).prop_map(|items| items.iter().map(|it| format!("\n-{it}")).collect()),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn going_by_indentation_agrees_with_the_parser(a in value(), b in value(), c in value()) {
            let mut wanted = Wanted::default();
            wanted.add("Pod", &["a"], true);
            wanted.add("Pod", &["b", "a", "c"], true);
            let (text, wanted) = (format!("a:{a}\nb:{b}\nc:{c}\n"), wanted.of("Pod").unwrap());
            let (whole, damage) = by_parser(text.as_bytes(), 7, wanted);
            prop_assert_eq!(damage, None);
            let found = block::parse(text.as_bytes(), 7, wanted, sound);
            prop_assert_eq!(format!("{found:?}"), format!("{:?}", Some(whole)));
        }
    }
}
