//! A folder that looks like `/`, but in which some files have another text.
//!
//! It is all links to the real files, but for the folders on the way to a Rust file. rustc runs
//! inside it, so `mod`, `#[path]` and `include_str!` find what they did, and `file!()` says what it
//! did.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::TempDir;

use super::Package;
use super::orders::{Key, Orders};
use crate::error::{Doing, Error};
use crate::files::symlink;
use crate::paths::mirrored;

#[derive(Debug)]
pub(crate) struct Overlay {
    folder: TempDir,
    /// The real path of the workspace.
    workspace: PathBuf,
    /// Where each file with another text lies.
    files: Vec<PathBuf>,
}

impl Overlay {
    /// `files` are the paths by which rustc reaches the files that are to be [written](Self::write).
    pub fn new(package: &Package, files: &[PathBuf], others: &[PathBuf]) -> Result<Self, Error> {
        let folder = tempfile::tempdir().doing("write in", env::temp_dir())?;
        let real = |path: &PathBuf| path.canonicalize().doing("read", path);
        let swapped: Vec<PathBuf> = files.iter().map(real).collect::<Result<_, _>>()?;
        let workspace = real(&package.workspace_root)?;

        // From a link, `..` would lead out of the overlay. Tests may come to a source that way.
        let mut rust = [files, others, &swapped].concat();
        package
            .rust_files(package.root(), &mut rust)
            .doing("read", package.root())?;
        let ways = BTreeSet::from_iter(rust.iter().flat_map(|it| it.ancestors().skip(1)));
        let ways = Vec::from_iter(ways.iter().filter_map(|it| it.canonicalize().ok()));
        let folders = ways
            .iter()
            .chain([&workspace])
            .flat_map(|it| it.ancestors());
        let folders = BTreeSet::from_iter(folders);

        let own = BTreeSet::from_iter(swapped.iter().map(PathBuf::as_path));
        for real in &folders {
            let inside = mirrored(folder.path(), real);
            fs::create_dir_all(&inside).doing("create", &inside)?;
            // What we may not list, rustc has not found by this way.
            for entry in fs::read_dir(real).into_iter().flatten().flatten() {
                let path = entry.path();
                if !folders.contains(&*path) && !own.contains(&*path) {
                    link(folder.path(), &entry)?;
                }
            }
        }
        Ok(Self {
            files: swapped
                .iter()
                .map(|it| mirrored(folder.path(), it))
                .collect(),
            workspace,
            folder,
        })
    }

    pub fn write(&self, texts: &[String]) -> Result<(), Error> {
        for (file, text) in self.files.iter().zip(texts) {
            fs::write(file, text).doing("write", file)?;
        }
        Ok(())
    }

    /// Has the guest be the crate itself, as this shows it.
    pub(super) fn host_guest(&self, orders: &mut Orders) {
        orders.add(Key::GuestOverlay, self.root().display());
        orders.add(Key::Workspace, self.workspace.display());
    }

    /// Where the files with another text lie.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn workspace(&self) -> &Path {
        &self.workspace
    }
}

/// A link of the user's stays within the overlay, since it may lead to a swapped file.
fn link(root: &Path, entry: &fs::DirEntry) -> Result<(), Error> {
    let path = entry.path();
    let is_link = entry.file_type().is_ok_and(|it| it.is_symlink());
    let target = match is_link.then(|| path.canonicalize()) {
        Some(Ok(real)) => mirrored(root, &real),
        _ => path.clone(),
    };
    let inside = mirrored(root, &path);
    symlink(&target, &inside).doing("create", &inside)
}
