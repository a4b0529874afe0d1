//! Hits, taken in order, become a [`Tally`](tally::Tally) of bounded size.
//!
//! Here is settled what depends on the lines before: line numbers, New Year, and Ansible's tasks. Times and host
//! names stay as the logs gave them. A million hits of one rule in one file become one series, with its events and its
//! first and last record.

pub mod ansible;
mod clocks;
pub mod events;
pub mod fold;
pub mod listing;
mod located;
pub mod paste;
pub mod series_table;
pub mod tally;
mod unmet;
