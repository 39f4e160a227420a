//! Shards, accepted survivors, annotations, suggestions and cargo-mutants' settings.

use serde_json::Value;

use super::{Case, mutants, verdicts};
use crate::support::items;

/// Only `<=` for `<` survives.
const FEE: &str = "pub fn fee(age: u8) -> u8 {\n    if age < 18 { 5 } else { 9 }\n}\n\
                   #[test] fn t() { assert_eq!((fee(3), fee(40)), (5, 9)); }\n";

#[test]
fn shards_merge_into_the_whole_run() {
    let case = Case::library(FEE);
    let whole = case.run("mutate --json").json(2);
    for shard in 0..3 {
        case.run(&format!("mutate --shard {shard}/3 -o shards/{shard}"));
    }
    let merged = case.run("mutate --merge shards --json").json(2);
    assert_eq!(merged, whole);
    assert_eq!(case.run("mutate --merge shards --min-score 80%").status, 0);
    case.run("mutate --merge shards/0 shards/2/mutate.json")
        .assert_refused("shard 1/3 is missing");
    case.run("mutate --merge shards shards/0")
        .assert_refused("shard 0/3 comes twice");
    case.run("mutate --merge Cargo.toml")
        .assert_refused("no report of `mutate`");
    case.write(
        "shards/0/mutate.json",
        &case
            .read("shards/0/mutate.json")
            .replace("Killed", "Pending"),
    );
    case.run("mutate --merge shards --min-score 0")
        .assert_refused("interrupted");
    case.edit("9 }", "9 } ");
    case.run("mutate --shard 0/3 -o shards/0");
    case.run("mutate --merge shards")
        .assert_refused("different sources");
}

#[test]
fn only_new_survivors_fail_and_are_annotated() {
    let case = Case::library(FEE);
    case.write(
        "accepted-mutants.toml",
        "\u{feff}# Ours.\r\nversion = 1\r\n",
    );
    assert_eq!(case.run("mutate --accept").status, 0);
    assert!(
        case.read("accepted-mutants.toml")
            .starts_with("# Ours.\r\n")
    );
    case.edit(
        "pub fn fee",
        "pub fn new(a: u8) -> u8 { a % 2 }\n\npub fn fee",
    );
    case.edit("    if age < 18", "\tif age<18");
    assert_eq!(case.run("mutate --only fee").status, 0);

    let ran = case.run("mutate --operators math,conditionals-boundary --annotations github -o out");
    let commands = Vec::from_iter(ran.stdout.lines().filter(|it| it.starts_with("::")));
    let expected = "::warning file=src/lib.rs,line=1,col=29,endColumn=30,title=Missed mutant::\
                    No test reaches this mutant: replace `%25` with `*` in new";
    assert_eq!((ran.status, commands), (2, vec![expected]));
    let sarif: Value = serde_json::from_str(&case.read("out/mutate.sarif")).unwrap();
    let rules = items(&sarif["runs"][0]["results"]).map(|it| &it["ruleId"]);
    assert_eq!(Vec::from_iter(rules), ["mutant-not-reached"]);

    case.edit("fee(40)", "fee(18)");
    assert!(case.run("mutate").stderr.contains("so its entry can go"));
    case.write("accepted-mutants.toml", "version = 2");
    case.run("mutate").assert_refused("accepted-mutants.toml");
}

#[test]
fn a_suggested_test_kills_its_survivor() {
    let case = Case::library(&format!(
        "{FEE}pub fn same(a: u8) -> u8 {{ if a < 1 {{ 1 }} else {{ a }} }}"
    ));
    let flags = "--operators conditionals-boundary --json";
    let report = case
        .run(&format!(
            "mutate {flags} --suggest --evaluations 2000 -o out"
        ))
        .json(2);
    let suggestions = &report["config"]["suggestions"];
    let [fee, same] = [0, 1].map(|it| &suggestions[mutants(&report)[it].1["id"].as_str().unwrap()]);
    assert!(
        fee["code"].as_str().unwrap().contains("fee(18), 9"),
        "{fee}"
    );
    assert!(
        same["reason"].as_str().unwrap().contains("found none"),
        "{same}"
    );
    case.write("tests/suggested.rs", &case.read("out/suggested.rs"));
    case.assert_all_killed("mutate --only fee");
}

#[test]
fn the_settings_of_cargo_mutants_choose_mutants() {
    let library = "mod b; pub fn f(a: u8) -> bool { drop(a + 1); a > 3 }";
    let case = Case::workspace(&[("a", "", library)]);
    case.write("a/src/b.rs", "pub fn g(a: u8) -> u8 { a * 2 }");
    let list = |settings: &str, flag: &str| {
        case.write(".cargo/mutants.toml", settings);
        let ran = case.run(&format!(
            "mutate --list --json --operators math,conditionals-boundary {flag}"
        ));
        let report = ran.json(0);
        let changes = mutants(&report)
            .into_iter()
            .map(|(_, it)| it["replacement"].as_str().unwrap().to_owned());
        (
            Vec::from_iter(changes).join(" "),
            ran.stderr,
            verdicts(&report).len(),
        )
    };
    assert_eq!(list("exclude_globs = ['a/src/b.rs']", "").0, "- >=");
    assert_eq!(list("examine_globs = ['b.rs']", "").0, "/");
    assert_eq!(
        list("exclude_re = ['replace > with']\nskip_calls = ['drop']", "").0,
        "/"
    );
    assert_eq!(list("examine_re = ['^a/src/lib.rs.* in f$']", "").0, "- >=");
    assert_eq!(list("examine_globs = ['b.rs']", "--no-mutants-toml").2, 3);
    assert!(
        list("timeout_multiplier = 2.0", "")
            .1
            .contains("not read: timeout_multiplier")
    );
    case.write(".cargo/mutants.toml", "exclude_re = ['(']");
    case.run("mutate --list").assert_refused("mutants.toml");
}
