//! A binary package whose tests misbehave. They share files, so the jobs take turns.

use serde_json::{Value, json};

use super::{WORKSPACE, items, line, mutants, read, run};

#[test]
fn tests_that_misbehave_are_named_and_the_others_work() {
    mutate();
    locate();
    metallaxis();
}

fn reasons(excluded: &Value) -> Value {
    let pair = |it: &Value| {
        (
            it["name"].as_str().unwrap().to_owned(),
            it["reason"].clone(),
        )
    };
    items(excluded).map(pair).collect()
}

fn mutate() {
    let ran = run("mutate --workspace --exclude lib.rs --unconfined --json");
    assert!(
        ran.stderr
            .contains("Skipping `derive` is a procedural macro")
    );
    let report = &ran.json(4)["packages"][1];
    let expected = json!({
        "custom": "custom_harness",
        "tests::crashes": "failing",
        "tests::flaky": "flaky",
        "tests::hangs": "failing",
        "tests::ignored": "ignored",
        "tests::second_is_larger": "failing",
    });
    assert_eq!(reasons(&report["config"]["excludedTests"]), expected);

    for (number, status) in [
        (8, "Killed"),      // by a subprocess
        (12, "Killed"),     // in a thread
        (16, "Killed"),     // through a file
        (24, "NoCoverage"), // but for a failing test
        (36, "NoCoverage"), // but for a flaky one
    ] {
        let mut found = mutants(report);
        found.retain(|it| line(it) == number);
        assert!(
            !found.is_empty() && found.iter().all(|it| it["status"] == status),
            "{found:?}"
        );
    }
    assert!(!WORKSPACE.join("rough/saved.txt").exists());
}

fn locate() {
    // A test that passes is not run again here, so the flaky one must fail first.
    std::fs::create_dir_all(WORKSPACE.join("target/mark")).unwrap();
    let report = run("locate -p rough --json -o target/rough").json(0);
    assert_eq!(report["formula"], "op2");
    assert_eq!(items(&report["failures"]).count(), 3);
    assert_eq!(reasons(&report["excluded"])["tests::flaky"], "flaky");
    // The wrong value, the crash and the hang each have one statement to themselves.
    let top = items(&report["ranking"])
        .take(4)
        .map(|it| [&it["line"], &it["rank"]]);
    assert_eq!(
        json!(Vec::from_iter(top)),
        json!([[24, 3], [28, 3], [32, 3], [20, 5]])
    );

    // The copy of the fixture may lie inside a repository.
    let mut sarif: Value = serde_json::from_str(&read("target/rough/locate.sarif")).unwrap();
    let place = sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"].take();
    assert!(
        place["artifactLocation"]["uri"]
            .as_str()
            .unwrap()
            .ends_with("src/main.rs")
    );
    assert_eq!(
        place["region"],
        json!({ "startLine": 24, "startColumn": 5, "endLine": 24, "endColumn": 10 })
    );
    assert!(read("target/rough/locate.html").contains(r#"id="f0-24" class="heat""#));
}

fn metallaxis() {
    let report = run("locate -p rough --formula metallaxis --unconfined --json").json(0);
    let score = |line: u32| {
        items(&report["ranking"])
            .find(|it| it["line"] == line)
            .unwrap()["score"]
            .as_f64()
    };
    // Of three failing tests, a mutant of `b - 1` changes one, and breaks no other test.
    assert_eq!(score(24), Some((1.0f64 / 3.0).sqrt()));
    assert_eq!(score(21), Some(0.0));
}
