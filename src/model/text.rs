//! Small facts about bytes and names that several stages need.

/// The error carries nothing, since a line that is not one format is simply tried as the next.
pub type Parsed<'a, T> = nom::IResult<&'a [u8], T, ()>;

/// What is left of the input and the value, as a parser's result.
#[inline]
pub fn parsed<T>(found: Option<(&[u8], T)>) -> Parsed<'_, T> {
    found.ok_or(nom::Err::Error(()))
}

/// The bytes that the text opens with for as long as they fit, and the rest.
#[inline]
pub fn split_while(text: &[u8], fits: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|&&byte| fits(byte)).count())
}

/// What follows the figures that the text opens with.
#[inline]
pub fn after_figures(mut text: &[u8]) -> &[u8] {
    // Eight at a step, since where a loop over single bytes ends cannot be predicted.
    while let Some((word, rest)) = text.split_first_chunk() {
        let values = u64::from_le_bytes(*word) ^ u64::from_le_bytes([b'0'; 8]);
        // A carry spoils only the bytes after the first that is no figure.
        match (values | values.wrapping_add(u64::from_le_bytes([0x80 - 10; 8]))) & u64::from_le_bytes([0x80; 8]) {
            0 => text = rest,
            others => return &text[others.trailing_zeros() as usize / 8..],
        }
    }
    split_while(text, |byte| byte.is_ascii_digit()).1
}

/// Whether the byte is a space or a tab.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Whether the words stand anywhere in the text.
#[inline]
pub fn holds(text: &[u8], words: impl AsRef<[u8]>) -> bool {
    memchr::memmem::find(text, words.as_ref()).is_some()
}

/// Letters, digits and these bytes.
pub const fn byte_set(others: &[u8]) -> [bool; 256] {
    let (mut set, mut at) = ([false; 256], 0);
    while at < 256 {
        set[at] |= (at as u8).is_ascii_alphanumeric();
        if at < others.len() {
            set[others[at] as usize] = true;
        }
        at += 1;
    }
    set
}

/// Whether the byte reads the same in a raw log as in the decoded message.
pub fn survives_wrappers(byte: u8) -> bool {
    matches!(byte, b' '..=b'~') && !b"\"'\\<>&".contains(&byte)
}

/// The name, unless it is empty.
pub fn named(name: &str) -> Option<String> {
    (!name.is_empty()).then(|| name.to_owned())
}

/// The part of the text, without the white space at its ends.
pub fn trimmed(text: &[u8], part: std::ops::Range<usize>) -> std::ops::Range<usize> {
    let start = part.end - text[part.clone()].trim_ascii_start().len();
    start..start + text[part].trim_ascii().len()
}

/// The last place up to `at` where a character of UTF-8 starts or the text ends.
pub fn char_boundary(text: &[u8], at: usize) -> usize {
    (0..=at).rev().take(4).find(|&at| text.get(at).is_none_or(|byte| byte & 0xc0 != 0x80)).unwrap_or(at)
}

/// At most so many bytes of the text. Half a name or key would slip past `--redact`, so the cut falls between words.
pub fn whole_words(text: &[u8], most: usize) -> &[u8] {
    let Some(cut) = text.get(..=most) else { return text };
    &text[..cut.iter().rposition(u8::is_ascii_whitespace).unwrap_or_else(|| char_boundary(text, most))]
}

/// Whether a shell takes every character as it stands.
pub fn is_safe_in_shell(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || "_./:@%+=,-".contains(c))
}

/// Whether the text opens with these words, in any case.
pub fn starts_in_any_case(text: &[u8], words: &str) -> bool {
    text.get(..words.len()).is_some_and(|it| it.eq_ignore_ascii_case(words.as_bytes()))
}

/// The value of the first capture with this name.
pub fn captured<'a>(captures: &'a [(String, String)], name: &str) -> Option<&'a str> {
    captures.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_number_of_figures_ends_at_any_other_byte() {
        for (figures, next) in (0..20).flat_map(|figures| (0..=255_u8).map(move |next| (figures, next))) {
            let text = [&b"90817263545362718090"[..figures], &[next], b"Z99 and so on"].concat();
            for text in [&text[..], &text[..=figures]] {
                assert_eq!(super::after_figures(text).len(), text.len() - figures - usize::from(next.is_ascii_digit()));
            }
        }
    }
}
