//! A published version, which Cargo fetches as the dependency of an empty package.

use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::Metadata;
use cargo_metadata::semver::Version;

use super::{detach, fill};
use crate::cargo::{Package, PackageSelection, cargo};
use crate::error::{Doing, Error};
use crate::files::write_atomically;

/// Gives the root of a copy.
pub(super) fn download(package: &Package, version: &str, folder: &Path) -> Result<PathBuf, Error> {
    let version: Version = version
        .trim()
        .trim_start_matches(['v', '='])
        .parse()
        .map_err(|_| Error::Manifest("it must be a whole version, such as 1.2.0".to_owned()))?;
    let copy = folder.join(version.to_string());
    fill(&copy, |copy| {
        copy_tree(&unpacked(package, &version, folder)?, copy)?;
        detach(package, copy)
    })?;
    Ok(copy)
}

/// Where Cargo keeps its sources.
fn unpacked(package: &Package, version: &Version, folder: &Path) -> Result<PathBuf, Error> {
    let scratch = tempfile::tempdir_in(folder).doing("write in", folder)?;
    let (name, manifest) = (package.name(), scratch.path().join("Cargo.toml"));
    // A package that is published to one registry of its own comes from there.
    let registry = match package.metadata.publish.as_deref() {
        Some([only]) if only != "crates-io" => format!(", registry = {only:?}"),
        _ => String::new(),
    };
    let dependency =
        format!("{name} = {{ version = '={version}', default-features = false{registry} }}");
    write_atomically(
        &manifest,
        format!(
            "[package]\nname = 'suitesmith-baseline'\n[workspace]\n[dependencies]\n{dependency}\n"
        ),
    )?;
    write_atomically(&scratch.path().join("src/lib.rs"), "")?;

    let selection = PackageSelection {
        locked: false,
        ..package.selection.clone()
    };
    let mut command = cargo(&selection, "metadata");
    command
        .args(["--quiet", "--format-version=1", "--manifest-path"])
        .arg(&manifest);
    let output = command.output().doing("run", "cargo")?;
    let said = || {
        Error::Manifest(
            String::from_utf8_lossy(&output.stderr)
                .trim()
                .replacen("error: ", "", 1),
        )
    };
    let metadata: Metadata = serde_json::from_slice(&output.stdout).map_err(|_| said())?;
    let mut packages = metadata
        .packages
        .iter()
        .filter(|it| it.name == name && it.version.cmp_precedence(version).is_eq());
    let root = packages.find_map(|it| it.manifest_path.parent());
    root.map(PathBuf::from).ok_or_else(said)
}

fn copy_tree(from: &Path, to: &Path) -> Result<(), Error> {
    fs::create_dir_all(to).doing("create", to)?;
    for entry in fs::read_dir(from).doing("read", from)? {
        let entry = entry.doing("read", from)?;
        let (source, copy) = (entry.path(), to.join(entry.file_name()));
        if source.is_dir() {
            copy_tree(&source, &copy)?;
        } else {
            fs::copy(&source, &copy).doing("write", &copy)?;
        }
    }
    Ok(())
}
