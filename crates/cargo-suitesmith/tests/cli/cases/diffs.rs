//! `--in-diff` on diffs as tools really write them.

use super::{Case, mutants};

#[test]
fn each_way_to_save_a_diff_picks_the_same_mutants_or_is_refused() {
    let case = Case::new("other-diffs");
    let list = |diff: &str| {
        let flags = "--manifest-path pkg/Cargo.toml --list --operators math --json";
        case.run(&format!("mutate {flags} --in-diff {diff}"))
    };
    for diff in ["plain", "noindex", "deepprefix", "utf16"] {
        assert_eq!(mutants(&list(diff).json(0)).len(), 4, "{diff}");
    }
    list("context").assert_refused("context diff");
}

#[test]
fn a_merges_combined_diff_is_refused() {
    let case = Case::new("merge-diff");
    let original = case.read("src/lib.rs");
    let change = |limit: &str| case.write("src/lib.rs", &original.replace('3', limit));
    for command in [
        "init -b one",
        "add src",
        "commit -m start",
        "checkout -b two",
    ] {
        case.git(command);
    }
    change("4");
    case.git("commit -am four");
    case.git("checkout one");
    case.git("merge --no-ff --no-commit two");
    change("6");
    case.git("commit -am six");
    case.write("merge.diff", &case.git("show").stdout);
    case.run("mutate --list --in-diff merge.diff")
        .assert_refused("combined diff");
}
