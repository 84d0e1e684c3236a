//! What all checkpoints share: the lock, the check of the game, and the time between saves.

use std::fs::File;
use std::io::{BufReader, ErrorKind, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::io::lock::LockedFile;
use crate::settings::Settings;
use crate::store::archive;
use crate::store::contents::Contents;
use crate::table::Packed;

/// Saves wait at least this many times as long as the last one took, so that writing a large
/// file stays a small share of the run.
const REST_FACTOR: u32 = 10;

#[derive(Debug)]
pub(crate) struct CheckpointFile {
    file: LockedFile,
    /// The canonical notation of the game.
    pub(super) rules: String,
    interval: Duration,
    last_save: Mutex<LastSave>,
}

#[derive(Debug)]
struct LastSave {
    /// How many heaps the file covers, if it is of a run from heap to heap.
    heaps: u64,
    ended: Instant,
    took: Duration,
}

impl CheckpointFile {
    /// Locks `path`, which need not exist yet, for runs that save every `interval`.
    pub(crate) fn acquire(path: &Path, rules: String, interval: Duration) -> Result<Self> {
        let last_save = LastSave { heaps: 0, ended: Instant::now(), took: Duration::ZERO };
        Ok(Self { file: LockedFile::acquire(path)?, rules, interval, last_save: last_save.into() })
    }

    pub(super) fn open(&self) -> std::io::Result<File> {
        File::open(self.file.path())
    }

    /// What `read` makes of the file, or `None` if there is none yet.
    pub(super) fn resume<T>(&self, read: impl FnOnce(&File) -> Result<T>) -> Result<Option<T>> {
        let saved = match self.open() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => Err(error.into()),
            Ok(file) => read(&file).map(Some),
        };
        let name = self.file.path().display();
        saved.map_err(|error| error.within(format_args!("cannot resume from {name}")))
    }

    /// All of `file`, provided that it is of our game.
    pub(super) fn read(&self, file: &File, settings: &Settings) -> Result<(Contents, Vec<Packed>)> {
        let (contents, arrays): (Contents, _) =
            archive::read(&mut BufReader::new(file), file.metadata()?.len(), settings)?;
        if contents.rules() != self.rules {
            return Err(self.of_other_game(contents.rules()));
        }
        Ok((contents, arrays))
    }

    pub(super) fn of_other_game(&self, rules: &str) -> Error {
        Error::input(format_args!(
            "it belongs to {rules}, not to {}; name another file",
            self.rules
        ))
    }

    /// The time between two saves.
    pub(super) fn interval(&self) -> Duration {
        self.interval.max(REST_FACTOR * self.last_save().took)
    }

    pub(super) fn save(&self, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let began = Instant::now();
        self.file.replace(contents)?;
        let mut last = self.last_save();
        (last.ended, last.took) = (Instant::now(), began.elapsed());
        Ok(())
    }

    /// Notes that the file covers so many `heaps`.
    pub(super) fn set_heaps(&self, heaps: u64) {
        self.last_save().heaps = heaps;
    }

    /// Whether to save a run that has come to so many `heaps`. It is `urgent` if the run is ending.
    /// More heaps are never replaced by fewer.
    pub(super) fn is_due(&self, heaps: u64, urgent: bool) -> bool {
        let LastSave { heaps: saved, ended, .. } = *self.last_save();
        heaps > saved && (urgent || ended.elapsed() >= self.interval())
    }

    /// Saves the `contents`, which cover so many `heaps`, if that [is due](Self::is_due).
    pub(super) fn save_heaps(
        &self,
        heaps: u64,
        urgent: bool,
        contents: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        if self.is_due(heaps, urgent) {
            self.save(contents)?;
            self.set_heaps(heaps);
        }
        Ok(())
    }

    fn last_save(&self) -> MutexGuard<'_, LastSave> {
        self.last_save.lock().expect("nothing panics under this lock")
    }
}
