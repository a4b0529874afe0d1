//! Plain values that every stage shares: records, documents, places, times, versions and limits.
//!
//! Nothing here imports another folder, opens a file or knows a pattern. A time keeps whatever it lacks:
//! `Jan  5 19:00:02` is a [`Stamp`](stamp::Stamp) with a yearless clock until `resolve` settles year and zone.

pub mod check;
pub mod document;
pub mod duration;
pub mod glob;
pub mod id;
pub mod limits;
pub mod lines;
pub mod parallel;
pub mod place;
pub mod record;
pub mod regex;
pub mod signal;
pub mod snapshot;
pub mod stamp;
pub mod text;
pub mod version;
pub mod wanted;
pub mod zone;
