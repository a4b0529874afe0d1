//! What people read, paste and automate.

mod baseline;
mod browser;
mod browser_cluster;
mod changes;
mod follow;
mod history;
mod html;
mod ignore;
mod inert;
mod instances;
mod junit;
mod markdown;
mod output;
mod probe;
mod records;
mod redact;
mod repeats;
mod search;
mod secrets;
mod snapshots;
#[path = "../support/mod.rs"]
mod support;
mod webdriver;
mod wording;

const FORMATS: [&str; 5] = ["text", "json", "markdown", "html", "junit"];
