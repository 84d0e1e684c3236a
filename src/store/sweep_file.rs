//! A sweep's CSV file, and the manifest beside it that says how much of it is sound.
//!
//! Rows are appended, then synced, and only then counted in the manifest. So after a crash the
//! file is cut back to what the manifest counts, and nothing else is lost.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::io::lock::{LockedFile, with_suffix};
use crate::io::output::OutputFile;

/// Version 2 adds [`Job::file_crc32`]. A manifest without that is still written as version 1.
const VERSION: u32 = 2;

/// The columns after the family's names.
pub(crate) const SWEEP_COLUMNS: [&str; 7] =
    ["game", "status", "preperiod", "period", "saltus", "max", "computed"];

/// The columns that `--rare` adds after the fixed ones.
pub(crate) const RARE_COLUMNS: [&str; 2] = ["rare_heaps", "last_rare_heap"];

/// A kill loses about this much work, and syncing this often costs next to nothing.
const COMMIT_INTERVAL: Duration = Duration::from_secs(2);

/// What must agree for two files to hold parts of one sweep.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) family: String,
    /// The `--for` ranges, without spaces.
    pub(crate) ranges: Vec<String>,
    /// The canonical rules of the first game.
    pub(crate) first_game: String,
    /// The checksum of what the games' file says, if they come from one and it is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) file_crc32: Option<u32>,
    pub(crate) misere: bool,
    pub(crate) outcomes: bool,
    pub(crate) max: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) rare: bool,
}

impl Job {
    /// The first respect in which `other` differs, in words.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let facts = |job: &Self| {
            [
                format!("the family {}", job.family),
                format!("the ranges [{}]", job.ranges.join(" ")),
                format!("the first game {}", job.first_game),
                format!("{} play", if job.misere { "misère" } else { "normal" }),
                format!("periods of {}", if job.outcomes { "outcomes" } else { "nimbers" }),
                format!("--max {}", job.max),
                format!("{} --rare", if job.rare { "the columns of" } else { "no" }),
            ]
        };
        let differing =
            facts(self).into_iter().zip(facts(other)).find(|(ours, theirs)| ours != theirs);
        let is_edited = self.file_crc32 != other.file_crc32;
        let edit = is_edited.then(|| format!("another version of the file {}", self.family));
        differing.map(|(ours, theirs)| format!("{ours}, not {theirs}")).or(edit)
    }
}

/// These fields are the format: a change here needs a new version.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    version: u32,
    #[serde(flatten)]
    pub(crate) job: Job,
    /// This shard's index, and the number of shards.
    pub(crate) shard: (u64, u64),
    pub(crate) finished: bool,
    /// The sound rows, not counting the header, and the length and CRC-32 of the CSV up to there.
    pub(crate) rows: u64,
    bytes: u64,
    crc32: u32,
}

impl Manifest {
    /// Records that the rows came from a file with this checksum.
    pub(crate) fn set_file_crc32(&mut self, crc32: Option<u32>) {
        (self.job.file_crc32, self.version) = (crc32, if crc32.is_some() { VERSION } else { 1 });
    }

    /// The header and the sound rows of `csv`, each without its line end, once they have been
    /// checked against this manifest.
    pub(crate) fn lines(&self, csv: &Path) -> Result<Vec<Vec<u8>>> {
        let mut lines = Vec::new();
        self.check(csv, |line| lines.push(line.strip_suffix(b"\n").unwrap_or(line).to_vec()))?;
        Ok(lines)
    }

    pub(crate) fn path_for(csv: &Path) -> PathBuf {
        with_suffix(csv, ".manifest.json")
    }

    pub(crate) fn read(csv: &Path) -> Result<Option<Self>> {
        let path = Self::path_for(csv);
        let unreadable = |why: &dyn std::fmt::Display| {
            Error::input(format_args!("cannot read {}: {why}", path.display()))
        };
        let text = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(|error| unreadable(&error))?,
        };
        let json: serde_json::Value =
            serde_json::from_slice(&text).map_err(|error| unreadable(&error))?;
        if json["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(unreadable(&"a later release wrote it; upgrade nimbers"));
        }
        let manifest: Self = serde_json::from_value(json).map_err(|error| unreadable(&error))?;
        if manifest.shard.0 >= manifest.shard.1 {
            return Err(unreadable(&"it names no shard"));
        }
        Ok(Some(manifest))
    }

    /// Counts `line` as a sound part of the CSV.
    fn add(&mut self, line: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.crc32);
        hasher.update(line);
        // The first line is the header.
        self.rows += u64::from(self.bytes > 0);
        self.bytes += line.len() as u64;
        self.crc32 = hasher.finalize();
    }

    /// Fails unless `csv` agrees with this manifest. Its sound lines are visited meanwhile.
    fn check(&self, csv: &Path, mut visit: impl FnMut(&[u8])) -> Result<()> {
        let file = File::open(csv).map_err(|error| {
            Error::input(format_args!("cannot read {}: {error}", csv.display()))
        })?;
        let size = file.metadata()?.len();
        let mut found = Self { rows: 0, bytes: 0, crc32: 0, ..self.clone() };
        let (mut sound, mut line) = (BufReader::new(file.take(self.bytes)), Vec::new());
        while sound.read_until(b'\n', &mut line)? > 0 {
            found.add(&line);
            visit(&line);
            line.clear();
        }
        let Self { rows, bytes, crc32, .. } = found;
        if (bytes, crc32) != (self.bytes, self.crc32) || self.finished && size != self.bytes {
            return Err(Error::input(format_args!(
                "{} has changed since its sweep wrote it; restore it, or delete it and sweep again",
                csv.display()
            )));
        }
        if rows != self.rows {
            return Err(Error::input(format_args!(
                "{} has {rows} rows and its manifest counts {}; restore the manifest, or delete \
                 both and sweep again",
                csv.display(),
                self.rows
            )));
        }
        Ok(())
    }
}

