//! Members whose tests judge each other's mutants.

use super::{Case, statuses, verdicts};

const USES_LOW: &str = "[dependencies]\nlow.path = '../low'";

fn three() -> Case {
    let case = Case::workspace(&[
        (
            "high",
            USES_LOW,
            "pub fn twice(a: u8) -> u8 { low::next(low::next(a)) }",
        ),
        (
            "low",
            "[features]\nx = []",
            "pub fn next(a: u8) -> u8 { a + 1 }\n#[cfg(feature = \"x\")] pub fn only_x(a: bool) -> bool { !a }",
        ),
        (
            "suite",
            "[dev-dependencies]\nhigh.path = '../high'\nlow = { path = '../low', features = ['x'] }",
            "",
        ),
    ]);
    std::fs::remove_dir_all(case.root.join("suite/src")).unwrap();
    case.write("suite/five.txt", "5");
    case.write(
        "suite/tests/all.rs",
        r#"#[test] fn twice() {
            let folder = env!("CARGO_MANIFEST_DIR");
            std::fs::write(format!("{folder}/written"), "").unwrap();
            assert_eq!(high::twice(3).to_string(), std::fs::read_to_string("five.txt").unwrap());
        }
        #[test] fn feature() { assert!(low::only_x(false) && !low::only_x(true)); }"#,
    );
    case
}

#[test]
fn another_member_kills_what_the_own_tests_do_not_reach() {
    let case = three();
    assert_eq!(
        statuses(&case.run("mutate -p low --json").json(2), "next"),
        ["NoCoverage"]
    );
    assert_eq!(
        statuses(
            &case.run("mutate -p low --test-package high --json").json(2),
            "next"
        ),
        ["NoCoverage"]
    );
    let alone = case
        .run("mutate -p low --test-package suite --json")
        .json(0);
    assert_eq!(statuses(&alone, "only_x"), ["Killed"]);
    assert!(alone["testFiles"]["../suite/tests/all.rs"].is_object());
    assert!(!case.root.join("suite/written").exists());
    case.run("mutate -p low --test-package lower")
        .assert_refused("no package `lower`");

    let ran = case.run("mutate --workspace --test-workspace --json -o out");
    assert_eq!(ran.stderr.matches("Compiling").count(), 1, "{}", ran.stderr);
    let all = ran.json(0);
    assert_eq!(statuses(&all, "twice"), ["Killed"]);
    assert_eq!(verdicts(&all["packages"][1]), verdicts(&alone));
    assert!(
        case.read("out/mutate.html")
            .contains(r#"href="low/mutate.html""#)
    );
    assert!(case.read("out/low/mutate.html").contains("only_x"));
}

#[test]
fn a_broken_member_does_not_stop_the_others() {
    let case = Case::workspace(&[
        ("bad", "", "fn f() -> u8 { true }"),
        ("good", "", super::ADD),
    ]);
    let ran = case.run("mutate --workspace");
    ran.assert_refused("`bad` does not build");
    assert!(
        ran.stdout.contains("workspace: mutation score 100.0% of 6"),
        "{ran:?}"
    );
}

#[test]
fn what_another_member_runs_at_compile_time_is_never_missed() {
    let case = Case::workspace(&[
        (
            "built",
            "[build-dependencies]\ntool.path = '../tool'",
            "#[test] fn t() { assert_eq!(env!(\"N\"), \"6\"); }",
        ),
        (
            "high",
            USES_LOW,
            "const N: u8 = low::size(2); #[test] fn t() { assert_eq!(N, 5); }",
        ),
        ("low", "", "pub const fn size(a: u8) -> u8 { a + 3 }"),
        ("tool", "", "pub fn area(a: u8) -> u8 { a * 3 }"),
    ]);
    case.write(
        "built/build.rs",
        "fn main() { println!(\"cargo::rustc-env=N={}\", tool::area(2)); }",
    );
    let report = case
        .run("mutate --workspace --test-workspace --allow-empty --json")
        .json(0);
    assert_eq!(
        [statuses(&report, "size"), statuses(&report, "area")],
        [["Ignored"]; 2]
    );
    let rebuilt = case
        .run("mutate -p tool --test-package built --rebuild --operators math --json")
        .json(0);
    assert_eq!(statuses(&rebuilt, "area"), ["Killed"]);
}
