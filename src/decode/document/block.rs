//! Builds the nodes of YAML as Kubernetes writes it: maps and lists in block style, with short values.
//!
//! That is nearly all of a bundle's YAML, and indentation alone tells its shape. Each value that is more than words
//! on one line goes to the full parser, which is ten times slower.

use bstr::ByteSlice;

use super::slim::{is_item, member};
use crate::model::{
    document::{Node, Value},
    lines,
    wanted::Fields,
};

/// A value that fails is parsed again as a part of each map around it, so this bounds the work.
const DEEPEST: usize = 8;

/// Parses any YAML, given with the number of its first line. None if it is damaged.
pub type Parser = fn(&[u8], u32, &Fields) -> Option<Node>;

#[derive(Clone, Copy)]
struct Line<'a> {
    /// Where it starts in the text.
    start: usize,
    number: u32,
    column: usize,
    /// From that column on, without the white space at its end.
    words: &'a [u8],
}

struct Reader<'a> {
    text: &'a [u8],
    lines: Vec<Line<'a>>,
    parser: Parser,
}

/// The wanted fields of an object, which may come with its dash. None if it takes the parser to read it whole.
pub fn parse(text: &[u8], first_line: u32, wanted: &Fields, parser: Parser) -> Option<Node> {
    let (mut reader, mut start) = (Reader { text, lines: Vec::with_capacity(text.len() / 16), parser }, 0);
    for (number, line) in (first_line..).zip(lines::split(text)) {
        let column = lines::indent(line);
        let words = line[column..].trim_ascii_end();
        if !(matches!(words, [] | [b'#', ..]) || reader.lines.is_empty() && words == b"---") {
            reader.lines.push(Line { start, number, column, words });
        }
        start += line.len();
    }
    let first = reader.lines.first_mut()?;
    if is_item(first.words) {
        first.enter_item()?;
    }
    reader.map(0..reader.lines.len(), wanted, 0)
}

impl Line<'_> {
    /// Moves past the dash.
    fn enter_item(&mut self) -> Option<()> {
        (self.words, self.column) = (self.words.strip_prefix(b"- ")?, self.column + 2);
        Some(())
    }
}

type Lines = std::ops::Range<usize>;

impl Reader<'_> {
    fn map(&mut self, mut lines: Lines, wanted: &Fields, depth: usize) -> Option<Node> {
        let (Line { number: line, column, .. }, mut members) = (self.lines[lines.start], Vec::new());
        while !lines.is_empty() {
            // A list is flush with its key.
            let own = self.take(&mut lines, |it| it.column > column || it.column == column && is_item(it.words));
            let first = self.lines[own.start];
            let (key, words) = member(first.words).filter(|_| first.column == column && is_plain(first.words[0]))?;
            if let Some(fields) = wanted.of(key) {
                let value = self.value(words, own.start + 1..own.end, fields, depth);
                let value = value.or_else(|| self.by_parser(own, wanted))?;
                members.push((key.to_str_lossy().into(), Node { line: first.number, value }));
            }
        }
        Some(Node { line, value: Value::Map(members) })
    }

    fn list(&mut self, mut lines: Lines, wanted: &Fields, depth: usize) -> Option<Value> {
        let (column, mut items) = (self.lines[lines.start].column, Vec::new());
        while !lines.is_empty() {
            let own = self.take(&mut lines, |it| it.column > column);
            let first = Some(&mut self.lines[own.start]).filter(|first| first.column == column)?;
            first.enter_item()?;
            items.push(match scalar(first.words).filter(|_| own.len() == 1) {
                Some(value) => Node { line: first.number, value },
                None => self.map(own, wanted, depth)?,
            });
        }
        Some(Value::List(items))
    }

    /// From the words after a key, and the lines below it.
    fn value(&mut self, words: &[u8], below: Lines, wanted: &Fields, depth: usize) -> Option<Value> {
        match self.lines[below.clone()].first() {
            None => scalar(words),
            Some(_) if !words.is_empty() || depth == DEEPEST => None,
            Some(first) if is_item(first.words) => self.list(below, wanted, depth + 1),
            Some(_) => Some(self.map(below, wanted, depth + 1)?.value),
        }
    }

    /// The value of the member on these lines.
    fn by_parser(&self, lines: Lines, wanted: &Fields) -> Option<Value> {
        let (first, end) = (self.lines[lines.start], self.lines.get(lines.end).map_or(self.text.len(), |it| it.start));
        let Value::Map(mut members) = (self.parser)(&self.text[first.start..end], first.number, wanted)?.value else {
            return None;
        };
        members.pop().filter(|_| members.is_empty()).map(|(_, node)| node.value)
    }

    /// Takes the first of the lines, and those below it that belong to it.
    fn take(&self, lines: &mut Lines, belongs: impl Fn(&Line) -> bool) -> Lines {
        let end = lines.start + 1 + self.lines[lines.start + 1..lines.end].iter().take_while(|it| belongs(it)).count();
        std::mem::replace(&mut lines.start, end)..end
    }
}

/// Whether a key or a value that opens so is no more than it looks.
fn is_plain(first: u8) -> bool {
    first.is_ascii_alphanumeric() || first == b'/'
}

fn scalar(words: &[u8]) -> Option<Value> {
    let is_syntax = |at: usize| words[at] == b'#' || words.get(at + 1).is_none_or(u8::is_ascii_whitespace);
    match words {
        [] => Some(Value::Null),
        b"{}" => Some(Value::Map(Vec::new())),
        b"[]" => Some(Value::List(Vec::new())),
        [open @ (b'"' | b'\''), text @ .., close] if open == close && memchr::memchr2(*open, b'\\', text).is_none() => {
            Some(Value::Text(text.to_str_lossy().into()))
        }
        [first, ..] if is_plain(*first) && !memchr::memchr2_iter(b':', b'#', words).any(is_syntax) => {
            Some(plain(&words.to_str_lossy()))
        }
        _ => None,
    }
}

/// What a value with no quotes means.
pub fn plain(text: &str) -> Value {
    match text {
        "" | "~" | "null" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        // Kubernetes has next to no fractions, and a version such as 4.10 must stay text.
        _ => text.parse().map_or_else(|_| text.into(), Value::Int),
    }
}
