//! What only the library offers.

use std::fs;

use suitesmith::project::{Package, PackageSelection};
use suitesmith::score::{Extent, Options, Scorer, TestSet, existing};

use super::{WORKSPACE, read};

#[test]
fn a_source_scores_as_its_target_does() {
    let package = Package::open(&PackageSelection::at(WORKSPACE.join("paper"))).unwrap();
    let mut scorer = Scorer::new(&package, Options::default()).unwrap();
    let source = scorer.score(&TestSet::Source(read("paper/tests/written.rs")));
    let target = scorer.score(&TestSet::Target("written".into())).unwrap();
    assert_eq!(source.unwrap().mutants, target.mutants);
    assert_eq!(scorer.score(&TestSet::All).unwrap().tests, 6);
    assert!(scorer.score(&TestSet::Source("fn".into())).is_err());
}

#[test]
fn existing_tests_are_measured_without_a_broken_target() {
    let folder = tempfile::tempdir().unwrap();
    crate::support::copy_tree(&WORKSPACE.join("paper"), folder.path());
    let manifest = "[package]\nname = 'paper'\nedition = '2024'\n";
    fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.path().join("tests/suitesmith.rs"), "outdated").unwrap();
    let package = Package::open(&PackageSelection::at(folder.path())).unwrap();
    let mut options = Options::default();
    (options.extent, options.tests.targets) = (Extent::Mutation, Some(Vec::new()));
    let mut table = Scorer::new(&package, options).unwrap().table().clone();
    table.mutants.reverse();

    let found = existing(&package, &table, Some("suitesmith"), &()).unwrap();
    assert_eq!(found.tests.len(), 4);
    let missed = (0..)
        .zip(&table.mutants)
        .filter(|(id, _)| !found.killed.contains(id));
    let missed = Vec::from_iter(missed.map(|(_, it)| it.span.start.line));
    // `negated`, `age <= 20` and `age <= 18`.
    assert_eq!(missed, [26, 26, 25, 25, 11, 5]);
    assert_eq!(found.outcomes.len(), 7);
}
