//! Takes the secrets out of free text as it is quoted, so that searching pays nothing for it.
//!
//! Settings turn up outside the files that any form knows: in a paste, in a dump of a pod, or in a logged command.

use std::sync::LazyLock;

use super::secrets::{Forms, HIDDEN, masked, names_a_secret, without_passwords};
use crate::{
    data::{OBJECTS, regex},
    decode::line::words,
    model::regex::Regex,
};

/// As in the form for Base64 in `objects.toml`.
const SHORTEST_ENCODED: usize = 60;
const SHORTEST_SECRET: usize = 6;

/// How a text stands in its file, and where it is going.
#[derive(Clone, Copy)]
pub struct Quoting<'a> {
    /// The line above it, or nothing if that is not known.
    pub above: &'a str,
    /// It is only context, and the line above it is not at hand. So a word alone may be a secret's value.
    pub is_cut_off_above: bool,
    /// Its first line has no wrapper and no header, and so may be a setting. Any further line may be.
    pub is_bare: bool,
    /// `--redact` has to meet a secret in the middle of a line, to know it wherever else it stands.
    pub is_redacted: bool,
}

impl Quoting<'_> {
    /// The text, with a mask for each secret.
    pub fn conceal(self, text: &str) -> String {
        static ANYWHERE: LazyLock<Forms> = LazyLock::new(|| Forms::new(&OBJECTS.secrets.anywhere));
        let lines = || text.split('\n');
        let concealed = lines().zip([self.above].into_iter().chain(lines())).enumerate().map(|(at, (line, above))| {
            let line = if self.is_bare || at > 0 {
                as_setting(line, above, self.is_cut_off_above && at == 0)
            } else {
                line.into()
            };
            if self.is_redacted { line } else { masked(&line, &ANYWHERE) }
        });
        concealed.collect::<Vec<_>>().join("\n")
    }
}

/// The line without its secret, if it is a setting or the value of one.
fn as_setting(line: &str, above: &str, is_cut_off_above: bool) -> String {
    static IN_SETTING: LazyLock<Forms> = LazyLock::new(|| Forms::new(&OBJECTS.secrets.in_settings));
    static WHOLE_LINE: LazyLock<Forms> = LazyLock::new(|| Forms::new(&OBJECTS.secrets.whole_lines));
    static ABOVE_SECRET: LazyLock<Forms> = LazyLock::new(|| Forms::new(&OBJECTS.secrets.above_secret));
    let value = line.trim_start_matches([' ', '\t', '-']);
    let is_one_word = !value.is_empty() && !value.trim_end().contains(' ');
    // The short last line of a key is known by the full one above it.
    let is_encoded = |line: &str| WHOLE_LINE.is_match(line) && !line.trim().contains(' ') && !is_path_or_id(line);
    let may_be_value = is_cut_off_above && value.len() >= SHORTEST_SECRET && !value.contains(':');
    if let Some(start) = variable_value(line, above) {
        format!("{}{HIDDEN}", &line[..start])
    } else if is_one_word && !line.contains("--") && (may_be_value || ABOVE_SECRET.is_match(above) || is_encoded(above))
    {
        format!("{}{HIDDEN}", &line[..line.len() - value.len()])
    } else if WHOLE_LINE.is_match(line) && !is_path_or_id(line) {
        masked(line, &WHOLE_LINE)
    } else if words::is_setting(line.as_bytes()) {
        masked(&without_passwords(line), &IN_SETTING)
    } else {
        line.into()
    }
}

/// These would pass for Base64, but have no capitals.
fn is_path_or_id(line: &str) -> bool {
    let last = line.trim_end().rsplit([' ', ':']).next().unwrap_or_default();
    last.len() >= SHORTEST_ENCODED && !last.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// Where the value starts, if the line gives a variable one and the line above does not show it to be harmless.
fn variable_value(line: &str, above: &str) -> Option<usize> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| regex::compile(&OBJECTS.secrets.variable_name));
    static VALUE: LazyLock<Regex> = LazyLock::new(|| regex::compile(&OBJECTS.secrets.variable_value));
    let found = VALUE.captures(line);
    let value = found.get_group_by_name("value")?;
    let name = NAME.captures(above).get_group(1).filter(|_| found.get_group_by_name("opens_item").is_none());
    name.and_then(|name| above.get(name.range())).is_none_or(names_a_secret).then_some(value.start)
}
