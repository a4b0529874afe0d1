//! One step of a run. Its message has the default callback's wording, which patterns are written for and people know.

use serde_json::value::RawValue;

use crate::{
    decode::{
        ansible::marks::{Mark, Status},
        frame::entries::Entry,
        line::envelope::Envelope,
    },
    model::{
        record::Wrapper,
        stamp::{self, Stamp},
    },
};

/// Takes a document's events, in order.
pub type Take<'t> = &'t mut dyn FnMut(Event);

pub struct Event<'a> {
    mark: Option<Mark>,
    stamp: Stamp,
    pub result: Option<&'a RawValue>,
    message: String,
}

/// What the recap says of one host.
pub struct Totals {
    pub ok: u32,
    pub changed: u32,
    pub unreachable: u32,
    pub failed: u32,
    pub rescued: Option<u32>,
}

impl<'a> Event<'a> {
    pub fn play(name: &str) -> Self {
        Self::new(Some(Mark::Play(name.into())), format!("PLAY [{name}] ***"))
    }

    pub fn task(name: &str) -> Self {
        Self::new(Some(Mark::Task(name.into())), format!("TASK [{name}] ***"))
    }

    pub fn ignoring() -> Self {
        Self::new(Some(Mark::Ignoring), "...ignoring".into())
    }

    /// A line that Ansible printed between its results.
    pub fn text(line: &str) -> Self {
        Self::new(None, line.into())
    }

    pub fn result(host: &str, status: Status, result: Option<&'a RawValue>, time: &str) -> Self {
        let opening = match status {
            Status::Unreachable => format!("fatal: [{host}]: UNREACHABLE!"),
            Status::Failed => format!("fatal: [{host}]: FAILED!"),
            Status::Skipped => format!("skipping: [{host}]"),
            Status::Ok => format!("ok: [{host}]"),
        };
        let members = result.map_or("{}", RawValue::get).lines().map(str::trim).collect::<String>();
        Self {
            mark: Some(Mark::Result { host: host.into(), status, is_ad_hoc: false, is_delegated: false }),
            stamp: stamp::iso(time.as_bytes()).map(|(_, stamp)| stamp).unwrap_or_default(),
            result,
            message: format!("{opening} => {members}"),
        }
    }

    pub fn recap(host: &str, Totals { ok, changed, unreachable, failed, rescued }: Totals) -> Self {
        let message = format!("{host} : ok={ok} changed={changed} unreachable={unreachable} failed={failed}");
        Self::new(Some(Mark::Recap { host: host.into(), failed, unreachable, rescued }), message)
    }

    pub fn into_entry(self, number: u64) -> Entry {
        let Self { mark, stamp, message, .. } = self;
        let envelope = Envelope { wrapper: Wrapper::Clock, stamp, mark: mark.map(Box::new), ..Envelope::default() };
        Entry::new(number, (envelope, message.into_bytes()))
    }

    fn new(mark: Option<Mark>, message: String) -> Self {
        Self { mark, stamp: Stamp::default(), result: None, message }
    }
}
