//! Code is measured, or listed with the reason why it is not.

use serde_json::json;

use super::{ADD, Case, count, items, mutants};

#[test]
fn closures_in_statics_and_constants_have_mutants() {
    let report = Case::new("closures-in-statics")
        .run("mutate --json")
        .json(2);
    let lines = mutants(&report)
        .into_iter()
        .map(|(_, it)| &it["location"]["start"]["line"]);
    let lines = Vec::from_iter(lines);
    assert!(
        lines.contains(&&json!(6)) && lines.contains(&&json!(13)),
        "{lines:?}"
    );
}

#[test]
fn a_file_is_mutated_though_its_namesake_is_included_as_text() {
    let report = Case::new("included-namesake").run("mutate --json").json(2);
    assert!(
        mutants(&report)
            .iter()
            .any(|(file, _)| *file == "src/lib.rs")
    );
}

#[test]
fn code_is_mutated_whatever_its_extension_and_through_links() {
    let case = Case::library("include!(\"add.inc\");\nmod linked;\n");
    case.write("src/add.inc", ADD);
    case.write("../linked.rs", ADD);
    std::os::unix::fs::symlink("../../linked.rs", case.root.join("src/linked.rs")).unwrap();
    assert_eq!(count(&case.run("mutate --json").json(0), "Killed"), 12);
}

#[test]
fn what_cannot_be_measured_is_in_the_summary_the_page_and_the_json() {
    let case = Case::new("build-dir");
    case.write("src/far.rs", "pub fn far() {}");
    case.append(
        "src/lib.rs",
        "include!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/src/far.rs\"));\n",
    );
    let expected = json!([
        ["$OUT_DIR/g.rs", "generated"],
        ["build.rs", "build_script"],
        ["src/far.rs", "absolute_path"],
    ]);
    for (job, pointer) in [("mutate", "/config/unmeasured"), ("score", "/unmeasured")] {
        let report = case.run(&format!("{job} --json")).json(0);
        let listed = items(report.pointer(pointer).unwrap()).map(|it| [&it["file"], &it["reason"]]);
        assert_eq!(json!(Vec::from_iter(listed)), expected);
        let page = case.read(&format!("target/suitesmith/build_dir/reports/{job}.html"));
        for text in [page, case.run(job).stdout] {
            assert!(text.contains("src/far.rs:1") && text.contains("by an absolute path"));
        }
    }
}

#[test]
fn no_mutant_is_no_pass() {
    let case = Case::library(ADD);
    case.write("empty.diff", "");
    for (flags, status) in [
        ("--only nothing", 2),
        ("--only nothing --min-score 0", 2),
        ("--only nothing --allow-empty", 0),
        ("--in-diff empty.diff", 0),
        ("--in-diff empty.diff --min-score 80%", 2),
    ] {
        assert_eq!(
            case.run(&format!("mutate {flags}")).status,
            status,
            "{flags}"
        );
    }
}

#[test]
fn lcov_keeps_generic_impls_apart_and_sarif_starts_at_the_repository() {
    let library = "pub struct P<A, B>(pub A, pub B);\n\
        impl From<u8> for P<u8, u8> { fn from(a: u8) -> Self { P(a, a) } }\n\
        impl From<u8> for P<u8, u16> { fn from(a: u8) -> Self { P(a, 0) } }\n\
        #[test] fn t() { assert_eq!(P::<u8, u8>::from(1).1, 2); }\n";
    let case = Case::library(library);
    case.git("init ..");
    case.run("score --coverage-only -o out");
    let lcov = case.read("out/score.lcov");
    let names = Vec::from_iter(
        lcov.lines()
            .filter_map(|it| it.strip_prefix("FN:")?.split(',').nth(1)),
    );
    assert!(names.len() == 2 && names[0] != names[1], "{lcov}");

    case.run("locate -o out");
    let sarif: serde_json::Value = serde_json::from_str(&case.read("out/locate.sarif")).unwrap();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "a%20package/src/lib.rs");
}

/// A packed field, a `static mut`, forbidden lints, and a promoted constant that no probe suits.
#[test]
fn code_that_is_hard_to_probe_is_measured_or_named() {
    let case = Case::new("hard-to-probe");
    let mutated = case.run("mutate").stdout;
    assert!(
        mutated.contains("18 killed, 1 survived, 6 set apart"),
        "{mutated}"
    );
    let generated = case.run("generate --evaluations 20000 --no-laws").stdout;
    assert!(generated.contains("5 of 5 functions"), "{generated}");
    assert!(generated.contains("promoted does not compile with all its probes"));
    assert!(case.read("tests/suitesmith.rs").contains("70001"));
}
