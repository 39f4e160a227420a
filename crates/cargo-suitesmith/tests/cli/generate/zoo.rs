use super::Project;
use crate::support::items;

#[test]
fn every_kind_of_api_is_called_and_no_assertion_is_unstable() {
    let zoo = Project::new("zoo", "../suitesmith-project/tests/fixtures/zoo");
    let report = zoo.generate("--evaluations 30000 --json").json(0);
    let names = |key: &str, field: &str| -> Vec<String> {
        items(&report[key])
            .map(|it| it[field].as_str().unwrap().to_owned())
            .collect()
    };
    assert_eq!(
        names("skipped", "item"),
        ["zoo::forbidden", "zoo::unmakeable"],
        "{}",
        report["skipped"]
    );
    let mut unreached = names("unreached", "function");
    unreached.sort();
    assert_eq!(unreached, ["forbidden", "unmakeable"]);
    assert_eq!(names("findings", "message"), [""; 0]);

    let suite = zoo.read("tests/suitesmith.rs");
    for unstable in ["hash_order()", "today()", "address()", "ticket()"] {
        assert!(
            suite.contains(unstable) && !suite.contains(&format!("assert_eq!({unstable}")),
            "{suite}"
        );
    }
    assert!(
        suite.contains("#[cfg(feature = \"extra\")]\nfn optional_"),
        "{suite}"
    );
    assert!(
        suite.contains("#[cfg(target_pointer_width = \"64\")]\nfn is_huge_"),
        "{suite}"
    );
    // A `mut` is unused where `IndexMut` was written so that `Index` is called.
    assert!(
        suite.contains(" = &mut tally[") && !suite.contains("unused_mut"),
        "{suite}"
    );
    zoo.assert_cargo_passes("test --test suitesmith");
    zoo.assert_cargo_passes("clippy --test suitesmith --no-default-features -- -D warnings");
}
