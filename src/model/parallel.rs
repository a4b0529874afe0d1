//! Shares a list of like jobs among threads, where it is long enough to repay starting them.

use rayon::prelude::*;

/// What `work` makes of each item, in order. A thread is started only for `least` items or more.
pub fn map<T: Send, R: Send>(
    items: Vec<T>,
    (threads, least): (usize, usize),
    work: impl Fn(T) -> R + Sync + Send,
) -> Vec<R> {
    let threads = threads.min(items.len() / least);
    match (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build()) {
        Some(Ok(pool)) => pool.install(|| items.into_par_iter().map(work).collect()),
        _ => items.into_iter().map(work).collect(),
    }
}
