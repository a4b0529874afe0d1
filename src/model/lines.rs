//! Lines of bytes: where they end, and how far they are indented.

/// Each line with its newline.
pub fn split(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let ends = memchr::memchr_iter(b'\n', text).map(|at| at + 1).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end])).filter(|line| !line.is_empty())
}

/// The line without its LF or CRLF.
pub fn without_line_end(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// How many spaces the line opens with.
#[inline]
pub fn indent(line: &[u8]) -> usize {
    // Eight at a step, since where a loop over single bytes ends cannot be predicted.
    let mut depth = 0;
    while let Some(word) = line[depth..].first_chunk() {
        match u64::from_le_bytes(*word) ^ u64::from_le_bytes([b' '; 8]) {
            0 => depth += 8,
            others => return depth + others.trailing_zeros() as usize / 8,
        }
    }
    depth + line[depth..].iter().take_while(|&&byte| byte == b' ').count()
}

/// Counts lines for a parser that tells no positions: what it borrows from the text says by its address where it stands.
pub struct LineCounter<'a> {
    /// The text that has not been passed, and the number of its first line.
    pub rest: &'a str,
    pub number: u32,
}

impl LineCounter<'_> {
    /// Passes all before the part. It stays where it is if the part is not borrowed from the rest.
    pub fn move_to(&mut self, part: &str) {
        let distance = part.as_ptr().addr().wrapping_sub(self.rest.as_ptr().addr());
        if let Some((passed, rest)) = self.rest.split_at_checked(distance) {
            self.number += passed.bytes().map(|byte| u32::from(byte == b'\n')).sum::<u32>();
            self.rest = rest;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_depth_is_counted_before_anything() {
        for (depth, rest) in (0..20).flat_map(|depth| ["", "a", "\t a", "key:     value"].map(|rest| (depth, rest))) {
            assert_eq!(super::indent(format!("{}{rest}", " ".repeat(depth)).as_bytes()), depth);
        }
    }
}
