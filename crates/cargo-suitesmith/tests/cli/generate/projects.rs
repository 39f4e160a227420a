use super::Project;

#[test]
fn an_old_and_odd_package_gets_tests() {
    let project = Project::new("old", "tests/fixtures/generate");
    project.edit("old/src/lib.rs", |text| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
    });
    let source = project.read("old/src/lib.rs");
    let ran = project.generate("-p old --offline --json");
    let stanza = ran.json(0)["manifest_stanza"].as_str().unwrap().to_owned();
    assert!(ran.stderr.contains(&stanza));
    assert_eq!(project.read("old/src/lib.rs"), source);

    let suite = project.read("old/tests/suitesmith.rs");
    for text in [
        "extern crate renamed;",
        "assert_eq!(answer(), 42)",
        "\"beyond the package\"",
        "assert!(flagged())",
        "größe(10), \"groß\"",
    ] {
        assert!(suite.contains(text), "{text} in {suite}");
    }
    assert!(!suite.contains("unwanted"));
    project.edit("old/Cargo.toml", |text| text + &stanza);
    project.assert_cargo_passes("test -p old --test suitesmith");

    project.edit("old/Cargo.toml", |text| {
        text.replace("evaluations", "evaluatoins")
    });
    project
        .generate("-p old")
        .assert_refused("unknown field `evaluatoins`");
}

#[test]
fn a_package_with_nothing_to_test_gets_the_reason() {
    let project = Project::new("refused", "tests/fixtures/generate");
    project
        .generate("-p program")
        .assert_refused("has no library");
    project
        .generate("-p broken")
        .assert_refused("mismatched types");
    project
        .generate("-p idle")
        .assert_refused("idle::only: it is an `unsafe fn`");
    project
        .generate("-p idle --algorithm best")
        .assert_refused("dynamosa");
    project
        .generate("-p idle --output notes.txt")
        .assert_refused("was not written by Suitesmith");
}
