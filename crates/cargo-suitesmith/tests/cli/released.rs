//! What users stored with the first release still opens whole.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{Ran, items, suitesmith, temporary};

const FIXTURE: &str = "tests/fixtures/released";

fn run(folder: &Path, arguments: &str) -> Ran {
    Ran::of(&mut suitesmith(folder, arguments))
}

fn verdicts(report: &Value) -> Vec<[&Value; 3]> {
    let mutants = items(&report["files"]["src/lib.rs"]["mutants"]);
    Vec::from_iter(mutants.map(|it| [&it["location"], &it["replacement"], &it["status"]]))
}

#[test]
fn its_models_give_the_same_scores() {
    let models = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(FIXTURE)
        .join("models");
    let numbers = |text: &str| Vec::from_iter(text.lines().map(|it| it.parse::<f64>().unwrap()));
    for ranker in ["lambdamart", "rf-lambdamart", "listnet", "ranknet"] {
        let now = numbers(&run(&models, &format!("rank predict {ranker}.json rows.csv")).stdout);
        let then = numbers(&fs::read_to_string(models.join(format!("{ranker}.scores"))).unwrap());
        assert_eq!(now.len(), 30);
        assert!(
            now.iter().zip(&then).all(|(a, b)| (a - b).abs() < 1e-6),
            "{ranker}"
        );
    }
}

#[test]
fn its_experiment_is_reported_without_a_new_run() {
    let folder = temporary(FIXTURE);
    let results = folder.path().join("results");
    // A run belongs to its compiler, which may be another by now.
    let rustc = Command::new("rustc").arg("--version").output().unwrap();
    let rustc = String::from_utf8(rustc.stdout).unwrap();
    for entry in fs::read_dir(results.join("runs")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        fs::write(
            path,
            text.replace("rustc 1.95.0 (59807616e 2026-04-14)", rustc.trim()),
        )
        .unwrap();
    }
    let then = fs::read_to_string(results.join("runs.csv")).unwrap();
    fs::remove_file(results.join("runs.csv")).unwrap();

    let arms = "dynamosa:avm=off,msga:population=20,mcts";
    let ran = run(
        folder.path(),
        &format!("compare --algorithms {arms} --runs 2 --evaluations 40 -o results"),
    );
    assert!(
        ran.stderr.contains("0 runs, with 6 saved already"),
        "{ran:?}"
    );
    assert_eq!(fs::read_to_string(results.join("runs.csv")).unwrap(), then);
}

#[test]
fn its_settings_its_report_and_its_suite_still_serve() {
    let folder = temporary(FIXTURE);
    let folder = folder.path();
    let then: Value =
        serde_json::from_slice(&fs::read(folder.join("mutate.json")).unwrap()).unwrap();
    assert_eq!(
        verdicts(&run(folder, "mutate --json").json(0)),
        verdicts(&then)
    );
    let merged = run(folder, "mutate --json --merge mutate.json --min-score 50%").json(0);
    assert_eq!(verdicts(&merged), verdicts(&then));
    assert_eq!(run(folder, "locate --json").json(0)["formula"], "dstar");
    assert!(run(folder, "score").stdout.contains("60.0%"));

    // Its checksum still shows that nobody has edited the suite, so that needs no `--force`.
    fs::write(
        folder.join("src/lib.rs"),
        "pub fn price(grams: u16) -> u16 { grams / 2 }",
    )
    .unwrap();
    let ran = run(folder, "generate");
    assert_eq!(ran.status, 0, "{ran:?}");
    assert!(
        !fs::read_to_string(folder.join("tests/made.rs"))
            .unwrap()
            .contains("false")
    );
}
