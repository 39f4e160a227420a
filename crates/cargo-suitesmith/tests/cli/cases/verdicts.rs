//! A verdict is the one that a real edit would get, or there is none.

use super::{ADD, Case, count, mutants};

#[test]
fn what_a_mutant_leaves_in_the_copy_decides_no_other_verdict() {
    let report = Case::new("files-through-a-dependency")
        .run("mutate --json")
        .json(2);
    for (_, mutant) in mutants(&report) {
        let is_checked = mutant["description"] == "in log";
        assert_eq!(
            mutant["status"],
            if is_checked { "Killed" } else { "Survived" }
        );
    }
}

#[test]
fn code_that_the_compiler_runs_is_set_apart() {
    let ran = Case::new("only-in-a-constant").run("mutate --json");
    let report = ran.json(2);
    assert!(ran.stderr.contains("no mutant was scored"));
    assert_eq!(count(&report, "Ignored"), mutants(&report).len());
    assert_eq!(
        mutants(&report)[0].1["statusReason"],
        "its function runs at compile time"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_kill_counts_in_any_subprocess() {
    Case::new("subprocesses").assert_all_killed("mutate --operators math --file src/lib.rs");
}

#[test]
fn a_source_that_a_test_includes_is_mutated_there_too() {
    let case = Case::library("mod add;\npub use add::add;\n");
    let (code, test) = ADD.split_once('\n').unwrap();
    case.write("src/add.rs", code);
    case.write(
        "tests/t.rs",
        &format!("#[path = \"../src/add.rs\"] mod own;\nuse own::add;\n{test}"),
    );
    case.assert_all_killed("mutate");
}

#[test]
fn skip_attributes_hold_for_all_that_they_enclose() {
    let report = Case::new("skip-attributes")
        .run("mutate --list --json")
        .json(0);
    let mut functions = Vec::from_iter(mutants(&report).iter().map(|(_, it)| &it["description"]));
    functions.dedup();
    assert_eq!(functions, ["in call", "in cap"]);
    let is_sum =
        |it: &serde_json::Value| it["description"] == "in call" && it["mutatorName"] == "math";
    assert!(!mutants(&report).iter().any(|(_, it)| is_sum(it)));
}

#[test]
fn a_pattern_excludes_mutants_by_the_names_of_cargo_mutants() {
    let patterns = ["replace > with <", "replace add -> bool with true"];
    let attributes =
        patterns.map(|it| format!("#[cfg_attr(any(), mutants::exclude_re({it:?}))]\n"));
    let report = Case::library(&(attributes.concat() + ADD))
        .run("mutate --list --json")
        .json(0);
    let left = mutants(&report)
        .into_iter()
        .map(|(_, it)| it["replacement"].as_str().unwrap());
    let mut left = Vec::from_iter(left);
    left.sort_unstable();
    assert_eq!(left, ["==", ">=", "{ false }"]);
}

#[test]
fn a_test_that_fails_only_under_probes_is_told_so_and_can_be_left_out() {
    let case = Case::new("column");
    case.append(
        "src/lib.rs",
        &format!("{ADD}#[test] fn wrong() {{ assert!(add(0)); }}\n"),
    );
    let ran = case.run("mutate --only add --json");
    let excluded = &ran.json(4)["config"]["excludedTests"];
    assert_eq!(
        [&excluded[0]["reason"], &excluded[1]["reason"]],
        ["probes", "failing"]
    );
    assert!(ran.stderr.contains("fails under probes") && ran.stderr.contains("--skip-test"));
    case.assert_all_killed("mutate --only add --skip-test column --skip-test wrong");
}
