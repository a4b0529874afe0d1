//! What the words of a line say of its level, going by `data/words.toml`.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, MatchKind};
use memchr::memmem::Finder;

use crate::{
    data::{WORDS, regex, schema::words::LevelNames},
    model::{record::Level, regex::Regex},
};

/// What is wrong is said early in a line.
const OPENING: usize = 400;
/// What follows a level of `levels.marked`.
const MARKS: [u8; 3] = *b"|]:";

/// The level that a structured log names.
pub fn level_named(name: &[u8]) -> Level {
    level_among(&WORDS.levels.named, |known| name.eq_ignore_ascii_case(known)).unwrap_or_default()
}

/// A level among the first words: `ERROR`, `[warn]`, `<info>`, `|ERR|`, `FATA[0000]`.
pub fn stated_level(message: &[u8]) -> Option<Level> {
    let (head, levels) = (&message[..message.len().min(40)], &WORDS.levels);
    let words = head.split_inclusive(|byte| matches!(byte, b' ' | b'\t' | b'|'));
    words.filter(|word| !matches!(word, [b' ' | b'\t' | b'|'])).take(3).find_map(|word| {
        let word = word.strip_prefix(b"[").or_else(|| word.strip_prefix(b"<")).unwrap_or(word);
        let (name, end) = word.split_at(word.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
        let end = end.first().copied().unwrap_or(b' ');
        let among = |names, may_be: bool| may_be.then(|| level_among(names, |known| known == name)).flatten();
        among(&levels.stated, name.get(1).is_some_and(u8::is_ascii_uppercase) && b" \t|:![]>".contains(&end))
            .or_else(|| among(&levels.bracketed, matches!(end, b']' | b'>')))
            .or_else(|| among(&levels.marked, MARKS.contains(&end)))
    })
}

fn level_among(names: &LevelNames, is_it: impl Fn(&[u8]) -> bool) -> Option<Level> {
    let levels = [
        (&names.error, Level::Error),
        (&names.fatal, Level::Fatal),
        (&names.warning, Level::Warning),
        (&names.quiet, Level::Quiet),
    ];
    levels.into_iter().find(|(names, _)| names.iter().any(|name| is_it(name.as_bytes()))).map(|it| it.1)
}

/// Whether the text opens with a word or a shape of failure.
pub fn sounds_failed(text: &[u8]) -> bool {
    let opening = &text[..text.len().min(OPENING)];
    failure_word(opening).is_some() || has_failed_shape(opening)
}

/// The same for a line whose level says that it is no error. Within a sentence and with no cause after it, `error` may
/// only name a thing, as in `error rate`.
pub fn tells_of_failure(text: &[u8]) -> bool {
    let only_names =
        |at: usize| at > 0 && text[at..].starts_with(b"error ") && memchr::memmem::find(&text[at..], b": ").is_none();
    sounds_failed(text) && !failure_word(text).is_some_and(only_names)
}

/// Whether the text holds any word that healthy logs use too, but that may tell of trouble.
pub fn sounds_doubtful(text: &[u8]) -> bool {
    static DOUBT: LazyLock<Regex> =
        LazyLock::new(|| regex::any_between(r#"(?i)(?:^|[\s"'(\[:])"#, &WORDS.doubt, r#"(?:$|[\s"',;:!)\]]|\.\B)"#));
    DOUBT.is_match(text) && !is_calm(text) || failure_word(text).is_some() || has_failed_shape(text)
}

/// Whether the line says nothing, whatever its words, as the head of a table.
pub fn is_calm(text: &[u8]) -> bool {
    static CALM: LazyLock<Regex> = LazyLock::new(|| regex::any(&WORDS.calm));
    CALM.is_match(text)
}

/// Whether the message is a search that someone typed, whose words are no evidence.
pub fn is_typed_search(text: &[u8]) -> bool {
    static GREP: LazyLock<Finder> = LazyLock::new(|| Finder::new("grep"));
    static SEARCH: LazyLock<Regex> = LazyLock::new(|| regex::any(&WORDS.searches));
    GREP.find(text).is_some() && SEARCH.is_match(text)
}

/// Whether the line opens like a setting in a file.
pub fn is_setting(text: &[u8]) -> bool {
    static SETTING: LazyLock<Regex> = LazyLock::new(|| regex::compile(&WORDS.setting));
    SETTING.is_match(text)
}

/// The pod whose log the line asks for, if it is such a command.
pub fn pod_of_logs_command(text: &[u8]) -> Option<&str> {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| regex::compile(&WORDS.logs_command));
    memchr::memmem::find(text, b" logs ")?;
    str::from_utf8(&text[COMMAND.captures_iter(text).next()?.get_group(1)?.range()]).ok()
}

/// Whether a line of a table or description shows something that is not ready.
pub fn shows_unready(text: &[u8]) -> bool {
    static UNREADY: LazyLock<Regex> = LazyLock::new(|| regex::any(&WORDS.unready));
    UNREADY.is_match(text)
}

/// Where the first word of failure starts.
pub fn failure_word(text: &[u8]) -> Option<usize> {
    static ENDINGS: LazyLock<AhoCorasick> = LazyLock::new(|| searcher(failure_endings()));
    ENDINGS.find_iter(text).find_map(|found| {
        let start = found.start().checked_sub(1)?;
        let is_the_word = text[start].eq_ignore_ascii_case(&WORDS.failure[found.pattern()].as_bytes()[0]);
        // `failed=0`, `"error": null`, `0 failed`, `on-failure` and `error.log` are not failures; `KeyError:` is.
        let (before, after) = (&text[..start], &text[found.end()..]);
        let opens = match before {
            [.., b' ', b'0', b' '] | [b'0', b' '] | [.., b'-' | b'_' | b'/' | b'.'] => false,
            [.., last] => !last.is_ascii_alphabetic() || text[start].is_ascii_uppercase() && after.starts_with(b":"),
            [] => true,
        };
        let closes = match after {
            [b'.', next, ..] => !next.is_ascii_alphanumeric(),
            [b'"', b':', ..] | [b':', b' ', b'0'] | [b':', b' ', b'0', b' ' | b',', ..] => false,
            [next, ..] => !next.is_ascii_alphanumeric() && !b"=-_/".contains(next),
            [] => true,
        };
        (is_the_word && opens && closes).then_some(start)
    })
}

/// Without its first letter, one search finds both `error` and `Error`.
fn failure_endings() -> impl Iterator<Item = &'static str> {
    WORDS.failure.iter().map(|word| &word[1..])
}

fn has_failed_shape(text: &[u8]) -> bool {
    static HINTS: LazyLock<AhoCorasick> = LazyLock::new(|| searcher(WORDS.shapes.iter().map(|shape| &shape.hint)));
    static SHAPES: LazyLock<Vec<OnceLock<Regex>>> =
        LazyLock::new(|| WORDS.shapes.iter().map(|_| OnceLock::new()).collect());
    let mut hinted = HINTS.find_iter(text).map(|found| found.pattern());
    hinted.any(|shape| SHAPES[shape].get_or_init(|| regex::compile(&WORDS.shapes[shape].regex)).is_match(text))
}

/// Free text that holds none of these is no error.
pub fn hints() -> impl Iterator<Item = String> {
    let loud = |names: &'static LevelNames| names.fatal.iter().chain(&names.error).cloned();
    let marked = loud(&WORDS.levels.marked).flat_map(|name| MARKS.map(|mark| format!("{name}{}", char::from(mark))));
    let levels = loud(&WORDS.levels.stated).chain(loud(&WORDS.levels.bracketed)).chain(marked);
    let shapes = WORDS.shapes.iter().map(|shape| shape.hint.clone());
    failure_endings().map(str::to_owned).chain(levels).chain(shapes)
}

/// Finds any of a few short words.
pub fn searcher(words: impl IntoIterator<Item = impl AsRef<[u8]>>) -> AhoCorasick {
    AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(words).expect("a few short words")
}
