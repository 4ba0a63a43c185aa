//! A file that the rule has let a command write.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use same_file::Handle;

use crate::shutdown::Delay;

pub(crate) struct Output {
    /// As the user knows it.
    name: PathBuf,
    path: PathBuf,
    is_stream: bool,
    makes_folder: bool,
}

impl Output {
    pub(super) fn file(name: &Path, path: PathBuf) -> Self {
        Self { name: name.to_owned(), path, is_stream: false, makes_folder: false }
    }

    pub(super) fn stream(path: &Path) -> Self {
        Self { name: path.to_owned(), path: path.to_owned(), is_stream: true, makes_folder: false }
    }

    pub(crate) fn name(&self) -> std::path::Display<'_> {
        self.name.display()
    }

    /// With its links followed.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.name())
    }

    /// Makes its folder, now and whenever a write finds that it has been deleted.
    pub(crate) fn with_folder(self) -> Result<Self> {
        fs::create_dir_all(self.folder()).with_context(|| self.failure())?;
        Ok(Self { makes_folder: true, ..self })
    }

    /// Replaces the file in one step, so that a failure or a power cut leaves the old one whole.
    pub(crate) fn write(&self, bytes: &[u8]) -> Result<()> {
        let written = match self.is_stream {
            // Standard error may be a file that holds something already.
            true => {
                File::options().append(true).open(&self.path).and_then(|mut it| it.write_all(bytes))
            }
            false => self.replace(bytes),
        };
        written.with_context(|| self.failure())
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        let _delay = Delay::begin();
        if self.makes_folder {
            fs::create_dir_all(self.folder())?;
        }
        // Made this way, a temporary file has the usual permissions.
        let mut staged = tempfile::Builder::new()
            .prefix(".greybox-")
            .make_in(self.folder(), |path| File::create_new(path))?;
        staged.write_all(bytes)?;
        if let Some(old) = self.path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            staged.as_file().set_permissions(old.permissions())?;
        }
        staged.as_file().sync_data()?;
        staged.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }

    pub(crate) fn remove(&self) -> Result<()> {
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            outcome => outcome.with_context(|| self.failure()),
        }
    }

    /// For `moves.txt`, the first of `moves.1.txt`, `moves.2.txt` and so on that does not exist.
    pub(crate) fn free_version(&self) -> Self {
        let mut number = 1;
        while version(&self.path, number).symlink_metadata().is_ok() {
            number += 1;
        }
        let path = version(&self.path, number);
        let name = self.name.with_file_name(path.file_name().unwrap_or_default());
        Self { name, path, ..*self }
    }

    /// Refuses if another `greybox` has locked it. The lock is on a hidden file beside it, since
    /// each write makes a new file.
    pub(crate) fn lock(&self) -> Result<Lock> {
        let delay = Delay::begin();
        let mut name = OsString::from(".");
        name.extend([self.path.file_name().unwrap_or_default(), ".lock".as_ref()]);
        let path = self.folder().join(name);
        if path.symlink_metadata().is_ok_and(|it| !it.is_file() || it.len() > 0) {
            bail!("{}: {} is in the way of its lock; move it", self.failure(), path.display());
        }
        loop {
            // In a folder that cannot be written, the file can still be read, and nobody can change it.
            let Ok(file) = File::options().write(true).create(true).truncate(false).open(&path)
            else {
                return Ok(Lock { held: None, _delay: delay });
            };
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                bail!(
                    "{} is in use by another greybox; close that, or name another file",
                    self.name()
                );
            }
            let file = Handle::from_file(file).with_context(|| self.failure())?;
            // Its last owner may have removed it since it was opened, and then it guards nothing.
            match Handle::from_path(&path) {
                Ok(now) if now == file => {
                    return Ok(Lock { held: Some((path, file)), _delay: delay });
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(error).with_context(|| self.failure());
                }
                _ => {}
            }
        }
    }
}

fn version(path: &Path, number: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!(".{number}"));
    if let Some(extension) = path.extension() {
        name.extend([".".as_ref(), extension]);
    }
    path.with_file_name(name)
}

/// Whether `path` is `original`, or one of its numbered versions.
pub(crate) fn is_version_of(original: &Path, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut numbers = name.split('.').filter_map(|part| part.parse().ok());
    path == original || numbers.any(|number| version(original, number) == path)
}

/// Its owner has something to save, so it also keeps a signal from ending the program at once.
pub(crate) struct Lock {
    /// The file that is locked, and its path.
    held: Option<(PathBuf, Handle)>,
    _delay: Delay,
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some((path, _)) = &self.held {
            // If it stays, it is taken again next time.
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};
    use std::thread;

    use super::*;

    #[test]
    fn a_lock_that_keeps_changing_hands_never_has_two_owners() {
        let folder = tempfile::tempdir().unwrap();
        let output = Output::file("card".as_ref(), folder.path().join("card"));
        let (owners, turns) = (AtomicU32::new(0), AtomicU32::new(0));
        let contend = || {
            while turns.load(Ordering::SeqCst) < 20_000 {
                let Ok(_lock) = output.lock() else {
                    thread::yield_now();
                    continue;
                };
                assert_eq!(owners.fetch_add(1, Ordering::SeqCst), 0);
                turns.fetch_add(1, Ordering::SeqCst);
                owners.fetch_sub(1, Ordering::SeqCst);
            }
        };
        thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(contend))));
    }
}
