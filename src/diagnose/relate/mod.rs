//! Sets findings against each other and against a baseline.
//!
//! Time alone never joins two findings, and causes form no ring. A full disk goes above the unit that failed on the
//! same host, since its pattern `explains` that.

pub mod baseline;
pub mod causes;
pub mod differences;
pub mod fallbacks;
pub mod last_words;
pub mod leftovers;
mod links;
pub mod rank;
mod stops;
mod structure;
mod urgency;
