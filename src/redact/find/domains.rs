//! Tells a domain from the other dotted names, such as files and fields.

use std::{ops::Range, sync::LazyLock};

use super::spans::{escape_length, groups};
use crate::{data::regex::compile, model::regex::Regex, redact::public};

/// Keeps the work linear on a long run of dots and dashes.
const MAX_LABELS: usize = 16;

static DOTTED: LazyLock<Regex> = LazyLock::new(|| compile(r"[A-Za-z0-9][A-Za-z0-9-]*(?:\.[A-Za-z0-9][A-Za-z0-9-]*)+"));

/// The dotted names that are domains. `is_known` is asked of a name's endings, and told whether the text is cut there.
pub fn domains(text: &str, is_known: impl Fn(&str, bool) -> bool) -> Vec<Range<usize>> {
    let domain = |run: Range<usize>| {
        let start = run.start + escape_length(text, run.start);
        let name = text[start..run.end].to_ascii_lowercase();
        let is_cut = text[run.end..].starts_with('…');
        // A name may run on into a file's extension or a date: `db7.acme.com.log`, `db7.acme.com-2019`.
        let ends = name.rmatch_indices(['.', '-']).map(|(at, _)| at);
        let end = std::iter::once(name.len()).chain(ends).take(MAX_LABELS).find(|&end| {
            let (name, is_whole) = (&name[..end], end == name.len());
            let Some((rest, last)) = name.rsplit_once('.').filter(|(rest, _)| !rest.is_empty()) else { return false };
            let starts = name.rmatch_indices('.').map(|(at, _)| at + 1).take(MAX_LABELS);
            let is_lower =
                text[start..start + end].ends_with(last) || !text[start..start + end].contains(char::is_lowercase);
            is_lower && public::is_ending(last)
                || is_lower && is_whole && rest.contains('.') && public::is_doubtful_ending(last)
                || starts.chain([0]).any(|at| is_known(&name[at..], is_cut && is_whole))
        })?;
        Some(start..start + end)
    };
    groups(&DOTTED, text).filter_map(domain).collect()
}
