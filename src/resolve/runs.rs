//! The runs of containers that a node's runtime listed at collection, as `crictl ps -a` does.

use std::collections::HashMap;

use crate::{
    detect::documents::health::{Health, Run},
    model::id::StreamId,
};

/// Lists and headings cut an id short, but none to less than this.
const SHORTEST_ID: usize = 12;

/// One container's runs in one list, newest first.
pub struct History<'a>(pub Vec<&'a Run>);

/// The histories of all containers that are listed.
#[derive(Default)]
pub struct Runs<'a> {
    histories: Vec<History<'a>>,
    /// By the start of a run's id: its history, and the run.
    by_id: HashMap<&'a str, (usize, &'a Run)>,
    /// By pod and container; none where several lists have it.
    by_name: HashMap<(&'a str, &'a str), Option<usize>>,
}

impl<'a> Runs<'a> {
    /// From all that the status says.
    pub fn new(health: &'a [(StreamId, Health)]) -> Self {
        let (mut runs, mut positions) = (Self::default(), HashMap::new());
        for (stream, item) in health {
            let Health::Run(run) = item else { continue };
            let name = (run.pod.as_str(), run.container.as_str());
            let at = *positions.entry((stream, name)).or_insert_with(|| {
                runs.by_name.entry(name).and_modify(|only| *only = None).or_insert(Some(runs.histories.len()));
                runs.histories.push(History(Vec::new()));
                runs.histories.len() - 1
            });
            runs.histories[at].0.push(run);
            runs.by_id.extend(run.id.get(..SHORTEST_ID).map(|id| (id, (at, run))));
        }
        runs.histories.iter_mut().for_each(|it| it.0.sort_by_key(|run| (run.age, std::cmp::Reverse(run.attempt))));
        runs
    }

    /// The run with this id, and its container's history.
    pub fn with_id(&self, id: &str) -> Option<(&'a Run, &History<'a>)> {
        self.by_id.get(id.get(..SHORTEST_ID)?).map(|&(at, run)| (run, &self.histories[at]))
    }

    /// The history of a pod's container.
    pub fn of(&self, pod: &str, container: &str) -> Option<&History<'a>> {
        let by_name: &HashMap<(&str, &str), _> = &self.by_name;
        Some(&self.histories[(*by_name.get(&(pod, container))?)?])
    }
}
