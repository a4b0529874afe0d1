//! Each rule of the diagnosis, on a few events.

mod advice;
mod causes;
mod clock;
mod cluster;
mod confidence;
mod culprits;
mod cut_off;
mod general;
mod host_bundles;
mod host_logs;
mod hosts;
mod invariance;
mod leftovers;
mod logs;
mod reasons;
mod restarts;
mod risks;
mod roots;
mod runs;
mod size;
mod state;
mod status;
mod structure;
#[path = "../support/mod.rs"]
mod support;
mod units;
mod verdict;
