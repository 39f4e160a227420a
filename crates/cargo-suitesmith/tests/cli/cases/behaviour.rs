//! `diff`, against a baseline in Git.

use serde_json::{Value, json};

use super::Case;
use super::suites::Generated;
use crate::support::items;

const DIFF: &str = "diff --evaluations 20000 --json";

fn committed(case: Case) -> Case {
    case.write(".gitignore", "target\nCargo.lock\n");
    case.git("init");
    case.git("add .");
    case.git("commit -m first");
    case
}

fn differences(report: &Value) -> Vec<[&str; 3]> {
    items(&report["differences"])
        .map(|it| ["function", "old", "new"].map(|field| it[field].as_str().unwrap()))
        .collect()
}

#[test]
fn each_change_gets_one_test_that_passes_before_and_fails_after() {
    let case = committed(Generated::fixture("shop"));
    let original = case.read("src/lib.rs");
    case.edit("5000;", "5001;");
    case.edit(
        "add(price.into())",
        "add(if price == 77 { 0 } else { price.into() })",
    );
    case.edit(
        "assert!(people > 0, \"nobody is there to pay\");",
        "if people == 0 { return 0; }",
    );
    case.edit("coupon(code: &str)", "coupon(code: String)");
    case.edit("pub fn place", "pub fn site");
    case.git("add src");
    let git_state = || {
        [
            case.git("status --short").stdout,
            case.git("worktree list").stdout,
            case.git("diff --cached").stdout,
        ]
    };
    let before = git_state();

    let report = case.run(DIFF).json(2);
    assert_eq!(
        differences(&report),
        [
            ["FREE_FROM", "0", "495"],
            ["Basket::add", "77", "0"],
            ["share", "panics: nobody is there to pay", "0"]
        ]
    );
    assert_eq!(
        report["differences"][0]["code"],
        "assert_eq!(shipping(5000), 0);"
    );
    assert_eq!(
        report["api"],
        json!({ "added": ["w::site"], "removed": ["w::place"], "changed": ["w::coupon"] })
    );
    assert_eq!(git_state(), before);

    let markdown = case
        .run("diff --evaluations 20000 --markdown --output tests/changed.rs")
        .stdout;
    assert!(
        markdown.contains("### `FREE_FROM` at `src/lib.rs:3`"),
        "{markdown}"
    );
    let ran = case.try_other("cargo", "test --test changed");
    assert!(ran.stdout.contains("0 passed; 3 failed"), "{ran:?}");
    case.write("src/lib.rs", &original);
    assert!(
        case.other("cargo", "test --test changed")
            .stdout
            .contains("3 passed")
    );
}

#[test]
fn hash_order_moved_lines_and_private_names_are_no_difference() {
    let case = committed(Generated::fixture("shop"));
    case.write(
        "src/lib.rs",
        &format!("\n\n{}", case.read("src/lib.rs").replace("cents", "pence")),
    );
    let report = case.run(DIFF).json(0);
    assert_eq!(
        (&report["differences"], &report["unreached"]),
        (&json!([]), &json!([]))
    );
    assert_eq!(report["edits_reached"], 4);
}

#[test]
fn a_change_that_no_test_reaches_is_no_success() {
    let case = committed(Case::library(
        "pub fn one() -> u8 { 1 }\nfn hidden(a: u8) -> bool { a > 3 }\n",
    ));
    case.edit("a > 3", "a > 4");
    let report = case.run(DIFF).json(1);
    assert_eq!(
        report["unreached"],
        json!([{ "function": "hidden", "file": "src/lib.rs", "lines": [2] }])
    );
    assert_eq!(
        differences(&case.run(&format!("{DIFF} --private")).json(2)),
        [["hidden", "true", "false"]]
    );
}

#[test]
fn a_baseline_that_is_not_there_or_does_not_build_is_named() {
    let case = committed(Case::library("pub fn one() -> u8 { \"1\" }"));
    case.edit("\"1\"", "1");
    case.run("diff --baseline-rev nowhere")
        .assert_refused("the revision `nowhere` as the baseline: Git knows no such commit");
    case.run("diff --baseline-root nowhere")
        .assert_refused("cannot use nowhere as the baseline");
    case.run("diff --baseline-version 1.x")
        .assert_refused("must be a whole version");
    case.run("diff")
        .assert_refused("the revision `HEAD` as the baseline: `w` does not build");
}
