//! rustc judges the ownership model and the writer.

use std::fs;
use std::path::Path;

use cargo_metadata::diagnostic::DiagnosticLevel;
use suitesmith_core::api::Kind;
use suitesmith_core::sequence::Sequences;
use suitesmith_core::{Variation, stream};

use super::program::Program;
use super::*;
use crate::{Package, Scope, Selection};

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
    let package = Package::open(&Selection::at(folder.path())).unwrap();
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
        let style = Style {
            is_plain: number % 4 == 0,
            ..Style::default()
        };
        Case {
            style,
            ..Case::new(test.clone(), Run::default(), Expectation::Passes)
        }
    };
    let suite = Suite::new(&subject, tests.iter().enumerate().map(case).collect());
    let mut errors = Program::compile(&suite, &subject.builder, crate::cargo::Role::Tests)
        .unwrap()
        .diagnostics;
    errors.retain(|it| it.level == DiagnosticLevel::Error);
    assert!(errors.is_empty(), "{}", crate::cargo::rendered(&errors));
}
