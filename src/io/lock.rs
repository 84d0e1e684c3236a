//! A file that one process at a time replaces, so that a crash leaves the old or the new whole.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::output::{self, folder_of};
use crate::error::{Error, Result};

/// Holds a lock on `FILE.lock`, because `FILE` itself is replaced by every save. The system
/// releases it when the process dies, however it dies. Where the file system has no locks, as on
/// some Lustre and NFS mounts, the job goes ahead without one.
#[derive(Debug)]
pub(crate) struct LockedFile {
    path: PathBuf,
    _lock: File,
}

/// `path` with `suffix` added to its name.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

impl LockedFile {
    /// Fails if `path` cannot be written or another process has it.
    pub(crate) fn acquire(path: &Path) -> Result<Self> {
        let file = Self::acquire_by(path, File::try_lock)?;
        // A lock file may be left from an earlier run, so it does not show that we can save.
        file.partial().map_err(|error| output::failure(path, error.into()))?;
        Ok(file)
    }

    fn acquire_by(path: &Path, try_lock: fn(&File) -> Result<(), TryLockError>) -> Result<Self> {
        let name = path.display();
        let path = output::regular_target(path)?.ok_or_else(|| {
            Error::input(format_args!(
                "{name} is not a regular file; name one that can be read back"
            ))
        })?;
        let failure =
            |error: io::Error| Error::from(error).within(format_args!("cannot write {name}"));
        let lock_path = with_suffix(&path, ".lock");
        loop {
            let lock =
                OpenOptions::new().append(true).create(true).open(&lock_path).map_err(failure)?;
            match try_lock(&lock) {
                Ok(()) if is_at(&lock, &lock_path) => return Ok(Self { path, _lock: lock }),
                // The last holder removed the lock file after we opened it, so we must try again.
                Ok(()) => {}
                // Systems differ in the error by which they say that they have no locks.
                Err(TryLockError::Error(_)) => return Ok(Self { path, _lock: lock }),
                Err(TryLockError::WouldBlock) => {
                    return Err(Error::limit(format_args!(
                        "another process is using {name}; wait for it to end, or name another file"
                    )));
                }
            }
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// An empty `FILE.partial`. It is always that name, so that kills leave no growing litter.
    fn partial(&self) -> io::Result<NamedTempFile> {
        let partial = with_suffix(&self.path, ".partial");
        let _ = fs::remove_file(&partial);
        let file = File::create_new(&partial)?;
        Ok(NamedTempFile::from_parts(file, TempPath::try_from_path(&partial)?))
    }

    /// Gives the file what `contents` writes, once that is safely on the disk.
    pub(crate) fn replace(
        &self,
        contents: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let write = || -> Result<()> {
            output::replace(&self.path, self.partial()?, |file| {
                output::fill(file, contents)?;
                Ok(file.sync_all()?)
            })?;
            // Not every system can sync a folder, and the file is whole either way.
            let _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
            Ok(())
        };
        let name = self.path.display();
        write()
            .map_err(|error| error.within(format!("cannot save {name}, which is left as it was")))
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(with_suffix(&self.path, ".partial"));
        if cfg!(unix) {
            let _ = fs::remove_file(with_suffix(&self.path, ".lock"));
        }
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), fs::metadata(path)), (Ok(held), Ok(named)) if held.ino() == named.ino())
}

#[cfg(not(unix))]
fn is_at(_: &File, _: &Path) -> bool {
    true
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_without_locks_still_takes_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("x");
        let unsupported = |_: &File| Err(TryLockError::Error(io::ErrorKind::Unsupported.into()));
        let file = LockedFile::acquire_by(&path, unsupported).unwrap();
        file.replace(|out| Ok(out.write_all(b"saved")?)).unwrap();
        drop(file);
        assert_eq!(fs::read(&path).unwrap(), b"saved");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
