//! Puts together the lines of a log that a mail program or a terminal has broken at some width.

use std::{
    collections::BTreeSet,
    io::{self, BufRead},
    ops::RangeInclusive,
};

use super::head;
use crate::{
    decode::{
        ansible::marks,
        frame::entries::{Emit, Entry},
        line::header::klog,
    },
    model::{limits::Limits, lines::without_line_end, stamp},
};

/// How wide mail is wrapped, and how wide a terminal is.
const MAIL_WIDTHS: RangeInclusive<usize> = 70..=80;
const TERMINAL_WIDTHS: RangeInclusive<usize> = USUAL_TERMINAL..=320;
const USUAL_TERMINAL: usize = 80;

/// How a text was broken.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wrapping {
    width: usize,
    /// A mail program breaks between words, a terminal anywhere.
    is_between_words: bool,
    opening: Opening,
}

/// What a log's records open with. A piece of a line may open with anything else, such as a header inside a wrapper.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Opening {
    FullTime,
    SyslogTime,
    Klog,
    Logfmt,
    Json,
}

fn opening(line: &[u8]) -> Option<Opening> {
    let opens = |words: &[&str]| words.iter().any(|it| line.starts_with(it.as_bytes()));
    Some(match line {
        _ if stamp::iso(line).is_ok() => Opening::FullTime,
        _ if stamp::syslog(line).is_ok() => Opening::SyslogTime,
        _ if klog::header(line).is_ok() => Opening::Klog,
        _ if opens(&["time=\"", "ts="]) => Opening::Logfmt,
        _ if opens(&["{\"level\":", "{\"ts\":", "{\"log\":"]) => Opening::Json,
        _ => return None,
    })
}

/// In characters of UTF-8.
fn width(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

impl Wrapping {
    /// How a stream that opens so was broken, if nearly every line that opens no record follows one that is full.
    pub fn of(head: &[u8]) -> Option<Self> {
        let lines: Vec<&[u8]> = head::lines(head).skip_while(|line| opening(line).is_none()).take(200).collect();
        let opening = opening(lines.first()?)?;
        if lines.iter().all(|line| self::opening(line) == Some(opening)) {
            return None;
        }
        let widest = lines.iter().map(|line| width(line)).max()?;
        let widest_of_words =
            lines.iter().filter(|line| line.contains(&b' ')).map(|line| width(line.trim_ascii_end())).max()?;
        let terminal = Self { width: widest, is_between_words: false, opening };
        let mail = Self { width: widest_of_words.max(*MAIL_WIDTHS.start()), is_between_words: true, opening };
        let terminal = (TERMINAL_WIDTHS.contains(&widest) && terminal.fits(&lines)).then_some(terminal);
        terminal.or_else(|| (MAIL_WIDTHS.contains(&mail.width) && mail.fits(&lines)).then_some(mail))
    }

    fn fits(self, lines: &[&[u8]]) -> bool {
        let pieces = || lines.array_windows().filter(|[_, line]| self.may_be_piece(line));
        let full = || pieces().filter(|[above, line]| self.is_full(above, line));
        // One message that repeats, with a line of its own below it, has one length too.
        let endings: BTreeSet<&[u8]> = full().map(|[above, _]| &above[above.len().saturating_sub(8)..]).collect();
        let is_usual = self.is_between_words || self.width == USUAL_TERMINAL;
        full().count() * 10 >= pieces().count() * 9 && endings.len() >= if is_usual { 1 } else { 3 }
    }

    fn may_be_piece(self, line: &[u8]) -> bool {
        let is_indented = self.is_between_words && line.first().is_some_and(u8::is_ascii_whitespace);
        !line.is_empty() && !is_indented && opening(line) != Some(self.opening) && marks::mark(line).is_none()
    }

    /// Whether there was no room on the line for how the next one starts.
    fn is_full(self, line: &[u8], next: &[u8]) -> bool {
        if !self.is_between_words {
            return width(line) == self.width;
        }
        let word = next.split(|&byte| byte == b' ').next().unwrap_or_default();
        // klog pads its header with up to so many spaces, which vanish at a break.
        let gap = if word.iter().all(u8::is_ascii_digit) { 7 } else { 1 };
        let was_wrapped = width(line) <= *MAIL_WIDTHS.end() || !line.contains(&b' ');
        !line.is_empty() && was_wrapped && width(line) + gap + width(word) > self.width
    }

    /// Gives each line whole, with the number of its first piece.
    pub fn read(self, input: &mut dyn BufRead, emit: Emit, limits: &Limits) -> io::Result<()> {
        // The line so far, and where its last piece starts.
        let mut open: Option<(Entry, usize)> = None;
        let ended = limits.each_line(input, |number, line| {
            let line = without_line_end(line);
            match &mut open {
                Some((Entry { message, .. }, last))
                    if self.is_full(&message[*last..], line)
                        && self.may_be_piece(line)
                        && (message.len() as u64) < limits.document_size =>
                {
                    message.extend((self.is_between_words && !message.ends_with(b" ")).then_some(b' '));
                    *last = message.len();
                    message.extend_from_slice(line);
                }
                _ => {
                    let next = Entry { number, message: line.to_vec(), ..Entry::default() };
                    if let Some((whole, _)) = open.replace((next, 0)) {
                        emit(whole);
                    }
                }
            }
        });
        if let Some((whole, _)) = open {
            emit(whole);
        }
        ended
    }
}
