//! The stages of a [`Generator`]'s run: the search, the hunt for mutants, and minimising.

use std::time::{Duration, Instant};

use suitesmith_core::sequence::Test;
use suitesmith_core::stream;
use suitesmith_fitness::{Coverage, CriterionKind, Structure, criteria};
use suitesmith_project::{Draft, Workers};
use suitesmith_search::{Budget, Outcome, Runner};

use super::diagnosis::ByRanks;
use super::gathering::Gathering;
use super::{Error, Event, Generated, Generator};
use crate::effort::Effort;
use crate::solve::Assisted;

impl<'a> Generator<'a> {
    /// Searches, minimises, and chooses assertions.
    pub fn run(self) -> Result<Generated<'a>, Error> {
        self.run_observed(&mut drop)
    }

    /// Like [`Self::run`], and tells `observer` how the work goes.
    pub fn run_observed(mut self, observer: &mut dyn FnMut(Event)) -> Result<Generated<'a>, Error> {
        let (subject, callables) = (self.subject, self.subject.callables());
        let structure = Structure::new(subject.table(), &callables);
        let mut workers = Workers::new(subject, self.goals.channels(), self.seeding);
        workers.add_examples(&self.examples);
        let splits = self
            .diagnosis
            .map(|_| CriterionKind::Diagnosis.build(&structure));
        let mut coverage = Coverage::new(
            Gathering::new(workers, splits),
            self.goals.for_search(subject),
        );
        if let Some(symbolic) = self.symbolic {
            let goals = coverage.range(CriterionKind::Branch.name());
            let branches = goals.map(|goals| (goals, criteria::Branch::new(&structure)));
            self.algorithm = Box::new(Assisted::new(
                self.algorithm,
                symbolic,
                self.effort,
                branches,
            ));
        }
        let outcome = self.search(&mut coverage, observer)?;

        let (mut workers, gathered) = coverage.into_executor().finish();
        let tests = Vec::from_iter(outcome.archive.genomes().into_iter().map(|(test, _)| test));
        let mut aims = std::mem::take(&mut self.aims);
        self.goals.add_to(&mut aims, subject);
        let mut draft = Draft::new(&mut workers, &tests, aims)?;
        let (evaluations, search_time) = self.hunt(&mut draft, &outcome, observer)?;

        observer(Event::Minimising);
        let suite = match self.diagnosis {
            Some(guide) => {
                let picker = ByRanks::new(subject.table(), guide);
                draft.finish_for_diagnosis(&gathered, &picker, &mut stream(self.seed, 2))?
            }
            None => draft.finish()?,
        };
        Ok(Generated {
            suite,
            evaluations,
            search_time,
            skipped: workers.skipped(),
            obstacles: workers.obstacles(),
            outcome,
            subject,
        })
    }

    fn search(
        &mut self,
        coverage: &mut Coverage<Gathering<Workers<'_>>>,
        observer: &mut dyn FnMut(Event),
    ) -> Result<Outcome<Test>, Error> {
        let share = 1.0 - self.hunting;
        let budget = match self.effort {
            Effort::Time(time) => {
                let time = Duration::try_from_secs_f64(time.as_secs_f64() * share).unwrap_or(time);
                coverage
                    .executor_mut()
                    .executor
                    .set_deadline(Instant::now().checked_add(time));
                Budget::time(time)
            }
            Effort::Evaluations(count) => Budget::evaluations((count as f64 * share).ceil() as u64),
        };
        let mut runner = Runner::new(budget)
            .seed(self.seed)
            .cancellation(self.cancellation.clone())
            .observer(|progress| {
                observer(Event::Searching {
                    spent: progress.spent() * share,
                    covered: progress.covered(),
                    goals: progress.goals(),
                });
            });
        let sequences = coverage.executor().executor.sequences();
        Ok(runner.run(&mut *self.algorithm, &sequences, coverage)?)
    }

    /// Spends what is left of the effort. Gives the evaluations and the time spent in all.
    fn hunt(
        &mut self,
        draft: &mut Draft<'_, '_>,
        outcome: &Outcome<Test>,
        observer: &mut dyn FnMut(Event),
    ) -> Result<(u64, Duration), Error> {
        let (started, mut totals) = (Instant::now(), (outcome.evaluations, outcome.elapsed));
        if self.hunting > 0.0 {
            draft.hunt(&mut stream(self.seed, 1), |evaluations, survivors| {
                totals = (
                    outcome.evaluations + evaluations,
                    outcome.elapsed + started.elapsed(),
                );
                let spent = match self.effort {
                    Effort::Time(time) => totals.1.div_duration_f64(time),
                    Effort::Evaluations(count) => totals.0 as f64 / count as f64,
                };
                observer(Event::Hunting {
                    spent: spent.min(1.0),
                    survivors,
                });
                spent < 1.0 && !self.cancellation.is_cancelled()
            })?;
        }
        Ok(totals)
    }
}
