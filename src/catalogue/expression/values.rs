//! Documents as CEL's values. Nothing is copied, and each look-up is noted.

use std::sync::{Mutex, OnceLock, atomic::Ordering::Relaxed};

use cel::{
    ExecutionError,
    common::{
        traits::{self, Container, Indexer, Iterable, Sizer},
        types::{CelBool, CelDouble, CelInt, CelList, CelNull, CelString, MAP_TYPE, Type},
        value::{CowVal, Val},
    },
};

use super::{
    functions::{Meter, unknown},
    index::Indexes,
    syntax::BY,
};
use crate::{
    data::OBJECTS,
    model::{
        document::{Node, Value},
        parallel::lock,
        snapshot::{Filed, Shelf},
    },
};

/// A field, in its document.
pub type Field<'a> = (&'a Filed, &'a Node);

/// What an evaluation has read.
#[derive(Debug, Default)]
pub struct Trace<'a> {
    pub meter: Meter,
    /// Where this is set, fields of other documents are not noted.
    only: Mutex<Option<&'a Filed>>,
    last: Mutex<Option<Field<'a>>>,
    indexes: Mutex<Indexes<'a>>,
}

impl<'a> Trace<'a> {
    /// Forgets what was read, and from here on notes the fields of this document, or of any.
    pub fn restart(&self, only: Option<&'a Filed>) {
        *lock(&self.only) = only;
        *lock(&self.last) = None;
    }

    /// The field that was read last.
    pub fn last(&self) -> Option<Field<'a>> {
        *lock(&self.last)
    }

    fn note(&self, field: Field<'a>) {
        if lock(&self.only).is_none_or(|only| std::ptr::eq(only, field.0)) {
            *lock(&self.last) = Some(field);
        }
    }

    /// The field's value.
    pub fn value<'t>(&'t self, (filed, node): Field<'a>) -> Box<dyn Val + 't> {
        match &node.value {
            Value::Null => Box::new(CelNull),
            Value::Bool(value) => Box::new(CelBool::from(*value)),
            Value::Int(value) => Box::new(CelInt::from(*value)),
            Value::Float(value) => Box::new(CelDouble::from(*value)),
            Value::Text(text) => {
                // Whatever takes it may read all of it.
                let _ = self.meter.charge(text.len() as i64 / 256);
                Box::new(CelString::from(&**text))
            }
            Value::List(items) => self.list(items.iter().map(|item| (filed, item))),
            Value::Map(_) => self.map(Members::Node(filed, node)),
        }
    }

    /// A map that is looked into on demand.
    pub fn map<'t>(&'t self, members: Members<'a>) -> Box<dyn Val + 't> {
        Box::new(Map { trace: self, members, keys: OnceLock::new() })
    }

    fn roots<'t>(&'t self, documents: &[&'a Filed]) -> Box<dyn Val + 't> {
        self.list(documents.iter().map(|&filed| (filed, &filed.document.root)))
    }

    fn index<'t>(&'t self, documents: &[&'a Filed], field: &str) -> Box<dyn Val + 't> {
        let (position, is_new) = lock(&self.indexes).open(documents, field);
        let _ = self.meter.charge(if is_new { documents.len() as i64 } else { 0 });
        self.map(Members::Index(position))
    }

    fn list<'t>(&'t self, fields: impl ExactSizeIterator<Item = Field<'a>>) -> Box<dyn Val + 't> {
        // The next loop or look-up fails if this was too much.
        let _ = self.meter.charge(fields.len() as i64 / 4);
        Box::new(CelList::from(fields.map(|field| self.value(field)).collect::<Vec<_>>()))
    }
}

/// What a map holds.
#[derive(Debug, Clone, Copy)]
pub enum Members<'a> {
    Node(&'a Filed, &'a Node),
    /// Documents by kind, of one namespace or of all.
    Kinds(&'a Shelf<'a>, Option<&'a str>),
    Namespaces(&'a Shelf<'a>),
    /// Documents by a field's value, as the trace's index at this position has them.
    Index(usize),
}

#[derive(Debug)]
struct Map<'t, 'a> {
    trace: &'t Trace<'a>,
    members: Members<'a>,
    /// A loop borrows its elements.
    keys: OnceLock<Vec<CelString<'a>>>,
}

impl<'t, 'a> Map<'t, 'a> {
    fn look_up(&self, key: &dyn Val) -> Result<Box<dyn Val + 't>, ExecutionError> {
        let (trace, key) = (self.trace, key.downcast_ref::<CelString>().ok_or_else(unknown)?.inner());
        trace.meter.charge(1)?;
        let absent = || ExecutionError::no_such_key(key);
        match self.members {
            Members::Node(filed, node) => match node.get(key) {
                Some(Node { value: Value::Null, .. }) => Err(absent()),
                Some(member) => {
                    trace.note((filed, member));
                    Ok(trace.value((filed, member)))
                }
                None => {
                    trace.meter.unshown.fetch_add(filed.document.is_partial.into(), Relaxed);
                    Err(absent())
                }
            },
            Members::Kinds(shelf, namespace) => {
                let (kind, field) = key.split_once(BY).unwrap_or((key, ""));
                let kind = OBJECTS.written_kind(kind);
                let documents = namespace.map_or_else(|| shelf.of(&kind), |namespace| shelf.within(&kind, namespace));
                if documents.is_empty() {
                    return Err(absent());
                }
                Ok(if field.is_empty() { trace.roots(documents) } else { trace.index(documents, field) })
            }
            Members::Index(position) => Ok(trace.roots(lock(&trace.indexes).find(position, key))),
            Members::Namespaces(shelf) => {
                Ok(trace.map(Members::Kinds(shelf, Some(shelf.namespace(key).ok_or_else(absent)?))))
            }
        }
    }

    fn keys(&self) -> &[CelString<'a>] {
        self.keys.get_or_init(|| match self.members {
            Members::Node(_, node) => node.members().iter().map(|(key, _)| CelString::from(&**key)).collect(),
            Members::Kinds(..) | Members::Namespaces(_) | Members::Index(_) => Vec::new(),
        })
    }
}

