//! Turns the lists of an old `kubectl cluster-info dump` into those of the API, line for line.
//!
//! Old clients printed their own types: no kind, keys in upper case, every empty field, and the members of `metadata`
//! at the top of each item.

use memchr::memmem;

use crate::{
    data::OBJECTS,
    model::{lines, text::holds},
};

const LINK: &[u8] = b"    \"selfLink\": \"";
/// How far the members of an item are indented.
const MEMBER: usize = 12;

/// Whether the text opens with such a list.
pub fn is_in(head: &[u8]) -> bool {
    let opening = &head[..head.len().min(300)];
    head.starts_with(b"{") && holds(opening, LINK) && holds(opening, "\n    \"Items\": [")
}

/// What the next line is part of.
#[derive(Default, Clone, Copy, PartialEq)]
pub enum OldDump {
    #[default]
    Log,
    Opening,
    List,
    Metadata,
}

impl OldDump {
    /// Rewrites the next line.
    pub fn rewrite(&mut self, line: &mut Vec<u8>) {
        let indent = lines::indent(line);
        let is_capital = matches!(line[indent..], [b'"', b'A'..=b'Z', ..]);
        match (*self, indent, line.trim_ascii()) {
            (_, 0, b"{") => *self = Self::Opening,
            (Self::Opening, ..) if line.starts_with(LINK) => {
                let resource = line.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
                let mut kinds = OBJECTS.old_lists.iter().filter(|(name, _)| resource.starts_with(name.as_bytes()));
                let kind = kinds.next().map_or("", |(_, kind)| kind);
                (*line, *self) = (format!("    \"kind\": \"{kind}List\", \"apiVersion\": \"v1\",").into(), Self::List);
            }
            (Self::Log | Self::Opening, ..) | (_, 0, _) => *self = Self::Log,
            (Self::List, 8, b"{") => (*line, *self) = (b"        {\"metadata\": {".into(), Self::Metadata),
            (Self::Metadata, MEMBER, _) if is_capital => {
                rename(line, indent);
                // The member above ends in a comma.
                line.splice(indent..indent, *b"\"\": null}, ");
                *self = Self::List;
            }
            (Self::List, ..) if is_capital => rename(line, indent),
            _ => {}
        }
    }
}

/// An empty member loses its name, since the API leaves those out.
fn rename(line: &mut Vec<u8>, indent: usize) {
    line[indent + 1].make_ascii_lowercase();
    if let Some(end) = memmem::find(line, b"\": ").filter(|&end| end > indent)
        && matches!(line[end + 3..].trim_ascii(), b"null" | b"null," | b"\"\"" | b"\"\",")
    {
        line.drain(indent + 1..end);
    }
}
