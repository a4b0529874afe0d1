//! How a record is quoted: where it stands, and its text around the match.

use super::text::{input_name, shortened};
use crate::report::Evidence;

/// `path:line`.
pub fn location(evidence: &Evidence) -> String {
    format!("{}:{}", input_name(&evidence.path), evidence.line)
}

/// A bundle's paths are long, and their last names say which file it is.
pub fn short_location(evidence: &Evidence) -> String {
    let location = location(evidence);
    let mut names: Vec<&str> = location.split(['/', '!']).collect();
    let is_in_pods_folder = |pod: &str| evidence.path.contains(pod) || !evidence.path.contains('/');
    // An archive that is named after its one file adds nothing.
    if let [.., archive, file] = names[..]
        && evidence.path.contains(&format!("{archive}!"))
        && file.rsplit_once(':').is_some_and(|(file, _)| archive.starts_with(file))
    {
        names.remove(names.len() - 2);
    }
    match (&evidence.pod, &evidence.container, names.as_slice()) {
        _ if location.len() <= 50 => location.clone(),
        (Some(pod), Some(container), [.., file]) if is_in_pods_folder(pod) => format!("{pod}/{container}/…/{file}"),
        (.., [_, .., above, folder, file]) => format!("…/{above}/{folder}/{file}"),
        _ => location.clone(),
    }
}

/// The evidence's text before, in and after the match, cut to about so many characters in all.
pub fn excerpt(evidence: &Evidence, room: usize) -> [String; 3] {
    let [before, found, after] = around_match(evidence).unwrap_or(["", &evidence.text, ""]);
    let length = |part: &str| shortened(part, room).chars().count();
    let spare = room.saturating_sub(length(found));
    let ahead = length(after).min(spare - length(before).min(spare / 2));
    [shortened(before, spare - ahead), shortened(found, room), shortened(after, ahead)]
}

/// The text before, in and after the match, if one is marked.
pub fn around_match(evidence: &Evidence) -> Option<[&str; 3]> {
    let (text, [start, end]) = (&evidence.text, evidence.highlight?);
    Some([text.get(..start)?, text.get(start..end)?, text.get(end..)?])
}
