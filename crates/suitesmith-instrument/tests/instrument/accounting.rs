//! All code is measured, or listed with its reason.

use suitesmith_core::sites::Omission;
use suitesmith_instrument::{CompileError, InstrumentedCrate, Options};

use crate::harness::{CFG, files};

fn read(sources: &[(&str, &str)]) -> InstrumentedCrate {
    InstrumentedCrate::new(files(sources), &Options::new(2024, CFG).mutants(true)).unwrap()
}

fn functions(program: &InstrumentedCrate) -> Vec<&str> {
    Vec::from_iter(program.table().functions.iter().map(|it| it.name.as_str()))
}

fn listed(program: &InstrumentedCrate) -> Vec<(u32, String, Omission)> {
    let all = program.unmeasured().into_iter();
    all.map(|it| (it.line, it.item, it.reason)).collect()
}

/// The file and line of each mutant, once.
fn mutated(program: &InstrumentedCrate) -> Vec<(u32, u32)> {
    let spans = program.table().mutants.iter().map(|it| it.span);
    let places = spans.map(|it| (it.file, it.start.line));
    Vec::from_iter(std::collections::BTreeSet::from_iter(places))
}

#[test]
fn closures_outside_functions_are_measured() {
    let text = "
        static A: Lazy<u8> = Lazy::new(|| 1 + 2);
        const B: [fn(u8) -> u8; 2] = [|n| n + 1, { fn twice(n: u8) -> u8 { n * 2 } twice }];
        impl S { const C: fn() -> bool = || 1 > 2; }
        trait T { const D: fn() = || {}; }
        fn e() -> fn(u8) -> u8 { const { |n| n - 1 } }";
    let program = read(&[("lib.rs", text)]);
    let expected = "A::{closure} twice B::{closure} S::C::{closure} T::D::{closure} e e::{closure}";
    assert_eq!(functions(&program).join(" "), expected);
    assert_eq!(listed(&program), []);
}

#[test]
fn code_that_cannot_hold_a_probe_is_listed() {
    let text = "const PLAIN: u8 = 4;
        const SUM: u8 = PLAIN + 1;
        enum Flag { A = 1 << 2, B = 8 }
        #[derive(Debug, serde::Serialize)] struct S;
        lazy_static! { static ref X: u8 = { if a { 1 } else { 2 } }; }
        wrapper! { pub fn hidden() -> u8 { 1 } }
        newtype!(Meters, Vec<u8>);
        fn f(a: u8) { log!(\"{}\", a); log!(\"{}\", a + 1); twice!(a); }
        macro_rules! twice { ($a:expr) => { g($a * 2) } }
        fn broken(a: u8) -> u8 { a +* }
        #[cfg(test)] wrapper! { fn test_code() {} }";
    let expected = [
        (2, "SUM", Omission::CompileTime),
        (3, "A", Omission::CompileTime),
        (4, "derive(Serialize)", Omission::Derived),
        (5, "lazy_static!", Omission::MacroArgument),
        (6, "wrapper!", Omission::MacroArgument),
        (8, "log!", Omission::MacroArgument),
        (9, "twice!", Omission::MacroRule),
        (10, "fn broken(a: u8) -> u8 { a +* }", Omission::Syntax),
    ];
    let expected = expected.map(|(line, item, reason)| (line, item.to_owned(), reason));
    assert_eq!(listed(&read(&[("lib.rs", text)])), expected);
}

#[test]
fn a_function_that_loses_its_probes_is_listed() {
    let mut program = read(&[("lib.rs", "fn f(a: u8) -> bool { a > 1 }")]);
    while program.retreat(&[CompileError::default()]) {}
    assert_eq!(listed(&program), [(1, "f".to_owned(), Omission::Withdrawn)]);
    assert!(!program.is_refused(0));
}

#[test]
fn only_the_file_that_is_included_as_text_keeps_its_text() {
    let program = read(&[
        ("src/lib.rs", "mod a; mod b; fn root() {}"),
        (
            "src/a/mod.rs",
            r#"fn a() { include_str!("lib.rs"); include_str!("../b.rs"); }"#,
        ),
        ("src/a/lib.rs", "fn template() {}"),
        ("src/b.rs", "fn b() {}"),
    ]);
    assert_eq!(functions(&program), ["root", "a"]);
    let files = program
        .unmeasured()
        .into_iter()
        .map(|it| (it.file, it.reason));
    assert_eq!(
        Vec::from_iter(files),
        [("src/b.rs".to_owned(), Omission::IncludedAsText)]
    );
}

#[test]
fn a_skip_holds_in_the_files_of_its_module() {
    let code = "fn f(a: u8) -> u8 { a + 1 }";
    let root = r#"#[mutants::skip] mod a; mod kept;
        #[cfg_attr(any(), mutants::skip)] mod inline { #[path = "x.rs"] mod b; include!("c.rs"); }"#;
    let program = read(&[
        ("src/lib.rs", root),
        ("src/a.rs", "mod kept;"),
        ("src/a/kept.rs", code),
        ("src/kept.rs", code),
        ("src/inline/x.rs", code),
        ("src/c.rs", code),
    ]);
    assert_eq!(mutated(&program), [(3, 1)]);
}

#[test]
fn a_skip_holds_in_any_expression() {
    let text = "fn f(a: u8) -> ! {
        let _ = Some(#[mutants::skip] g(a + 1));
        let _ = S { #[mutants::skip] x: a + 1 };
        match a { #[mutants::skip] 0 if a > 1 => !a,
            _ => a + 1 };
        let _ = vec![#[mutants::skip] (|| a > 1 && a < 4)];
        let _ = #[mutants::skip] g(a) + 1;
    }";
    assert_eq!(mutated(&read(&[("lib.rs", text)])), [(0, 5), (0, 7)]);
}

#[test]
fn what_a_constant_calls_runs_at_compile_time() {
    let text = "
        const fn direct() -> u8 { indirect() }
        const fn indirect() -> u8 { 1 }
        const fn length() -> usize { 1 }
        const fn in_a_test() -> u8 { 1 }
        const fn later() -> u8 { 1 }
        impl S { const fn new() -> S { S } }
        macro_rules! mask { ($n:expr) => { (1 << $n) - 1 } }
        const A: u8 = direct() | mask!(2);
        static B: Lazy<u8> = Lazy::new(|| later());
        fn f<const N: usize>() { let x = later(); let _ = [0; length()]; }";
    let program = read(&[("lib.rs", text)]);
    let reached = program.compile_time_functions(&["const T: u8 = x::in_a_test();"]);
    let names = reached
        .unwrap()
        .into_iter()
        .map(|id| functions(&program)[id as usize]);
    assert_eq!(
        Vec::from_iter(names),
        ["direct", "indirect", "length", "in_a_test", "mask!"]
    );
}
