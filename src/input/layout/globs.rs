//! Lists of path globs with named parts, as `data/bundles.toml` writes them.

use crate::{
    data::regex::compile_many,
    model::{place::Place, regex::Regex},
};

/// Globs, each with a value. They run as one automaton, so no path can make them slow.
pub struct Globs<T> {
    regex: Regex,
    values: Vec<T>,
}

impl<'a, T> FromIterator<(&'a String, T)> for Globs<T> {
    fn from_iter<I: IntoIterator<Item = (&'a String, T)>>(globs: I) -> Self {
        let (regexes, values): (Vec<String>, _) = globs.into_iter().map(|(glob, value)| (regex(glob), value)).unzip();
        Self { regex: compile_many(&regexes), values }
    }
}

impl<T: Copy> Globs<T> {
    /// The value of the first glob that matches.
    pub fn get(&self, path: &str) -> Option<T> {
        Some(self.values[self.regex.find(path)?.pattern()])
    }

    /// The same, filling in the parts of the place that the glob names.
    pub fn fill(&self, path: &str, place: &mut Place) -> Option<T> {
        let found = self.regex.captures(path);
        let Place { host, namespace, pod, container, .. } = place;
        for (name, part) in [("host", host), ("namespace", namespace), ("pod", pod), ("container", container)] {
            if let Some(text) = found.get_group_by_name(name).and_then(|span| path.get(span.range())) {
                text.clone_into(part);
            }
        }
        Some(self.values[found.pattern()?])
    }
}

fn regex(glob: &str) -> String {
    const SYNTAX: [(&str, &str); 8] = [
        ("**/", "(?:.*[/!])?"),
        ("**", ".*"),
        ("*", "[^/!]*"),
        ("(", "(?:"),
        (".", r"\."),
        ("{id}", "[0-9a-f]{64}"),
        ("{", "(?<"),
        ("}", ">[^/!]+)"),
    ];
    let (mut regex, mut rest) = (String::from("^(?s:"), glob);
    while !rest.is_empty() {
        let plain = &rest[..rest.ceil_char_boundary(1)];
        let (written, meant) =
            SYNTAX.into_iter().find(|(written, _)| rest.starts_with(written)).unwrap_or((plain, plain));
        regex += meant;
        rest = &rest[written.len()..];
    }
    regex + ")$"
}
