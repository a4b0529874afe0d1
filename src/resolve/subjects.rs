//! What a record is about, which for the log of a kubelet or a controller is not where it was logged.

use std::sync::LazyLock;

use super::series::{End, PlacedSeries};
use crate::{
    data::{ADVICE, regex},
    decode::line::unquote::unquote,
    model::regex::Regex,
};

/// Each `pod`, `namespace`, `container` or `node` that the text names, the surest first.
pub fn names_in(text: &str) -> impl Iterator<Item = (&'static str, &str)> {
    static NAMES: LazyLock<Vec<Regex>> =
        LazyLock::new(|| ADVICE.names.iter().map(|source| regex::compile(source)).collect());
    NAMES.iter().flat_map(move |regex| {
        let found = regex.captures(text);
        regex.names().filter_map(move |name| Some((name, text.get(found.get_group_by_name(name)?.range())?)))
    })
}

impl PlacedSeries<'_> {
    /// The pods that its first and its last record are about, as far as they say.
    pub fn pods(&self) -> &[String] {
        self.pods.get_or_init(|| {
            if self.tallied.object.is_some() && !self.place().pod.is_empty() {
                return vec![self.place().pod.clone()];
            }
            let named = |end| {
                let text = unquote(&self.sample(end).text);
                names_in(&String::from_utf8_lossy(&text))
                    .find(|(name, _)| *name == "pod")
                    .map(|(_, pod)| pod.to_owned())
            };
            let mut pods: Vec<String> = [End::First, End::Last].into_iter().filter_map(named).collect();
            pods.dedup();
            pods
        })
    }
}
