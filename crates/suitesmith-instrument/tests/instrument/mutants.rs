//! A mutant that is switched on does what its edit to the source does.

use std::collections::BTreeSet;

use suitesmith_core::sites::Operator;
use suitesmith_instrument::{InstrumentedCrate, Options};

use crate::harness::{CFG, Probed, bytes, files, plain};

const SOURCE: &str = include_str!("../programs/mutable.rs");
const CASES: &[&str] = &[
    "[arithmetic(7, 4), arithmetic(-13, 9)]",
    "[bits(0b0110_1100, 0b1010_0110), bits(3, 255)]",
    "[(1, 2), (2, 2), (3, 9), (3, 10), (7, 1), (8, 1), (8, 8), (9, 10)].map(|(a, b)| logic(a, b))",
    "pushed(3)",
    "[None, Some(0), Some(4), Some(5), Some(6)].map(arms)",
    "(name(true), name(false), square(3), double(1.5))",
];

#[test]
fn every_mutant_behaves_as_its_edit() {
    let probed = Probed::of(SOURCE, CASES);
    let mutants = &probed.table().mutants;
    let operators: BTreeSet<_> = mutants.iter().map(|mutant| mutant.operator).collect();
    assert_eq!(Vec::from_iter(operators), Operator::ALL);
    assert!(mutants.iter().all(|mutant| mutant.viable));

    let (mut modules, mut calls) = (String::new(), Vec::new());
    for (id, mutant) in mutants.iter().enumerate() {
        let mut edited = SOURCE.to_owned();
        edited.replace_range(bytes(SOURCE, mutant.span), &mutant.replacement);
        modules += &format!("pub mod m{id} {{\n{edited}}}\n");
        calls.extend(
            CASES
                .iter()
                .map(|case| format!("use subject::m{id}::*; {case}")),
        );
    }
    let calls: Vec<_> = calls.iter().map(String::as_str).collect();
    let expected = plain(2024, &files(&[("lib.rs", &modules)]), &calls);

    let (original, trace) = probed.run_all(None);
    assert_eq!(trace.infections.len(), mutants.len());
    let mut killed = 0;
    for (id, expected) in (0..).zip(expected.chunks(CASES.len())) {
        let mutant = &mutants[id as usize];
        assert_eq!(probed.run_all(Some(id)).0, expected, "{mutant:?}");
        if expected != original {
            assert_eq!(trace.infections[id as usize], (id, 0.0), "{mutant:?}");
            killed += 1;
        }
    }
    assert!(
        killed * 10 > mutants.len() * 9,
        "{killed} of {}",
        mutants.len()
    );
}

#[test]
fn a_mutant_that_does_not_compile_goes_alone() {
    let text = "use std::time::{Duration, Instant};
        pub fn later(now: Instant, wait: Duration) -> Instant { now + wait }";
    let probed = Probed::of(text, &[]);
    let mutants = probed.table().mutants.iter();
    let mutants: Vec<_> = mutants
        .map(|mutant| (&*mutant.replacement, mutant.viable))
        .collect();
    assert_eq!(
        mutants,
        [("{ Default::default() }", false), ("-", true), ("*", false)]
    );
    assert_eq!(probed.retreats, 1);
}

#[test]
fn fuel_stops_an_endless_mutant() {
    let probed = Probed::of(
        "pub fn spin(mut n: u8) { while n > 0 { n /= 2 } }",
        &["spin(9)"],
    );
    let mut mutants = probed.table().mutants.iter();
    let endless = mutants
        .position(|mutant| mutant.replacement == ">=")
        .unwrap();
    assert_eq!(probed.run_all(Some(endless as u32)).0, ["panic None"]);
}

#[test]
fn skipped_test_and_configured_out_code_is_not_mutated() {
    let text = r#"
        #[mutants::skip] fn a(x: u8) -> u8 { x + 1 }
        #[cfg_attr(test, mutants::skip)] impl T { fn b(x: u8) -> u8 { x + 1 } }
        mod c { #![cfg_attr(test, mutants::skip)] fn c(x: u8) -> u8 { x + 1 } }
        #[cfg(test)] mod tests { fn d(x: u8) -> u8 { x + 1 } }
        #[tokio::test] async fn e() { f(1 + 1); }
        #[cfg(all(feature = "on", not(debug_assertions)))] fn f(x: u8) -> u8 { x + 1 }
        fn g(x: u8) -> impl Sized { #[cfg(feature = "off")] let x = x + 1; assert!(x + 1 > 2); x }
        #[cfg(feature = "on")] fn h(x: u8) -> u8 { x + 1 }"#;
    let program = InstrumentedCrate::new(
        files(&[("lib.rs", text)]),
        &Options::new(2021, CFG).mutants(true),
    )
    .unwrap();
    let table = program.table();
    let lines: BTreeSet<_> = table
        .mutants
        .iter()
        .map(|mutant| mutant.span.start.line)
        .collect();
    assert_eq!(lines, [9].into());
    let functions: Vec<_> = table
        .functions
        .iter()
        .map(|function| &function.name)
        .collect();
    assert_eq!(functions, ["a", "T::b", "c", "g", "h"]);
}
