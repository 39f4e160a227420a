//! On each of a repository's last commits, the installed `cargo suitesmith` gives the same verdicts
//! with `--incremental` as without.

use std::process::Command;

use serde_json::Value;
use suitesmith::project::Package;

use crate::{Result, cargo};

pub fn check(package: &Package, commits: usize) -> Result<bool> {
    let git = |arguments: &[&str]| -> Result<String> {
        let output = Command::new("git")
            .args(arguments)
            .current_dir(package.root())
            .output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        Ok(String::from_utf8(output.stdout)?)
    };
    // The first only fills the state.
    let count = format!("--max-count={}", commits + 1);
    let log = git(&["rev-list", "--first-parent", "--reverse", &count, "HEAD"])?;
    let (mut total, mut kept, mut differing) = (0, 0, 0);
    for (number, commit) in log.lines().enumerate() {
        git(&["checkout", "--force", commit])?;
        let incremental = mutate(package, &["--incremental"])?;
        if number == 0 {
            continue;
        }
        let (ours, full) = (verdicts(&incremental), verdicts(&mutate(package, &[])?));
        let wrong = Vec::from_iter(ours.iter().zip(&full).filter(|(a, b)| a != b));
        let own_kept = incremental["config"]["kept"].as_array().map_or(0, Vec::len);
        println!("  {commit:.8}: {own_kept} of {} kept {wrong:?}", full.len());
        total += full.len();
        kept += own_kept;
        differing += wrong.len() + ours.len().abs_diff(full.len());
    }
    println!(
        "{}: {kept} of {total} verdicts kept, {differing} differ",
        package.name()
    );
    Ok(differing == 0 && total > 0)
}

fn mutate(package: &Package, flags: &[&str]) -> Result<Value> {
    let output = cargo(package, "suitesmith")
        .args(["mutate", "--json"])
        .args(flags)
        .output()?;
    serde_json::from_slice(&output.stdout)
        .map_err(|_| String::from_utf8_lossy(&output.stderr).into())
}

fn verdicts(report: &Value) -> Vec<String> {
    let files = report["files"].as_object().into_iter().flatten();
    let mutants = files.flat_map(|(_, file)| file["mutants"].as_array().into_iter().flatten());
    mutants
        .map(|it| format!("{} {}", it["id"], it["status"]))
        .collect()
}
