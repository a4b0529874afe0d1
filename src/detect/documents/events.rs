//! A Kubernetes event, as the record that it is.

use super::{pasted, statement::Statement};
use crate::{
    data::OBJECTS,
    decode::document::printed::{IS_OVER, age_of},
    detect::{
        hits::{Hits, ObjectStatement},
        matches::{MatchCache, Message},
        prefilter::Prefilter,
    },
    model::{
        document::{Document, Node, Value},
        place::Place,
        record::Level,
        stamp::{self, Stamp},
    },
};

/// Adds a hit if the event tells of trouble.
pub fn search(document: &Document, cache: &mut MatchCache, prefilter: &Prefilter, hits: &mut Hits) {
    let (event, fields) = (&document.root, &OBJECTS.events);
    let is_trouble = event.text_at("type") == fields.trouble_type;
    if !is_trouble && !document.is_pasted {
        return;
    }
    let is_set = |node: &&Node| !node.text().is_empty() || matches!(node.value, Value::Int(1..));
    let first_of = |paths: &[String]| paths.iter().filter_map(|path| event.at(path)).find(is_set);
    let text_of = |paths: &[String]| first_of(paths).map_or("", Node::text);
    let time_of = |paths: &[String]| stamp::iso(text_of(paths).as_bytes()).map_or(Stamp::default(), |(_, time)| time);

    let (kind, name) = (text_of(&fields.about_kind), text_of(&fields.about_name).to_owned());
    let mut place =
        Place { host: text_of(&fields.host).into(), namespace: text_of(&fields.namespace).into(), ..Place::default() };
    match OBJECTS.places.get(kind) {
        Some(fields) if fields.pod.is_some() => place.pod = name,
        // A node is in no namespace, though its events are kept in one.
        Some(_) => place = Place { host: name, ..Place::default() },
        None if kind.is_empty() => {}
        None => place.object = format!("{}/{name}", kind.to_lowercase()),
    }
    let count = match first_of(&fields.count) {
        Some(Node { value: Value::Int(count), .. }) => *count,
        typed => typed.and_then(|it| it.text().parse().ok()).unwrap_or(1).max(1),
    };
    let repeats = u32::try_from(count - 1).unwrap_or(u32::MAX);
    let began = Some(time_of(&fields.first)).filter(|first| first.is_dated() && repeats > 0).map(|first| first.seconds);

    let (age, is_over) = (age_of(event), event.get(IS_OVER).is_some());
    let about = ObjectStatement { place, repeats, began, age, is_over, ..Default::default() };
    let (stamp, program) = (time_of(&fields.last), text_of(&fields.program));
    let mut raised = Vec::new();
    if is_trouble {
        let text = &[event.text_at("reason"), ": ", text_of(&fields.message)].concat();
        let read = cache.read(Message { text: text.as_bytes(), level: Level::Error, signal: None }, prefilter);
        raised.extend(read.0.iter().flat_map(|matches| &matches.rules).filter_map(|matched| matched.pattern));
        let line = first_of(&fields.message).unwrap_or(event).line;
        Statement { text, line, stamp, program, about: about.clone() }.add_to(hits, read);
    }
    for (line, text) in (event.line..).zip(document.printed.as_deref().unwrap_or_default().lines()) {
        if let Some(read) = pasted::known(text, |pattern| !raised.contains(&pattern), cache, prefilter) {
            Statement { text, line, stamp, program, about: about.clone() }.add_to(hits, read);
        }
    }
}
