//! What a hit takes from the lines around it, so that the fold has no need of them.

use std::{
    io::Write,
    ops::ControlFlow::{Break, Continue},
    sync::Arc,
};

use foldhash::HashMap;

use crate::{
    decode::{
        ansible::{marks::Mark, task_result},
        line::decoded::Line,
        window::LineWindow,
    },
    detect::hits::{Hit, Span},
    model::{
        record::{Record, Wrapper},
        stamp::{self, Clock},
    },
};

/// How many lines are shown on each side of a hit, and how much of each.
const CONTEXT_LINES: usize = 2;
const CONTEXT_WIDTH: usize = 240;
/// How far up a line with no prefix looks for its record.
const INHERITS_OVER: u16 = 20;

/// Settles what a hit with matches needs to know of the lines above it.
pub fn complete(hit: &mut Hit, window: LineWindow, bytes: &mut Vec<u8>) {
    if hit.wrapper == Wrapper::None && !hit.has_header && hit.mark().is_none() {
        inherit(hit, window, bytes);
    }
    hit.is_task_input = hit.is_task_input || hit.is_indented && hit.has_rules() && window.is_in_task_input();
}

/// A line with no prefix of its own takes the time, host and program of the record that it continues.
fn inherit(hit: &mut Hit, window: LineWindow, bytes: &mut Vec<u8>) {
    let mut is_padded = hit.is_indented;
    window.look_up(|distance, above| {
        above.read_body();
        let is_klog = above.wrapper == Wrapper::None && above.stamp.clock == Clock::Yearless;
        if is_klog || is_padded && above.wrapper == Wrapper::Syslog {
            hit.stamp = above.stamp;
            hit.set_origin(above.host, above.program, bytes);
            hit.record_above = if is_padded { distance } else { 0 };
            return Break(Some(()));
        }
        is_padded &= above.is_indented();
        let is_past = above.body.is_empty() || above.stamp.is_dated() || distance >= INHERITS_OVER;
        if is_past { Break(None) } else { Continue(()) }
    });
}

/// Whether the record is a result that Ansible's `oneline` callback has just printed in another form.
pub fn repeats_line_above(record: &Record, mark: Option<&Mark>, window: LineWindow) -> bool {
    matches!(mark, Some(Mark::Result { is_ad_hoc: true, .. }))
        && window.above().next().is_some_and(|above| task_result::repeats_oneline(above.record().body, record.body))
}

/// Keeps the lines around those hits of a unit that may open a series.
pub struct Contexts {
    by_second: bool,
    /// How many hits of each sort have their context.
    kept: HashMap<(usize, u64, Clock, i64), u8>,
}

impl Contexts {
    pub fn new(by_second: bool) -> Self {
        Self { by_second, kept: HashMap::default() }
    }

    /// To be shown every hit in order, since each of Ansible's tasks has series of its own.
    pub fn notice(&mut self, hit: &Hit) {
        if hit.mark().is_some() && !self.kept.is_empty() {
            self.kept = HashMap::default();
        }
    }

    pub fn keep(&mut self, hit: &mut Hit, window: LineWindow, bytes: &mut Vec<u8>) {
        let Some(matches) = hit.matches.as_ref().filter(|_| hit.has_rules()) else { return };
        // The banner that closes a container's log has that log's last line above it.
        let is_banner = matches.is_banner;
        let second = if self.by_second { hit.stamp.seconds } else { 0 };
        let kept = self.kept.entry((Arc::as_ptr(matches).addr(), hit.origin, hit.stamp.clock, second)).or_default();
        // The first may turn out to be part of a record above it, and so may any indented line.
        if *kept >= 2 && !hit.is_indented && !is_banner {
            return;
        }
        *kept = kept.saturating_add(1);
        let mut above: Vec<Line> = window.above().take(CONTEXT_LINES).collect();
        above.reverse();
        hit.extras().context = [show(above.into_iter(), bytes), show(window.below().take(CONTEXT_LINES), bytes)];
    }
}

/// Appends the lines, each with a newline.
fn show<'a>(lines: impl Iterator<Item = Line<'a>>, bytes: &mut Vec<u8>) -> Span {
    let first = bytes.len();
    for line in lines {
        let start = bytes.len();
        if line.envelope().is_some() {
            show_fields(&line.record(), bytes);
        }
        let text = &line.text()[..line.text().len().min(CONTEXT_WIDTH + 1)];
        bytes.extend(text.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }));
        if bytes.len() - start > CONTEXT_WIDTH {
            // Half a name or key would slip past `--redact`, so the cut falls between words.
            bytes.truncate(start + memchr::memrchr(b' ', &bytes[start..start + CONTEXT_WIDTH]).unwrap_or(0));
            bytes.extend_from_slice(" …".as_bytes());
        }
        bytes.push(b'\n');
    }
    first as u32..bytes.len() as u32
}

/// The time, host and program, as `journalctl -o short-iso` would put them before the message.
fn show_fields(record: &Record, bytes: &mut Vec<u8>) {
    if record.stamp.clock == Clock::Utc {
        let _ = write!(bytes, "{:?} ", stamp::moment(record.stamp.seconds));
    }
    for (name, end) in [(record.host, " "), (record.program, ": ")] {
        if !name.is_empty() {
            bytes.extend(name.iter().take(CONTEXT_WIDTH).filter(|&&byte| byte != b'\n').chain(end.as_bytes()));
        }
    }
}
