//! Folds the workers' results in the order of their units, and holds the reader back when too many wait.

use std::{
    collections::BTreeMap,
    sync::{Condvar, Mutex, PoisonError},
};

use crate::{aggregate::fold::Fold, detect::hits::Searched, model::parallel::lock};

/// What even an empty unit counts for, so that there is a bound on their number.
const LEAST_WEIGHT: usize = 1024;

pub struct Order<'a> {
    queue: Mutex<Queue>,
    most_weight: usize,
    has_room: Condvar,
    fold: Mutex<Fold<'a>>,
}

/// A unit's place in the order, and about how much memory it holds.
pub struct Ticket {
    number: u64,
    pub weight: usize,
}

#[derive(Default)]
struct Queue {
    /// Each with its weight.
    done: BTreeMap<u64, (Searched, usize)>,
    admitted: u64,
    next: u64,
    /// Of the units that are admitted and not yet searched, and the hits that are not yet folded.
    weight: usize,
    reader_waits: bool,
}

impl<'a> Order<'a> {
    pub fn new(fold: Fold<'a>, most_weight: usize) -> Self {
        Self { queue: Mutex::default(), most_weight, has_room: Condvar::new(), fold: Mutex::new(fold) }
    }

    /// Waits until there is room for another unit.
    pub fn admit(&self, weight: usize) -> Ticket {
        let mut queue = lock(&self.queue);
        while queue.weight > self.most_weight {
            queue.reader_waits = true;
            queue = self.has_room.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        let ticket = Ticket { number: queue.admitted, weight: LEAST_WEIGHT + weight };
        (queue.admitted, queue.weight) = (queue.admitted + 1, queue.weight + ticket.weight);
        ticket
    }

    /// Takes a unit's result, and folds all that are now next in order.
    pub fn hand_in(&self, ticket: Ticket, searched: Searched) {
        let weight = LEAST_WEIGHT + if let Searched::Hits(_, hits) = &searched { hits.weight() } else { 0 };
        let mut queue = lock(&self.queue);
        queue.weight = queue.weight + weight - ticket.weight;
        queue.done.insert(ticket.number, (searched, weight));
        // `next` moves on only after its unit is folded, so one thread folds at a time.
        while let Some((searched, weight)) = queue.take_next() {
            drop(queue);
            lock(&self.fold).take_or_note_crash(searched);
            queue = lock(&self.queue);
            (queue.next, queue.weight) = (queue.next + 1, queue.weight - weight);
            if std::mem::take(&mut queue.reader_waits) {
                self.has_room.notify_one();
            }
        }
    }

    pub fn finish(self) -> Fold<'a> {
        self.fold.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Queue {
    fn take_next(&mut self) -> Option<(Searched, usize)> {
        self.done.remove(&self.next)
    }
}
