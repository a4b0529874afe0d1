//! The kinds of record that `data/multiline.toml` lists: which one a line opens, and which lines go on with it.

use std::sync::{LazyLock, OnceLock};

use memchr::memmem::Finder;

use super::join::{Joined, Next};
use crate::{
    data::{MULTILINE, regex, schema::multiline::Block},
    decode::{
        ansible::{marks, task_result},
        window::LineWindow,
    },
    model::{
        record::{Level, Record},
        regex::Regex,
        signal::Signal,
        text::holds,
    },
};

const MAX_BLANKS: usize = 2;

/// What continues a block, and what ends it.
type Regexes = (Regex, Option<Regex>);

static REGEXES: LazyLock<Vec<OnceLock<Regexes>>> =
    LazyLock::new(|| MULTILINE.blocks.iter().map(|_| OnceLock::new()).collect());

/// What an error may hold to open each block.
static HELD: LazyLock<Vec<Vec<Finder>>> =
    LazyLock::new(|| MULTILINE.blocks.iter().map(|block| block.holds.iter().map(Finder::new).collect()).collect());

/// The bytes that some block starts with, which spares most records the comparing.
static FIRST_BYTES: LazyLock<[bool; 256]> = LazyLock::new(|| {
    let starts = || MULTILINE.blocks.iter().flat_map(|block| &block.starts);
    std::array::from_fn(|byte| starts().any(|start| usize::from(start.as_bytes()[0]) == byte))
});

/// What a record says inside its carrier.
struct Said<'a> {
    is_carried: bool,
    /// With its indentation.
    text: &'a [u8],
    /// The carrier had it in quotes.
    is_quoted: bool,
}

impl<'a> Said<'a> {
    fn of(record: &Record<'a>) -> Self {
        let carried = MULTILINE.carriers.iter().find_map(|opening| {
            let (text, is_quoted) = match after(record.message, opening)? {
                [b'"', text @ .., b'"'] => (text, true),
                [] => (&b""[..], false),
                text if opening.ends_with('=') => (text, false),
                [b' ', text @ ..] => (text, false),
                _ => return None,
            };
            Some(Self { is_carried: true, text, is_quoted })
        });
        // A header or a kernel's clock stands before the message, and then indentation tells nothing.
        let is_bare = record.body.trim_ascii().len() == record.message.len();
        let text = if is_bare { record.body.trim_ascii_end() } else { record.message };
        carried.unwrap_or(Self { is_carried: false, text, is_quoted: false })
    }
}

/// Comparing the first byte spares nearly every call of `memcmp`.
fn after<'a>(text: &'a [u8], opening: &str) -> Option<&'a [u8]> {
    (text.first() == opening.as_bytes().first()).then(|| text.strip_prefix(opening.as_bytes()))?
}

/// Whether the record is a carrier with nothing in it, as stands between the paragraphs of an error.
pub fn is_blank(record: &Record) -> bool {
    record.message.len() < 20 && Said::of(record).text.trim_ascii().is_empty()
}

/// What free text that is no error must hold to open a block.
pub fn hints() -> impl Iterator<Item = String> {
    MULTILINE.blocks.iter().filter(|block| block.signal.is_some()).flat_map(|block| block.starts.clone())
}

/// If the record opens a block: its signal, and its lines. With no window, nothing is joined.
pub fn read(head: &Record, window: Option<LineWindow>) -> Option<(Option<Signal>, Option<Joined>)> {
    let is_error = head.level >= Level::Error;
    if !is_error && head.header.is_some() {
        return None;
    }
    let said = Said::of(head);
    let opening = said.text.trim_ascii_start();
    let leads_on = opening.ends_with(b":") && !task_result::is_summary_heading(opening);
    let may_start = opening.first().is_some_and(|&first| FIRST_BYTES[usize::from(first)]);
    if !may_start && !leads_on && !HELD.iter().flatten().any(|words| words.find(opening).is_some()) {
        return None;
    }
    let opens = |&(at, block): &(usize, &Block)| {
        let may_open = if block.signal.is_some() { head.header.is_none() } else { is_error };
        may_open
            && (block.starts.iter().any(|start| after(opening, start).is_some())
                || HELD[at].iter().any(|words| words.find(opening).is_some())
                || block.follows_colons && leads_on)
    };
    let (at, block) = MULTILINE.blocks.iter().enumerate().find(opens)?;
    let joined = window.map(|window| join(at, head, &said, window)).filter(|joined| !joined.lines.is_empty());
    let text = joined.as_ref().map_or(head.message, |joined| &joined.text);
    let is_proven = block.proof.is_empty() || block.proof.iter().any(|it| holds(text, it));
    is_proven.then_some((block.signal, joined))
}

fn join(at: usize, head: &Record, first: &Said, window: LineWindow) -> Joined {
    let block = &MULTILINE.blocks[at];
    let (continues, ends) = REGEXES[at]
        .get_or_init(|| (regex::any(&block.continues), (!block.ends.is_empty()).then(|| regex::any(&block.ends))));
    let indent = &first.text[..first.text.len() - first.text.trim_ascii_start().len()];
    let (mut blanks, mut is_led) = (0, first.text.ends_with(b":"));
    let opening = &head.message[..head.message.len() - usize::from(first.is_quoted)];
    let mut joined = window.join(head, opening, |next| {
        let said = Said::of(next);
        let is_carried = first.is_carried && said.is_carried;
        let text = if is_carried || !said.is_carried { said.text } else { next.body };
        if text.trim_ascii().is_empty() {
            blanks += 1;
            next.body = b"";
            return if blanks > MAX_BLANKS { Next::Stop } else { Next::Take };
        }
        if !is_carried && (next.header.is_some() || marks::mark(next.body).is_some()) {
            return Next::Stop;
        }
        let text = text.strip_prefix(indent).unwrap_or(text);
        let follows = block.follows_colons && is_led && next.level != Level::Fatal;
        (next.body, blanks, is_led) = (text, 0, text.ends_with(b":") && !text[0].is_ascii_whitespace());
        if follows || continues.is_match(text) {
            Next::Take
        } else if ends.as_ref().is_some_and(|ends| ends.is_match(text)) {
            Next::TakeLast
        } else {
            Next::Stop
        }
    });
    joined.text.extend(first.is_quoted.then_some(b'"'));
    joined
}

#[cfg(test)]
mod tests {
    use crate::{catalogue::Catalogue, data::MULTILINE, pipeline::scanner::Scanner};

    #[test]
    fn each_example_is_one_record_bare_and_in_the_journal() {
        let catalogue = Catalogue::empty();
        for example in MULTILINE.blocks.iter().map(|block| &block.example) {
            let journal = example.lines().map(|line| format!("Jan  7 06:58:43 node1 widgetd[4]: {line}\n")).collect();
            for log in [example.clone(), journal] {
                let report = Scanner::new(&catalogue).scan_reader("log", log.as_bytes());
                let [errors] = &report.unexplained[..] else { panic!("{log}: {:?}", report.unexplained) };
                assert_eq!(errors.evidence[0].text.lines().count(), example.lines().count(), "{log}");
            }
        }
    }
}
