//! Sharing work and values among threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

/// What `work` makes of each item, in order. A thread is started only for `least` items or more.
pub fn map<T: Send, R: Send>(
    items: Vec<T>,
    (threads, least): (usize, usize),
    work: impl Fn(T) -> R + Sync + Send,
) -> Vec<R> {
    let threads = threads.min(items.len() / least);
    match (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build()) {
        Some(Ok(pool)) => pool.install(|| items.into_par_iter().with_max_len(least).map(work).collect()),
        _ => items.into_iter().map(work).collect(),
    }
}

/// A crash costs one unit of work and is reported as a gap, so what it had locked stays in use.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
