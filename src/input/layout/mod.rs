//! Which folders are bundles, and what a file's path tells of its role and its place. `data/bundles.toml` has the
//! paths.
//!
//! In a tar, what shows a folder to be a bundle may come last. So a file's role is asked twice: while reading, to save
//! work, and after the scan, when the answer is final. `sos/etc/motd` is a log until `sos/sos_commands/` turns up.

mod forms;
mod globs;
mod names;
mod roots;

pub use self::{
    forms::WholeFile,
    names::{
        container_of, has_drifting_times, is_previous_run, is_rotated, last_name, log_name, may_be_paste, object_kind,
    },
    roots::Layout,
};
pub use crate::data::schema::bundles::{FactFile, Role};
