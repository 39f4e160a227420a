//! The first stage of a [`Generator`]'s run: the algorithm and the fuzzer search for coverage.

use std::ops::Range;
use std::time::{Duration, Instant};

use suitesmith_core::sequence::Test;
use suitesmith_core::stream;
use suitesmith_fitness::Coverage;
use suitesmith_project::{Fuzzer, Workers};
use suitesmith_search::{Outcome, Runner};

use super::gathering::Gathering;
use super::{Error, Event, Generator};

/// The share of the search that calls only the public API, where it may call more.
const PUBLIC: f64 = 0.4;
/// The share of it that the algorithm gets, if the fuzzer follows.
const BEFORE_FUZZING: f64 = 0.15;
/// The fuzzer may take this much of the hunt's share, for as long as it has covered something new
/// within the last `PATIENCE` of the effort.
const OVERTIME: f64 = 0.75;
const PATIENCE: f64 = 0.1;

/// Evaluations, and the time that they took.
pub(super) type Spent = (u64, Duration);

type Search<'a> = Coverage<Gathering<Workers<'a>>>;

pub(super) struct Covered {
    pub outcome: Outcome<Test>,
    /// The tests to choose from.
    pub tests: Vec<Test>,
    /// Those from which another search should start.
    pub corpus: Vec<Test>,
    pub spent: Spent,
}

impl Generator<'_> {
    /// A search of the public API alone comes first, or else a goal that it reaches would often
    /// have only a test of a private function.
    pub(super) fn cover_from_outside_in(
        &mut self,
        search: &mut Search<'_>,
        observer: &mut dyn FnMut(Event),
    ) -> Result<Covered, Error> {
        let whole = 1.0 - self.hunting;
        let overtime = self.hunting * OVERTIME;
        if !self.subject.is_partly_private() {
            return self.cover(0.0..whole, overtime, &[], search, observer);
        }
        search.executor_mut().executor.allow_private(false);
        let public = self.cover(0.0..whole * PUBLIC, 0.0, &[], search, observer)?;
        search.executor_mut().executor.allow_private(true);
        let mut all = self.cover(
            whole * PUBLIC..whole,
            overtime,
            &public.corpus,
            search,
            observer,
        )?;
        all.outcome.evaluations += public.outcome.evaluations;
        all.outcome.elapsed += public.outcome.elapsed;
        all.spent = (all.spent.0 + public.spent.0, all.spent.1 + public.spent.1);
        all.tests.splice(..0, public.tests);
        Ok(all)
    }

    /// Spends this part of the effort, which goes from 0 to 1. `earlier` is the corpus of the part before.
    fn cover(
        &mut self,
        part: Range<f64>,
        overtime: f64,
        earlier: &[Test],
        search: &mut Search<'_>,
        observer: &mut dyn FnMut(Event),
    ) -> Result<Covered, Error> {
        let fuzzes = self.fuzzing
            && self.goals.is_default()
            && self.symbolic.is_none()
            && self.diagnosis.is_none();
        let switch = match fuzzes {
            true => part.start + (part.end - part.start) * BEFORE_FUZZING,
            false => part.end,
        };
        let outcome = self.search(part.start..switch, search, observer)?;
        let kept = outcome.archive.genomes().into_iter();
        let mut tests = Vec::from_iter(kept.map(|(test, _)| test.clone()));
        let (mut spent, mut corpus) = ((outcome.evaluations, outcome.elapsed), Vec::new());
        if fuzzes || self.corpus.is_some() {
            let (started, workers) = (Instant::now(), &mut search.executor_mut().executor);
            self.effort
                .part(part.end + overtime - switch)
                .start(workers);
            let mut fuzzer = Fuzzer::new(self.subject);
            for tests in [self.corpus.as_deref().unwrap_or_default(), earlier, &tests] {
                fuzzer.add(workers, tests)?;
            }
            if fuzzes {
                let start = switch + self.effort.spent((0, started.elapsed()));
                spent.0 += self.fuzz(&mut fuzzer, workers, start..part.end, overtime, observer)?;
            }
            spent.1 += started.elapsed();
            tests.extend(fuzzer.tests());
            corpus = fuzzer.corpus(workers);
        }
        Ok(Covered {
            outcome,
            tests,
            corpus,
            spent,
        })
    }

    /// Gives the number of evaluations.
    fn fuzz(
        &self,
        fuzzer: &mut Fuzzer<'_>,
        workers: &mut Workers<'_>,
        part: Range<f64>,
        overtime: f64,
        observer: &mut dyn FnMut(Event),
    ) -> Result<u64, Error> {
        let started = Instant::now();
        let (mut covered, mut last_gain, mut evaluations) = (0, 0.0, 0);
        fuzzer.run(workers, &mut stream(self.seed, 4), |fuzzed| {
            evaluations = fuzzed.evaluations;
            let spent = part.start + self.effort.spent((evaluations, started.elapsed()));
            if fuzzed.covered > covered {
                covered = fuzzed.covered;
                last_gain = spent;
            }
            observer(Event::Fuzzing {
                spent: spent.min(1.0),
                covered,
            });
            let end = (last_gain + PATIENCE).clamp(part.end, part.end + overtime);
            spent < end && !self.cancellation.is_cancelled()
        })?;
        Ok(evaluations)
    }

    fn search(
        &mut self,
        part: Range<f64>,
        search: &mut Search<'_>,
        observer: &mut dyn FnMut(Event),
    ) -> Result<Outcome<Test>, Error> {
        let share = part.end - part.start;
        let budget = self
            .effort
            .part(share)
            .start(&mut search.executor_mut().executor);
        let mut runner = Runner::new(budget)
            .seed(self.seed)
            .cancellation(self.cancellation.clone())
            .observer(|progress| {
                observer(Event::Searching {
                    spent: part.start + progress.spent() * share,
                    covered: progress.covered(),
                    goals: progress.goals(),
                });
            });
        let sequences = search.executor().executor.sequences();
        Ok(runner.run(&mut *self.algorithm, &sequences, search)?)
    }
}
