//! An axis of time. Positions are percentages, so a plot fits any width.

use std::fmt;

use chrono::{DateTime, Utc};

use crate::model::stamp::DAY;

const MAX_LABELS: i64 = 5;
const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;

pub struct Percent(f64);

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1}%", self.0)
    }
}

/// The seconds at the plot's edges.
pub struct Scale {
    start: i64,
    end: i64,
}

impl Scale {
    pub fn new(first: i64, last: i64) -> Self {
        let margin = if first == last { MINUTE } else { (last - first) / 25 + 1 };
        Self { start: first - margin, end: last + margin }
    }

    pub fn holds(&self, time: DateTime<Utc>) -> bool {
        (self.start..=self.end).contains(&time.timestamp())
    }

    /// A time beyond an edge stands at that edge.
    pub fn place(&self, time: DateTime<Utc>) -> Percent {
        Percent((100.0 * (time.timestamp() - self.start) as f64 / (self.end - self.start) as f64).clamp(0.0, 100.0))
    }

    /// A few round times.
    pub fn labels(&self) -> Vec<(Percent, String)> {
        let least = (self.end - self.start) / MAX_LABELS + 1;
        let parts = [1, MINUTE].into_iter().flat_map(|unit| [1, 2, 5, 10, 15, 30].map(|count| count * unit));
        let mut steps = parts.chain([1, 2, 3, 6, 12].map(|count| count * HOUR));
        let step = steps.find(|&step| step >= least).unwrap_or((least + DAY - 1) / DAY * DAY);
        let label = |time: DateTime<Utc>| match step {
            ..MINUTE => time.format("%H:%M:%S"),
            _ if step > 60 * DAY => time.format("%b %Y"),
            _ if time.timestamp() % DAY == 0 => time.format("%b %-d"),
            _ => time.format("%H:%M"),
        };
        let multiples = self.start.div_euclid(step) + 1..=self.end.div_euclid(step);
        let times = multiples.filter_map(|multiple| DateTime::from_timestamp(multiple * step, 0));
        // A label at the very edge would stick out of the plot.
        let placed = times.map(|time| (self.place(time), label(time).to_string()));
        placed.filter(|(x, _)| (5.0..95.0).contains(&x.0)).collect()
    }
}
