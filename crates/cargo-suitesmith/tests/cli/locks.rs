//! The solver and `rank generators`, on the crate in `fixtures/locks`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Ran, suitesmith, temporary};

struct Locks(TempDir);

impl Locks {
    fn new() -> Self {
        Self(temporary("tests/fixtures/locks"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        suitesmith(self.0.path(), arguments)
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        Ran::of(self.command(arguments).arg("--json")).json(0)
    }
}

/// The value of `field` for each generator of the one function, best first.
fn column(report: &Value, field: &str) -> Value {
    let places = report["functions"][0]["ranking"].as_array().unwrap();
    places
        .iter()
        .map(|place| place.pointer(field).unwrap().clone())
        .collect()
}

#[test]
fn without_z3_the_solver_says_how_to_install_it() {
    let locks = Locks::new();
    for arguments in [
        "generate --algorithm symbolic",
        "generate --solve",
        "rank generators --generators pso,symbolic-mcdc",
    ] {
        let toolchain = PathBuf::from(env!("CARGO"));
        Ran::of(
            locks
                .command(arguments)
                .env("PATH", toolchain.parent().unwrap()),
        )
        .assert_refused("apt install z3");
    }
}

#[test]
fn what_cannot_be_ranked_is_refused_before_any_build() {
    let locks = Locks::new();
    for (arguments, words) in [
        ("--generators pso", "at least two"),
        ("--generators pso,PSO", "`pso` is named twice"),
        ("--columns mcdc,MC/DC", "`mcdc` is named twice"),
        ("--generators klee", "symbolic-mcdc"),
        ("--suite written", "such as fuzzed=90s"),
        ("--columns speed", "unknown feature `speed`"),
    ] {
        Ran::of(&mut locks.command(&format!("rank generators {arguments}"))).assert_refused(words);
    }
}

#[test]
fn relabelled_rows_teach_a_model_another_order() {
    let locks = Locks::new();
    let run = "rank generators --only admit --generators random --suite written=1h --evaluations 300 --output out";
    let report = locks.json(&format!("{run} --columns condition,mcdc,tests,mutation"));
    assert_eq!(
        column(&report, "/generator"),
        json!(["random", "suite written"])
    );
    let written = &report["functions"][0]["ranking"][1];
    assert_eq!(
        (&written["tests"], &written["seconds"]),
        (&json!(2), &json!(3600.0))
    );
    // The two tests take both outcomes for the age, and one for each of the others.
    assert!((written["features"]["condition"].as_f64().unwrap() - 4.0 / 6.0).abs() < 1e-6);
    assert!(column(&report, "/features/mutation")[0].as_f64().unwrap() > 0.5);
    assert!(
        written["reason"]
            .as_str()
            .unwrap()
            .contains("worse in condition")
    );
    assert!(
        fs::read_to_string(locks.path("out/generators.html"))
            .unwrap()
            .contains("suite written")
    );

    let rows = fs::read_to_string(locks.path("out/generators.csv")).unwrap();
    fs::write(
        locks.path("mine.csv"),
        rows.replace("suite written,0", "suite written,3"),
    )
    .unwrap();
    locks
        .json("rank train mine.csv --ranker listnet --columns tests,condition --output model.json");
    let report = locks.json(&format!("{run} --model model.json"));
    assert_eq!(
        column(&report, "/generator"),
        json!(["suite written", "random"])
    );
    assert_eq!(column(&report, "/label"), json!([0.0, 1.0]));
}

mod solver {
    use super::*;

    fn missed_branches(report: &Value) -> u64 {
        let branches = &report["coverage"]["branches"];
        branches["total"].as_u64().unwrap() - branches["covered"].as_u64().unwrap()
    }

    #[test]
    #[ignore = "needs z3"]
    fn the_solver_opens_locks_that_the_search_cannot() {
        let locks = Locks::new();
        let report = locks.json("generate --algorithm symbolic");
        assert_eq!(missed_branches(&report), 0);
        assert!(
            report["findings"][0]["message"]
                .as_str()
                .unwrap()
                .contains("index out of bounds")
        );
        assert_eq!(
            (&report["solver"]["inside"], &report["solver"]["functions"]),
            (&json!(4), &json!(5))
        );
        assert_eq!(
            report["solver"]["obstacles"],
            json!([{"file": "src/lib.rs", "line": 29, "reason": "floating point"}])
        );

        let search = "generate --only unlock --evaluations 8000";
        assert_eq!(
            missed_branches(&locks.json(search)),
            missed_branches(&locks.json(&format!("{search} --solve"))) + 1
        );
    }

    #[test]
    #[ignore = "needs z3"]
    fn symbolic_mcdc_shows_three_conditions_with_four_tests() {
        let report = Locks::new().json(
            "rank generators --only admit --generators symbolic,symbolic-mcdc --columns mcdc",
        );
        let places = report["functions"][0]["ranking"].as_array().unwrap();
        let own = places
            .iter()
            .find(|it| it["generator"] == "symbolic-mcdc")
            .unwrap();
        assert_eq!(
            (&own["features"]["mcdc"], &own["tests"]),
            (&json!(1.0), &json!(4))
        );
    }
}
