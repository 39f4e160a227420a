//! One small library for each behaviour of `generate`, and a snapshot of the suite that it gets.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::Case;
use crate::support::items;

pub(super) struct Generated {
    pub case: Case,
    pub report: Value,
}

impl Generated {
    pub fn fixture(name: &str) -> Case {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/suites");
        Case::library(&fs::read_to_string(folder.join(name).with_extension("rs")).unwrap())
    }

    #[track_caller]
    pub fn of(case: Case, flags: &str) -> Self {
        let arguments = format!("generate --evaluations 4000 --jobs 1 --json {flags}");
        let report = case.run(&arguments).json(0);
        Self { case, report }
    }

    /// Generates tests for a fixture, and compares them with its snapshot.
    #[track_caller]
    pub fn snapshot(name: &str) -> Self {
        let generated = Self::of(Self::fixture(name), "");
        generated.assert_snapshot(name, "tests/suitesmith.rs");
        generated
    }

    #[track_caller]
    pub fn assert_snapshot(&self, name: &str, file: &str) {
        let suite = self.case.read(file);
        let (_header, tests) = suite.split_once("\n\n").unwrap();
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, tests);
        });
    }

    #[track_caller]
    pub fn assert_all_covered(&self) {
        assert_eq!(self.report["unreached"], serde_json::json!([]));
    }

    /// The suite passes, and fails once the library has this edit.
    #[track_caller]
    pub fn assert_pins(&self, from: &str, to: &str) {
        let source = self.case.read("src/lib.rs");
        assert!(source.contains(from));
        self.case.other("cargo", "test --test suitesmith");
        self.case.write("src/lib.rs", &source.replace(from, to));
        let ran = self.case.try_other("cargo", "test --test suitesmith");
        assert!(ran.stdout.contains("result: FAILED"), "{ran:?}");
        self.case.write("src/lib.rs", &source);
    }

    pub fn finding_lines(&self) -> Vec<u64> {
        let findings = items(&self.report["findings"]);
        findings.map(|it| it["line"].as_u64().unwrap()).collect()
    }
}

#[test]
fn no_assertion_holds_a_backtrace() {
    let case = Generated::snapshot("backtrace").case;
    case.other("env", "RUST_BACKTRACE=1 cargo test --test suitesmith");
}

#[test]
fn a_trait_of_the_crate_is_met_by_a_type_of_std() {
    Generated::snapshot("buffered-writer").assert_all_covered();
}

#[test]
fn a_type_with_a_default_parameter_keeps_its_tests() {
    Generated::snapshot("default-type-parameter").assert_all_covered();
}

#[test]
fn what_rustdoc_cannot_see_is_listed() {
    let report = Generated::snapshot("hidden-from-rustdoc").report;
    assert_eq!(report["skipped"][0]["item"], "src/lib.rs:1");
}

#[test]
fn a_deeply_nested_type_is_read() {
    Generated::snapshot("nested-types").assert_all_covered();
}

#[test]
fn a_panic_in_an_operator_or_beyond_the_docs_is_a_finding() {
    let generated = Generated::snapshot("panic-in-an-assignment");
    assert_eq!(generated.finding_lines(), [7, 16]);
}

#[test]
fn output_that_runs_into_libtests_loses_no_test() {
    Generated::snapshot("prompt").assert_all_covered();
}

#[test]
fn a_suite_passes_in_the_release_profile() {
    let case = Generated::snapshot("release-profile").case;
    case.other("cargo", "test --release --test suitesmith");
}

#[test]
fn a_result_without_a_public_name_is_used_through_its_traits() {
    Generated::snapshot("unnameable-iterator").assert_all_covered();
}

#[test]
fn a_variant_that_only_the_docs_have_costs_no_other() {
    Generated::snapshot("variant-only-in-docs").assert_all_covered();
}

#[test]
fn limits_and_rates_are_pinned() {
    let generated = Generated::snapshot("boundaries");
    for (from, to) in [("500", "501"), ("500", "499"), ("* 3", "* 4"), ("85", "86")] {
        generated.assert_pins(from, to);
    }
    let case = generated.case;
    assert_eq!(
        case.run("generate --evaluations 2000 --augment --json")
            .json(0)["tests"],
        0
    );
    let has_constants = |flags: &str| {
        case.run(&format!("mutate --list {flags}"))
            .stdout
            .contains("501")
    };
    assert!(!has_constants("") && has_constants("--operators constants"));
}

#[test]
fn two_runs_that_write_one_file_take_turns() {
    let case = Case::library("pub fn fee(age: u32) -> u32 { if age < 18 { 5 } else { 10 } }");
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                case.run("generate --evaluations 500 --augment --json")
                    .json(0)
            });
        }
    });
    case.other("cargo", "test --test suitesmith");
}

#[test]
fn a_long_suite_has_a_module_for_each_type_and_a_cap_keeps_the_most_useful() {
    let getters = |ty: &str| {
        let each = ('a'..='i').map(|name| format!("pub fn {name}(&self) -> u8 {{ self.0 / 2 }}"));
        format!(
            "pub struct {ty}(pub u8); impl {ty} {{ {} }}\n",
            String::from_iter(each)
        )
    };
    let longest =
        "pub fn steps(a: u8) -> u8 { let b = a / 2; let c = b / 3; let d = c / 4; d + 1 }";
    let source = [&getters("Metres"), &getters("Feet"), longest].concat();
    let Generated { case, .. } = Generated::of(Case::library(&source), "");
    let listed = case
        .other("cargo", "test --test suitesmith -- --list")
        .stdout;
    assert!(
        listed.contains("metres::a_returns") && listed.contains("feet::i_returns"),
        "{listed}"
    );

    let Generated { case, report } = Generated::of(case, "--max-tests 1");
    assert_eq!(report["tests"], 1);
    assert!(report["capped"].as_u64() >= Some(18), "{report}");
    assert!(case.read("tests/suitesmith.rs").contains("fn steps_"));
}
