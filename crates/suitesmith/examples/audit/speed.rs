//! CPU time for each mutant that ran, from a cold build, with one job and without doctests.
//!
//! It times the installed `cargo suitesmith` and `cargo mutants`.

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use suitesmith::project::Package;

use crate::{Result, cargo};

const GOAL: f64 = 30.0;
/// The unit of the times in `/proc`.
const TICKS_PER_SECOND: f64 = 100.0;

pub fn check(package: &Package, shards: usize) -> Result<bool> {
    let (theirs, without_timeouts) = cargo_mutants(package, shards)?;
    let (output, seconds) =
        timed(cargo(package, "suitesmith").args(["mutate", "--jobs=1", "--json"]))?;
    let report: Value = serde_json::from_slice(&output.stdout)
        .map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())?;
    let files = report["files"].as_object().into_iter().flatten();
    let ran = files
        .flat_map(|(_, file)| list(&file["mutants"]))
        .filter(|it| {
            matches!(
                it["status"].as_str(),
                Some("Killed" | "Timeout" | "Survived")
            )
        })
        .count();
    let ours = seconds / ran as f64;
    println!(
        "{}: {ran} mutants in {seconds:.1} s, {ours:.4} s each; cargo-mutants {theirs:.2} s each; \
         {:.1} times ours, or {:.1} without its timeouts",
        package.name(),
        theirs / ours,
        without_timeouts / ours,
    );
    Ok(theirs / ours >= GOAL)
}

/// Runs a command, and gives the CPU seconds that it and all its children took.
fn timed(command: &mut Command) -> Result<(Output, f64)> {
    let children = || -> Result<f64> {
        let stat = fs::read_to_string("/proc/self/stat")?;
        // `cutime` and `cstime` of proc_pid_stat(5), counted from the end of the program's name.
        let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
        Ok(fields.skip(13).take(2).flat_map(str::parse::<f64>).sum())
    };
    let before = children()?;
    let output = command.output()?;
    Ok((output, (children()? - before) / TICKS_PER_SECOND))
}

fn list(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// Seconds for each mutant, with and without those that time out. CPU time is shared out by the
/// durations that it reports, and the shard bears only its own share of the first build.
fn cargo_mutants(package: &Package, shards: usize) -> Result<(f64, f64)> {
    let folder = tempfile::tempdir()?;
    let mut command = cargo(package, "mutants");
    command
        .args([
            "--jobs=1",
            "--jobserver-tasks=1",
            "--cargo-test-arg=--tests",
        ])
        .args([
            "--sharding=round-robin",
            &format!("--shard=0/{shards}"),
            "--output",
        ])
        .arg(folder.path());
    let (output, cpu) = timed(&mut command)?;
    let Ok(outcomes) = fs::read(folder.path().join("mutants.out/outcomes.json")) else {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    };
    let outcomes: Value = serde_json::from_slice(&outcomes)?;
    let duration = |outcome: &Value| -> f64 {
        let phases = list(&outcome["phase_results"]);
        phases.filter_map(|it| it["duration"].as_f64()).sum()
    };
    let wall: f64 = list(&outcomes["outcomes"]).map(duration).sum();
    let (mut ended, mut timed_out) = ((0.0, 0.0), (0.0, 0.0));
    for outcome in list(&outcomes["outcomes"]) {
        let seconds = cpu * duration(outcome) / wall;
        match outcome["summary"].as_str() {
            _ if outcome["scenario"] == "Baseline" => ended.0 += seconds / shards as f64,
            Some("Unviable") => ended.0 += seconds,
            Some("Timeout") => timed_out = (timed_out.0 + seconds, timed_out.1 + 1.0),
            _ => ended = (ended.0 + seconds, ended.1 + 1.0),
        }
    }
    Ok((
        (ended.0 + timed_out.0) / (ended.1 + timed_out.1),
        ended.0 / ended.1,
    ))
}
