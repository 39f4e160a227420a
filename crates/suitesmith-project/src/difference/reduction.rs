//! From the tests on which two versions differ to one small, verified test for each cause.

use std::collections::BTreeMap;

use suitesmith_core::sequence::{Statement, Test, Value};

use super::pair::{Pair, Trial};
use super::report::{Compared, Difference};
use super::spectrum::Spectrum;
use super::versions::Versions;
use crate::case::{Assertion, Expectation, Expected, Place, TestCase, TestFile};
use crate::error::Error;
use crate::library::Visibility;
use crate::refine::{executed, shrink, size};
use crate::run::{End, Run, Step};
use crate::subject::Subject;
use crate::suite::Source;
use crate::verification;
use crate::writer::{self, Listing};

const ROUNDS: usize = 1500;
/// The order of two items in a hash map is the same in so many runs of both versions once in 2^48.
const FINAL_REPEATS: u64 = 24;
/// So many tests of one cause are verified, in case the smallest does not show it.
const SPARES: usize = 2;

/// A function's name and place.
type Cause = (Place, String);

pub(super) fn reduce(
    pair: &mut Pair<'_, '_>,
    candidates: Vec<Test>,
    spectrum: &Spectrum,
) -> Result<Compared, Error> {
    let (versions, [old, new]) = (pair.versions, pair.versions.subjects);
    let mut trials = minimise(pair, candidates)?;
    trials.retain(|it| old.visibility(&it.tests[0]) != Visibility::Nowhere);
    // A wrong value says more than a panic does, and a public call more than a private one.
    trials.sort_by_key(|it| {
        (
            old.home(&it.tests[0]).is_some(),
            it.runs.iter().any(|it| it.end != End::Completed),
            size(&it.tests[0]),
        )
    });
    let mut by_cause: BTreeMap<Cause, Vec<Trial>> = BTreeMap::new();
    for trial in trials {
        let alike = by_cause
            .entry(cause(versions, spectrum, &trial))
            .or_default();
        if alike.len() < SPARES && alike.iter().all(|it| it.tests != trial.tests) {
            alike.push(trial);
        }
    }

    let mut file = alone(by_cause.values().flatten().filter_map(old_case).collect());
    let mut dropped = verification::mend(old, &mut file)?;
    let mut file = alone(
        file.cases
            .iter()
            .filter_map(|it| translated(versions, it))
            .collect(),
    );
    dropped.extend(verification::keep_failing(new, &mut file)?);
    let case_of = |trial: &Trial| {
        file.cases
            .iter()
            .find(|it| it.test == trial.tests[1])
            .cloned()
    };
    let shown = by_cause.iter().filter_map(|(cause, trials)| {
        trials
            .iter()
            .find_map(|it| Some(((cause, it), case_of(it)?)))
    });
    let (shown, cases): (Vec<(&Cause, &Trial)>, Vec<TestCase>) = shown.unzip();
    if shown.len() == by_cause.len() {
        dropped.clear();
    }

    let file = alone(cases);
    let listing = Listing::new(new, &file);
    let mut differences = Vec::from_iter(listing.functions.iter().map(|function| {
        let ((place, name), trial) = shown[function.cases[0]];
        Difference {
            function: name.clone(),
            file: place.file.clone(),
            line: place.line,
            test: function.name.clone(),
            code: function.statements.join("\n"),
            old: outcome(old, &trial.tests[0], &trial.runs[0]),
            new: outcome(new, &trial.tests[1], &trial.runs[1]),
        }
    }));
    differences.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    Ok(Compared {
        differences,
        source: Source::outside(new, &file, Some(&new.package.root().join("tests"))),
        dropped,
        unreached: spectrum.unreached(versions),
        skipped: pair.workers[1].skipped(),
    })
}

