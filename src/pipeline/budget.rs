//! Shares one amount of memory among the threads of a scan, so that more threads need hardly more of it.

/// For all the workers' caches together, and the most for one. A larger one saves less than its misses in the
/// processor's cache cost.
const CACHES: usize = 48 << 20;
const LARGEST_CACHE: usize = 2 << 20;
/// For the units that wait for a thread.
const BACKLOG_PER_THREAD: usize = 512 << 10;
const LEAST_BACKLOG: usize = 3 << 20;
const LARGEST_BACKLOG: usize = 16 << 20;

/// Sizes in bytes. They change the speed of a scan, never its result.
#[derive(Clone, Copy)]
pub struct Budget {
    /// For one worker's cache of messages.
    pub cache: usize,
    /// For the units that no thread has begun.
    pub backlog: usize,
    /// For all that has been read and not yet folded.
    pub in_flight: usize,
}

impl Budget {
    pub fn for_threads(threads: usize) -> Self {
        let backlog = threads.saturating_mul(BACKLOG_PER_THREAD).clamp(LEAST_BACKLOG, LARGEST_BACKLOG);
        Self { cache: (CACHES / threads.max(1)).min(LARGEST_CACHE), backlog, in_flight: 3 * backlog }
    }
}