impl Val for Map<'_, '_> {
    fn get_type(&self) -> &Type {
        Self::cel_type()
    }

    fn cel_type() -> &'static Type {
        &MAP_TYPE
    }

    fn as_container(&self) -> Option<&dyn Container> {
        Some(self)
    }

    fn as_indexer<'b, 'v>(&'b self) -> Option<&'b (dyn Indexer + 'v)>
    where
        Self: 'v,
    {
        Some(self)
    }

    fn as_iterable<'b, 'v>(&'b self) -> Option<&'b (dyn Iterable + 'v)>
    where
        Self: 'v,
    {
        Some(self)
    }

    fn as_sizer(&self) -> Option<&dyn Sizer> {
        Some(self)
    }

    fn equals(&self, other: &dyn Val) -> bool {
        let is_same = |key: &CelString| {
            let theirs = other.as_indexer().and_then(|other| other.get(key).ok());
            self.look_up(key).ok().zip(theirs).is_some_and(|(ours, theirs)| ours.equals(theirs.as_ref()))
        };
        *other.get_type() == MAP_TYPE
            && other.as_sizer().is_some_and(|it| it.size() == self.size())
            && self.keys().iter().all(is_same)
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v>
    where
        Self: 'v,
    {
        self.trace.map(self.members)
    }
}

impl Indexer for Map<'_, '_> {
    fn get<'b, 'v>(&'b self, key: &dyn Val) -> Result<CowVal<'b, 'v>, ExecutionError>
    where
        Self: 'v,
    {
        Ok(CowVal::Owned(self.look_up(key)?))
    }

    fn steal<'v>(self: Box<Self>, key: &dyn Val) -> Result<Box<dyn Val + 'v>, ExecutionError>
    where
        Self: 'v,
    {
        self.look_up(key)
    }
}

impl Container for Map<'_, '_> {
    fn contains(&self, key: &dyn Val) -> Result<bool, ExecutionError> {
        Ok(self.look_up(key).is_ok())
    }
}

impl Sizer for Map<'_, '_> {
    fn size(&self) -> CelInt {
        CelInt::from(self.keys().len() as i64)
    }
}

impl Iterable for Map<'_, '_> {
    fn iter<'b, 'v>(&'b self) -> Box<dyn traits::Iterator<'b, 'v> + 'b>
    where
        Self: 'v,
    {
        // A loop over keys is charged like one over a list, but can only end early here.
        let keys = if self.trace.meter.charge(self.keys().len() as i64).is_ok() { self.keys() } else { &[] };
        Box::new(Keys(keys.iter()))
    }
}

struct Keys<'b, 'a>(std::slice::Iter<'b, CelString<'a>>);

impl<'b, 'v, 'a: 'v> traits::Iterator<'b, 'v> for Keys<'b, 'a> {
    fn next(&mut self) -> Option<&'b (dyn Val + 'v)> {
        Some(self.0.next()?)
    }
}
