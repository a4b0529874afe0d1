//! Logs that Splunk, Kibana, CloudWatch and their like have exported, as CSV or JSON. Each row is a message with
//! its fields, whose headings are in `data/delivery.toml`.
//!
//! A row that does not fit the headings is still searched, as text. Under `_time,host,_raw`, the row
//! `2021-01-15T17:00:00Z,n1,it broke` is the message `it broke` of `n1`.

pub mod answer;
mod fields;
pub mod json_lines;
mod row;
pub mod table;
mod time;
