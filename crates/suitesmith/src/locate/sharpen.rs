//! Adding generated tests to a spectrum. A panic is its own oracle: a test fails if it panics in
//! the same place, and passes if it runs to its end.

use std::collections::BTreeMap;

use serde::Serialize;

use super::neighbours::{Executed, Neighbour, Neighbourhood};
use crate::core::stream;
use crate::core::trace::Ending;
use crate::faults::Spectrum;
use crate::project::harness::TestId;
use crate::project::{self, Channels, Scope, Subject, Workers};
use crate::trial::{Baseline, Error, Exclusion, Ids, Progress, Stage, Statements, advance};

const BATCH: usize = 250;

/// How hard to search for neighbours of the failing tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sharpening {
    /// How many tests to try, shared among the places where tests panic.
    pub evaluations: usize,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for Sharpening {
    fn default() -> Self {
        Self {
            evaluations: 100_000,
            seed: 0,
        }
    }
}

/// What sharpening added to the spectrum.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sharpened {
    /// Generated tests that panic where a written one does.
    pub failing: usize,
    /// Generated tests that pass.
    pub passing: usize,
    /// What could not be done, and why.
    pub notes: Vec<String>,
}

pub(super) fn sharpen(
    baseline: &Baseline,
    statements: &Statements,
    spectrum: &mut Spectrum,
    effort: Sharpening,
    progress: &dyn Progress,
) -> Result<Sharpened, Error> {
    let mut added = Sharpened::default();
    if spectrum.failures() == 0 {
        return Ok(added);
    }
    progress.begin(Stage::Building, 0);
    let mut scope = Scope::default();
    scope.operators.clear();
    let subject = match Subject::build(baseline.harness.package(), &scope) {
        Err(error @ (project::Error::NoLibrary(_) | project::Error::NothingCallable { .. })) => {
            added.notes.push(error.to_string());
            return Ok(added);
        }
        subject => subject?,
    };

    let mut panics = BTreeMap::<_, (Vec<TestId>, Executed)>::new();
    let failed = baseline.tests.iter();
    for test in failed.filter(|it| it.exclusion == Some(Exclusion::Failing)) {
        let place = test
            .run
            .panic()
            .filter(|(file, line)| subject.may_panic_at(file, *line));
        if let Some(place) = place {
            let (tests, suspects) = panics.entry(place).or_default();
            tests.push(test.id);
            suspects.extend(statements.executed(&test.run.trace));
        } else {
            let test = &baseline.harness.tests()[test.id];
            added
                .notes
                .push(format!("{test} does not fail by a panic in the library"));
        }
    }

    let ids = Ids::new(subject.table(), baseline.harness.table());
    let batches = effort.evaluations.div_ceil(BATCH * panics.len().max(1));
    progress.begin(Stage::Sharpening, batches * panics.len());
    for (index, (place, (tests, suspects))) in (0..).zip(panics) {
        let mut workers = Workers::new(&subject, Channels::HITS, true);
        workers.add_examples(&baseline.harness.literals(&tests));
        let (sequences, mut rng) = (workers.sequences(), stream(effort.seed, index));
        let mut neighbourhood = Neighbourhood::new(suspects);
        for _ in 0..batches {
            let tests = neighbourhood.breed(BATCH, &sequences, &mut rng);
            for (attempt, test) in workers.attempt(&tests)?.into_iter().zip(tests) {
                let failed = attempt.panic.as_ref() == Some(&place);
                if failed || attempt.trace.ending == Ending::Completed {
                    let executed = statements.executed(&ids.trace(attempt.trace)).collect();
                    neighbourhood.offer(Neighbour { test, executed }, failed);
                }
            }
            neighbourhood.prune();
            advance(progress)?;
        }

        // Passing neighbours alone would only push the failure's own path down the ranking.
        if !neighbourhood.members().any(|(_, failed)| failed) {
            let (file, line) = place;
            added
                .notes
                .push(format!("no generated test panics at {file}:{line}"));
            continue;
        }
        for (neighbour, failed) in neighbourhood.members() {
            spectrum.push_test(neighbour.executed.iter().copied(), failed)?;
            added.failing += usize::from(failed);
            added.passing += usize::from(!failed);
        }
    }
    Ok(added)
}
