//! The search on one crate: for coverage of each version, and then for differences.

use std::ops::Range;
use std::time::{Duration, Instant};

use suitesmith_core::sequence::Test;
use suitesmith_core::stream;
use suitesmith_fitness::Coverage;
use suitesmith_project::{DifferenceHunt, Side, Versions, Workers};
use suitesmith_search::{Cancellation, Recipe, Runner};

use super::{Effort, Error, Event};
use crate::generate::Goals;

/// The parts of the effort that go to covering each version. The old one has little that the new lacks.
const NEW: Range<f64> = 0.0..0.25;
const OLD: Range<f64> = 0.25..0.35;

pub(super) struct Search<'s> {
    pub effort: Effort,
    pub seed: u64,
    pub cancellation: &'s Cancellation,
    pub observer: &'s mut dyn FnMut(Event),
}

impl Search<'_> {
    /// Gives the hunt as it ends, and the time that all took.
    pub fn run<'v, 'a>(
        &mut self,
        versions: &'v Versions<'a>,
    ) -> Result<(DifferenceHunt<'v, 'a>, Duration), Error> {
        let (started, mut rng) = (Instant::now(), stream(self.seed, 1));
        let (new, new_tests) = self.cover(versions, Side::New, NEW)?;
        let (old, old_tests) = self.cover(versions, Side::Old, OLD)?;
        let mut evaluations = old.executed() + new.executed();
        let mut hunt = DifferenceHunt::new(versions, [old, new], [old_tests, new_tests], &mut rng)?;
        loop {
            let spent = self.effort.spent((evaluations, started.elapsed()));
            if spent >= 1.0 || self.cancellation.is_cancelled() {
                return Ok((hunt, started.elapsed()));
            }
            (self.observer)(Event::Searching { spent });
            let before = hunt.compared();
            hunt.round(&mut rng)?;
            // A round counts even if none of its tests could run.
            evaluations += (hunt.compared() - before).max(100);
        }
    }

    fn cover<'a>(
        &mut self,
        versions: &Versions<'a>,
        side: Side,
        part: Range<f64>,
    ) -> Result<(Workers<'a>, Vec<Test>), Error> {
        let (goals, share) = (Goals::default(), part.end - part.start);
        let mut workers = versions.workers(side, goals.channels());
        let (budget, sequences) = (
            self.effort.part(share).start(&mut workers),
            workers.sequences(),
        );
        let mut coverage = Coverage::new(workers, goals.for_search(versions.subject(side)));
        let mut runner = Runner::new(budget)
            .seed(self.seed)
            .cancellation(self.cancellation.clone())
            .observer(|progress| {
                (self.observer)(Event::Searching {
                    spent: part.start + progress.spent() * share,
                });
            });
        let outcome = runner.run(&mut *Recipe::default().build(), &sequences, &mut coverage)?;
        let tests = outcome
            .archive
            .genomes()
            .into_iter()
            .map(|(test, _)| test.clone())
            .collect();
        Ok((coverage.into_executor(), tests))
    }
}
