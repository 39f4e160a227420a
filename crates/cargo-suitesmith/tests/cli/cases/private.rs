//! `generate --private`.

use serde_json::json;

use super::Case;
use super::suites::Generated;

const LIBRARY: &str =
    "mod rules;\r\n\r\npub fn fee(age: u8) -> u8 {\r\n    rules::by_age(age)\r\n}";
const RULES: &str = "pub(crate) fn by_age(age: u8) -> u8 {
    if age < 18 { 0 } else { 5 }
}

#[allow(dead_code)]
fn is_senior(age: u8) -> bool {
    age >= 65
}

#[test]
fn the_users_own_test_is_never_run() {
    std::process::abort();
}
";
const BINARY: &str = "fn parse(word: &str) -> Option<u8> {
    if word == \"quit\" {
        std::process::exit(0);
    }
    word.parse().ok().map(w::fee)
}

fn main() {
    parse(&std::env::args().nth(1).unwrap());
}
";

#[test]
fn tests_stand_as_far_out_as_they_can_and_each_source_gains_one_line() {
    let case = Case::library(LIBRARY);
    case.write("src/rules.rs", RULES);
    case.write("src/main.rs", BINARY);
    let generated = Generated::of(case, "--private");
    let (case, report) = (&generated.case, &generated.report);
    assert_eq!(report["edited"], json!(["src/rules.rs", "src/main.rs"]));
    assert_eq!(
        report["coverage"]["functions"],
        json!({"covered": 4, "total": 5})
    );
    generated.assert_snapshot("private-outside", "tests/suitesmith.rs");
    generated.assert_snapshot("private-module", "src/rules/suitesmith_tests.rs");
    generated.assert_snapshot("private-binary", "src/main/suitesmith_tests.rs");
    let line = "#[cfg(test)] #[rustfmt::skip] mod suitesmith_tests;\n";
    assert_eq!(case.read("src/lib.rs"), LIBRARY);
    assert_eq!(case.read("src/rules.rs"), format!("{RULES}{line}"));
    let ran = case.other("cargo", "test suitesmith_tests::");
    assert_eq!(
        ran.stdout.matches("test suitesmith_tests::parse").count(),
        1,
        "{ran:?}"
    );
    assert!(ran.stdout.contains("rules::suitesmith_tests::is_senior"));

    let again = Generated::of(generated.case, "--private");
    assert_eq!(again.report["edited"], json!([]));
    again
        .case
        .append("src/rules/suitesmith_tests.rs", "// Mine.\n");
    again
        .case
        .run("generate --private")
        .assert_refused("has been edited");
}

#[test]
fn a_package_with_only_a_binary_is_told_the_flag() {
    let case = Case::library("");
    std::fs::remove_file(case.root.join("src/lib.rs")).unwrap();
    case.write(
        "src/main.rs",
        "fn half(n: u8) -> u8 { n / 2 }\r\nfn main() { half(2); }",
    );
    case.run("generate").assert_refused("--private");
    let generated = Generated::of(case, "--private");
    assert_eq!(
        generated.report["outputs"],
        json!(["src/suitesmith_tests.rs"])
    );
    assert!(
        generated
            .case
            .read("src/main.rs")
            .ends_with("}\r\n#[cfg(test)] #[rustfmt::skip] mod suitesmith_tests;\r\n")
    );
    assert!(
        generated
            .case
            .other("cargo", "test")
            .stdout
            .contains("suitesmith_tests::half")
    );
}

#[test]
fn a_crate_without_std_gets_it_in_its_tests() {
    let case = Case::library(
        "#![no_std]\n#[allow(dead_code)]\nfn sum(items: &mut [u8]) -> usize { items.len() }\n",
    );
    let generated = Generated::of(case, "--private");
    generated.assert_all_covered();
    generated.case.other("cargo", "test");
}

#[test]
fn a_glob_re_export_gives_no_path_to_a_private_item() {
    let case = Case::library("mod a;\npub use a::*;\n");
    case.write(
        "src/a.rs",
        "pub fn f() {}\n#[allow(dead_code)]\nfn g() -> u8 { 1 }\nmod b;\n",
    );
    case.write("src/a/b.rs", "#[allow(dead_code)]\nfn h() -> u8 { 2 }\n");
    let generated = Generated::of(case, "--private");
    generated.assert_all_covered();
    assert_eq!(generated.report["dropped"], json!([]));
}

#[test]
fn no_expected_value_names_what_its_module_cannot() {
    let case = Case::library("mod a;\n#[allow(dead_code)]\nfn f() -> a::Outer { a::make() }\n");
    case.write(
        "src/a.rs",
        "mod b { #[derive(Debug, PartialEq)] pub enum Inner { X, #[allow(dead_code)] Y } }
        #[derive(Debug, PartialEq)] pub struct Outer(pub b::Inner);
        pub fn make() -> Outer { Outer(b::Inner::X) }",
    );
    let generated = Generated::of(case, "--private");
    generated.assert_all_covered();
    assert_eq!(generated.report["dropped"], json!([]));
}
