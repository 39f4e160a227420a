//! A pass says what it rests on, and every budget is kept.

use std::process::Command;

use suitesmith::in_process::{Error, Explorer};
use suitesmith::search::Budget;

#[suitesmith::instrument]
fn grade(points: u8) -> u8 {
    if points < 50 {
        0
    } else if points < 200 {
        1
    } else {
        2
    }
}

fn explorer(evaluations: u64) -> Explorer {
    Explorer::new(grade::PROBES).budget(Budget::evaluations(evaluations))
}

#[test]
fn a_pass_counts_its_calls_and_its_coverage() {
    let checked = explorer(500).check(|points: u8| grade(points / 2) < 2);
    let evidence = checked.unwrap().assert_holds().to_string();
    assert_eq!(
        evidence,
        "500 calls finished, and covered 4 of 5 lines and 3 of 4 branches"
    );
}

#[test]
fn a_property_that_never_finishes_does_not_pass() {
    #[suitesmith::instrument]
    fn is_never_true(mut n: u32) -> bool {
        for _ in 0..20_000 {
            n = n.wrapping_add(1);
        }
        false
    }
    let explorer = Explorer::new(is_never_true::PROBES).budget(Budget::evaluations(20));
    let error = explorer.falsify(is_never_true).unwrap_err();
    assert!(matches!(
        error,
        Error::NoneFinished {
            out_of_fuel: 20,
            ..
        }
    ));
    assert!(
        explorer
            .fuel(30_000)
            .falsify(is_never_true)
            .unwrap()
            .is_some()
    );
}

#[test]
fn a_budget_of_nothing_says_so() {
    for budget in [Budget::evaluations(0), Budget::time(Default::default())] {
        let explorer = Explorer::new(grade::PROBES).budget(budget);
        assert!(matches!(explorer.cover(grade), Err(Error::NoBudget)));
        assert!(matches!(
            explorer.falsify(|it| grade(it) < 3),
            Err(Error::NoBudget)
        ));
    }
}

#[test]
fn a_budget_of_goals_ends_the_search() {
    let explorer = Explorer::new(grade::PROBES).budget(Budget::goals(2));
    assert!(
        !explorer
            .cover(|_: bool| grade(0))
            .unwrap()
            .missed
            .is_empty()
    );
    assert_eq!(explorer.falsify(|it| grade(it) < 3).unwrap(), None);
}

#[test]
fn shrinking_spends_at_most_the_budget_again() {
    let mut calls = 0;
    let heavy = |bytes: [u8; 256]| {
        calls += 1;
        bytes.iter().filter(|it| grade(**it) > 0).count() < 20
    };
    let failure = explorer(100).falsify(heavy).unwrap().unwrap();
    assert!(!failure.is_shrunk && failure.to_string().contains("budget"));
    assert!(calls <= 200, "{calls}");
}

#[test]
fn a_failure_is_saved_and_tried_first() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/grade.json");
    let property = |(points, _): (u8, Option<String>)| grade(points) < 2;
    let first = explorer(1000).regressions(&path).falsify(property).unwrap();
    assert_eq!(first.as_ref().unwrap().input, (200, None));

    // As an editor on Windows may leave it.
    let text = std::fs::read_to_string(&path).unwrap();
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    std::fs::write(&path, &text).unwrap();
    let again = explorer(1000)
        .seed(9)
        .regressions(&path)
        .check(property)
        .unwrap();
    assert_eq!((again.failure, again.evidence.finished), (first, 1));

    let retyped = explorer(10)
        .regressions(&path)
        .check(|it: u8| grade(it) < 3);
    assert_eq!(retyped.unwrap().assert_holds().stale, 1);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
}

#[test]
fn a_damaged_file_of_failures_is_an_error_and_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("grade.json");
    for (text, cause) in [
        ("{", "grade.json"),
        (r#"{"version":2,"failures":[]}"#, "version 2"),
    ] {
        std::fs::write(&path, text).unwrap();
        let error = explorer(1000)
            .regressions(&path)
            .falsify(|it| grade(it) < 2);
        assert!(error.unwrap_err().to_string().contains(cause));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

/// Wherever that crate is linked, `n == v.iter().sum()` no longer compiles.
#[test]
fn in_process_search_links_no_serde_json() {
    let linked = |features: &str| {
        let output = Command::new(env!("CARGO"))
            .args("tree --offline -p suitesmith -e normal,no-proc-macro".split(' '))
            .args(["--no-default-features", "--features", features])
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout)
            .unwrap()
            .contains("serde_json")
    };
    assert!(!linked("macros,proptest,arbitrary"));
    assert!(linked("project"));
}
