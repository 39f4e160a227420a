//! Results of builds that Cargo does not keep: failures, and guests.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Doing, Error};
use crate::files::{digest, write_atomically};

/// A folder of results, which hold until the package changes.
#[derive(Debug)]
pub(crate) struct Memo(PathBuf);

impl Memo {
    /// Forgets all that was kept under another `stamp`. The caller must hold the lock on `parent`.
    pub fn open(parent: &Path, stamp: &str) -> Result<Self, Error> {
        let folder = parent.join("memo");
        let file = folder.join("stamp");
        if fs::read_to_string(&file).ok().as_deref() != Some(stamp) {
            if folder.exists() {
                fs::remove_dir_all(&folder).doing("remove", &folder)?;
            }
            write_atomically(&file, stamp)?;
        }
        Ok(Self(folder))
    }

    /// The folder for the files of one result.
    pub fn folder(&self, key: &[&str]) -> PathBuf {
        self.0.join(&digest(key)[..16])
    }

    pub fn get<T: DeserializeOwned>(&self, key: &[&str]) -> Option<T> {
        serde_json::from_slice(&fs::read(self.folder(key).join("result.json")).ok()?).ok()
    }

    pub fn put(&self, key: &[&str], result: &impl Serialize) -> Result<(), Error> {
        let text = serde_json::to_vec(result).unwrap_or_default();
        write_atomically(&self.folder(key).join("result.json"), text)
    }
}
