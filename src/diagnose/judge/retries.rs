//! Whether a program has stopped retrying, where it is too soon for its message to be past.

use super::{
    logged::{Logged, QUIET},
    programs::runs_pods,
};
use crate::resolve::{count, series::PlacedSeries, sources::Writer};

/// Clients try again sooner than this, unless they have shown a longer back-off.
pub const RETRY: i64 = 120;

impl Logged<'_> {
    /// Whether its retries have ceased, and its program logged more or its node shows it to be up.
    pub fn is_outlived(&self) -> bool {
        let (case, PlacedSeries { source, tallied, .. }) = (self.case, self.latest);
        let Some((last, now)) = self.latest.last.zip(case.now(self.latest)) else { return false };
        let writer = Writer::new(&tallied.program, tallied.clock, source, case.file_of(self.latest));
        let went_on = case.sources.get(source).and_then(|it| it.last_heard(writer)) > Some(last);
        let is_watched = !source.place.container.is_empty()
            && case.sources.get(&source.node()).and_then(|it| it.end()) > Some(last + RETRY);
        let is_still_up = case.cluster.is_ready_node(&source.place) && runs_pods(&tallied.program);
        let has_ceased = now - last > RETRY.max(self.long_enough) || case.has_later_run(self.latest);
        has_ceased
            && !self.is_fatal
            && tallied.object.is_none()
            && (went_on || is_watched || is_still_up || self.has_host_gone_on())
    }

    /// Whether it comes too seldom to be retries, and is not being logged just now.
    pub fn is_between_strays(&self) -> bool {
        let silence = self.case.end_of_host(self.latest).zip(self.latest.last).map(|(end, last)| end - last);
        !self.is_fatal && self.long_enough > 2 * QUIET && silence > Some(RETRY)
    }

    /// Whether the host that it was logged on went on for long without it, and so would have told of a crash.
    pub fn has_host_gone_on(&self) -> bool {
        let end = self.case.sources.get(&self.latest.source).and_then(|it| it.end());
        let silence = end.zip(self.latest.last).map(|(end, last)| end - last);
        self.latest.place().container.is_empty() && !self.latest.place().host.is_empty() && silence > Some(QUIET)
    }

    /// Whether a controller that has failed since that time would have tried again by now.
    pub fn has_stopped_retrying(&self, first: i64) -> bool {
        let Some((last, now)) = self.latest.last.zip(self.case.now(self.latest)) else { return false };
        // A back-off is never longer than all that went before it.
        now - last > (last - first).clamp(RETRY, count::SPELL_PAUSE).max(self.long_enough)
    }
}
