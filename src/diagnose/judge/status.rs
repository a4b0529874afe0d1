//! What the status at collection says of a message that has not come again.

use super::{
    logged::{BURST, Judgement, Logged, QUIET},
    programs::runs_pods,
};
use crate::{detect::documents::health::Readiness, model::duration::span, report::State};

impl Logged<'_> {
    /// What the status says whatever the time.
    pub fn by_last_words(&self) -> Option<Judgement> {
        let is_down = self.case.cluster.readiness(&self.subject) == Some(Readiness::Unwell);
        (is_down && self.latest.is_last_trouble && self.is_of_previous_run())
            .then(|| (State::Active, "the container's previous run ended with it, and it is not Ready".into()))
    }

    /// For a log with no times, where only what is Ready shows that it is over.
    pub fn by_lines(&self) -> Option<Judgement> {
        let (cluster, tallied) = (&self.case.cluster, self.latest.tallied);
        if let Some(age) = tallied.age.filter(|&age| age > QUIET)
            && cluster.readiness(&self.subject) == Some(Readiness::Well)
        {
            return Some((State::Past, format!("the event is {} old, and what it is about is Ready", span(age))));
        }
        if self.subject.pod.is_empty() || self.subject != *self.latest.place() {
            return None;
        }
        cluster.readiness(&self.subject).filter(|readiness| *readiness == Readiness::Well)?;
        let ready_for =
            self.case.now(self.latest).zip(cluster.ready_since(&self.subject)).map(|(now, since)| now - since);
        if tallied.object.is_some() {
            // Other events, such as a failed probe, may be as new as they like.
            let time = ready_for.filter(|&time| time > QUIET && self.pattern.is_some_and(|it| it.outcome))?;
            return Some((State::Past, format!("the pod has been Ready for {}", span(time))));
        }
        if self.is_of_previous_run() {
            let reason = "it stands in the container's previous run, and the container is Ready";
            return ready_for.is_none_or(|time| time > QUIET).then(|| (State::Past, reason.into()));
        }
        self.is_overdue_by_lines().then(|| (State::Past, "the container logged on without it, and is Ready".into()))
    }

    /// For a line with no time in a host's bundle, such as a command's output that a program copied into its log.
    pub fn by_surroundings(&self) -> Option<Judgement> {
        let (case, file) = (self.case, self.case.file_of(self.latest));
        // With no times, only the lines below show that a unit has stopped restarting.
        let has_ceased = self.latest.tallied.first.line == self.latest.tallied.last.line || self.is_overdue_by_lines();
        if let Some(judgement) = self.by_failed_units(if has_ceased { i64::MAX } else { 0 }) {
            return Some(judgement);
        }
        case.tally.layout.bundle(self.latest.path).filter(|(_, kind)| kind.of_host)?;
        let silence = file.end? - case.time_below(self.latest)?;
        (silence > QUIET && self.is_overdue_by_lines())
            .then(|| (State::Past, format!("its log goes on for {} or more without it", span(silence))))
    }

    /// For what was last seen at one time, and is judged at another.
    pub fn by_status(&self, last: i64, now: i64) -> Option<Judgement> {
        self.by_failed_units(now - last).or_else(|| self.by_readiness(last, now))
    }

    fn by_failed_units(&self, silence: i64) -> Option<Judgement> {
        let (unit, failed) = (self.named_program()?, self.case.bundle_of(self.latest)?.failed_units.as_ref()?);
        if failed.iter().any(|name| name == unit) {
            return Some((State::Active, "systemd lists the unit as failed at collection".into()));
        }
        // A unit that restarts in a loop is never listed as failed.
        let reason = "systemd does not list the unit as failed at collection";
        (silence > QUIET.max(self.long_enough)).then(|| (State::Past, reason.into()))
    }

    fn by_readiness(&self, last: i64, now: i64) -> Option<Judgement> {
        let (cluster, place) = (&self.case.cluster, &self.subject);
        let (is_pod, is_event) = (!place.pod.is_empty(), self.latest.tallied.object.is_some());
        let what = if !is_pod {
            "node"
        } else if place.container.is_empty() {
            "pod"
        } else {
            "container"
        };
        let (is_silent, silence) = (now - last > QUIET, span(now - last));
        let became_ready = cluster.ready_since(place) > Some(last);
        // A Ready node shows that its kubelet and runtime are back, and that it got over what went before.
        let program = self.named_program().unwrap_or(&self.latest.tallied.program);
        // Only a bundle lists all of a namespace's pods.
        let is_in_bundle = self.case.file_of(self.latest).root.is_some();
        let is_replaced = || is_in_bundle && cluster.has_well_replica(place).is_some();
        // A container that crashes is Ready for a moment each time, unless a probe says otherwise.
        let may_be_between_crashes =
            self.pattern.is_some_and(|it| it.outcome) && cluster.ready_since(place) > Some(now - 2 * BURST);
        // Trouble of another sort on a Ready node says nothing of its programs.
        let is_node_ready = !is_event && cluster.is_ready_node(place);
        let reason = match cluster.readiness(place).map(|it| if is_node_ready { Readiness::Well } else { it }) {
            Some(Readiness::Well) if is_silent && (is_pod || !self.is_fatal || became_ready || runs_pods(program)) => {
                format!("the {what} is Ready or finished at collection, after {silence} without it")
            }
            Some(Readiness::Well) if !self.is_fatal && is_pod && became_ready && !may_be_between_crashes => {
                "the pod became Ready after it".into()
            }
            Some(Readiness::Ended) | None if is_silent && is_pod && cluster.has_healthy_operator(place) => {
                format!("the pod has ended, and its operator is healthy {silence} later")
            }
            None if is_pod && (is_event || is_silent) && is_replaced() => {
                "the pod is gone, and others have taken its place".into()
            }
            None if is_pod && is_event && is_in_bundle && cluster.has_pods_in(&place.namespace) => {
                "the pod is gone at collection".into()
            }
            Some(Readiness::Unwell)
                if is_silent && is_event && cluster.pod(place).is_some_and(|pod| pod.since > Some(last)) =>
            {
                format!("not seen for {silence}, and the pod's present trouble began after it")
            }
            // A node is lost within a minute of its kubelet or runtime.
            Some(Readiness::Unwell) if runs_pods(program) && cluster.lost_since(place) > Some(last + QUIET) => {
                format!("not seen for {silence}, and the node's present trouble began long after it")
            }
            Some(Readiness::Unwell) if is_silent && (self.is_fatal || is_event) => {
                return Some((
                    State::Unknown,
                    format!("last seen {silence} before collection, but the {what} is not Ready"),
                ));
            }
            _ => return None,
        };
        Some((State::Past, reason))
    }
}
