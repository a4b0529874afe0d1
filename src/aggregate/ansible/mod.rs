//! Follows Ansible's runs, to tell which task a line belongs to and which failures were real.
//!
//! A failure is excused only by a sign: `...ignoring`, a recap that does not count it, or a later run that passes.
//! A `fatal:` line under `TASK [Load]` becomes an attempt of `Load`, which `failed=1` in the recap makes the run's end.

pub mod attempt;
mod run;
mod runs;
mod sequels;
pub mod starts;
pub mod tasks;