/// Shrinks each test for as long as it differs at a call of the same function, and then makes sure.
fn minimise(pair: &mut Pair<'_, '_>, tests: Vec<Test>) -> Result<Vec<Trial>, Error> {
    let subject = pair.versions.subjects[0];
    let mark = |trial: &Trial| {
        let call = trial.tests[0]
            .statements
            .last()
            .and_then(Statement::operation);
        (
            call.map(|it| &subject.call(it).item),
            trial.runs.each_ref().map(|it| it.end == End::Completed),
        )
    };
    let trials = Vec::from_iter(pair.confirm(tests, 0)?.into_iter().flatten());
    let marks = Vec::from_iter(trials.iter().map(mark));
    let tests = trials.into_iter().map(
        |Trial {
             tests: [test, _],
             runs: [run, _],
             ..
         }| (test, run),
    );
    let shrunk = shrink(&subject.api, tests.collect(), ROUNDS, |proposals| {
        let trials = pair.confirm(proposals.iter().map(|(_, test)| test.clone()).collect(), 2)?;
        let runs = proposals.iter().zip(trials).map(|((position, _), trial)| {
            trial
                .filter(|it| mark(it) == marks[*position])
                .map(|Trial { runs: [run, _], .. }| run)
        });
        Ok(runs.collect())
    })?;
    let tests = shrunk
        .iter()
        .map(|(test, run)| executed(test, run))
        .collect();
    Ok(pair
        .confirm(tests, FINAL_REPEATS)?
        .into_iter()
        .flatten()
        .collect())
}

/// The likeliest of the edited functions that the test runs, or else the last function that it calls.
fn cause(versions: &Versions<'_>, spectrum: &Spectrum, trial: &Trial) -> Cause {
    let runs_it = |edit: &usize| {
        let mut sides = versions.edits[*edit].surroundings.iter().zip(&trial.runs);
        sides.any(|(sites, run)| {
            run.trace.hits.iter().any(|it| sites.contains(&it.site))
                || run.last_site.is_some_and(|it| sites.contains(&it))
        })
    };
    if let Some(edit) = spectrum.likeliest((0..versions.edits.len()).filter(runs_it)) {
        let edit = &versions.edits[edit];
        return (
            Place {
                file: edit.file.clone(),
                line: edit.line,
            },
            edit.name.clone(),
        );
    }
    let subject = versions.subjects[1];
    let call = subject
        .calls(&trial.tests[1])
        .filter(|it| it.location.is_some())
        .last();
    let call = call.or(subject.calls(&trial.tests[1]).last());
    (
        subject.place_of(call),
        call.map(|it| it.item.clone()).unwrap_or_default(),
    )
}

/// A file in which no two cases share a function.
fn alone(cases: Vec<TestCase>) -> TestFile {
    TestFile {
        merged: 1,
        ..TestFile::new(cases)
    }
}

fn old_case(trial: &Trial) -> Option<TestCase> {
    let (contrast, [test, _], [run, _]) = (trial.last()?, &trial.tests, &trial.runs);
    let mut case = TestCase::new(test.clone(), run.clone(), contrast.expectation.clone());
    case.assertions
        .extend(contrast.assertion.clone().map(|it| (contrast.at, it)));
    if matches!(&case.expectation, Expectation::Panics(text) if text.ends_with("with overflow")) {
        case.conditions.insert("debug_assertions".to_owned());
    }
    Some(case)
}

/// The case as the new version spells it. It still expects what the old one does.
fn translated(versions: &Versions<'_>, case: &TestCase) -> Option<TestCase> {
    let (translation, api) = (&versions.translations[0], &versions.subjects[0].api);
    let mut new = TestCase {
        test: translation.test(&case.test)?,
        ..case.clone()
    };
    for Assertion { ty, expected, .. } in new.assertions.values_mut() {
        if let Expected::Equal(value) | Expected::Matches(value) = expected {
            *value = translation.value(*ty, value)?;
        }
        *ty = translation.ty(*ty)?;
    }
    for (statement, step) in case.test.statements.iter().zip(&mut new.run.steps) {
        if let (Some(ty), Step::Done { value, .. }) = (statement.result(api), step) {
            *value = translation.value(ty, value).unwrap_or(Value::Opaque);
        }
    }
    Some(new)
}

/// What the last call of a test gave, as Rust, or how it ended.
fn outcome(subject: &Subject, test: &Test, run: &Run) -> String {
    let last = test.numbered().last();
    let result = last.and_then(|(variable, it)| it.result(&subject.api).zip(run.value(variable)));
    match (&run.end, result) {
        (End::Completed, Some((ty, value))) if *value != Value::Opaque => {
            writer::value(&subject.model, ty, value)
        }
        (End::Completed, _) => "returns".to_owned(),
        (End::Panicked { message, .. }, _) => {
            format!("panics: {}", message.lines().next().unwrap_or_default())
        }
        (End::OutOfFuel | End::TimedOut, _) => "hangs".to_owned(),
        (End::OutOfMemory, _) => "runs out of memory".to_owned(),
        _ => "aborts or overflows the stack".to_owned(),
    }
}