/// A sweep's file, open for more rows.
pub(crate) struct SweepFile {
    path: PathBuf,
    manifest: Manifest,
    manifest_file: LockedFile,
    csv: BufWriter<File>,
    last_commit: Instant,
}

impl SweepFile {
    /// Takes up this shard of `job` where `path` left off, or begins it with `header`.
    ///
    /// A manifest of version 1 does not say which version of their file its games came from. It is
    /// taken up only if `rows_fit` finds that its rows are those of `job`.
    pub(crate) fn open(
        path: &Path,
        job: Job,
        shard: (u64, u64),
        header: &[u8],
        rows_fit: impl FnOnce(&Manifest) -> Result<bool>,
    ) -> Result<Self> {
        let name = path.display();
        if !OutputFile::check(path)?.is_atomic() {
            return Err(Error::input(format_args!(
                "{name} is not a regular file; leave out -o to print the rows"
            )));
        }
        let manifest_file = LockedFile::acquire(&Manifest::path_for(path))?;
        let is_empty = fs::metadata(path).map_or(true, |file| file.len() == 0);
        let file_crc32 = job.file_crc32;
        let mut manifest = match Manifest::read(path)? {
            _ if is_empty => Manifest { job, shard, ..Manifest::default() },
            None => {
                return Err(Error::input(format_args!(
                    "{name} exists and has no manifest beside it; delete it, or name another file"
                )));
            }
            Some(mut manifest) => {
                let is_unrecorded = file_crc32.is_some()
                    && (manifest.shard, &manifest.job)
                        == (shard, &Job { file_crc32: None, ..job.clone() });
                if is_unrecorded && rows_fit(&manifest)? {
                    manifest.set_file_crc32(file_crc32);
                }
                let (index, count) = manifest.shard;
                let other_shard = (manifest.shard != shard)
                    .then(|| format!("shard {index}/{count}, not {}/{}", shard.0, shard.1));
                if let Some(difference) = manifest.job.difference(&job).or(other_shard) {
                    return Err(Error::input(format_args!(
                        "{name} holds a sweep with {difference}; delete it, or name another file"
                    )));
                }
                manifest.check(path, |_| {})?;
                manifest
            }
        };
        manifest.set_file_crc32(file_crc32);
        // The manifest comes first, so that a file without one is never ours.
        save(&manifest_file, &manifest)?;
        let file = OpenOptions::new().append(true).create(true).open(path)?;
        file.set_len(manifest.bytes)?;
        let mut csv = BufWriter::new(file);
        if manifest.bytes == 0 {
            csv.write_all(header)?;
            manifest.add(header);
        }
        Ok(Self { path: path.into(), manifest, manifest_file, csv, last_commit: Instant::now() })
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub(crate) fn append(&mut self, row: &[u8]) -> Result<()> {
        self.csv.write_all(row).map_err(|error| self.failure(error))?;
        self.manifest.add(row);
        self.manifest.finished = false;
        if self.last_commit.elapsed() >= COMMIT_INTERVAL { self.commit(false) } else { Ok(()) }
    }

    /// Makes the rows so far survive a crash.
    pub(crate) fn commit(&mut self, finished: bool) -> Result<()> {
        let synced = self.csv.flush().and_then(|()| self.csv.get_ref().sync_data());
        synced.map_err(|error| self.failure(error))?;
        self.manifest.finished |= finished;
        self.last_commit = Instant::now();
        save(&self.manifest_file, &self.manifest)
    }

    fn failure(&self, error: io::Error) -> Error {
        Error::from(error).within(format_args!("cannot write {}", self.path.display()))
    }
}

fn save(file: &LockedFile, manifest: &Manifest) -> Result<()> {
    file.replace(|out| {
        serde_json::to_writer_pretty(&mut *out, manifest).map_err(io::Error::from)?;
        Ok(writeln!(out)?)
    })
}
