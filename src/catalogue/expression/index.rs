//! Documents by the value of a field, so that a join need not go through all of a kind.

use foldhash::HashMap;

use crate::model::{
    document::{Node, Value},
    snapshot::Filed,
};

/// The indexes that one check has asked for. Each is made on first use.
#[derive(Debug, Default)]
pub struct Indexes<'a> {
    /// By where the documents stand on their shelf, and the field.
    positions: HashMap<(usize, usize, String), usize>,
    all: Vec<HashMap<String, Vec<&'a Filed>>>,
}

impl<'a> Indexes<'a> {
    /// The position of the index, and whether it had to be made.
    pub fn open(&mut self, documents: &[&'a Filed], field: &str) -> (usize, bool) {
        let key = (documents.as_ptr().addr(), documents.len(), field.to_owned());
        let position = *self.positions.entry(key).or_insert(self.all.len());
        let is_new = position == self.all.len();
        if is_new {
            let mut index: HashMap<String, Vec<&Filed>> = HashMap::default();
            for &filed in documents {
                let mut values = values_at(&filed.document.root, field);
                values.sort();
                values.dedup();
                values.into_iter().for_each(|value| index.entry(value).or_default().push(filed));
            }
            self.all.push(index);
        }
        (position, is_new)
    }

    /// Those that have the value, in their order.
    pub fn find(&self, position: usize, value: &str) -> &[&'a Filed] {
        self.all[position].get(value).map_or(&[], Vec::as_slice)
    }
}

/// A list takes no step in the path, and a map at its end gives `key=value` for each member.
fn values_at(node: &Node, path: &str) -> Vec<String> {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    match &node.value {
        Value::List(items) => items.iter().flat_map(|item| values_at(item, path)).collect(),
        _ if !path.is_empty() => node.get(key).map(|member| values_at(member, rest)).unwrap_or_default(),
        Value::Map(members) => members.iter().map(|(key, value)| format!("{key}={value}")).collect(),
        _ => vec![node.to_string()],
    }
}
