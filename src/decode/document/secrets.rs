//! Takes the secrets out of a document before any check sees it.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, Input};

use crate::{
    data::{OBJECTS, regex},
    decode::line::words,
    model::{
        document::{Node, Value},
        regex::Regex,
    },
};

/// What stands in place of a secret.
pub(super) const HIDDEN: &str = "********";

/// Replaces each secret with a mask, so that a check can still tell that it is set.
pub fn conceal(kind: &str, root: &mut Node) {
    if let (Some(fields), Value::Map(members)) = (OBJECTS.secrets.fields.get(kind), &mut root.value) {
        members
            .iter_mut()
            .filter(|(key, _)| fields.iter().any(|it| **it == **key))
            .for_each(|(_, node)| walk(node, true));
    }
    walk(root, false);
}

/// Masks those inside the texts of a host's settings, such as `--token=…` in a line of arguments.
pub fn conceal_in_settings(node: &mut Node) {
    match &mut node.value {
        Value::Text(text) => *text = without_secret_settings(text).into(),
        Value::List(items) => items.iter_mut().for_each(conceal_in_settings),
        Value::Map(members) => members.iter_mut().for_each(|(_, member)| conceal_in_settings(member)),
        _ => {}
    }
}

/// The text, with a mask for each secret that it sets.
pub fn without_secret_settings(text: &str) -> String {
    static SECRET: LazyLock<Forms> =
        LazyLock::new(|| Forms::new(OBJECTS.secrets.in_settings.iter().chain([&OBJECTS.secrets.unless_prose])));
    masked(text, &SECRET)
}

/// Regexes in which `{name}` is the ending of a secret's name. Spelling that out makes them slow to build and to run,
/// so those that have it are tried only on a text with such a name.
pub(super) struct Forms {
    sources: Vec<&'static String>,
    nameless: OnceLock<Regex>,
    all: OnceLock<Regex>,
}

impl Forms {
    pub fn new(sources: impl IntoIterator<Item = &'static String>) -> Self {
        Self { sources: sources.into_iter().collect(), nameless: OnceLock::new(), all: OnceLock::new() }
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.for_text(text).is_match(text)
    }

    fn for_text(&self, text: &str) -> &Regex {
        let has_name = holds_a_name(text);
        (if has_name { &self.all } else { &self.nameless }).get_or_init(|| {
            let spelled = |ending: &String| ending.chars().map(String::from).collect::<Vec<_>>().join("[-_.]?");
            let name = format!("(?:{})", OBJECTS.secrets.key_endings.iter().map(spelled).collect::<Vec<_>>().join("|"));
            let forms = self.sources.iter().filter(|form| has_name || !form.contains("{name}"));
            regex::any_between("(?i)", &forms.map(|form| form.replace("{name}", &name)).collect::<Vec<_>>(), "")
        })
    }
}

/// Whether some word of the text ends like a secret's name, or like its plural.
fn holds_a_name(text: &str) -> bool {
    static ENDINGS: LazyLock<AhoCorasick> = LazyLock::new(|| words::searcher(&OBJECTS.secrets.key_endings));
    let mut letters = text.as_bytes().to_ascii_lowercase();
    letters.retain(|byte| !matches!(byte, b'-' | b'_' | b'.'));
    let find = |from| Some(ENDINGS.find(Input::new(&letters).range(from..))?.start());
    std::iter::successors(find(0), |at| find(at + 1)).any(|at| {
        let mut rests = OBJECTS.secrets.key_endings.iter().filter_map(|it| letters[at..].strip_prefix(it.as_bytes()));
        rests.any(|rest| !rest.strip_prefix(b"s").unwrap_or(rest).first().is_some_and(u8::is_ascii_alphanumeric))
    })
}

/// The text, with a mask for what a group of the forms takes.
pub(super) fn masked(text: &str, secret: &Forms) -> String {
    let spans = secret.for_text(text).captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
    let is_plain = |value: &str| {
        let value = value.trim_matches(['"', '\'', ',']);
        OBJECTS.secrets.plain_values.iter().any(|plain| plain.eq_ignore_ascii_case(value))
    };
    let (mut masked, mut done) = (String::new(), 0);
    for span in spans.filter(|span| text.get(span.range()).is_some_and(|value| !is_plain(value))) {
        masked.extend([&text[done..span.start], HIDDEN]);
        done = span.end;
    }
    masked + &text[done..]
}

fn walk(node: &mut Node, is_secret: bool) {
    let is_secret_variable = node.get("value").is_some() && names_a_secret(node.text_at("name"));
    match &mut node.value {
        Value::Text(text) if text.is_empty() => {}
        Value::Text(_) | Value::Int(_) if is_secret => node.value = HIDDEN.into(),
        Value::Text(text) if text.contains("PRIVATE KEY-----") => node.value = HIDDEN.into(),
        Value::Text(text) if text.contains('@') => *text = without_passwords(text).into(),
        Value::List(items) => {
            let mut follows_secret_flag = false;
            for item in items {
                walk(item, is_secret || follows_secret_flag && !item.text().starts_with("--"));
                follows_secret_flag =
                    item.text().starts_with("--") && !item.text().contains('=') && names_a_secret(item.text());
            }
        }
        Value::Map(members) => {
            for (key, member) in members {
                // A map under such a key, like a volume's `secret`, only refers to one, unless it has a `value`.
                let is_named = (member.members().is_empty() || member.get("value").is_some()) && names_a_secret(key);
                walk(member, is_secret || is_named || is_secret_variable && &**key == "value");
            }
        }
        _ => {}
    }
}

/// Whether a key or a variable is named like one.
pub(super) fn names_a_secret(key: &str) -> bool {
    let ends_with = |ending: &String| {
        let mut letters = key.bytes().rev().filter(u8::is_ascii_alphanumeric);
        ending.bytes().rev().all(|wanted| letters.next().is_some_and(|letter| letter.eq_ignore_ascii_case(&wanted)))
    };
    OBJECTS.secrets.key_endings.iter().any(ends_with)
}

/// The text, with a mask for the `user:password` of each URL in it.
pub fn without_passwords(text: &str) -> String {
    let masked = text.split_inclusive("://").enumerate().map(|(at, part)| {
        // A password may hold any character, even one that should have been escaped.
        let word = part.split(char::is_whitespace).next().unwrap_or_default();
        let user = word
            .rfind('@')
            .map(|end| &word[..end])
            .filter(|user| at > 0 && !user.split(':').next().unwrap_or_default().contains('/'));
        match user.filter(|user| !word[user.len()..].starts_with("@sha256:")) {
            Some(user) => format!("{HIDDEN}{}", &part[user.len()..]),
            None => part.to_owned(),
        }
    });
    masked.collect()
}
