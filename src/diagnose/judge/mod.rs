//! Judges each instance by itself: whether its conditions hold, how sure it is, and whether it is over.
//!
//! Nothing here knows what causes what. A bug's message, with its supporting evidence and an affected version, is
//! `confirmed`; a `[[clear]]` after it makes it `past`.

pub mod conditions;
pub mod confidence;
pub mod exposure;
pub mod grounds;
pub mod group;
pub mod instance;
mod lapse;
pub mod logged;
pub mod programs;
mod restarts;
pub mod retries;
pub mod risks;
mod silence;
mod standing;
pub mod state;
mod status;
mod units;
mod weight;
