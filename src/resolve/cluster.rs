//! What the cluster's status said at collection.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::{
    detect::documents::health::{Health, Pod, Readiness},
    model::place::Place,
};

/// Who was well, and what belongs to what.
#[derive(Debug, Default)]
pub struct Cluster<'a> {
    /// By namespace and name.
    pods: HashMap<(&'a str, &'a str), &'a Pod>,
    /// The namespace of each pod's name; none where several have it.
    pod_namespaces: HashMap<&'a str, Option<&'a str>>,
    /// Those that have pods.
    namespaces: HashSet<&'a str>,
    /// By namespace and the name that replicas share: whether any of those pods is well.
    replicas: HashMap<(&'a str, &'a str), bool>,
    /// By node.
    unwell_pods: HashMap<&'a str, Vec<(&'a str, &'a str)>>,
    /// The operators that claim each namespace.
    claims: HashMap<&'a str, Vec<&'a str>>,
    /// Whether each is well.
    pub nodes: BTreeMap<&'a str, bool>,
    nodes_ready_since: HashMap<&'a str, i64>,
    nodes_lost_since: HashMap<&'a str, i64>,
    operators: BTreeMap<&'a str, bool>,
    has_trouble: bool,
    /// There are pods, and all are well.
    are_pods_well: bool,
}

impl<'a> Cluster<'a> {
    /// Where two files disagree, the worse word counts.
    pub fn new(health: impl Iterator<Item = &'a Health>) -> Self {
        let mut cluster = Self::default();
        for item in health {
            match item {
                Health::Pod { namespace, name, pod } => {
                    let known = cluster.pods.entry((namespace, name)).or_insert(pod);
                    // A description gives no times, and the object beside it does.
                    let weight = |pod: &Pod| (pod.readiness == Readiness::Unwell, pod.since.is_some());
                    *known = if weight(pod) > weight(known) { pod } else { known };
                    cluster.namespaces.insert(namespace);
                    let home = cluster.pod_namespaces.entry(name).or_insert(Some(namespace));
                    *home = home.filter(|home| home == namespace);
                    *cluster.replicas.entry((namespace, stem(name))).or_default() |= pod.readiness == Readiness::Well;
                }
                Health::Node { name, is_well, is_ready, since } => {
                    *cluster.nodes.entry(name).or_insert(true) &= is_well;
                    let times = if *is_ready { &mut cluster.nodes_ready_since } else { &mut cluster.nodes_lost_since };
                    times.extend(since.map(|time| (name.as_str(), time)));
                }
                Health::Operator { name, is_well, namespaces } => {
                    *cluster.operators.entry(name).or_insert(true) &= is_well;
                    namespaces.iter().for_each(|namespace| cluster.claims.entry(namespace).or_default().push(name));
                }
                Health::Trouble => cluster.has_trouble = true,
                Health::Run(_) | Health::Fact { .. } | Health::Change(_) | Health::Part { .. } => {}
            }
        }
        cluster.has_trouble |= cluster.nodes.values().chain(cluster.operators.values()).any(|is_well| !is_well);
        for (&name, pod) in cluster.pods.iter().filter(|(_, pod)| pod.readiness == Readiness::Unwell) {
            cluster.unwell_pods.entry(&pod.node).or_default().push(name);
        }
        cluster.are_pods_well =
            !cluster.pods.is_empty() && cluster.pods.values().all(|pod| pod.readiness == Readiness::Well);
        cluster
    }

    /// The pod of this name, if only one has it.
    pub fn pod_named(&self, name: &str) -> Option<Place> {
        let namespace = (*self.pod_namespaces.get(name)?)?;
        let host = self.pods[&(namespace, name)].node.clone();
        Some(Place { host, namespace: namespace.into(), pod: name.into(), ..Place::default() })
    }

    /// The pod that a log is named after, as in `web-0.log`, `pod_web-0.previous.log` or `web-0/app.log`.
    pub fn pod_named_in(&self, path: &str) -> Option<Place> {
        let mut names = [".log", ".txt"].iter().find_map(|ending| path.strip_suffix(ending))?.rsplit(['/', '!']);
        let (file, folder) = (names.next()?, names.next().unwrap_or_default());
        // A plain word, such as `etcd`, may be a program as well as a pod.
        let words = [file, folder].into_iter().chain(file.rsplit('_').map(|word| word.trim_end_matches(".previous")));
        let mut place = words.filter(|name| name.contains('-')).find_map(|name| self.pod_named(name))?;
        if let [(only, _)] = &self.pod(&place)?.containers[..] {
            place.container.clone_from(only);
        }
        Some(place)
    }

    /// Whether any replica of the pod is well, the pod itself included. None if the status has none.
    pub fn has_well_replica(&self, place: &Place) -> Option<bool> {
        self.replicas.get(&(place.namespace.as_str(), stem(&place.pod))).copied()
    }

    /// Whether the status lists any pod of the namespace.
    pub fn has_pods_in(&self, namespace: &str) -> bool {
        self.namespaces.contains(namespace)
    }

