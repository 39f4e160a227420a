//! rustc judges the ownership model and the writer.

use std::fs;
use std::path::Path;

use suitesmith_core::api::Kind;
use suitesmith_core::sequence::{Sequences, Test};
use suitesmith_core::{Variation, stream};

use super::compiled::CompiledTests;
use super::*;
use crate::cargo::{GuestKind, rendered};
use crate::case::{Expectation, TestCase};
use crate::run::Run;
use crate::{Package, PackageSelection, Scope};

#[test]
fn rustc_accepts_random_tests() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/zoo");
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("src")).unwrap();
    fs::copy(fixture.join("Cargo.toml"), folder.path().join("Cargo.toml")).unwrap();
    for file in fs::read_dir(fixture.join("src"))
        .unwrap()
        .map(Result::unwrap)
    {
        fs::copy(
            file.path(),
            folder.path().join("src").join(file.file_name()),
        )
        .unwrap();
    }
    let package = Package::open(&PackageSelection::at(folder.path())).unwrap();
    let subject = Subject::build(
        &package,
        &Scope {
            operators: Vec::new(),
            ..Scope::default()
        },
    )
    .unwrap();

    let (sequences, mut rng) = (Sequences::new(subject.api.clone()), stream(1, 0));
    let mut tests = vec![sequences.random(&mut rng)];
    for number in 0..400 {
        let (mut test, _) =
            sequences.crossover(&sequences.random(&mut rng), &tests[number], &mut rng);
        (0..number % 12).for_each(|_| sequences.mutate(&mut test, &mut rng));
        tests.push(test);
    }
    let statements = || tests.iter().flat_map(|test| &test.statements);
    for kind in [
        Kind::Primitive,
        Kind::Constructor,
        Kind::Call,
        Kind::Field,
        Kind::Assignment,
    ] {
        assert!(
            statements().any(|it| it.kind(&subject.api) == Some(kind)),
            "no {kind:?}"
        );
    }
    let steps: Vec<_> = tests
        .iter()
        .flat_map(|test| test.plan(&subject.api).unwrap())
        .collect();
    assert!(
        steps.iter().any(|step| !step.drops.is_empty())
            && steps.iter().any(|step| !step.held.is_empty())
    );

    let case = |(number, test): (usize, &Test)| {
        let mut case = TestCase::new(test.clone(), Run::default(), Expectation::Passes);
        case.repairs.is_plain = number % 4 == 0;
        case
    };
    let file = TestFile::new(tests.iter().enumerate().map(case).collect());
    let compiled = CompiledTests::new(&subject, &file, &subject.builder, GuestKind::Tests).unwrap();
    assert!(
        compiled.is_built(),
        "{}",
        rendered(&compiled.compiled.diagnostics)
    );

    for test in &tests {
        let text = serde_json::to_string(&subject.store(test).unwrap()).unwrap();
        let stored = subject.store(&subject.load(&serde_json::from_str(&text).unwrap()).unwrap());
        assert_eq!(serde_json::to_string(&stored.unwrap()).unwrap(), text);
    }
}
