//! Configuration files, certificates and lists of packages become documents, by the forms in `data/files.toml`.
//!
//! None of their text is kept as it was written, so a secret cannot be quoted from beside the deciding line. In
//! `etc/resolv.conf`, `nameserver ::1` is a `ResolvConf` with `nameserver: [::1]` and `filePath: /etc/resolv.conf`.

mod certificates;
mod lines;
mod settings;
mod tables;

use std::sync::LazyLock;

use super::{json, secrets, yaml};
use crate::{
    data::{
        FILES, regex,
        schema::files::{FileForm, FileSyntax},
    },
    model::{
        document::{Document, Node, Value},
        regex::Regex,
        wanted::{Fields, Wanted},
    },
};

const CERTIFICATE: &str = "Certificate";
const PATH: &str = "filePath";

/// A batch that is one whole file.
#[derive(Debug)]
pub struct FileItem {
    pub form: &'static FileForm,
    /// As its host or its bundle knows it.
    pub path: String,
}

/// The line at which a file stops making sense, and why. The parser's own words might quote a secret.
type Damage = (usize, String);

impl FileItem {
    /// Shows `take` each document that is wanted. Returns the damage, if a check needed the file.
    pub fn decode(&self, text: &[u8], wanted: &Wanted, mut take: impl FnMut(Document)) -> Option<Damage> {
        let form = self.form;
        let fields = wanted.of(&form.kind).filter(|_| form.syntax != FileSyntax::Pem);
        let of_certificates =
            wanted.of(CERTIFICATE).filter(|_| form.has_certificates || form.syntax == FileSyntax::Pem);
        if fields.is_none() && of_certificates.is_none() {
            return None;
        }
        let text = String::from_utf8_lossy(text).replace("\r\n", "\n");
        let mut damage = None;
        if let Some(fields) = fields.filter(|_| form.proof.as_ref().is_none_or(|proof| text.contains(proof))) {
            let (roots, broken) = self.parse(&text, fields);
            // What follows damage is unknown, not absent.
            let is_partial = broken.is_some();
            self.documents(&form.kind, roots, fields).for_each(|it| take(Document { is_partial, ..it }));
            damage = broken;
        }
        if let Some(fields) = of_certificates {
            let (roots, broken) = certificates::parse(&text);
            self.documents(CERTIFICATE, roots, fields).for_each(&mut take);
            damage = damage.or(broken);
        }
        let (line, reason) = damage?;
        log::debug!("{}:{}: {reason}", self.path, line + 1);
        (!form.is_general).then_some((line, reason))
    }

    fn parse(&self, text: &str, fields: &Fields) -> (Vec<Node>, Option<Damage>) {
        let (form, text) = (self.form, &without_masks(text));
        let around_items = fields.beneath_each(&form.items);
        let wanted = if form.items.is_empty() { fields } else { &around_items };
        let up_to_damage = |(root, reason): (Node, Option<String>), syntax: &str| {
            let damage = reason.map(|_| (last_line(&root) as usize, format!("broken {syntax}")));
            (root, damage)
        };
        let (root, damage) = match &form.syntax {
            // A command that failed leaves an empty file.
            _ if text.trim().is_empty() => return (Vec::new(), None),
            FileSyntax::Yaml if !text.trim_start().starts_with('{') => {
                up_to_damage(yaml::parse(text.as_bytes(), 0, wanted), "YAML")
            }
            FileSyntax::Yaml | FileSyntax::Json => up_to_damage(json::parse(text.as_bytes(), 0, wanted), "JSON"),
            FileSyntax::Toml => tables::parse(text, wanted),
            FileSyntax::Settings(regex) => (settings::parse(text, regex, form, wanted), None),
            FileSyntax::Rows(regex) => return (settings::rows(text, regex, form), None),
            FileSyntax::Pem => return (Vec::new(), None),
        };
        if form.items.is_empty() {
            return (vec![root], damage);
        }
        let mut items = Vec::new();
        for path in &form.items {
            gather(&root, path, false, &mut items);
        }
        (items, damage)
    }

    fn documents(&self, kind: &str, roots: Vec<Node>, fields: &Fields) -> impl Iterator<Item = Document> {
        let (is_alone, is_local) = (roots.len() == 1, !self.form.of_cluster);
        roots.into_iter().enumerate().map(move |(at, mut root)| {
            if is_local {
                secrets::conceal_in_settings(&mut root);
            }
            secrets::conceal(kind, &mut root);
            if let (Value::Map(members), Some(_)) = (&mut root.value, fields.of(PATH.as_bytes())) {
                members.insert(0, (PATH.into(), Node { line: root.line, value: self.path.as_str().into() }));
            }
            // Joins see documents in the order of their names, which is then the order in which they apply.
            let name = if is_alone { self.path.clone() } else { format!("{} {at:06}", self.path) };
            Document { kind: kind.into(), name: name.into(), root, is_local, ..Document::default() }
        })
    }
}

/// The text, with each of sos's masks made a value that any syntax allows.
fn without_masks(text: &str) -> String {
    static MASK: LazyLock<Regex> = LazyLock::new(|| regex::compile(&FILES.mask));
    // This spares most files the regex.
    if !text.contains("***") {
        return text.into();
    }
    let (mut mended, mut done) = (String::with_capacity(text.len()), 0);
    for found in MASK.captures_iter(text) {
        let Some(whole) = found.get_match() else { continue };
        mended += &text[done..whole.start()];
        found.interpolate_string_into(text, "${sign} \"********\"${comma}", &mut mended);
        done = whole.end();
    }
    mended + &text[done..]
}

/// Adds the elements of the lists at a path, which may lead through other lists.
fn gather(node: &Node, path: &str, is_element: bool, items: &mut Vec<Node>) {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    match &node.value {
        Value::List(elements) => elements.iter().for_each(|element| gather(element, path, true, items)),
        Value::Map(_) if path.is_empty() && is_element => items.push(node.clone()),
        _ => {
            if let Some(member) = node.get(key).filter(|_| !path.is_empty()) {
                gather(member, rest, false, items);
            }
        }
    }
}

fn last_line(node: &Node) -> u32 {
    node.members().last().map(|(_, member)| member).or(node.items().last()).map_or(node.line, last_line)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::layout::Layout;

    #[test]
    fn each_example_is_of_its_form_and_gives_its_documents() {
        for form in &FILES.forms {
            let mut wanted = Wanted::default();
            wanted.add(&form.kind, &[""; 0], true);
            let item = FileItem { form, path: "/it".into() };
            // This compiles the regex of a form that has no example.
            item.decode(b"a", &wanted, drop);
            for [path, text, expected] in &form.examples {
                assert!(std::ptr::eq(Layout::default().whole_file(path).unwrap().form, form), "{path}");
                let mut shown = Vec::new();
                let damage = item.decode(text.as_bytes(), &wanted, |document| shown.push(document.root.to_string()));
                assert_eq!((&shown.join("\n").replace("filePath: /it, ", ""), damage), (expected, None));
            }
        }
    }
}