    /// The operators that answer for a namespace.
    pub fn operators_of(&self, namespace: &str) -> &[&'a str] {
        self.claims.get(namespace).map_or(&[], Vec::as_slice)
    }

    /// The status of the place's pod.
    pub fn pod(&self, place: &Place) -> Option<&'a Pod> {
        self.pods.get(&(place.namespace.as_str(), place.pod.as_str())).copied()
    }

    /// How the container, pod or node stood, where the status tells.
    pub fn readiness(&self, place: &Place) -> Option<Readiness> {
        if place.namespace.is_empty() && place.container.is_empty() {
            return self
                .nodes
                .get(place.host.as_str())
                .map(|&is_well| if is_well { Readiness::Well } else { Readiness::Unwell });
        }
        let pod = self.pod(place)?;
        Some(
            pod.containers
                .iter()
                .find(|(name, _)| *name == place.container)
                .map_or(pod.readiness, |container| container.1),
        )
    }

    /// When the pod, or else the node, last became Ready.
    pub fn ready_since(&self, place: &Place) -> Option<i64> {
        if place.pod.is_empty() {
            self.nodes_ready_since.get(place.host.as_str()).copied()
        } else {
            self.pod(place).filter(|pod| pod.readiness == Readiness::Well)?.since
        }
    }

    /// When the place ceased to be Ready, if it is a node.
    pub fn lost_since(&self, place: &Place) -> Option<i64> {
        self.nodes_lost_since.get(place.host.as_str()).copied().filter(|_| place.namespace.is_empty())
    }

    /// Whether the place is a node itself, and that is Ready whatever else ails it.
    pub fn is_ready_node(&self, place: &Place) -> bool {
        let is_node = place.namespace.is_empty() && place.container.is_empty();
        is_node && self.nodes_ready_since.contains_key(place.host.as_str())
    }

    /// The pods on a node that are not well, with their namespaces and names.
    pub fn unwell_pods_on(&self, node: &str) -> impl Iterator<Item = (&'a str, &'a str, &'a Pod)> {
        self.unwell_pods
            .get(node)
            .into_iter()
            .flatten()
            .map(|&(namespace, name)| (namespace, name, self.pods[&(namespace, name)]))
    }

    /// Whether operators claim the namespace, and all are well.
    pub fn has_healthy_operator(&self, place: &Place) -> bool {
        !self.operators_of(&place.namespace).is_empty() && !self.has_unwell_operator(place)
    }

    fn has_unwell_operator(&self, place: &Place) -> bool {
        self.operators_of(&place.namespace).iter().any(|name| !self.operators[name])
    }

    /// Whether the status vouches for the place and for the operator above it.
    pub fn vouches_for(&self, place: &Place) -> bool {
        let is_operator_well = !self.has_unwell_operator(place);
        match self.readiness(place) {
            Some(Readiness::Unwell) => self.is_ready_node(place),
            Some(_) => is_operator_well,
            None => self.has_healthy_operator(place) || self.is_healthy() && !self.operators.is_empty(),
        }
    }

    /// Whether the status vouches for the place, or at least shows nothing unwell in its namespace.
    pub fn is_nothing_amiss_at(&self, place: &Place) -> bool {
        let has_unwell_pod = || self.unwell_pods.values().flatten().any(|(namespace, _)| *namespace == place.namespace);
        self.vouches_for(place) || !place.namespace.is_empty() && !self.has_unwell_operator(place) && !has_unwell_pod()
    }

    /// Whether the cluster is one node, which is well.
    pub fn is_one_ready_node(&self) -> bool {
        self.nodes.len() == 1 && !self.has_trouble
    }

    /// Whether the status shows neither operators nor pods.
    pub fn has_only_nodes(&self) -> bool {
        self.operators.is_empty() && self.pods.is_empty()
    }

    /// Whether the status shows operators or pods, and nothing that is unwell.
    pub fn has_only_good_news(&self) -> bool {
        !self.has_trouble && (!self.operators.is_empty() || self.are_pods_well)
    }

    /// Only operators or pods can show that; nodes alone say too little.
    fn is_healthy(&self) -> bool {
        self.has_only_good_news() && !self.nodes.is_empty()
    }

    /// The grounds on which the cluster is healthy, if it is.
    pub fn good_news(&self) -> Option<String> {
        let (operators, nodes, pods) = (self.operators.len(), self.nodes.len(), self.pods.len());
        self.is_healthy().then(|| match operators {
            0 => format!("{nodes} of {nodes} nodes Ready, {pods} of {pods} pods Ready or finished"),
            _ => format!(
                "{operators} of {operators} operators available and not degraded, {nodes} of {nodes} nodes Ready"
            ),
        })
    }
}

/// A pod's name without its random end, which is the same for its replicas.
pub(super) fn stem(pod: &str) -> &str {
    pod.rsplit_once('-').filter(|(_, end)| end.len() == 5).map_or(pod, |(stem, _)| stem)
}
