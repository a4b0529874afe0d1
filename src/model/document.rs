//! One thing as it stood: an object, a table's row, a command's output, a configuration file.

use std::fmt;

use super::place::Place;

/// A tree of data with a kind, a name and a place.
#[derive(Debug, Clone, Default)]
pub struct Document {
    /// Such as `Pod` or `Filesystem`. A kind that shares its name with a better known one has its API group added,
    /// as in `Node.longhorn.io`.
    pub kind: Box<str>,
    pub name: Box<str>,
    pub place: Place,
    pub root: Node,
    /// It shows only some of its fields, as a table does, so one that is missing is unknown and not absent.
    pub is_partial: bool,
    /// It tells of the host whose bundle holds it, not of the cluster.
    pub is_local: bool,
    /// It stood in a stream of text, so patterns match its lines too.
    pub is_pasted: bool,
    /// It is a row of a known command's table, which a later run of that command renews.
    pub is_renewable: bool,
    /// The cluster's client that its prompt shows, if any.
    pub client: Box<str>,
    /// Its lines as they were printed, from that of its root on, where they are the best evidence.
    pub printed: Option<Box<str>>,
}

/// A value, and the line that it stands on, counted from 0 at the start of its unit.
#[derive(Debug, Clone, Default)]
pub struct Node {
    pub line: u32,
    pub value: Value,
}

/// What YAML and JSON can say.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Value {
    /// Known to be absent.
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Box<str>),
    List(Vec<Node>),
    Map(Vec<(Box<str>, Node)>),
}

impl Document {
    /// The line that shows one of its fields, as it was printed.
    pub fn printed_line(&self, field: &Node) -> Option<&str> {
        let mut lines = self.printed.as_deref()?.lines();
        lines.clone().nth(field.line.saturating_sub(self.root.line) as usize).or(lines.next())
    }
}

/// Two copies of one thing are equal wherever they stand.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Node {
    /// A map's member, even one that is null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.member(key.as_bytes())
    }

    fn member(&self, key: &[u8]) -> Option<&Self> {
        self.members().iter().find(|(name, _)| name.as_bytes() == key).map(|(_, node)| node)
    }

    /// The member at a path such as `metadata.name`.
    pub fn at(&self, path: &str) -> Option<&Self> {
        path.as_bytes().split(|&byte| byte == b'.').try_fold(self, Self::member)
    }

    /// The text at a path; empty where there is none.
    pub fn text_at(&self, path: &str) -> &str {
        self.at(path).map_or("", Self::text)
    }

    /// Empty unless it is text.
    pub fn text(&self) -> &str {
        if let Value::Text(text) = &self.value { text } else { "" }
    }

    /// Empty unless it is a map.
    pub fn members(&self) -> &[(Box<str>, Self)] {
        if let Value::Map(members) = &self.value { members } else { &[] }
    }

    /// Empty unless it is a list.
    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The keys that lead from here to this very node.
    pub fn path_to(&self, node: &Self) -> Option<Vec<&str>> {
        if std::ptr::eq(self, node) {
            return Some(Vec::new());
        }
        let in_member =
            self.members().iter().find_map(|(key, member)| Some([vec![&**key], member.path_to(node)?].concat()));
        in_member.or_else(|| self.items().iter().find_map(|item| item.path_to(node)))
    }

    /// About how many bytes of memory it takes.
    pub fn weight(&self) -> usize {
        let members = self.members().iter().map(|(key, member)| 32 + key.len() + member.weight());
        size_of::<Self>() + self.text().len() + members.chain(self.items().iter().map(Self::weight)).sum::<usize>()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// On one line, in YAML's flow style but with no quotes.
impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match &self.value {
            Value::Null => out.write_str("null"),
            Value::Bool(value) => value.fmt(out),
            Value::Int(value) => value.fmt(out),
            Value::Float(value) => value.fmt(out),
            Value::Text(text) => out.write_str(text),
            Value::List(items) => write!(out, "[{}]", joined(items.iter().map(Self::to_string).collect())),
            Value::Map(members) => {
                write!(out, "{{{}}}", joined(members.iter().map(|(key, member)| format!("{key}: {member}")).collect()))
            }
        }
    }
}
