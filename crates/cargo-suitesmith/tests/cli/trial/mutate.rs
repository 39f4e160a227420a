use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use serde_json::Value;

use super::{WORKSPACE, assert_source_stays_text, line, mutants, read, run, run_in};

/// The source with a mutant's edit, made from the report alone.
fn edited(source: &str, mutant: &Value) -> String {
    let offset = |end: &str| {
        let [line, column] =
            ["line", "column"].map(|it| mutant["location"][end][it].as_u64().unwrap());
        let above = source.split_inclusive('\n').take(line as usize - 1);
        above.map(|line| line.chars().count()).sum::<usize>() + column as usize - 1
    };
    let mut characters: Vec<_> = source.chars().collect();
    let replacement = mutant["replacement"].as_str().unwrap().chars();
    characters.splice(offset("start")..offset("end"), replacement);
    characters.into_iter().collect()
}

#[test]
fn each_verdict_is_that_of_the_edited_source() {
    let report = run("mutate -p paper --test written --json -o target/verdicts").json(2);
    let source = report["files"]["src/lib.rs"]["source"].as_str().unwrap();
    let mut mutants = mutants(&report);
    let statuses = BTreeSet::from_iter(mutants.iter().map(|it| it["status"].as_str().unwrap()));
    assert_eq!(
        Vec::from_iter(statuses),
        ["Killed", "NoCoverage", "Survived", "Timeout"]
    );

    // An endless one would hang the tests of all the others.
    mutants.retain(|it| it["status"] != "Timeout");
    let tests = read("paper/tests/written.rs");
    let module = |mutant: &&Value| {
        let (id, source) = (mutant["id"].as_str().unwrap(), edited(source, mutant));
        format!("mod m{id} {{ mod paper {{\n{source}}}\n{tests}}}\n")
    };
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("all.rs"),
        String::from_iter(mutants.iter().map(module)),
    )
    .unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["--test", "--edition=2024", "--cap-lints=allow", "all.rs"]);
    assert!(rustc.current_dir(&folder).status().unwrap().success());
    let output = Command::new(folder.path().join("all")).output().unwrap();
    let output = String::from_utf8(output.stdout).unwrap();
    for mutant in mutants {
        let start = format!("test m{}::", mutant["id"].as_str().unwrap());
        let results = Vec::from_iter(output.lines().filter(|it| it.starts_with(&start)));
        assert_eq!(results.len(), 4);
        let failed = results.iter().any(|it| it.ends_with("FAILED"));
        assert_eq!(failed, mutant["status"] == "Killed", "{mutant}");
    }
    assert_source_stays_text(&read("target/verdicts/mutate.html"));
}

#[test]
fn survivors_are_diffs_and_the_gate_can_be_lowered() {
    let fee = "mutate -p paper --test written --only ^fee$";
    let strict = run(fee);
    assert_eq!(strict.status, 2);
    assert!(
        strict
            .stdout
            .contains("    - if age < 18 {\n    + if age <= 18 {\n")
    );
    assert!(strict.stdout.contains("88.9% of 9 mutants"));
    assert_eq!(run(&format!("{fee} --min-score 88%")).status, 0);
    assert_eq!(run(&format!("{fee} --min-score 0.89")).status, 2);
}

#[test]
fn doctests_kill_only_when_asked() {
    let without = run("mutate -p paper --only negated --json");
    assert!(
        mutants(&without.json(2))
            .iter()
            .all(|it| it["status"] == "NoCoverage")
    );
    assert!(without.stderr.contains("doctests, not run"));
    let with = run("mutate -p paper --only negated --doctests --json").json(0);
    assert_eq!(
        Vec::from_iter(mutants(&with).iter().map(|it| &it["status"])),
        ["Killed"; 4]
    );
}

#[test]
fn filters_choose_mutants() {
    let list = |flags: &str| -> Vec<Value> {
        let report = run(&format!("mutate -p paper --json --list{flags}")).json(0);
        mutants(&report).into_iter().cloned().collect()
    };
    let all = list("");
    // Below that is code that is skipped or configured out.
    assert_eq!(all.iter().map(line).max(), Some(26));
    let odd = Vec::from_iter(all.iter().skip(1).step_by(2).cloned());
    assert_eq!(list(" --shard 1/2"), odd);
    assert_eq!(
        Vec::from_iter(list(" --operators Logical,shifts").iter().map(line)),
        [11]
    );
    assert!(list(" --exclude lib.rs").is_empty());

    let diff = "--- a/paper/src/lib.rs\r\n+++ b/paper/src/lib.rs  \r\n@@ -5,3 +5,3 @@\r\n     \
                if age < 18 {\r\n-        fee = 0;\r\n+        fee /= 2;\r\n     }\r\n";
    fs::write(WORKSPACE.join("target/good.diff"), diff).unwrap();
    // The function's whole body takes in the line too.
    let changed = list(" --in-diff target/good.diff");
    assert_eq!(Vec::from_iter(changed.iter().map(line)), [3, 3, 6, 6]);
    fs::write(
        WORKSPACE.join("target/stale.diff"),
        diff.replace("2;", "3;"),
    )
    .unwrap();
    run("mutate -p paper --list --in-diff target/stale.diff").assert_refused("src/lib.rs:6");
}

#[test]
fn bad_requests_are_refused() {
    run("mutate -p derive").assert_refused("procedural macro");
    run("mutate -p paper --test writen").assert_refused("it has suitesmith, written");
    run("mutate -p paper --operators maths").assert_refused("unknown mutation operator");
    run("mutate -p paper --shard 2/2").assert_refused("counts from 0");
    run("mutate -p paper --in-diff Cargo.toml").assert_refused("not a unified diff");
}

#[test]
fn a_misspelt_setting_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    for (job, setting, words) in [
        ("mutate", "min_score = 80", "unknown field `min_score`"),
        ("mutate", "min-score = 180", "no score"),
        ("mutate", "in-diff = 'a'", "unknown field `in-diff`"),
        ("locate", "formula = 'ochai'", "unknown formula"),
        ("score", "tests = ['a']", "unknown field `tests`"),
    ] {
        let manifest = format!(
            "[package]\nname = 'a'\n[lib]\npath = 'a.rs'\n\
             [package.metadata.suitesmith.{job}]\n{setting}\n"
        );
        fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
        run_in(folder.path(), job).assert_refused(words);
    }
}
