//! `compare`, on a copy of the sample crate.

use std::fs;

use serde_json::Value;
use suitesmith::compare::{Arm, Experiment, Library};
use suitesmith::core::trace::Trace;
use suitesmith::core::{Criterion, Evaluation, GoalId};
use suitesmith::project::{Package, PackageSelection};
use suitesmith::search::algorithms::Avm;
use suitesmith::search::{AlgorithmKind, Budget};
use tempfile::TempDir;

use crate::support::{Ran, suitesmith, temporary};

fn sample() -> TempDir {
    temporary("sample")
}

fn compare(folder: &TempDir, arguments: &str) -> Ran {
    Ran::of(&mut suitesmith(
        folder.path(),
        &format!("compare --json {arguments}"),
    ))
}

fn mean(arm: &Value, measure: &str) -> f64 {
    arm["measures"][measure]["mean"].as_f64().unwrap()
}

#[test]
fn every_algorithm_covers_a_real_crate_and_shards_make_one_report() {
    let sample = sample();
    let arms = Vec::from_iter(AlgorithmKind::ALL.iter().map(|kind| kind.name())).join(",");
    let command = format!("--algorithms {arms} --runs 2 --evaluations 300 --output out");
    let half = compare(&sample, &format!("{command} --shard 1/2")).json(0);
    assert_eq!(half["missing"], AlgorithmKind::ALL.len());
    assert!(!sample.path().join("out/report.html").exists());

    let whole = compare(&sample, &format!("{command} --shard 0/2 .")).json(0);
    for (position, kind) in AlgorithmKind::ALL.iter().enumerate() {
        let arm = &whole["algorithms"][position];
        assert!(arm["name"] == kind.name() && arm["runs"] == 2, "{arm}");
        assert!(
            mean(arm, "line_coverage") > 0.3 && mean(arm, "evaluations") == 300.0,
            "{arm}"
        );
    }
    let runs = fs::read_to_string(sample.path().join("out/runs.csv")).unwrap();
    assert_eq!(runs.lines().count(), 1 + 2 * AlgorithmKind::ALL.len());
    assert!(sample.path().join("out/report.html").exists());
    assert_eq!(compare(&sample, &command).json(0), whole);

    compare(&sample, &command.replace("300", "301")).assert_refused("`budget.evaluations` was 300");
    fs::write(sample.path().join("src/lib.rs"), "pub fn other() {}").unwrap();
    compare(&sample, &command).assert_refused("`problems.quota.settings.package.sources` was");
}

#[test]
fn seeding_finds_the_units_and_so_kills_more_mutants() {
    let arms = "--algorithms random,random:seeding=off --runs 3 --evaluations 2000";
    let report = compare(
        &sample(),
        &format!("{arms} --only Size --mutation-score -o out"),
    )
    .json(0);
    for measure in ["branch_coverage", "mutation_score"] {
        let [seeded, unseeded] = [0, 1].map(|arm| mean(&report["algorithms"][arm], measure));
        assert!(
            seeded > unseeded && unseeded > 0.0,
            "{measure}: {seeded} {unseeded}"
        );
    }
}

#[test]
fn a_bad_arm_is_refused_before_anything_is_built() {
    let sample = sample();
    compare(&sample, "--algorithms mosa,pso:inertia=2 -o out")
        .assert_refused("in the arm `pso:inertia=2`: `inertia` must be from 0 to 1");
    assert!(!sample.path().join("target").exists() && !sample.path().join("out").exists());
}

/// Goal n asks for a test that reaches more than 10ⁿ sites. The sample has too few for the last.
struct Broad;

impl Criterion for Broad {
    fn name(&self) -> &str {
        "broad"
    }

    fn count(&self) -> usize {
        4
    }

    fn describe(&self, goal: GoalId) -> String {
        format!("more than {} sites", 10_u32.pow(goal))
    }

    fn judge(&mut self, trace: &Trace, evaluation: &mut Evaluation) {
        let reached = |&goal: &GoalId| trace.hits.len() > 10_usize.pow(goal);
        evaluation.covered.extend((0..4).filter(reached));
    }
}

#[test]
fn the_library_call_takes_a_strangers_algorithm_and_criterion() {
    let sample = sample();
    let package = Package::open(&PackageSelection::at(sample.path())).unwrap();
    let report = Experiment::new(Budget::evaluations(300))
        .runs(1)
        .arm(Arm::new("local search", Avm::default))
        .problem(
            Library::new(package)
                .criteria(&[])
                .criterion("broad", |_| Broad),
        )
        .run()
        .unwrap();
    assert_eq!(report.overall.algorithms[0].coverage, Some(0.5));
}
