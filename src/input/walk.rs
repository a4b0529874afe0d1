//! Files and folders on disk.

use std::{
    fs::{File, OpenOptions},
    io,
    os::unix::fs::{FileExt, OpenOptionsExt},
    path::Path,
};

use rustix::fs::OFlags;

use super::{
    error::damage,
    magic::{self, Container},
    reader::Reader,
};
use crate::data::BUNDLES;

impl Reader<'_> {
    /// A path that the user named, which may be a link or a pipe.
    pub fn path(&mut self, path: &Path) {
        let name = path.to_string_lossy();
        if name == "-" {
            // A larger pipe means fewer turns between writer and reader. Other inputs refuse, which is fine.
            #[cfg(target_os = "linux")]
            let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20);
            return self.pipe("-", &mut io::stdin().lock());
        }
        if path.is_dir() {
            return self.folder(path);
        }
        if let Err(error) = File::open(path).and_then(|file| self.file(&name, file, true)) {
            self.gap(&name, &error);
        }
    }

    fn folder(&mut self, root: &Path) {
        for found in walkdir::WalkDir::new(root).sort_by_file_name() {
            let found = match found {
                Ok(found) => found,
                Err(error) => {
                    let name = error.path().unwrap_or(root).to_string_lossy().into_owned();
                    self.gap(&name, &error.into_io_error().unwrap_or_else(|| damage("the folder holds itself")));
                    continue;
                }
            };
            let name = found.path().to_string_lossy();
            for mark in early_marks(&found) {
                self.layout.observe(&format!("{}/{mark}/", name.trim_end_matches('/')));
            }
            // What a link leads to is either in the folder, and read there, or none of our business.
            if !found.file_type().is_file() {
                if !found.file_type().is_dir() {
                    log::debug!("{name}: skipped, since it is a link, a pipe or a device");
                }
                continue;
            }
            // The flags hold even if the file has just been swapped for a link or a pipe.
            let flags = (OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed();
            let opened = OpenOptions::new().read(true).custom_flags(flags).open(found.path());
            if let Err(error) = opened.and_then(|file| self.file(&name, file, false)) {
                self.gap(&name, &error);
            }
        }
    }

    fn file(&mut self, name: &str, mut file: File, is_named: bool) -> io::Result<()> {
        let before = file.metadata()?;
        if !before.is_file() {
            if is_named {
                self.pipe(name, &mut file);
            }
            return Ok(());
        }
        let mut magic = [0; 4];
        let length = file.read_at(&mut magic, 0)?;
        let nesting = self.begin(is_named);
        if magic::container(&magic[..length]) == Some(Container::Zip) {
            // A zip is read from its end, which a file allows with no copy.
            nesting.expansion.credit(before.len());
            return self.zip(name, file, &nesting.deeper());
        }
        self.top(name, &mut file, &nesting);
        if file.metadata()?.len() < before.len() {
            return Err(damage("the file shrank while it was read"));
        }
        Ok(())
    }
}

fn early_marks(found: &walkdir::DirEntry) -> impl Iterator<Item = &'static String> {
    // A must-gather has thousands of deeper folders. A bundle among them is known by its marks, only later.
    let is_followed = found.depth() == 0 || found.depth() <= 3 && found.file_type().is_dir();
    let is_there = |mark: &str| found.path().join(mark).symlink_metadata().is_ok_and(|it| it.is_dir());
    BUNDLES.early_marks.iter().filter(move |mark| is_followed && is_there(mark))
}
