//! What a scan leaves for the diagnosis. Times and host names are still as the logs gave them.

use std::collections::BTreeMap;

use super::{
    ansible::{attempt::Attempt, starts::Starts},
    events::Events,
    listing::Listing,
};
use crate::{
    detect::documents::health::Health,
    input::layout::{FactFile, Layout},
    model::{
        id::{PatternId, RuleId, StreamId},
        place::{Part, Place},
        snapshot::Filed,
        stamp::{Clock, Stamp},
    },
    report::Gap,
};

/// All that is kept of a case.
#[derive(Debug, Default)]
pub struct Tally {
    pub inputs: Vec<String>,
    pub streams: Vec<Stream>,
    /// The case is a few lines that someone picked out, so any failure in it matters.
    pub is_paste: bool,
    /// The paste shows only a part: some fields of an object, or tasks without their recap.
    pub is_partial: bool,
    /// How many lines of a paste are in no known format and match nothing.
    pub unrecognised: u64,
    /// Each command in a paste that prints a pod's log: its stream, its line and the pod.
    pub logs_commands: Vec<(StreamId, u64, String)>,
    pub series: Vec<Series>,
    pub activities: Vec<Activity>,
    pub layout: Layout,
    pub fact_files: Vec<(String, FactFile, Vec<u8>)>,
    /// With the stream that said so.
    pub health: Vec<(StreamId, Health)>,
    /// Those that checks ask about, with only the fields that they read.
    pub documents: Vec<Filed>,
    /// How many documents of each kind were checked.
    pub checked: BTreeMap<String, u64>,
    /// The latest time that documents are of, or speak of.
    pub time_of_status: Option<i64>,
    pub gaps: Vec<Gap>,
    /// Gaps past the bound on those that are listed.
    pub further_gaps: u64,
    /// For `--records`.
    pub listing: Option<Listing>,
}

/// One file, or one of the logs in it.
#[derive(Debug, Default)]
pub struct Stream {
    pub path: String,
    pub is_named: bool,
    /// Which of its file's logs it is, if that holds several. The file itself is a stream too.
    pub part: Option<Part>,
    pub bytes: u64,
    pub lines: u64,
    pub has_records: bool,
    /// It was read as a document, and not as a log.
    pub is_whole_file: bool,
    /// The latest yearless time, counted on across New Year.
    pub latest_yearless: Option<i64>,
    /// A yearless time, and the local time with its year that the same line gave.
    pub dated: Option<(i64, i64)>,
    /// The zone's offset, where a line gave both local time and UTC.
    pub offset: Option<i64>,
    /// Later lines gave another, as across a change of the clocks.
    pub has_other_offsets: bool,
    /// The containers' logs that stand in it between banners.
    pub sections: Vec<Section>,
    /// Its last line, which may tell why a container stopped.
    pub ending: Option<Sample>,
    /// Where the reading has got to.
    pub passage: Passage,
    /// When the journal that this is taken from ends.
    pub journal_end: Option<i64>,
    /// The host, time and line of each of the journal's marks of a boot.
    pub boots: Vec<(String, Stamp, u64)>,
    pub attempts: Vec<Attempt>,
    /// No series refers to those after these, so they go when the stream ends.
    pub attempts_in_use: usize,
    pub run_starts: Starts,
    /// An Ansible run in it has no recap.
    pub is_cut_short: bool,
}

/// One container's log among others in a stream.
#[derive(Debug)]
pub struct Section {
    pub place: Place,
    /// The id of the container's run, where the banner gives it.
    pub run: String,
    /// None until its closing banner.
    pub last_line: Option<u64>,
    pub ending: Option<Sample>,
}

/// What only the lines above tell of a record.
#[derive(Debug, Clone, Copy, Default)]
pub struct Passage {
    pub section: Option<u32>,
    /// The clocks have gone back, and this is the hour's second reading.
    pub is_hour_repeated: bool,
}

/// When one program on one host logged, in one stream.
#[derive(Debug)]
pub struct Activity {
    pub stream: StreamId,
    pub host: Box<str>,
    pub program: Box<str>,
    pub clock: Clock,
    pub passage: Passage,
    pub first: i64,
    pub last: i64,
    /// The latest time of any other line than the last.
    pub before_last: Option<i64>,
}

/// The records that one rule matched, or that share a template, at one place in one stream.
#[derive(Debug)]
pub struct Series {
    pub stream: StreamId,
    /// None for errors that share a template.
    pub rule: Option<RuleId>,
    /// The instance's captures, or the template.
    pub key: Box<str>,
    pub host: Box<str>,
    pub program: Box<str>,
    /// As its first record's header names it, or empty.
    pub source_file: Box<str>,
    /// For what an object's status says.
    pub object: Option<Box<Place>>,
    /// What a check captured.
    pub captures: Vec<(String, String)>,
    /// When an event that only gives a count first happened, in UTC.
    pub began: Option<i64>,
    /// How many seconds before it was pasted an event with no time last happened.
    pub age: Option<i64>,
    pub attempt: Option<u32>,
    /// Every pattern that these records matched.
    pub patterns: Box<[PatternId]>,
    pub holds_at_collection: bool,
    /// Later output shows that it has ended.
    pub is_over: bool,
    pub is_fatal: bool,
    /// It holds the records of all places past the bound on series, with no times.
    pub is_overflow: bool,
    pub spans_streams: bool,
    pub clock: Clock,
    pub passage: Passage,
    pub events: Events,
    pub first: Sample,
    pub last: Sample,
}

/// A record that is kept as evidence.
#[derive(Debug, Default, Clone)]
pub struct Sample {
    pub line: u64,
    pub second: i64,
    pub text: Vec<u8>,
    /// Its line has no wrapper and no header, and so may be a setting.
    pub is_bare: bool,
    /// Where the root stands, if the text is a decoded excerpt and not the raw message.
    pub excerpt_root: Option<std::ops::Range<usize>>,
    /// The lines above and below.
    pub context: Option<Box<[Vec<String>; 2]>>,
}
