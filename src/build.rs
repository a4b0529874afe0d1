//! Checks `patterns/` and `src/data/` and stores them ready to use, so that no start-up parses them.

// The library's own loader, of which the build needs only a part.
#[allow(dead_code)]
mod model {
    pub mod check;
    pub mod duration;
    pub mod glob;
    pub mod signal;
    pub mod text;
    pub mod wanted;
}
#[allow(dead_code)]
mod data {
    pub mod schema;
}
mod report {
    mod kinds;
    pub use kinds::{Kind, Severity};
}
#[allow(dead_code)]
mod catalogue {
    pub mod expression {
        mod definitions;
        pub mod fields;
        pub mod syntax;
        mod tree;
    }
    pub mod language {
        pub mod pattern;
    }
    pub mod load {
        mod checks;
        pub mod entry;
        pub mod folder;
        pub mod names;
        pub mod packed;
        pub mod problem;
        pub mod regex;
        mod validate;
    }
    pub mod compiled {
        pub mod anchor;
    }
}

use std::{env, error::Error, fs, path::Path};

use catalogue::compiled::anchor::{Anchors, SHORTEST};
use data::schema;
use serde::{Serialize, de::DeserializeOwned};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=patterns");
    let mut folder = catalogue::load::folder::read(Path::new("patterns"), catalogue::load::regex::REGEX_SIZE);
    for problem in &folder.problems {
        let file = problem.file.display();
        let line = 1 + problem.source.bytes().take(problem.span.start).filter(|&byte| byte == b'\n').count();
        println!("cargo::error={file}:{line}: {}", problem.message.replace('\n', " "));
    }
    folder.entries.sort_by(|a, b| a.id.cmp(&b.id));
    pack("catalogue", &folder.entries)?;

    pack_table::<schema::advice::Advice>("advice")?;
    pack_table::<schema::chains::Chains>("chains")?;
    pack_table::<schema::delivery::Delivery>("delivery")?;
    pack_status_fields(&pack_table("objects")?, &pack_table("risks")?)?;
    pack_table::<schema::bundles::Bundles>("bundles")?;
    pack_table::<schema::dependencies::Dependencies>("dependencies")?;
    pack_fact_anchors(&pack_table("facts")?)?;
    pack_table::<schema::files::Files>("files")?;
    pack_table::<schema::multiline::Multiline>("multiline")?;
    pack_printed()?;
    pack_table::<schema::programs::Programs>("programs")?;
    pack_table::<schema::words::Words>("words")?;
    pack_table::<schema::private::Private>("private")?;
    pack_table::<schema::public::Public>("public")?;
    Ok(())
}

fn pack_table<T: Serialize + DeserializeOwned>(name: &str) -> Result<T, Box<dyn Error>> {
    let table = read_table(name)?;
    pack(name, &table).map(|()| table)
}

/// One weak anchor would slow every scan, so it fails the build.
fn pack_fact_anchors(facts: &schema::facts::Facts) -> Result<(), Box<dyn Error>> {
    let mut all = Vec::new();
    for schema::facts::Message { regex, bare, .. } in &facts.messages {
        let parsed = catalogue::load::regex::parse_regex(regex).map_err(|error| format!("{regex}: {error}"))?;
        let anchors = if *bare { Anchors::among(&parsed, |byte| byte >= b' ') } else { Anchors::of(&parsed) };
        if anchors.strength() < SHORTEST {
            return Err(format!("src/data/facts.toml: {regex} has no anchor of {SHORTEST} bytes").into());
        }
        all.push(anchors);
    }
    pack("fact_anchors", &all)
}

fn pack_printed() -> Result<(), Box<dyn Error>> {
    let mut printed: schema::printed::Printed = read_table("printed/common")?;
    for name in ["get-cluster", "get-workloads", "describe", "status", "host", "storage", "network", "control-plane"] {
        printed.forms.extend(read_table::<schema::printed::Printed>(&format!("printed/{name}"))?.forms);
    }
    pack("printed", &printed)
}

fn read_table<T: DeserializeOwned>(name: &str) -> Result<T, Box<dyn Error>> {
    let file = format!("src/data/{name}.toml");
    println!("cargo::rerun-if-changed={file}");
    Ok(toml::from_str(&fs::read_to_string(&file)?).inspect_err(|error| eprintln!("{file}: {error}"))?)
}

/// Checks the rules of `objects.toml` and the conditions of `risks.toml`, and stores the fields that they read.
fn pack_status_fields(objects: &schema::objects::Objects, risks: &schema::risks::Risks) -> Result<(), Box<dyn Error>> {
    let mut fields = Vec::new();
    for (_, check) in objects.rules() {
        let refusal = |(key, mistake)| format!("src/data/objects.toml, {} {key}: {mistake:?}", check.kind);
        fields.extend(catalogue::expression::fields::read_by(check).map_err(refusal)?);
    }
    for (risk, check) in risks.risks.iter().filter_map(|risk| Some((risk, risk.check("")?))) {
        let refusal = |(_, mistake)| format!("src/data/risks.toml, {}: {mistake:?}", risk.name);
        fields.extend(catalogue::expression::fields::read_by(&check).map_err(refusal)?);
    }
    fields.sort();
    fields.dedup();
    pack("status_fields", &fields)
}

fn pack(name: &str, value: &impl Serialize) -> Result<(), Box<dyn Error>> {
    let out = Path::new(&env::var("OUT_DIR")?).join(format!("{name}.bin"));
    Ok(fs::write(out, postcard::to_stdvec(value)?)?)
}
