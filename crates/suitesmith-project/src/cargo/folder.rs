//! The folders in which Cargo builds for us. All packages of a workspace share them, so that
//! dependencies are built once, and the user's own builds are never disturbed.

use std::fs::File;
use std::path::PathBuf;

use super::Package;
use crate::error::Error;
use crate::files::{lock, try_lock};

#[derive(Debug)]
pub(super) struct BuildFolder {
    /// Cargo's `build-dir`.
    pub build: PathBuf,
    /// Its `target-dir`, where binaries and libraries lie under their plain names.
    pub target: PathBuf,
    _lease: Option<File>,
}

impl BuildFolder {
    /// The first folder that no other run has leased. What has a plain name there stays as our own
    /// builds leave it, until this is dropped.
    pub fn leased(package: &Package) -> Result<Self, Error> {
        let mut number = 0;
        loop {
            let folder = numbered(package, number);
            if let Some(lease) = try_lock(&folder.join("lease"))? {
                return Ok(Self {
                    build: folder.clone(),
                    target: folder,
                    _lease: Some(lease),
                });
            }
            number += 1;
        }
    }

    /// A folder for builds whose results are copied out at once.
    pub fn shared(package: &Package) -> Result<Self, Error> {
        // Building it would replace the one that a leaseholder's tests load.
        if package.has_shared_library() {
            return Self::leased(package);
        }
        let build = numbered(package, 0);
        Ok(Self {
            target: build.join("shared"),
            build,
            _lease: None,
        })
    }

    /// Keeps other runs from building here until the file is dropped.
    pub fn lock(&self) -> Result<File, Error> {
        lock(&self.build)
    }
}

fn numbered(package: &Package, number: usize) -> PathBuf {
    let all = package.workspace_directory().join(".build");
    all.join(number.to_string())
}
