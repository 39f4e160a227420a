//! Writing files so that nobody sees half of one.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::{Doing, Error};

/// Replaces the file in one step, and creates the folders above it.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    let absolute = std::path::absolute(path).doing("write", path)?;
    let folder = absolute.parent().unwrap_or(&absolute);
    fs::create_dir_all(folder).doing("create", folder)?;
    // Opened like any other file, so that it gets the usual permissions.
    let create = |path: &Path| fs::File::create_new(path);
    let mut file = tempfile::Builder::new()
        .make_in(folder, create)
        .doing("write", path)?;
    file.write_all(contents.as_ref()).doing("write", path)?;
    file.persist(path)
        .map_err(|error| error.error)
        .doing("write", path)?;
    Ok(())
}

/// How the lines of a user's text end.
pub(crate) fn line_ending(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Waits until no other run holds the folder, and keeps others out until the file is dropped.
pub(crate) fn lock(folder: &Path) -> Result<fs::File, Error> {
    fs::create_dir_all(folder).doing("create", folder)?;
    let path = folder.join("lock");
    let file = fs::File::create(&path).doing("create", &path)?;
    file.lock().doing("lock", &path)?;
    Ok(file)
}

/// The same, but gives `None` if another run holds the folder.
pub(crate) fn try_lock(folder: &Path) -> Result<Option<fs::File>, Error> {
    fs::create_dir_all(folder).doing("create", folder)?;
    let path = folder.join("lock");
    let file = fs::File::create(&path).doing("create", &path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(fs::TryLockError::WouldBlock) => Ok(None),
        Err(fs::TryLockError::Error(error)) => Err(error).doing("lock", &path),
    }
}

#[cfg(unix)]
pub(crate) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
pub(crate) fn symlink(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The SHA-256 of the parts, in hexadecimal.
pub fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
        hasher.update([0]);
    }
    hasher
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// Text that changes whenever the file is written.
pub(crate) fn stamp(path: impl AsRef<Path>) -> String {
    format!(
        "{:?}",
        fs::metadata(path)
            .and_then(|it| Ok((it.len(), it.modified()?)))
            .ok()
    )
}
