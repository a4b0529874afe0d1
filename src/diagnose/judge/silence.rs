//! What it means that a message has not come again, by who logged on.

use super::{
    logged::{BURST, EXIT, Judgement, Logged, QUIET},
    programs::{heard_again, never_stops, program_names},
};
use crate::{
    data::PROGRAMS,
    model::duration::span,
    report::State,
    resolve::{series::PlacedSeries, sources::Writer},
};

impl Logged<'_> {
    /// For what no status speaks of.
    pub fn by_logging_on(&self, last: i64, now: i64) -> Judgement {
        let (case, PlacedSeries { source, tallied, .. }) = (self.case, self.latest);
        let activity = case.sources.get(source);
        let heard = |writer: Writer| activity?.last_heard(writer);
        let own = &*tallied.program;
        let (program, went_on) = match self.named_program() {
            Some(unit) => (unit, program_names(unit).filter_map(|name| heard(Writer::Program(&name))).max()),
            None if self.pattern.is_some_and(|pattern| pattern.outcome && !pattern.clear.is_empty()) => {
                return (State::Unknown, "nothing later shows success".into());
            }
            // Events are recorded for as long as the cluster answers, but a list of them alone does not show that.
            None if tallied.object.is_some() => {
                ("the cluster", case.tally.time_of_status.or(case.collected()).map(|_| now))
            }
            None if !self.is_fatal && never_stops(own) => ("the host", activity.and_then(|it| it.end())),
            None => {
                let writer = Writer::new(own, tallied.clock, source, case.file_of(self.latest));
                (if own.is_empty() { "the source" } else { own }, heard(writer))
            }
        };
        let silence = went_on.unwrap_or(last) - last;
        if silence <= QUIET {
            (State::Unknown, format!("{program} logged little or nothing after it"))
        } else if silence <= self.long_enough {
            (State::Unknown, format!("not seen for {}, but it has paused as long before", span(silence)))
        } else {
            (State::Past, format!("{program} logged on for {} without it", span(silence)))
        }
    }

    /// The program that stopped, if it spoke again and its host would have told of another stop.
    pub fn running_again(&self) -> Option<&str> {
        let (source, stopped) = self.case.sources.get(&self.latest.source).zip(self.latest.last)?;
        // systemd reports an exit once it is over, while a program takes a while to wind up after its own fatal error.
        let (program, last_gasp) = self.named_program().map_or((&*self.latest.tallied.program, BURST), |it| (it, EXIT));
        let spoke = heard_again(source, program).filter(|&time| time > stopped + last_gasp)?;
        let is_supervised = source.last_heard(Writer::Program(&PROGRAMS.supervisor)) >= Some(stopped);
        (self.is_fatal && is_supervised && source.end()? - spoke > QUIET.max(self.long_enough)).then_some(program)
    }
}
