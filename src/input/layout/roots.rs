//! The folders that are bundles, and what their kinds say of the files in them.

use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;

use super::{
    globs::Globs,
    names::{container_of, object_kind},
};
use crate::{
    data::{
        BUNDLES,
        schema::bundles::{BundleKind, Files, Role},
    },
    model::place::Place,
};

/// A kind of bundle, with its globs built when one is first met.
struct Kind {
    written: &'static BundleKind,
    roles: OnceLock<Globs<Role>>,
    /// With the host, where the path does not name it.
    places: OnceLock<Globs<Option<&'static str>>>,
}

static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    BUNDLES.kinds.iter().map(|written| Kind { written, roles: OnceLock::new(), places: OnceLock::new() }).collect()
});

fn roles(files: &[Files]) -> Globs<Role> {
    files.iter().flat_map(|files| files.paths.iter().map(|path| (path, files.role))).collect()
}

fn kinds_by(globs: fn(&BundleKind) -> &[String]) -> Globs<usize> {
    BUNDLES.kinds.iter().enumerate().flat_map(|(at, kind)| globs(kind).iter().map(move |glob| (glob, at))).collect()
}

/// Each place where a name starts, outermost first.
pub fn starts(path: &str) -> impl DoubleEndedIterator<Item = usize> {
    [0].into_iter().chain(path.match_indices(['/', '!']).map(|(at, _)| at + 1))
}

/// The folders that are bundles, each with its closing `/` or `!`, and with its kind's position in the table.
#[derive(Debug, Default, Clone)]
pub struct Layout(HashMap<String, usize>);

impl Layout {
    /// Notes each bundle that the path is a mark of.
    pub fn observe(&mut self, path: &str) {
        static MARKS: LazyLock<Globs<usize>> = LazyLock::new(|| kinds_by(|kind| &kind.marks));
        static NAMES: LazyLock<Globs<usize>> = LazyLock::new(|| kinds_by(|kind| &kind.names));
        let mut is_marked = false;
        for start in starts(path) {
            let (root, inner) = path.split_at(start);
            // What lies under a mark is that bundle's own, whatever it is called, up to the next archive.
            is_marked &= !root.ends_with('!');
            if is_marked {
                continue;
            }
            let folder = root.strip_suffix('/').and_then(|root| root.rsplit(['/', '!']).next());
            if let Some(kind) = MARKS.get(inner) {
                is_marked = true;
                self.note(root, kind);
            } else if let Some(kind) = folder.filter(|_| !self.0.contains_key(root)).and_then(|name| NAMES.get(name)) {
                self.note(root, kind);
            }
        }
    }

    /// Of two kinds, the earlier in the table wins, so that the order of files makes no difference.
    fn note(&mut self, root: &str, kind: usize) {
        if self.0.get(root).is_none_or(|&known| kind < known) {
            log::debug!("{root}: the root of {}", BUNDLES.kinds[kind].name);
            self.0.insert(root.to_owned(), kind);
        }
    }

    /// In no order.
    pub fn roots(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The root and the kind of the innermost bundle that holds the path.
    pub fn bundle<'a>(&self, path: &'a str) -> Option<(&'a str, &'static BundleKind)> {
        self.split(path).map(|(root, _, kind)| (root, kind.written))
    }

    fn split<'a>(&self, path: &'a str) -> Option<(&'a str, &'a str, &'static Kind)> {
        let mut splits = starts(path).rev().map(|start| path.split_at(start));
        splits.find_map(|(root, inner)| Some((root, inner, &KINDS[*self.0.get(root)?])))
    }

    /// What the file is for.
    pub fn role(&self, path: &str) -> Role {
        static ANYWHERE: LazyLock<Globs<Role>> = LazyLock::new(|| roles(&BUNDLES.files));
        let in_bundle = || {
            let (_, inner, kind) = self.split(path)?;
            kind.roles.get_or_init(|| roles(&kind.written.files)).get(inner)
        };
        ANYWHERE.get(path).or_else(in_bundle).or_else(|| object_kind(path).map(|_| Role::Status)).unwrap_or(Role::Log)
    }

    /// Whose the file is.
    pub fn place(&self, path: &str) -> Place {
        let mut place = container_of(path);
        let Some((_, inner, kind)) = self.split(path) else { return place };
        let places = kind.places.get_or_init(|| {
            let hosts = kind.written.hosts.iter().map(|(host, glob)| (glob, Some(host.as_str())));
            kind.written.places.iter().map(|glob| (glob, None)).chain(hosts).collect()
        });
        if let Some(Some(host)) = places.fill(inner, &mut place) {
            host.clone_into(&mut place.host);
        }
        place
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_has_its_role_and_its_place() {
        for kind in &BUNDLES.kinds {
            let mut layout = Layout::default();
            kind.examples.iter().for_each(|[path, ..]| layout.observe(&format!("case.zip!one/{path}")));
            assert_eq!(layout.roots().collect::<Vec<_>>(), ["case.zip!one/"], "{}", kind.name);
            for [inner, role, place] in &kind.examples {
                let path = format!("case.zip!one/{inner}");
                let Place { host, namespace, pod, container, .. } = layout.place(&path);
                assert_eq!([host, namespace, pod, container].join("/"), *place, "{inner}");
                assert!(format!("{:?}", layout.role(&path)).to_lowercase().starts_with(role), "{inner} is no {role}");
            }
        }
    }
}
