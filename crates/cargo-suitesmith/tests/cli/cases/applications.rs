//! Code that takes traits, types of its dependencies, documents, channels and files.

use std::fs;

use super::Case;
use super::suites::Generated;
use crate::support::{Ran, items};

fn with_dependencies(fixture: &str, dependencies: &str) -> Case {
    let case = Generated::fixture(fixture);
    case.append("Cargo.toml", &format!("[dependencies]\n{dependencies}\n"));
    case
}

#[test]
fn a_stub_returns_what_is_scripted_and_records_its_calls() {
    let generated = Generated::snapshot("stubs");
    generated.assert_pins("store.put(key, 0);", "");
    generated.assert_pins(">= 9", "> 9");
}

#[test]
fn a_channel_is_passed_open_and_closed() {
    let generated = Generated::snapshot("channels");
    generated.assert_all_covered();
    assert_eq!(generated.finding_lines(), [0; 0]);
}

#[test]
fn a_dependencys_type_is_made_as_its_docs_show() {
    let case = Case::library("pub fn is_red(colour: &paint::Colour) -> bool { colour.red() > 0 }");
    case.append(
        "Cargo.toml",
        "[dependencies]\npaint = { package = 'inks', path = 'inks' }\n",
    );
    case.write(
        "inks/Cargo.toml",
        "[package]\nname = 'inks'\nedition = '2021'\n",
    );
    case.write(
        "inks/src/lib.rs",
        r#"mod inner {
            pub struct Colour(u8);
            impl Colour {
                /// Either `Colour::named("crimson")` or `Colour::named("ultramarine")`.
                pub fn named(name: &str) -> Option<Self> {
                    ["ultramarine", "crimson"].iter().position(|it| *it == name).map(|it| Self(it as u8))
                }
                pub fn red(&self) -> u8 { self.0 }
            }
        }
        pub use inner::Colour;"#,
    );
    let generated = Generated::of(case, "");
    generated.assert_snapshot("dependency", "tests/suitesmith.rs");
    generated.assert_pins("> 0", ">= 0");
}

#[test]
fn serde_gets_documents_of_its_types_and_with_the_keys_that_are_read() {
    let dependencies = "serde = { version = '1', features = ['derive'] }\nserde_json = '1'";
    let generated = Generated::of(with_dependencies("documents", dependencies), "");
    generated.assert_all_covered();
    generated.assert_pins("refund.created", "refund.failed");
}

#[test]
fn tokio_runs_with_its_macros_and_a_paused_clock_or_without() {
    let tokio = "tokio = { version = '1', features = ['io-util', 'rt', 'sync', 'time'] }";
    let mut case = with_dependencies("tokio", tokio);
    for frame in ["run_async(async {", "#[tokio::test(start_paused = true)]"] {
        let generated = Generated::of(case, "");
        generated.assert_all_covered();
        assert_eq!(generated.finding_lines(), [0; 0]);
        case = generated.case;
        let suite = case.read("tests/suitesmith.rs");
        assert!(
            suite.contains(frame) && !suite.contains("should_panic"),
            "{suite}"
        );
        case.other("cargo", "test --test suitesmith");
        if !case.read("Cargo.toml").contains("dev-") {
            case.append("Cargo.toml", "[dev-dependencies]\ntokio = { version = '1', features = ['macros', 'test-util'] }\n");
        }
    }
}

#[test]
fn a_path_leads_into_a_scratch_folder_or_the_run_says_why_not() {
    let generated = Generated::of(Generated::fixture("files"), "");
    if let Some(warning) = generated.report["confinement_warning"].as_str() {
        return assert!(
            !generated
                .case
                .read("tests/suitesmith.rs")
                .contains("Scratch"),
            "{warning}"
        );
    }
    generated.assert_snapshot("files", "tests/suitesmith.rs");
    generated.assert_pins("fs::write(path, text.to_uppercase())", "Ok(drop(text))");
    let temporary = generated.case.outside.path().join("tmp");
    fs::create_dir(&temporary).unwrap();
    generated.case.other(
        "env",
        &format!(
            "TMPDIR={} cargo test --test suitesmith",
            temporary.display()
        ),
    );
    assert_eq!(fs::read_dir(temporary).unwrap().count(), 0);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn nothing_of_the_machine_reaches_a_suite() {
    let case = Generated::fixture("machine");
    case.write("../token", "secret-of-a-file");
    let mut command = case.command("generate --evaluations 2000 --jobs 1 --json");
    let report = Ran::of(command.env("TOKEN", "secret-of-a-variable")).json(0);
    let is_listed = |name: &str| items(&report["skipped"]).any(|it| it["item"] == name);
    assert!(is_listed("w::saved_token"), "{report}");
    Generated { case, report }.assert_snapshot("machine", "tests/suitesmith.rs");
}

#[test]
fn a_blocking_type_is_named_and_its_factory_is_called() {
    let case = Case::library(
        "pub struct Handle(u8);
        impl Handle {
            /// # Safety
            /// None.
            pub unsafe fn from_raw(raw: u8) -> Self { Self(raw) }
        }
        pub fn is_standard(handle: &Handle) -> bool { handle.0 < 3 }
        pub fn other() {}",
    );
    let blocked = Generated::of(case, "");
    let blocker = &blocked.report["blockers"][0];
    assert_eq!(
        *blocker,
        serde_json::json!({"type": "w::Handle", "functions": ["is_standard"], "lines": 1, "private": false})
    );

    let case = blocked.case;
    case.append(
        "Cargo.toml",
        "[package.metadata.suitesmith.generate]\nfactories = 'tests/factories/mod.rs'\n",
    );
    case.run("generate").assert_refused("factories/mod.rs");
    case.write(
        "tests/factories/mod.rs",
        "pub fn handle(raw: u8) -> w::Handle { unsafe { w::Handle::from_raw(raw) } }",
    );
    let generated = Generated::of(case, "");
    generated.assert_snapshot("factories", "tests/suitesmith.rs");
    generated.assert_pins("< 3", "< 4");
}
