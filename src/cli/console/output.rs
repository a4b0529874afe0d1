//! Where output goes: standard output, standard error, or a file that is replaced whole.

use std::{
    fs,
    io::{self, BufWriter, IsTerminal, Write},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use clap::ValueEnum;

use crate::{
    cli::exit::Failure,
    render::{
        Format,
        wording::text::{inert, input_name},
    },
    report::{Report, file},
};

const USUAL_WIDTH: usize = 100;
/// How many gaps are named on standard error.
const GAPS: usize = 10;

/// How wide text on standard output may be.
pub fn width() -> usize {
    if io::stdout().is_terminal() { textwrap::termwidth().clamp(40, 140) } else { USUAL_WIDTH }
}

fn is_coloured() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Writes to standard output, with colour only on a terminal.
pub fn print_or_fail(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(if is_coloured() { text.into() } else { uncoloured(text) }.as_bytes())?;
    out.flush()
}

/// Like `print_or_fail`, but a closed pipe is no failure.
pub fn print(text: &str) -> io::Result<()> {
    forgiving_closed_pipe(print_or_fail(text))
}

/// A reader that has gone away has had what it wanted.
fn forgiving_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// The text without its colour codes.
pub fn uncoloured(text: &str) -> std::borrow::Cow<'_, str> {
    if text.contains('\x1b') { anstream::adapter::strip_str(text).to_string().into() } else { text.into() }
}

/// Writes a line to standard error.
pub fn complain(message: &str) {
    // There is nowhere left to tell of a failure to write here.
    let _ = writeln!(io::stderr(), "{message}");
}

/// Tells of something that does not end the command.
pub fn warn(message: &str) {
    complain(&format!("warning: {}", inert(message)));
}

/// Tells of something that qualifies the output.
pub fn note(message: &str) {
    complain(&format!("note: {}", inert(message)));
}

/// Tells of the first few things that could not be read, each in words, and of how many more there are.
pub fn tell_gaps(gaps: impl ExactSizeIterator<Item = String>) {
    let left_out = gaps.len().saturating_sub(GAPS);
    gaps.take(GAPS).for_each(|gap| complain(&format!("error: {}", inert(&gap))));
    if left_out > 0 {
        complain(&format!("error: {left_out} more could not be read"));
    }
}

/// The same for the gaps of one case.
pub fn tell_gaps_of(report: &Report) {
    tell_gaps(report.gaps.iter().map(|gap| format!("{}: {}", input_name(&gap.path), gap.reason)));
}

/// The file named by `-o`, or standard output.
pub struct Destination(Option<PathBuf>);

impl Destination {
    /// Refuses, before any work is done, a file that would cost the user an input.
    pub fn new(output: Option<&Path>, inputs: &[PathBuf]) -> Result<Self, String> {
        let Some(output) = output.filter(|path| *path != Path::new("-")) else { return Ok(Self(None)) };
        let name = output.to_string_lossy();
        if Format::from_str(&name, true).is_ok() || ["yaml", "wide", "md", "xml"].contains(&&*name) {
            return Err(format!(
                "-o names a file; for a format, use --format (for a file called {name}, write -o ./{name})"
            ));
        }
        if !output.parent().is_none_or(|folder| folder.as_os_str().is_empty() || folder.is_dir()) || output.is_dir() {
            return Err(format!("cannot write {name}: it is a folder, or its folder does not exist"));
        }
        if let Some(input) = inputs.iter().find(|input| holds(input, output)) {
            return Err(format!("-o {name} would overwrite the input {}", input.display()));
        }
        Ok(Self(Some(output.to_owned())))
    }

    /// Whether `-o` names a file.
    pub fn is_file(&self) -> bool {
        self.0.is_some()
    }

    /// How wide text may be there.
    pub fn width(&self) -> usize {
        if self.is_file() { USUAL_WIDTH } else { width() }
    }

    /// Writes the whole output.
    pub fn write(&self, text: &str) -> Result<(), Failure> {
        self.stream(|out, is_coloured| {
            out.write_all(if is_coloured { text.into() } else { uncoloured(text) }.as_bytes())
        })
    }

    /// Has `write` write the output piece by piece, and tells it whether colour is wanted.
    pub fn stream(&self, write: impl FnOnce(&mut dyn Write, bool) -> io::Result<()>) -> Result<(), Failure> {
        let buffered = |out: &mut dyn Write, is_coloured| {
            let mut out = BufWriter::with_capacity(64 << 10, out);
            write(&mut out, is_coloured).and_then(|()| out.flush())
        };
        let Some(path) = &self.0 else {
            return Ok(forgiving_closed_pipe(buffered(&mut io::stdout().lock(), is_coloured()))?);
        };
        let written = file::replace(path, |file| buffered(file, false));
        Ok(written.map_err(|error| format!("cannot write {}: {error}", path.display()))?)
    }
}

/// Whether `output` is an existing file that the scan of `input` would read.
fn holds(input: &Path, output: &Path) -> bool {
    let input = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
    let (Ok(read), Ok(written)) = (fs::metadata(input), fs::metadata(output)) else { return false };
    let is_inside = || {
        input
            .canonicalize()
            .ok()
            .zip(output.canonicalize().ok())
            .is_some_and(|(input, output)| output.starts_with(input))
    };
    // An earlier report inside a scanned folder may be written over.
    written.is_file()
        && ((read.dev(), read.ino()) == (written.dev(), written.ino()) || is_inside() && !file::is_report(output))
}
