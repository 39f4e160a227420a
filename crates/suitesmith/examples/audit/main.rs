//! Checks `mutate` against Cargo and cargo-mutants, on each member of the workspaces given. It
//! works on copies, and needs Linux.
//!
//! ```text
//! audit tests FOLDER...             the same tests pass instrumented as plain
//! audit verdicts SAMPLE FOLDER...   sampled mutants, edited into the source, end as we said
//! audit workspace SAMPLE FOLDER...  the same with every member's tests and doctests
//! audit history COMMITS FOLDER...   `--incremental` agrees with a full run on each of the last commits
//! audit speed SHARDS FOLDER...      time per mutant, beside one of so many shards of cargo-mutants
//! ```

mod history;
mod speed;
mod tests;
mod verdicts;

use std::path::Path;
use std::process::{Command, ExitCode};

use suitesmith::mutate::Judges;
use suitesmith::project::{Package, PackageSelection};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<ExitCode> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["tests", ref folders @ ..] => each_member(folders, tests::check),
        ["verdicts", size, ref folders @ ..] => each_member(folders, |it| {
            verdicts::check(std::slice::from_ref(it), Judges::Own, size.parse()?)
        }),
        ["workspace", size, ref folders @ ..] => {
            each(folders, |all| verdicts::check(all, Judges::Workspace, size.parse()?))
        }
        ["history", commits, ref folders @ ..] => {
            each_member(folders, |it| history::check(it, commits.parse()?))
        }
        ["speed", shards, ref folders @ ..] => {
            each_member(folders, |it| speed::check(it, shards.parse()?))
        }
        _ => Err("usage: audit (tests | verdicts SAMPLE | workspace SAMPLE | history COMMITS | speed SHARDS) FOLDER...".into()),
    }
}

fn each_member(folders: &[&str], check: impl Fn(&Package) -> Result<bool>) -> Result<ExitCode> {
    each(folders, |members| {
        let results: Result<Vec<bool>> = members.iter().map(&check).collect();
        Ok(!results?.contains(&false))
    })
}

/// Each check prints its result, and says whether that is good.
fn each(folders: &[&str], check: impl Fn(&[Package]) -> Result<bool>) -> Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    for folder in folders {
        let copy = tempfile::tempdir()?;
        let mut cp = Command::new("cp");
        cp.arg("-r")
            .arg(Path::new(folder).join("."))
            .arg(copy.path());
        if !cp.status()?.success() {
            return Err(format!("cannot copy {folder}").into());
        }
        if copy.path().join("target").exists() {
            std::fs::remove_dir_all(copy.path().join("target"))?;
        }
        let members = Package::workspace(&PackageSelection::at(copy.path()))?;
        cargo(members.first().ok_or("there is no package")?, "fetch").output()?;
        if !check(&members)? {
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

fn cargo(package: &Package, subcommand: &str) -> Command {
    let mut command = Command::new("cargo");
    command.arg(subcommand).current_dir(package.root());
    command
}
