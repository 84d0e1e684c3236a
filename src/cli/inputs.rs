//! The files that a command has read, which none of its outputs may replace.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use nimbers::OutputFile;

use super::failure::{Failure, Result};

#[derive(Default)]
pub struct Inputs(Mutex<Vec<PathBuf>>);

impl Inputs {
    /// Call this before reading `path`: it fails if standard input is asked for a second time.
    pub fn add(&self, path: &Path) -> Result {
        let is_standard_input = |path: &Path| ["-", "/dev/stdin"].map(Path::new).contains(&path);
        let mut paths = self.paths();
        if is_standard_input(path) && paths.iter().any(|path| is_standard_input(path)) {
            return Err(Failure::input(
                "standard input can be read only once, and this command needs it twice; save one \
                 of the two in a file, or type it as an argument",
            ));
        }
        paths.push(path.to_owned());
        Ok(())
    }

    /// Fails if `output`, which `flag` names, is one of the files read so far.
    pub fn protect(&self, flag: &str, output: &Path) -> Result {
        match self.paths().iter().any(|input| OutputFile::would_change(output, input)) {
            true => Err(Failure::input(format_args!(
                "{flag} would overwrite {}, which this command reads; name another file",
                output.display()
            ))),
            false => Ok(()),
        }
    }

    fn paths(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
