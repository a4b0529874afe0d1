//! The events of one series, in bounded memory.

/// Past this many distinct events, a series counts them by stretches of time.
pub const MAX_DISTINCT: usize = 1 << 14;

/// The identity of repeats that a syslog daemon only counted.
pub const LEFT_OUT: u32 = u32::MAX;

/// The records of one second that say the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    pub second: i64,
    pub identity: u32,
    pub count: u32,
}

/// How many records the events stand for.
pub fn total(events: &[Event]) -> u64 {
    events.iter().map(|event| u64::from(event.count)).sum()
}

/// Those of one series.
#[derive(Debug, Clone, Default)]
pub struct Events {
    pub list: Vec<Event>,
    /// Zero while events are exact; otherwise they have no identity, and each stands for this many seconds.
    pub stretch: i64,
}

impl Events {
    /// Adds one, and coarsens the list once it has `most`.
    pub fn push(&mut self, event: Event, most: usize) {
        let event = coarsened(event, self.stretch);
        match self.list.last_mut() {
            Some(last) if (last.second, last.identity) == (event.second, event.identity) => {
                last.count = last.count.saturating_add(event.count);
            }
            _ => {
                // Most series hold one event.
                self.list.reserve_exact(usize::from(self.list.capacity() == 0));
                self.list.push(event);
            }
        }
        if self.list.len() >= most {
            self.shrink_to(most / 2);
        }
    }

    pub fn shrink_to(&mut self, most: usize) {
        merge(&mut self.list);
        while self.list.len() > most.max(2) {
            self.stretch = (self.stretch * 2).max(1);
            self.list.iter_mut().for_each(|event| *event = coarsened(*event, self.stretch));
            merge(&mut self.list);
        }
    }
}

/// The event as a list with this stretch holds it.
pub fn coarsened(event: Event, stretch: i64) -> Event {
    match stretch {
        0 => event,
        _ => Event { second: event.second - event.second.rem_euclid(stretch), identity: 0, ..event },
    }
}

/// Sorts the events and adds up those that are the same.
pub fn merge(events: &mut Vec<Event>) {
    events.sort_by_key(|event| i128::from(event.second) << 32 | i128::from(event.identity));
    events.dedup_by(|next, kept| {
        let is_same = (next.second, next.identity) == (kept.second, kept.identity);
        if is_same {
            kept.count = kept.count.saturating_add(next.count);
        }
        is_same
    });
}
