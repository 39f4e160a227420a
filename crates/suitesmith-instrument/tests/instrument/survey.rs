//! What is read from the source without compiling it.

use suitesmith_core::Constant;
use suitesmith_instrument::{CompileError, Error, InstrumentedCrate, Options};

use crate::harness::{CFG, files};

fn read(text: &str) -> Result<InstrumentedCrate, Error> {
    InstrumentedCrate::new(
        files(&[("lib.rs", text)]),
        &Options::new(2024, CFG).mutants(true),
    )
}

#[test]
fn constants_come_from_code_and_examples_from_docs() {
    let program = read(
        r#"
        /// ```
        /// f("1.2-rc", -7);
        /// ```
        fn f(text: &str, n: i8) -> String {
            assert!(n != -3, "a message");
            format!("v{n}.{}", text == "beta")
        }
        #[cfg(test)] fn t() { f("hidden", 99); }"#,
    )
    .unwrap();
    let text = |text: &str| Constant::Text(text.into());
    assert_eq!(
        program.constants(),
        [Constant::Integer(-3), text("v"), text("."), text("beta")]
    );
    assert_eq!(program.examples(), [text("1.2-rc"), Constant::Integer(-7)]);
    assert!(!program.has_unsafe());
}

#[test]
fn io_is_followed_through_calls_and_imports() {
    let program = read(
        "use std::fs::remove_file as tidy;
        use std::net::Ipv4Addr;
        fn direct() { tidy(\"x\"); }
        fn indirect() { direct() }
        fn pure() -> Ipv4Addr { Ipv4Addr::LOCALHOST }
        unsafe extern \"C\" { fn unknown(); }
        fn foreign() { unsafe { unknown() } }",
    )
    .unwrap();
    assert_eq!(
        [0, 1, 2, 3].map(|function| program.reaches_io(function)),
        [true, true, false, true]
    );
    assert!(program.has_unsafe());
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let nested = |open: &str, close: &str, depth| {
        format!(
            "\nfn f(x: u8) {{ {}x{}; }}",
            open.repeat(depth),
            close.repeat(depth)
        )
    };
    assert!(read(&nested("(", ")", 250)).is_ok());
    assert!(read(&nested("x + ", "", 2000)).is_ok());
    for text in [
        nested("(", ")", 100_000),
        nested("!", "", 100_000),
        nested("", ".f()", 100_000),
        nested("x as A<2, ", ">", 100_000),
    ] {
        let error = read(&text).unwrap_err().to_string();
        assert!(error.starts_with("lib.rs:2: nested too deeply"), "{error}");
    }
}

#[test]
fn errors_that_point_nowhere_end_with_the_original_text() {
    let text = include_str!("../programs/awkward.rs");
    let mut program = read(text).unwrap();
    let rounds =
        std::iter::from_fn(|| program.retreat(&[CompileError::default()]).then_some(())).count();
    assert!(rounds <= 16);
    assert_eq!(program.render(), [text]);
    assert!(program.table().sites.iter().all(|site| !site.probed));
}

#[test]
fn size_past_the_limit_is_refused() {
    let padded = |mebibytes: usize| format!("fn f() {{}}//{}", "-".repeat((mebibytes << 20) - 11));
    let full = padded(8);
    assert_eq!(read(&full).unwrap().table().functions.len(), 1);
    let error = read(&(full.clone() + "\n")).unwrap_err().to_string();
    assert!(error.starts_with("lib.rs: too much source"), "{error}");

    let less = padded(7);
    let names = ["a.rs", "b.rs", "c.rs", "d.rs"];
    let mut sources = names.map(|name| (name, &*less)).to_vec();
    sources.insert(2, ("largest.rs", &full));
    let error = InstrumentedCrate::new(files(&sources), &Options::new(2024, CFG)).unwrap_err();
    assert!(matches!(error, Error::TooLarge { path } if path == "largest.rs"));
}

#[test]
fn long_flat_lists_are_not_nesting() {
    for entry in ["BIT << 2", "A | B", "|x| x", "-1", "Vec::<u8>::new()"] {
        let list = format!("{entry}, ").repeat(4000);
        assert!(read(&format!("static T: X = [{list}];")).is_ok(), "{entry}");
    }
}
