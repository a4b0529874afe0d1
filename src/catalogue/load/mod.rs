//! Reads and checks pattern files. `build.rs` runs this same loader on `patterns/`.
//!
//! A file loads whole or not at all, and each refusal names the line and a way to mend it.

mod checks;
pub mod entry;
pub mod error;
pub mod folder;
pub mod names;
pub mod packed;
pub mod problem;
pub mod regex;
mod validate;
