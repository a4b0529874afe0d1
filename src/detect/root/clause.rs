//! Splits one line into clauses, and takes the last that makes a statement, with the names and values around it.

use std::{ops::Range, sync::LazyLock};

use memchr::{memchr, memchr2, memrchr, memrchr2};

use crate::{
    data::{CHAINS, regex},
    decode::line::words,
    model::{
        regex::Regex,
        text::{trimmed, whole_words},
    },
};

/// A root is cut to this many bytes, and so is the look for a quote or bracket around a colon.
const LONGEST: usize = 500;
/// How many bytes before its statement a root may start.
const LONGEST_SUBJECT: usize = 300;
const CLOSERS: &[u8] = b"\"')]}";

static BULLET: LazyLock<Regex> = LazyLock::new(|| regex::any_between("^", &CHAINS.bullets, "+"));
static AFTERWORD: LazyLock<Regex> = LazyLock::new(|| regex::any(&CHAINS.afterwords));
static SEPARATOR: LazyLock<Regex> =
    LazyLock::new(|| regex::any(&[&CHAINS.separators[..], &[r":(?:\s+|$)".to_owned()]].concat()));
static LABEL: LazyLock<Regex> = LazyLock::new(|| whole(&CHAINS.labels));
static GENERIC: LazyLock<Regex> = LazyLock::new(|| whole(&CHAINS.generic));
static LEAF: LazyLock<Regex> = LazyLock::new(|| whole(&[format!("(?i:{})", CHAINS.leaves.join("|"))]));

