//! Each form of input gives the same events: count, line, host, time and state.

mod ansible;

mod archives;
mod callbacks;
mod configuration;
mod containers;
mod delivery;
mod downloads;
mod exports;
mod fixture;
mod handwritten;
mod installer;
mod journal;
mod journal_file;
mod must_gather;
mod objects;
mod offsets;
mod pasted;
mod secrets;
mod sosreport;
#[path = "../support/mod.rs"]
mod support;
mod syslog;
mod text;
mod time;
