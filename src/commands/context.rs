//! What a command is given to work with, and the files that it reads and writes.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use super::{FormatName, parse};
use crate::drivers::Checkpoint;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::io::output::OutputFile;
use crate::settings::Settings;

pub struct Context {
    pub settings: Settings,
    /// The file for the report, if it is to have one.
    pub output: Option<PathBuf>,
    /// The format of the report, whatever the extension.
    pub format: Option<FormatName>,
    pub warn: Box<dyn Fn(&str) + Send + Sync>,
    /// False while a file needs tidying up. The command must then be cancelled through its
    /// settings, and waited for.
    pub may_stop_at_once: Arc<AtomicBool>,
    /// The files read so far, which no output may replace.
    pub inputs: Vec<PathBuf>,
    /// The file for the report's certificate, once a request has named one.
    pub certificate: Option<OutputFile>,
}

/// The checkpoint of a command that can resume.
#[derive(clap::Args)]
pub struct Saves {
    /// Keep the values in this .nimt file as the run goes, and resume from it if it exists
    #[arg(id = "checkpoint", long, value_name = "FILE", required = false)]
    pub path: PathBuf,
    /// Seconds between saves; a large table waits longer
    #[arg(long = "checkpoint-every", value_name = "SECONDS", requires = "checkpoint")]
    #[arg(default_value = "60", value_parser = parse::seconds)]
    pub interval: Duration,
}

#[derive(clap::Args)]
pub struct Certificate {
    /// Also write the proof as a program for MONA, which checks it independently
    #[arg(long = "certificate", value_name = "FILE.mona")]
    pub path: Option<PathBuf>,
}

impl Context {
    pub(crate) fn choose_format(&self, offered: &[FormatName]) -> Result<FormatName> {
        FormatName::choose(offered, self.format, self.output.as_deref())
    }

    /// Call this before the work: it fails if the output could not be written.
    pub(crate) fn output_file(&self) -> Result<Option<OutputFile>> {
        self.output.as_ref().map(|path| self.tidily(|| OutputFile::check(path))).transpose()
    }

    pub(crate) fn save(
        &self,
        file: &OutputFile,
        contents: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        // A pipe leaves nothing to tidy up, and writing to it may block for ever.
        if file.is_atomic() { self.tidily(|| file.write(contents)) } else { file.write(contents) }
    }

    /// Runs `work` so that a request to stop cancels it, and it can tidy up.
    pub(super) fn tidily<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let before = self.may_stop_at_once.swap(false, SeqCst);
        let result = self.settings.check_cancelled().and_then(|()| work());
        self.may_stop_at_once.store(before, SeqCst);
        // The work's own error comes first, because a save that failed must be reported.
        result.and_then(|value| self.settings.check_cancelled().map(|()| value))
    }

    /// Call this before reading `path`: it fails if that is the output, or is standard input for
    /// a second time.
    pub(super) fn will_read(&mut self, path: &Path) -> Result<()> {
        let is_standard_input = |path: &Path| ["-", "/dev/stdin"].map(Path::new).contains(&path);
        if is_standard_input(path) && self.inputs.iter().any(|path| is_standard_input(path)) {
            return Err(Error::input(
                "standard input can be read only once, and this command needs it twice; save one \
                 of the two in a file, or type it as an argument",
            ));
        }
        self.inputs.push(path.to_owned());
        self.output.as_ref().map_or(Ok(()), |output| self.protect_inputs("-o", output))
    }

    /// Call this after reading the games: it fails if the certificate could not be written.
    pub(super) fn will_certify(&mut self, certificate: &Certificate) -> Result<()> {
        let Some(path) = &certificate.path else { return Ok(()) };
        if self.is_output(path) {
            return Err(Error::input("--certificate and -o name the same file; change one"));
        }
        self.protect_inputs("--certificate", path)?;
        self.certificate = Some(self.tidily(|| OutputFile::check(path))?);
        Ok(())
    }

    /// Runs `work`, which keeps a checkpoint as `saves` says.
    pub(super) fn saving<T>(&self, saves: &Saves, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.is_output(&saves.path) {
            return Err(Error::input("-o would overwrite the checkpoint; name two files"));
        }
        self.protect_inputs("--checkpoint", &saves.path)?;
        self.tidily(work)
    }

    /// The same for `work` that needs the checkpoint of `game` opened.
    pub(super) fn resume<T>(
        &self,
        saves: &Saves,
        game: &Game,
        work: impl FnOnce(&mut Checkpoint) -> Result<T>,
    ) -> Result<T> {
        self.saving(saves, || work(&mut Checkpoint::open(&saves.path, game, saves.interval)?))
    }

    fn is_output(&self, path: &Path) -> bool {
        self.output.as_ref().is_some_and(|output| OutputFile::would_change(output, path))
    }

    /// Fails if `output`, which `flag` names, is one of the files read so far.
    fn protect_inputs(&self, flag: &str, output: &Path) -> Result<()> {
        if self.inputs.iter().any(|input| OutputFile::would_change(output, input)) {
            return Err(Error::input(format_args!(
                "{flag} would overwrite {}, which this command reads; name another file",
                output.display()
            )));
        }
        Ok(())
    }
}