fn whole(clauses: &[String]) -> Regex {
    regex::any_between(r#"^["'(\[]*"#, clauses, r#"["')\]}.!]*$"#)
}

struct Clause {
    at: Range<usize>,
    /// More than a colon parts it from the clause before, so it needs nothing of that one.
    stands_apart: bool,
}

/// None if every clause is generic.
pub fn deepest(text: &[u8], line: Range<usize>) -> Option<Range<usize>> {
    let clauses = split(text, line);
    let words = |at: usize| &text[clauses[at].at.clone()];
    let says_nothing = |at: usize| GENERIC.is_match(words(at)) || LABEL.is_match(words(at));
    let mut last = (0..clauses.len()).rfind(|&at| !says_nothing(at))?;
    let statement = (0..=last).rfind(|&at| !says_nothing(at) && is_statement(words(at))).unwrap_or(last);
    // A figure after it is a value: `wrong size: 12`.
    let is_figure = |word: &[u8]| word.iter().any(u8::is_ascii_digit) && !word.iter().any(u8::is_ascii_alphabetic);
    last += usize::from(last + 1 < clauses.len() && is_figure(words(last + 1)));

    let is_near = |at: usize| clauses[statement].at.start - clauses[at].at.start <= LONGEST_SUBJECT;
    let is_name = |at: usize| !clauses[at + 1].stands_apart && !LABEL.is_match(words(at)) && !is_statement(words(at));
    let named = (0..statement).rev().take_while(|&at| is_name(at) && is_near(at)).last();
    let subject = || (0..statement).rfind(|&at| !says_nothing(at)).filter(|&at| is_near(at));
    // `shop, so nothing can be written` opens with the value of the clause before.
    let opens_with_value = words(statement)
        .split(u8::is_ascii_whitespace)
        .next()
        .is_some_and(|word| word.ends_with(b",") || word.ends_with(b"."));
    let needs_subject = opens_with_value && !clauses[statement].stands_apart || LEAF.is_match(words(statement));
    let first = named.or_else(|| needs_subject.then(subject).flatten()).unwrap_or(statement);

    let root = balanced(text, clauses[first].at.start..clauses[last].at.end);
    Some(root.start..root.start + whole_words(&text[root], LONGEST).len())
}

fn split(text: &[u8], line: Range<usize>) -> Vec<Clause> {
    let line = line.start + BULLET.find(&text[line.clone()]).map_or(0, |bullet| bullet.end())..line.end;
    // Advice may stand before the cause too, and then sounds failed.
    let afterword = AFTERWORD.find(&text[line.clone()]).map(|found| line.start + found.start());
    let afterword = afterword.filter(|&at| words::failure_word(&text[at..line.end]).is_none());
    let line = line.start..afterword.unwrap_or(line.end);
    let said = &text[line.clone()];
    let closing = said.len() - said.iter().rev().take_while(|byte| CLOSERS.contains(byte)).count();
    let (mut clauses, mut start, mut stands_apart) = (Vec::new(), 0, false);
    for separator in SEPARATOR.find_iter(said) {
        if !is_enclosed(&said[..closing], separator.start().min(closing)) {
            clauses
                .push(Clause { at: trimmed(text, line.start + start..line.start + separator.start()), stands_apart });
            (start, stands_apart) = (separator.end(), said[separator.start()] != b':');
        }
    }
    clauses.push(Clause { at: trimmed(text, line.start + start..line.end), stands_apart });
    clauses
}

/// Whether a quote or a parenthesis is open here, and closes before the text ends.
fn is_enclosed(text: &[u8], at: usize) -> bool {
    let (before, after) = (&text[at.saturating_sub(LONGEST)..at], &text[at..text.len().min(at + LONGEST)]);
    let is_in_parentheses = memrchr2(b'(', b')', before).is_some_and(|open| before[open] == b'(')
        && memchr2(b'(', b')', after).is_some_and(|close| after[close] == b')');
    let opens = |text: &[u8], quote: usize| matches!(text[..quote].last(), None | Some(b' ' | b'=' | b'(' | b'['));
    let is_quoted = |quote| {
        memrchr(quote, before).is_some_and(|at| opens(before, at))
            && memchr(quote, after).is_some_and(|at| !opens(after, at))
    };
    is_in_parentheses || is_quoted(b'"') || is_quoted(b'\'')
}

/// Whether the clause says something by itself, unlike `open /etc/hosts` or `spec.size`.
fn is_statement(clause: &[u8]) -> bool {
    let is_word = |token: &&[u8]| {
        let word = token.strip_suffix(b",").or_else(|| token.strip_suffix(b".")).unwrap_or(token);
        let word = &word[..word.len() - word.iter().rev().take_while(|byte| CLOSERS.contains(byte)).count()];
        word.first().is_some_and(u8::is_ascii_alphabetic)
            && word.iter().all(|&it| it.is_ascii_alphabetic() || it == b'\'')
    };
    match clause.split(u8::is_ascii_whitespace).filter(is_word).take(3).count() {
        3 => true,
        count => count == 2 && words::failure_word(clause).is_some() || LEAF.is_match(clause),
    }
}

/// Without the quotes and brackets at its ends that belong to the clauses around it.
fn balanced(text: &[u8], mut part: Range<usize>) -> Range<usize> {
    let count = |part: &Range<usize>, byte| memchr::memchr_iter(byte, &text[part.clone()]).count();
    for _ in 0..8 {
        let is_odd = |quote| count(&part, quote) % 2 == 1;
        match text[part.clone()] {
            [_, .., b'"', b'"'] | [_, .., b'\'', b'\''] if !text[part.clone()].ends_with(b" \"\"") => part.end -= 1,
            [_, .., quote @ (b'"' | b'\'')] if is_odd(quote) => part.end -= 1,
            [_, .., b')'] if count(&part, b')') > count(&part, b'(') => part.end -= 1,
            [_, .., b']'] if count(&part, b']') > count(&part, b'[') => part.end -= 1,
            [quote @ (b'"' | b'\''), _, ..] if is_odd(quote) => part.start += 1,
            [b'[', _, ..] if count(&part, b'[') > count(&part, b']') => part.start += 1,
            _ => break,
        }
    }
    part
}
