//! A folder for one run's own files.

use std::fs::{self, File};
use std::path::Path;

use tempfile::TempDir;

use crate::error::{Doing, Error};
use crate::files::lock;

const PREFIX: &str = "run-";

/// It goes when dropped or, if the run is killed, when the next one is made beside it.
#[derive(Debug)]
pub(crate) struct Scratch {
    folder: TempDir,
    _lock: File,
}

impl Scratch {
    /// The caller must hold the lock on `parent`.
    pub fn new(parent: &Path) -> Result<Self, Error> {
        for entry in fs::read_dir(parent).doing("read", parent)?.flatten() {
            let is_held =
                || File::open(entry.path().join("lock")).is_ok_and(|it| it.try_lock().is_err());
            if entry.file_name().to_string_lossy().starts_with(PREFIX) && !is_held() {
                // What stays costs only space.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent);
        let folder = folder.doing("write in", parent)?;
        Ok(Self {
            _lock: lock(folder.path())?,
            folder,
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_dead_run_left_is_removed() {
        let parent = tempfile::tempdir().unwrap();
        let live = Scratch::new(parent.path()).unwrap();
        let [dead, other] = ["run-dead", "reports"].map(|it| parent.path().join(it));
        drop([lock(&dead).unwrap(), lock(&other).unwrap()]);
        Scratch::new(parent.path()).unwrap();
        assert_eq!(
            [live.path(), &dead, &other].map(Path::exists),
            [true, false, true]
        );
    }
}
