//! A revision's files. The repository's index, worktrees and references stay as they are.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{detach, fill};
use crate::cargo::Package;
use crate::error::{Doing, Error};

/// How `git ls-tree` starts the line of a submodule.
const SUBMODULE: &str = "160000 commit ";

/// Gives the root of the workspace in the copy.
pub(super) fn export(package: &Package, revision: &str, folder: &Path) -> Result<PathBuf, Error> {
    let ask = |arguments: &[&str]| output(git(package.root()).arg("rev-parse").args(arguments));
    let top = PathBuf::from(ask(&["--show-toplevel"])?);
    let commit = ask(&[
        "--verify",
        "--quiet",
        "--end-of-options",
        &format!("{revision}^{{commit}}"),
    ])
    .map_err(|_| {
        Error::Manifest("Git knows no such commit; a shallow clone may lack it".to_owned())
    })?;
    let workspace = package
        .workspace_root
        .canonicalize()
        .doing("read", &package.workspace_root)?;
    let inner = workspace.strip_prefix(&top).unwrap_or(Path::new(""));
    let copy = folder.join(&commit);
    fill(&copy, |copy| {
        check_out(&top, &commit, copy)?;
        detach(package, &copy.join(inner))
    })?;
    Ok(copy.join(inner))
}

/// `git archive` would leave out what is marked `export-ignore`.
fn check_out(repository: &Path, commit: &str, copy: &Path) -> Result<(), Error> {
    let scratch = tempfile::tempdir().doing("write in", std::env::temp_dir())?;
    let with_own_index = || {
        let mut command = git(repository);
        command.env("GIT_INDEX_FILE", scratch.path().join("index"));
        command.args([
            "-c",
            "core.splitIndex=false",
            "-c",
            "core.sparseCheckout=false",
        ]);
        command.args([
            "-c",
            "core.fsmonitor=false",
            "-c",
            "core.hooksPath=/dev/null",
        ]);
        command
    };
    output(with_own_index().args(["read-tree", "--no-recurse-submodules", commit]))?;
    output(
        with_own_index()
            .args(["checkout-index", "--all"])
            .arg(format!("--prefix={}/", copy.display())),
    )?;

    let entries = output(git(repository).args(["ls-tree", "-r", "-z", commit]))?;
    let submodules = entries
        .split('\0')
        .filter_map(|it| it.strip_prefix(SUBMODULE)?.split_once('\t'));
    // One that is not checked out now is not needed to build.
    for (commit, path) in submodules.filter(|(_, path)| repository.join(path).join(".git").exists())
    {
        check_out(&repository.join(path), commit, &copy.join(path))?;
    }
    Ok(())
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).stdin(Stdio::null());
    // A hook has these set for another folder.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    command
}

fn output(command: &mut Command) -> Result<String, Error> {
    let output = command.output().doing("run", "git")?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
    match output.status.success() {
        true => Ok(text(&output.stdout)),
        false => Err(Error::Manifest(text(&output.stderr).replace("fatal: ", ""))),
    }
}
