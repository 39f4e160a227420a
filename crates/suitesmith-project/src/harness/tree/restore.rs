//! Making a folder of the copy what the plan says.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::Path;

use super::plan::Entry;
use crate::files::symlink;

/// Restores the folder's own entries, but not those of the folders in it.
pub(super) fn folder(path: &Path, contents: &BTreeMap<OsString, Entry>) -> io::Result<()> {
    fs::create_dir_all(path)?;
    unlock(path)?;
    let mut current = BTreeSet::new();
    for found in fs::read_dir(path)? {
        let found = found?;
        let (name, metadata) = (found.file_name(), found.metadata()?);
        if contents
            .get(&name)
            .is_some_and(|it| is_current(it, &found.path(), &metadata))
        {
            current.insert(name);
        } else {
            remove(&found.path())?;
        }
    }
    for (name, entry) in contents.iter().filter(|(name, _)| !current.contains(*name)) {
        match create(entry, &path.join(name)) {
            // The original has gone, or we may not read it.
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::NotFound | ErrorKind::PermissionDenied
                ) => {}
            result => result?,
        }
    }
    Ok(())
}

/// Whether the folder's own entries are as they should be.
pub(super) fn is_intact(path: &Path, contents: &BTreeMap<OsString, Entry>) -> bool {
    let is_right = |(name, entry): (&OsString, &Entry)| {
        let path = path.join(name);
        fs::symlink_metadata(&path).is_ok_and(|found| is_current(entry, &path, &found))
    };
    fs::read_dir(path).is_ok_and(|it| it.count() == contents.len()) && contents.iter().all(is_right)
}

/// Removes a file or a folder, even if a test has taken away the right to.
pub(in crate::harness) fn remove(path: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(path)?.is_dir() {
        return fs::remove_file(path);
    }
    unlock(path)?;
    for entry in fs::read_dir(path)? {
        remove(&entry?.path())?;
    }
    fs::remove_dir(path)
}

fn is_current(entry: &Entry, path: &Path, found: &Metadata) -> bool {
    let stamp = |it: &Metadata| {
        (
            it.file_type(),
            it.len(),
            it.modified().ok(),
            it.permissions(),
        )
    };
    match entry {
        Entry::Folder => found.is_dir(),
        Entry::File { metadata, .. } => stamp(metadata) == stamp(found),
        Entry::Link(text) => fs::read_link(path).is_ok_and(|it| it == *text),
        Entry::Text(text) => {
            found.is_file() && fs::read_to_string(path).is_ok_and(|it| it == *text)
        }
    }
}

fn create(entry: &Entry, path: &Path) -> io::Result<()> {
    match entry {
        Entry::Folder => fs::create_dir(path),
        Entry::File { original, metadata } => {
            fs::copy(original, path)?;
            File::open(path)?.set_modified(metadata.modified()?)
        }
        Entry::Link(text) => symlink(text, path),
        Entry::Text(text) => fs::write(path, text),
    }
}

#[cfg(unix)]
fn unlock(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    const OWNER: u32 = 0o700;
    let mode = fs::metadata(folder)?.permissions().mode();
    if mode & OWNER == OWNER {
        return Ok(());
    }
    fs::set_permissions(folder, fs::Permissions::from_mode(mode | OWNER))
}

#[cfg(not(unix))]
fn unlock(_: &Path) -> io::Result<()> {
    Ok(())
}
