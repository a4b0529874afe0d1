//! A text with its escapes undone, so that one form serves JSON, URLs, HTML, CSV and a word processor's quotes.

use std::{ops::Range, sync::LazyLock};

use crate::{data::regex::compile, model::regex::Regex};

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r#"%(?:25)*[0-7][0-9A-Fa-f]|\\+(?:u00[0-7][0-9A-Fa-f]|x[0-7][0-9A-Fa-f]|["'/nrt])|&(?:quot|apos|amp|lt|gt|#3[49]|#x2[27]);|#01[12]|""|“|”|‘|’|\xC2\xA0"#,
    )
});
/// Tells CSV's doubled quotes from empty strings.
static DOUBLED: LazyLock<Regex> = LazyLock::new(|| compile(r#"""[\w-][^"]*"""#));

pub struct Unescaped {
    pub text: String,
    /// For each byte, and for the end, where it stands in the original.
    origins: Vec<usize>,
}

impl Unescaped {
    /// None where there is nothing to undo.
    pub fn new(original: &str) -> Option<Self> {
        let mut escapes = ESCAPE.find_iter(original).peekable();
        escapes.peek()?;
        let is_csv = DOUBLED.is_match(original);
        let (mut text, mut origins, mut done) = (String::new(), Vec::new(), 0);
        for escape in escapes.filter(|escape| is_csv || &original[escape.range()] != "\"\"") {
            text.push_str(&original[done..escape.start()]);
            text.push(meaning(&original[escape.range()]));
            origins.extend(done..=escape.start());
            done = escape.end();
        }
        text.push_str(&original[done..]);
        origins.extend(done..=original.len());
        Some(Self { text, origins })
    }

    pub fn in_original(&self, at: Range<usize>) -> Range<usize> {
        self.origins[at.start]..self.origins[at.end]
    }
}

/// Always a character of ASCII.
fn meaning(escape: &str) -> char {
    match escape.trim_start_matches('\\') {
        "\"" | "\"\"" | "“" | "”" | "&quot;" | "&#34;" | "&#x22;" => '"',
        "'" | "‘" | "’" | "&apos;" | "&#39;" | "&#x27;" => '\'',
        "n" | "r" | "#012" => '\n',
        "t" | "#011" | "\u{a0}" => ' ',
        "/" => '/',
        "&amp;" => '&',
        "&lt;" => '<',
        "&gt;" => '>',
        code => u8::from_str_radix(&code[code.len() - 2..], 16).map_or(' ', char::from),
    }
}
