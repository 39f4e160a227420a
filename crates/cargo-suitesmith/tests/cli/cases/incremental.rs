//! `--incremental` must agree with a full run after any edit.

use serde_json::Value;

use super::{Case, verdicts};
use crate::support::Ran;

const LIBRARY: &str = r#"
const LIMIT: u8 = 10;
type Count = u8;
macro_rules! probe { () => { 20 }; }
pub fn is_large(a: u8) -> bool { a > LIMIT }
pub fn double(a: Count) -> Count { a * 2 }
pub fn guarded(a: u8) -> u8 { if a > 5 { fallback() } else { 1 } }
fn fallback() -> u8 { 2 }
pub fn is_odd(a: u8) -> bool { a % 2 == 1 }
pub fn is_small(a: u8) -> bool { a < 7 }
pub fn is_far(a: u8) -> bool { a > 50 }
pub fn is_late(a: u8) -> bool { a > 70 }
pub fn is_wide(a: u8) -> bool { a > 90 }
pub fn is_tall(a: u8) -> bool { a > 110 }
pub fn is_warm(a: u8) -> bool { a > 120 }
#[cfg(test)]
mod tests {
    use super::*;
    fn input() -> u8 { 3 }
    #[test] fn large() { assert!(is_large(probe!()) && !is_large(9)); }
    #[test] fn doubles() { let (a, b) = (Count::MAX / 127, 2 * (Count::MAX / 127)); assert_eq!(double(a), b); }
    #[test] fn guards() { assert_eq!(guarded(3), 1); }
    #[test] fn odd() { assert!(is_odd(input())); }
    #[test] fn small() {
        let name = ["da", "ta"].concat();
        let a: u8 = std::fs::read_to_string(name).unwrap().parse().unwrap();
        assert_eq!(is_small(a), a < 7);
    }
    #[test] fn far() { assert!(!is_far(dependency::number())); }
    #[test] fn late() { assert!(!is_late(if cfg!(feature = "x") { 70 } else { 0 })); }
    #[test] fn wide() { assert!(!is_wide(if cfg!(flagged) { 90 } else { 0 })); }
    #[test] fn tall() { assert!(!is_tall(env!("BUILT").parse().unwrap())); }
    #[test] fn warm() { assert!(!is_warm(std::env::var("WARMTH").map_or(0, |it| it.parse().unwrap()))); }
}"#;

fn package() -> Case {
    let case = Case::library(LIBRARY);
    case.append(
        "Cargo.toml",
        "[features]\nx = []\n[dependencies]\ndependency.path = '../dependency'\n",
    );
    case.write(
        "../dependency/Cargo.toml",
        "[package]\nname = 'dependency'\n",
    );
    case.write("../dependency/src/lib.rs", "pub fn number() -> u8 { 0 }");
    case.write(
        "build.rs",
        "fn main() { println!(\"cargo::rustc-env=BUILT=0\"); }",
    );
    case.write("data", "0");
    case
}

fn kept(report: &Value) -> usize {
    report["config"]["kept"].as_array().unwrap().len()
}

/// Follows a package through edits, each of which must change a verdict.
struct History {
    case: Case,
    flags: &'static str,
    variables: Vec<(&'static str, &'static str)>,
    last: Vec<String>,
}

impl History {
    fn new() -> Self {
        let mut history = Self {
            case: package(),
            flags: "",
            variables: Vec::new(),
            last: Vec::new(),
        };
        assert_eq!(history.check(), 0);
        history
    }

    /// Gives how many verdicts were kept.
    #[track_caller]
    fn check(&mut self) -> usize {
        let run = |flag: &str| {
            let mut command = self.case.command(&format!(
                "mutate --json --operators classic {} {flag}",
                self.flags
            ));
            Ran::of(command.envs(self.variables.clone())).json(2)
        };
        let (incremental, full) = (run("--incremental"), verdicts(&run("")));
        assert_eq!(verdicts(&incremental), full);
        assert_ne!(full, self.last);
        self.last = full;
        kept(&incremental)
    }
}

#[test]
fn edits_of_the_code_and_the_tests_are_seen() {
    let mut history = History::new();
    let all = history.last.len();
    history
        .case
        .edit("\nconst LIMIT", "\n\n/// Moved.\nconst LIMIT");
    assert_eq!(history.check(), all);
    // With no mutant, no test runs this function.
    history.case.edit("{ 2 }", "{ 1 }");
    assert!((all - 4..all).contains(&history.check()));
    history
        .case
        .edit("assert!(is_odd(input()));", "is_odd(input());");
    assert!((all - 4..all).contains(&history.check()));
    history.case.edit(
        "#[test] fn odd",
        "#[test] fn new() { assert!(is_odd(1)); } #[test] fn odd",
    );
    assert!((all - 4..all).contains(&history.check()));
    for (old, new) in [
        ("u8 = 10;", "u8 = 9; "),
        ("{ 20 }", "{ 21 }"),
        ("Count = u8", "Count = u16"),
    ] {
        history.case.edit(old, new);
        history.last.clear();
        assert_eq!(history.check(), 0, "{new}");
    }
}

#[test]
fn changes_around_the_code_are_seen() {
    let mut history = History::new();
    history.case.write("data", "7");
    history.check();
    history
        .case
        .write("../dependency/src/lib.rs", "pub fn number() -> u8 { 50 }");
    history.check();
    history.case.write(
        "build.rs",
        "fn main() { println!(\"cargo::rustc-env=BUILT=110\"); }",
    );
    history.check();
    history.variables.push(("WARMTH", "120"));
    assert!(history.check() > 0);
    history.flags = "--features x";
    history.check();
    history.variables.push(("RUSTFLAGS", "--cfg flagged"));
    history.check();
}

#[test]
fn a_partial_state_is_completed_and_a_damaged_one_replaced() {
    let case = Case::library(super::ADD);
    let run = |flags: &str| case.run(&format!("mutate --state state.json --json {flags}"));
    run("--shard 0/2").json(0);
    case.write("README.md", "No test reads this.");
    assert_eq!(kept(&run("").json(0)), 3);
    assert!(
        case.run("mutate --state state.json")
            .stdout
            .contains("6 verdicts kept")
    );

    let state = case.read("state.json");
    for damaged in [
        &state[..40],
        &state.replace("Killed", "Timeout"),
        &state.replace("\"version\":1", "\"version\":9"),
    ] {
        case.write("state.json", damaged);
        let ran = run("");
        assert!(
            kept(&ran.json(0)) == 0 && ran.stderr.contains("every mutant is tried"),
            "{ran:?}"
        );
    }
}
