//! The stages of a [`Generator`]'s run: the search, the laws, the hunt for mutants, and minimising.

use std::time::Instant;

use suitesmith_core::stream;
use suitesmith_fitness::{Coverage, CriterionKind, Structure, criteria};
use suitesmith_project::{Draft, Workers};

use super::covering::{Covered, Spent};
use super::diagnosis::ByRanks;
use super::gathering::Gathering;
use super::{Error, Event, Generated, Generator, Laws};
use crate::solve::Assisted;

/// The most that laws get of the effort that is left after the algorithm's.
const LAWS: f64 = 0.4;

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
        let Covered {
            outcome,
            tests,
            corpus,
            spent,
        } = self.cover_from_outside_in(&mut coverage, observer)?;

        let (mut workers, gathered) = coverage.into_executor().finish();
        let mut aims = std::mem::take(&mut self.aims);
        self.goals.add_to(&mut aims, subject);
        let mut draft = Draft::new(&mut workers, &Vec::from_iter(&tests), aims)?;
        let spent = self.check_laws(&mut draft, spent, observer)?;
        let (evaluations, search_time) = self.hunt(&mut draft, spent, observer)?;
        let (checked, unchecked) = draft.laws();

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
            laws: Laws {
                checked,
                unchecked,
                unlikely: 0,
            },
            obstacles: workers.obstacles(),
            outcome,
            corpus,
            subject,
        })
    }

    /// Takes the evaluations and the time spent so far, and gives those spent in all.
    fn check_laws(
        &self,
        draft: &mut Draft<'_, '_>,
        before: Spent,
        observer: &mut dyn FnMut(Event),
    ) -> Result<Spent, Error> {
        let (started, mut totals) = (Instant::now(), before);
        let end = self.effort.spent(before);
        let end = end + self.hunting.min(1.0 - end) * LAWS;
        draft.check_laws(&mut stream(self.seed, 3), |evaluations, laws| {
            totals = (before.0 + evaluations, before.1 + started.elapsed());
            let spent = self.effort.spent(totals).min(1.0);
            observer(Event::Checking { spent, laws });
            spent < end.min(1.0) && !self.cancellation.is_cancelled()
        })?;
        Ok(totals)
    }

    /// Spends what is left of the effort.
    fn hunt(
        &self,
        draft: &mut Draft<'_, '_>,
        before: Spent,
        observer: &mut dyn FnMut(Event),
    ) -> Result<Spent, Error> {
        let (started, mut totals) = (Instant::now(), before);
        if self.hunting > 0.0 {
            draft.hunt(&mut stream(self.seed, 1), |evaluations, survivors| {
                totals = (before.0 + evaluations, before.1 + started.elapsed());
                let spent = self.effort.spent(totals).min(1.0);
                observer(Event::Hunting { spent, survivors });
                spent < 1.0 && !self.cancellation.is_cancelled()
            })?;
        }
        Ok(totals)
    }
}
