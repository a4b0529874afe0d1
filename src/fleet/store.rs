//! The folder of `--reports`: one JSON report for each bundle.

use std::{
    fs,
    io::{self, Read},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    input,
    report::{Gap, GapKind, Report, file, json},
};

/// How much of a bundle's name goes into its report's, well short of what file systems allow.
const NAME_LENGTH: usize = 100;
/// Enough of a file to tell whether it opens as JSON.
const HEAD: u64 = 64;

/// A folder of saved reports.
pub struct Store {
    folder: PathBuf,
}

/// An ordinary report with one more field.
#[derive(Serialize)]
struct Saved<'a> {
    #[serde(flatten)]
    report: &'a Report,
    fingerprint: Option<String>,
}

#[derive(Deserialize)]
struct Fingerprinted {
    fingerprint: String,
}

impl Store {
    /// Opens the folder, making it if need be.
    pub fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        Ok(Self { folder: folder.canonicalize()? })
    }

    /// Where the folder really is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The saved report of the bundle at `place`, if it is whole and has this fingerprint.
    pub fn find(&self, place: &Path, fingerprint: &str) -> Option<Report> {
        let content = fs::read(self.file(place)).ok()?;
        let saved: Fingerprinted = serde_json::from_slice(&content).ok()?;
        (saved.fingerprint == fingerprint).then(|| json::parse(&content).ok())?
    }

    /// The report gets its name only once it is whole, so a sweep may be killed at any moment.
    pub fn save(&self, place: &Path, report: &Report, fingerprint: Option<String>) -> Result<(), Gap> {
        let path = self.file(place);
        let json = json::render(&Saved { report, fingerprint });
        file::replace(&path, |file| file.write_all(json.as_bytes())).map_err(|error| {
            let gap = input::error::gap(&path.to_string_lossy(), &error);
            Gap::new(gap.path, gap.kind, format!("the report cannot be saved: {}", gap.reason))
        })
    }

    /// The digest keeps apart bundles of one name in different folders.
    fn file(&self, place: &Path) -> PathBuf {
        let name = place.file_name().unwrap_or_default().to_string_lossy();
        let plain = |c: char| if c.is_ascii_alphanumeric() || "._-".contains(c) { c } else { '_' };
        let name: String = name.trim_start_matches('.').chars().map(plain).take(NAME_LENGTH).collect();
        self.folder.join(format!("{name}-{:016x}.json", xxh3_64(place.as_os_str().as_bytes())))
    }
}

/// The `.json` files of a folder, whoever wrote them.
pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    Ok(files)
}

/// A saved report, or why the file is none.
pub fn read(file: &Path) -> Result<Report, Gap> {
    let name = file.to_string_lossy();
    let mut content = Vec::new();
    let read = fs::File::open(file).and_then(|mut file| {
        (&mut file).take(HEAD).read_to_end(&mut content)?;
        // A bundle among the reports is not read whole only to be refused.
        if content.contains(&b'{') { file.read_to_end(&mut content) } else { Ok(0) }
    });
    read.map_err(|error| input::error::gap(&name, &error))?;
    json::parse(&content).map_err(|reason| Gap::new(name, GapKind::Damaged, reason))
}
