//! Objects in YAML and JSON, commands' output and configuration files become
//! [`Document`](crate::model::document::Document)s.
//!
//! Only the fields that are wanted are parsed, each node knows its line, and no secret enters a document. What stands
//! before damage is kept. Of a pod of 400 lines, the 60 of its name, node and status reach the parser.

mod block;
pub mod file;
mod handwritten;
pub mod items;
pub mod json;
pub mod printed;
pub mod quoted_secrets;
pub mod secrets;
pub mod slim;
mod yaml;
