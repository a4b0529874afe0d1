//! What a record is about, which for the log of a kubelet or a controller is not where it was logged.

use std::sync::LazyLock;

use super::{
    cluster::stem,
    series::{End, NamedPod, PlacedSeries},
};
use crate::{
    data::{WORDS, regex},
    decode::line::unquote::unquote,
    model::{place::Place, regex::Regex},
};

/// Each `pod`, `namespace`, `container` or `node` that the text names, the surest first.
pub fn names_in(text: &str) -> impl Iterator<Item = (&'static str, &str)> {
    static NAMES: LazyLock<Vec<Regex>> =
        LazyLock::new(|| WORDS.subjects.iter().map(|source| regex::compile(source)).collect());
    NAMES.iter().flat_map(move |regex| {
        let found = regex.captures(text);
        regex.names().filter_map(move |name| Some((name, text.get(found.get_group_by_name(name)?.range())?)))
    })
}

impl NamedPod {
    /// Whether the two may be one pod, or replicas.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_beside = self.namespace == other.namespace || self.namespace.is_empty() || other.namespace.is_empty();
        is_beside && workload(&self.name) == workload(&other.name)
    }
}

/// A pod's name without its random end or its number.
pub fn workload(pod: &str) -> &str {
    let numbered = pod.rsplit_once('-').filter(|(_, end)| end.bytes().all(|byte| byte.is_ascii_digit()));
    numbered.map_or_else(|| stem(pod), |(name, _)| name)
}

impl PlacedSeries<'_> {
    /// The pods that its first and its last record are about, as far as they say.
    pub fn pods(&self) -> &[NamedPod] {
        self.pods.get_or_init(|| {
            let Place { namespace, pod, .. } = self.place();
            if self.tallied.object.is_some() && !pod.is_empty() {
                return vec![NamedPod { namespace: namespace.clone(), name: pod.clone() }];
            }
            let named = |end| {
                let text = String::from_utf8_lossy(&unquote(&self.sample(end).text)).into_owned();
                let value = |key| names_in(&text).find(|(name, _)| *name == key).map(|(_, value)| value.to_owned());
                Some(NamedPod { name: value("pod")?, namespace: value("namespace").unwrap_or_default() })
            };
            let mut pods: Vec<NamedPod> = [End::First, End::Last].into_iter().filter_map(named).collect();
            pods.dedup();
            pods
        })
    }
}
