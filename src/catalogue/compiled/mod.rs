//! What a scan runs: anchors, matchers, and the links between patterns.
//!
//! All of it follows from the entries alone, and most is built on first use. `regex = 'disk \S+ is full again'` gets
//! the anchor ` is full again`, and its matcher is compiled when a line first holds that.

pub mod anchor;
pub mod checks;
pub mod fallbacks;
pub mod links;
pub mod matcher;
mod needed;
pub mod variant;
