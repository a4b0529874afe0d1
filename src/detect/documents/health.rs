//! Who is well, by the status at collection.

use crate::{
    catalogue::expression::run::Holding,
    data::schema::objects::HealthRole,
    model::{place::Place, stamp::moment, text::named},
    report::{Change, Evidence},
};

/// How a pod or a container stood.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Readiness {
    /// Ready, or finished without error.
    Well,
    Unwell,
    /// It failed, and its pod is not restarted.
    Ended,
}

/// What a pod's status says of it.
#[derive(Debug, Clone)]
pub struct Pod {
    pub node: String,
    pub readiness: Readiness,
    /// When it last became Ready, or ceased to be.
    pub since: Option<i64>,
    /// What made it, and what made that: a ReplicaSet and its Deployment.
    pub owners: Vec<String>,
    pub containers: Vec<(String, Readiness)>,
}

/// One run of a container, as its node's runtime lists it.
#[derive(Debug, Clone)]
pub struct Run {
    pub id: String,
    /// Empty where the list is too old to name it.
    pub pod: String,
    pub container: String,
    pub attempt: u32,
    /// Since it was made, in seconds.
    pub age: i64,
    pub is_running: bool,
}

/// What one object says of the cluster's health.
#[derive(Debug, Clone)]
pub enum Health {
    Pod {
        namespace: String,
        name: String,
        pod: Pod,
    },
    Run(Run),
    Node {
        name: String,
        is_well: bool,
        is_ready: bool,
        /// When it last became Ready, or ceased to be.
        since: Option<i64>,
    },
    Operator {
        name: String,
        is_well: bool,
        namespaces: Vec<String>,
    },
    /// A pool or the cluster's version is not well.
    Trouble,
    Fact {
        name: String,
        value: String,
        host: Option<String>,
    },
    Change(Box<Change>),
    /// A node, an operator, a pool or the cluster's version, as the report lists it.
    Part {
        kind: String,
        name: String,
        place: Box<Place>,
        is_well: bool,
    },
}

/// What the rules of health found in one document. It `is_well` if no other rule found anything wrong with it.
pub fn of(found: &[(HealthRole, &Holding)], is_well: bool) -> Vec<Health> {
    let all = |wanted| found.iter().filter(move |(role, _)| *role == wanted).map(|(_, holding)| holding);
    let mut health = Vec::new();
    for (role, holding) in found {
        let (name, place) = (holding.subject.document.name.to_string(), &holding.subject.document.place);
        let since = holding.since.is_dated().then_some(holding.since.seconds);
        if matches!(role, HealthRole::Node | HealthRole::Operator | HealthRole::Part) {
            let kind = holding.subject.document.kind.to_string();
            health.push(Health::Part { kind, name: name.clone(), place: place.clone().into(), is_well });
        }
        match role {
            HealthRole::Pod => {
                let containers =
                    all(HealthRole::Container).map(|it| (it.capture("container").into(), readiness(it))).collect();
                let owners =
                    ["owner", "workload"].map(|it| holding.capture(it)).into_iter().filter(|it| !it.is_empty());
                let (node, owners) = (place.host.clone(), owners.map(str::to_owned).collect());
                let pod = Pod { node, readiness: readiness(holding), since, owners, containers };
                health.push(Health::Pod { namespace: place.namespace.clone(), name, pod });
            }
            HealthRole::Run => health.extend(run(name, holding).map(Health::Run)),
            HealthRole::Node => {
                health.push(Health::Node { name, is_well, is_ready: readiness(holding) == Readiness::Well, since });
            }
            HealthRole::Operator => {
                let namespaces = all(HealthRole::Claim).map(|it| it.capture("namespace").into()).collect();
                health.push(Health::Operator { name, is_well, namespaces });
            }
            HealthRole::Part if !is_well => health.push(Health::Trouble),
            HealthRole::Fact => {
                health.extend(holding.captures.iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| {
                    Health::Fact { name: name.clone(), value: value.clone(), host: named(&place.host) }
                }))
            }
            HealthRole::Change => health.extend(change(holding).map(|change| Health::Change(change.into()))),
            HealthRole::Part | HealthRole::Container | HealthRole::Claim => {}
        }
    }
    health
}

fn run(id: String, holding: &Holding) -> Option<Run> {
    Some(Run {
        id,
        pod: holding.capture("pod").into(),
        container: holding.capture("container").into(),
        attempt: holding.capture("attempt").parse().ok()?,
        age: holding.capture("age").strip_suffix('s')?.parse().ok()?,
        is_running: readiness(holding) == Readiness::Well,
    })
}

/// Its evidence has no path yet.
fn change(holding: &Holding) -> Option<Change> {
    let ((filed, field), document) = (holding.proof, &holding.subject.document);
    let time = holding.since.is_dated().then(|| moment(holding.since.seconds))?;
    let what = named(holding.capture("what"))?;
    let path = document.root.path_to(field).unwrap_or_default().join(".");
    let text = format!("{}/{}: {path}: {field}", document.kind.to_lowercase(), document.name);
    let evidence = Evidence::at("", filed.lines_above + u64::from(field.line) + 1, &text);
    Some(Change { time, host: named(&document.place.host), kind: holding.capture("kind").into(), what, evidence })
}

fn readiness(holding: &Holding) -> Readiness {
    match holding.capture("readiness") {
        "well" => Readiness::Well,
        "ended" => Readiness::Ended,
        _ => Readiness::Unwell,
    }
}
