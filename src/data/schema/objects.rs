//! Kubernetes objects: their kinds, their events, and what their status says.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::{check::Check, glob::Glob, signal::Signal};

/// See `objects.toml` for what each key means.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Objects {
    pub answers: Vec<String>,
    pub times: Vec<String>,
    pub old_lists: BTreeMap<String, String>,
    pub families: BTreeMap<String, Vec<String>>,
    pub groups: BTreeMap<String, Vec<String>>,
    pub places: BTreeMap<String, PlaceFields>,
    pub events: EventFields,
    pub secrets: Secrets,
    pub handwritten: Handwritten,
    pub signal: BTreeMap<Signal, Vec<Check>>,
    pub trouble: Vec<Check>,
    pub health: BTreeMap<HealthRole, Vec<Check>>,
}

/// The fields that name an object's host and pod.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlaceFields {
    pub host: String,
    pub pod: Option<String>,
}

/// Where each version of the API keeps the parts of an event.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EventFields {
    pub kind: String,
    pub routine_type: String,
    pub trouble_type: String,
    pub message: Vec<String>,
    pub about_kind: Vec<String>,
    pub about_name: Vec<String>,
    pub namespace: Vec<String>,
    pub host: Vec<String>,
    pub program: Vec<String>,
    pub first: Vec<String>,
    pub last: Vec<String>,
    pub count: Vec<String>,
}

/// What is kept out of documents.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Secrets {
    pub fields: BTreeMap<String, Vec<String>>,
    pub key_endings: Vec<String>,
    pub in_settings: Vec<String>,
    pub anywhere: Vec<String>,
    pub whole_lines: Vec<String>,
    pub above_secret: Vec<String>,
    pub variable_name: String,
    pub variable_value: String,
    pub plain_values: Vec<String>,
    pub unless_prose: String,
}

/// What the API would have made of an object that someone typed.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Handwritten {
    pub groups: Vec<Glob>,
    pub numbers: Vec<Glob>,
    pub truths: Vec<Glob>,
    pub free_maps: Vec<String>,
}

/// What a rule of health speaks of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HealthRole {
    Pod,
    Container,
    Run,
    Node,
    Operator,
    Claim,
    Part,
    Fact,
    Change,
}

/// What one of the table's rules is for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StatusRole {
    /// It finds something wrong.
    Statement(Option<Signal>),
    Health(HealthRole),
}

impl EventFields {
    /// Every field that is read.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        let lists = [&self.message, &self.namespace, &self.host, &self.program, &self.first, &self.last, &self.count];
        lists
            .into_iter()
            .chain([&self.about_kind, &self.about_name])
            .flatten()
            .map(String::as_str)
            .chain(["type", "reason"])
    }
}

impl Objects {
    /// The fields that name, place and date any object of the kind.
    pub fn own_fields(&self, kind: &str) -> impl Iterator<Item = &str> {
        let place = self.places.get(kind).into_iter().flat_map(|fields| fields.pod.iter().chain([&fields.host]));
        let own = place.chain(&self.times).map(String::as_str).chain(["metadata.name", "metadata.namespace"]);
        let is_event = kind == self.events.kind;
        own.filter(move |_| !is_event)
    }

    /// Every rule, those that find something wrong first.
    pub fn rules(&self) -> impl Iterator<Item = (StatusRole, &Check)> {
        let signalled = self.signal.iter().map(|(&signal, checks)| (StatusRole::Statement(Some(signal)), checks));
        let health = self.health.iter().map(|(&role, checks)| (StatusRole::Health(role), checks));
        let lists = signalled.chain([(StatusRole::Statement(None), &self.trouble)]).chain(health);
        lists.flat_map(|(role, checks)| checks.iter().map(move |check| (role, check)))
    }

    /// The name of a kind in an API group, where that is known.
    pub fn kind_name(&self, kind: &str, group: Option<&str>) -> String {
        match self.groups.get(kind).zip(group.filter(|group| !group.is_empty())) {
            Some((usual, group)) if !usual.iter().any(|it| it == group) => format!("{kind}.{group}"),
            _ => kind.into(),
        }
    }

    /// The name of a kind that an author wrote, perhaps with a group that it does not need.
    pub fn written_kind(&self, kind: &str) -> String {
        kind.split_once('.').map_or_else(|| kind.into(), |(kind, group)| self.kind_name(kind, Some(group)))
    }
}
