//! Another version of a package, to compare it with.

mod git;
mod registry;

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use crate::cargo::{Package, PackageSelection};
use crate::error::{Doing, Error};
use crate::files::{lock, symlink};

/// Where the other version of a package comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Baseline {
    /// A revision of its Git repository.
    Revision(String),
    /// A version in the registry.
    Version(String),
    /// A folder that holds it or its workspace, or that folder's `Cargo.toml`.
    Root(PathBuf),
}

impl Default for Baseline {
    fn default() -> Self {
        Self::Revision("HEAD".to_owned())
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Revision(revision) => write!(formatter, "the revision `{revision}`"),
            Self::Version(version) => write!(formatter, "version {version}"),
            Self::Root(root) => write!(formatter, "{}", root.display()),
        }
    }
}

impl Baseline {
    /// The other version of `package`, with those of its features that it has. Its sources, unless
    /// they are in a folder already, and its builds go under the package's [directory](Package::directory).
    pub fn open(&self, package: &Package) -> Result<Package, Error> {
        self.fetch(package).map_err(|error| self.blame(&error))
    }

    /// The error, as one of the baseline's.
    pub fn blame(&self, error: &Error) -> Error {
        let cause = std::error::Error::source(error).map(|it| format!(": {it}"));
        Error::Baseline {
            baseline: self.to_string(),
            reason: format!("{error}{}", cause.unwrap_or_default()),
        }
    }

    fn fetch(&self, package: &Package) -> Result<Package, Error> {
        let folder = package.directory().join("baseline");
        let _lock = lock(&folder)?;
        let root = match self {
            Self::Revision(revision) => git::export(package, revision, &folder)?,
            Self::Version(version) => registry::download(package, version, &folder)?,
            Self::Root(root) => root.canonicalize().doing("read", root)?,
        };
        let mut baseline = member(package, &root, matches!(self, Self::Root(_)))?;
        baseline.selection.features = package.features_shared_with(&baseline);
        // The two have one name, and so would share their folders.
        baseline.target_directory = folder.join("target");
        baseline.build_directory = folder.join("target");
        let tools = |it: &Package| it.target_directory.join("suitesmith").join(".tools");
        for folder in [tools(package), baseline.directory()] {
            fs::create_dir_all(&folder).doing("create", &folder)?;
        }
        if fs::symlink_metadata(tools(&baseline)).is_err() {
            symlink(Path::new("../../../../.tools"), &tools(&baseline))
                .doing("write", tools(&baseline))?;
        }
        Ok(baseline)
    }
}

/// The member of that name. In a folder that the user `has_chosen`, the only one may have another.
fn member(package: &Package, root: &Path, has_chosen: bool) -> Result<Package, Error> {
    let selection = PackageSelection {
        manifest_path: PackageSelection::at(root).manifest_path,
        package: Some(package.name().to_owned()),
        locked: false,
        ..package.selection.clone()
    };
    match Package::open(&selection) {
        Err(Error::UnknownPackage { members, .. }) if has_chosen && members.len() == 1 => {
            Package::open(&PackageSelection {
                package: None,
                ..selection
            })
        }
        result => result,
    }
}

/// Fills a folder once, and in one step.
fn fill(folder: &Path, write: impl FnOnce(&Path) -> Result<(), Error>) -> Result<(), Error> {
    if folder.exists() {
        return Ok(());
    }
    let parent = folder.parent().unwrap_or(folder);
    let unfinished = tempfile::tempdir_in(parent).doing("write in", parent)?;
    write(unfinished.path())?;
    fs::rename(unfinished.keep(), folder).doing("write", folder)
}

/// Makes a copy its own workspace, though it lies inside the user's. If it has no lock file it gets
/// the user's, so that the two differ in no dependency by chance.
fn detach(package: &Package, root: &Path) -> Result<(), Error> {
    let manifest = root.join("Cargo.toml");
    let text = fs::read_to_string(&manifest)
        .map_err(|_| Error::Manifest("it has no such package".to_owned()))?;
    if !text
        .lines()
        .any(|it| it.trim_start().starts_with("[workspace"))
    {
        fs::write(&manifest, text + "\n[workspace]\n").doing("write", &manifest)?;
    }
    let [own, copy] = [&package.workspace_root, root].map(|it| it.join("Cargo.lock"));
    if own.exists() && !copy.exists() {
        fs::copy(&own, &copy).doing("write", &copy)?;
    }
    Ok(())
}
