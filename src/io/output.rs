//! Files that are written whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::text::STANDARD_INPUT;
use crate::error::{Error, Result};

/// Linux gives up on a chain of symbolic links at the same length.
const MOST_LINKS: usize = 40;

/// A destination that is checked before a long job and written after it.
///
/// A regular file is replaced by renaming a finished temporary file over it, so a failure leaves
/// it as it was. Links are followed, and devices and pipes are written directly.
#[derive(Debug)]
pub struct OutputFile {
    /// The path as the user spelled it, for messages.
    path: PathBuf,
    /// The regular file to replace, or `None` for a device or pipe.
    replaces: Option<PathBuf>,
}

impl OutputFile {
    /// Fails now if `path` could not be written later. Leaves nothing on the disk.
    pub fn check(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        let replaces = regular_target(&path)?;
        if let Some(target) = &replaces {
            // Where the system allows it this file has no name, so a kill cannot leave it behind.
            tempfile::tempfile_in(folder_of(target)).map_err(|it| failure(&path, it.into()))?;
        }
        Ok(Self { path, replaces })
    }

    /// Whether writing to `output` would change the regular file `other`, by whatever links or
    /// spellings the two are named. Neither need exist yet, and `other` may be `-` for the file
    /// that standard input comes from.
    pub fn would_change(output: &Path, other: &Path) -> bool {
        // Opening a named pipe would wait for its other end.
        let open = |path: &Path| if path.is_file() { Handle::from_path(path).ok() } else { None };
        if other.as_os_str() == STANDARD_INPUT {
            return open(output).is_some_and(|file| Handle::stdin().is_ok_and(|it| it == file));
        }
        if let (Some(output), Some(other)) = (open(output), open(other)) {
            return output == other;
        }
        let place = |path: &Path| {
            let target = link_target(path)?;
            Some(folder_of(&target).canonicalize().ok()?.join(target.file_name()?))
        };
        place(output).is_some_and(|it| (it.is_file() || !it.exists()) && Some(it) == place(other))
    }

    /// Whether writing goes through a temporary file, which only a return from
    /// [`write`](Self::write) removes.
    pub fn is_atomic(&self) -> bool {
        self.replaces.is_some()
    }

    /// Gives the file what `contents` writes, provided that it succeeds.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only commands write this way"))]
    pub fn write(&self, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let write = || match &self.replaces {
            None => fill(&OpenOptions::new().append(true).open(&self.path)?, contents),
            Some(target) => replace(target, temporary_beside(target)?, |file| fill(file, contents)),
        };
        write().map_err(|error| failure(&self.path, error))
    }
}

/// Renames `temporary` over `target` if `write` succeeds on it, and otherwise removes it.
pub(super) fn replace(
    target: &Path,
    temporary: NamedTempFile,
    write: impl FnOnce(&File) -> Result<()>,
) -> Result<()> {
    if let Ok(existing) = fs::metadata(target) {
        // Some file systems have no permissions, which is no reason to lose a result.
        let _ = temporary.as_file().set_permissions(existing.permissions());
    }
    write(temporary.as_file())?;
    temporary.persist(target).map_err(|failed| failed.error)?;
    Ok(())
}

pub(super) fn fill(file: &File, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, file);
    contents(&mut out)?;
    Ok(out.flush()?)
}

pub(super) fn failure(path: &Path, error: Error) -> Error {
    match error.kind() {
        crate::error::ErrorKind::Io => {
            error.within(format_args!("cannot write {}", path.display()))
        }
        _ => error,
    }
}

/// The regular file that `path` leads to, or `None` for a device or pipe. Creates nothing, so it
/// does not tell whether the folder takes new files.
pub(super) fn regular_target(path: &Path) -> Result<Option<PathBuf>> {
    file_to_replace(path).map_err(|error| failure(path, error.into()))
}

fn file_to_replace(path: &Path) -> io::Result<Option<PathBuf>> {
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    if names_folder || path.is_dir() {
        return Err(io::Error::other("that is a folder; name a file inside it"));
    }
    match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => return Ok(None),
        // A rename would replace a read-only file without asking.
        Ok(_) => drop(OpenOptions::new().write(true).open(path)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    let Some(target) = link_target(path) else { return Ok(None) };
    if !folder_of(&target).is_dir() {
        let folder = folder_of(&target).display();
        return Err(io::Error::other(format!("there is no folder {folder}; create it first")));
    }
    Ok(Some(target))
}

/// The end of the chain of links at `path`, which need not exist. `None` for /dev/stdout and its
/// like, which lead to a file that someone holds open and that must never be replaced.
fn link_target(path: &Path) -> Option<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        if target.starts_with("/dev/fd") || target.starts_with("/proc/self/fd") {
            return None;
        }
        let Ok(link) = fs::read_link(&target) else { break };
        target = folder_of(&target).join(link);
    }
    Some(target)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Opened like any new file, because tempfile's own mode would keep the result private.
fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".nimbers-")
        .make_in(folder_of(target), |path| File::create_new(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_midway_keeps_the_old_file_and_leaves_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("x.csv");
        fs::write(&path, "old").unwrap();
        let failed = OutputFile::check(&path).unwrap().write(|out| {
            out.write_all(&[b'x'; 1 << 20])?;
            Err(io::Error::from(io::ErrorKind::StorageFull).into())
        });
        assert!(failed.unwrap_err().to_string().starts_with("cannot write"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
