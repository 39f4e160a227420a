//! Code that the compiler runs, mutated with `--rebuild`.

use super::{Case, count, statuses};

#[test]
fn a_procedural_macro_is_judged_by_what_it_expands_to() {
    let case = Case::library(
        "use proc_macro::TokenStream;
        #[proc_macro] pub fn next(input: TokenStream) -> TokenStream {
            let number: u8 = input.to_string().parse().unwrap();
            if is_valid(number) { add(number).to_string().parse().unwrap() } else { panic!() }
        }
        fn add(a: u8) -> u8 { a + 1 }
        fn is_valid(a: u8) -> bool { a < 200 }",
    );
    case.append("Cargo.toml", "[lib]\nproc-macro = true\n");
    case.write(
        "tests/t.rs",
        "#[test] fn t() { assert_eq!(w::next!(4), 5); }",
    );
    case.run("mutate").assert_refused("`mutate --rebuild`");
    let run = || {
        case.run("mutate --rebuild --operators classic --incremental --json")
            .json(2)
    };
    let report = run();
    assert_eq!(statuses(&report, "add"), ["Killed"]);
    // `<=` survives, and `>=` breaks the test's build.
    assert_eq!(statuses(&report, "is_valid"), ["Killed", "Survived"]);
    assert_eq!(run()["config"]["kept"].as_array().unwrap().len(), 4);
}

#[test]
fn constants_and_their_functions_get_verdicts() {
    let case = Case::library(
        "const fn area(a: u8) -> u8 { a * 3 }
        pub const AREA: u8 = area(2);
        pub const SUM: u8 = 4 + 2;
        pub const UNUSED: u8 = 4 + 2;
        pub const NEGATIVE: u8 = 2 + 4;
        #[test] fn t() { assert_eq!((AREA, SUM), (6, 6)); }",
    );
    let report = case
        .run("mutate --operators math --allow-empty --json")
        .json(0);
    assert_eq!(
        (
            count(&report, "Ignored"),
            report["config"]["unmeasured"].as_array().unwrap().len()
        ),
        (1, 3)
    );
    let report = case.run("mutate --operators math --rebuild --json").json(2);
    let found = ["area", "SUM", "UNUSED", "NEGATIVE"].map(|it| statuses(&report, it));
    assert_eq!(
        found,
        [["Killed"], ["Killed"], ["Survived"], ["CompileError"]]
    );
    assert_eq!(report["config"]["unmeasured"], serde_json::json!([]));
}
