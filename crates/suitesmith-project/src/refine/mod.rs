//! From the tests that a search kept to a few short ones with assertions.

mod aims;
mod analyser;
mod assertions;
mod cover;
mod diagnosis;
mod extremes;
mod findings;
mod flakiness;
mod folding;
mod hunt;
mod laws;
mod likeness;
mod limits;
mod observed;
mod observers;
mod offspring;
mod parts;
mod plausible;
mod selection;
mod shrink;
mod twins;

use std::collections::BTreeSet;

use suitesmith_core::Rng;
use suitesmith_core::sequence::Test;
use suitesmith_core::sites::MutantId;
use suitesmith_runtime::record::Channels;

pub use aims::Aims;
pub(crate) use analyser::Analyser;
use analyser::TRIES;
pub use diagnosis::{Evidence, Picker};
pub(crate) use flakiness::SKEW;
use folding::Found;
use hunt::Hunt;
use laws::LawSearch;
use observed::ObservedTest;
pub(crate) use offspring::child;
pub(crate) use parts::{executed, size};
use selection::Chosen;
pub(crate) use shrink::shrink;

use crate::case::{Expectation, Requirement, TestCase};
use crate::error::Error;
use crate::execution::Workers;
use crate::subject::Skipped;
use crate::suite::Suite;

/// The most tests of the search on which a mutant is tried before it is hunted.
const MOST_TRIES: usize = 16 * TRIES;
/// How many tests a suite for diagnosis may have, for every two that it would have otherwise.
const TESTS_FOR_TWO: usize = 5;

/// The tests of a search, on their way to being a [`Suite`].
pub struct Draft<'w, 'a> {
    analyser: Analyser<'w, 'a>,
    observed_tests: Vec<ObservedTest>,
}

impl<'w, 'a> Draft<'w, 'a> {
    /// Finds out what each test covers and which mutants the tests kill.
    pub fn new(workers: &'w mut Workers<'a>, tests: &[&Test], aims: Aims) -> Result<Self, Error> {
        workers.set_deadline(None);
        let mut analyser = Analyser::new(workers, aims);
        let parts = analyser.split_tests(tests)?;
        let mut observed_tests = analyser.add_observers(parts)?;
        analyser.remove_unsound(&mut observed_tests, 2)?;
        let mut draft = Self {
            analyser,
            observed_tests: observed_tests.into_iter().flatten().collect(),
        };
        draft.find_killers()?;
        Ok(draft)
    }

    /// Tries each mutant on more and more tests, until one kills it.
    fn find_killers(&mut self) -> Result<(), Error> {
        let mut waiting = self.analyser.infections(&self.observed_tests);
        let mut tried = 0;
        while !waiting.is_empty() && tried < MOST_TRIES {
            let wave = tried * 2 + 2;
            let pairs = waiting.iter().flat_map(|(mutant, positions)| {
                positions
                    .iter()
                    .skip(tried)
                    .take(wave)
                    .map(|it| (*mutant, *it))
            });
            self.analyser
                .run_mutants(&mut self.observed_tests, &pairs.collect::<Vec<_>>())?;
            tried += wave;
            let killed: BTreeSet<&MutantId> = self
                .observed_tests
                .iter()
                .flat_map(|it| it.kills.keys())
                .collect();
            waiting.retain(|mutant, positions| {
                positions.len() > tried
                    && !killed.contains(mutant)
                    && self.analyser.is_open(*mutant)
            });
        }
        Ok(())
    }

    /// Searches for values that break a law: for one round, and then for as long as `proceed` says
    /// so. It is told how many tests this search has run, and how many laws are still open.
    pub fn check_laws(
        &mut self,
        rng: &mut Rng,
        mut proceed: impl FnMut(u64, usize) -> bool,
    ) -> Result<(), Error> {
        let workers = &mut *self.analyser.workers;
        let (mut search, before) = (
            LawSearch::new(workers, &self.observed_tests, rng),
            workers.executed(),
        );
        while search.open() > 0 {
            search.round(workers, rng)?;
            if !proceed(workers.executed() - before, search.open()) {
                break;
            }
        }
        let mut observed_tests = Vec::from_iter(self.observed_tests.drain(..).map(Some));
        search
            .tallies
            .remove_unlawful(workers, &mut observed_tests)?;
        self.observed_tests
            .extend(observed_tests.into_iter().flatten());
        self.analyser.tallies = search.tallies;
        Ok(())
    }

    /// How many laws have been checked, and the items that have one which has not.
    pub fn laws(&self) -> (usize, Vec<Skipped>) {
        let tallies = &self.analyser.tallies;
        (tallies.checked(), tallies.unchecked(self.analyser.subject))
    }

    /// Searches for findings and for tests that kill the surviving mutants, for as long as
    /// `proceed` says so. It is told how many tests this search has run, and how many survivors are left.
    pub fn hunt(
        &mut self,
        rng: &mut Rng,
        mut proceed: impl FnMut(u64, usize) -> bool,
    ) -> Result<(), Error> {
        let mut hunt = Hunt::new(&self.analyser, &self.observed_tests);
        let before = self.analyser.workers.executed();
        while proceed(self.analyser.workers.executed() - before, hunt.survivors()) {
            self.observed_tests
                .extend(hunt.round(&mut self.analyser, rng)?);
        }
        Ok(())
    }

    /// Chooses tests, minimises them, gives them assertions, and adds a test for each finding.
    pub fn finish(mut self) -> Result<Suite<'a>, Error> {
        let chosen = self.analyser.select(&self.observed_tests)?;
        self.suite(chosen)
    }

    /// The same, with further tests that tell statements apart. Some may come from `gathered`.
    pub fn finish_for_diagnosis(
        mut self,
        gathered: &[Test],
        picker: &dyn Picker,
        rng: &mut Rng,
    ) -> Result<Suite<'a>, Error> {
        let chosen = self.analyser.select(&self.observed_tests)?;
        let plain = Suite::new(
            self.analyser.subject,
            self.cases(chosen.clone())?,
            Vec::new(),
        );
        let most = plain.tests() * TESTS_FOR_TWO / 2;
        let limit = most.saturating_sub(chosen.len()).max(chosen.len() / 2);
        let mut tests = self.analyser.split_tests(&Vec::from_iter(gathered))?;
        tests.extend(self.observed_tests.iter().map(ObservedTest::base));
        let chosen = self.analyser.extend(tests, chosen, limit, picker, rng)?;
        let mut suite = self.suite(chosen)?;
        suite.spread(most);
        Ok(suite)
    }

    fn suite(&mut self, chosen: Vec<Chosen>) -> Result<Suite<'a>, Error> {
        let mut cases = self.cases(chosen)?;
        for Found { test, run, finding } in
            findings::gather(self.analyser.workers, &self.analyser.tallies)?
        {
            cases.push(TestCase::new(test, run, Expectation::Fails(finding)));
        }
        let dropped = self.analyser.lost_to_flakiness(&cases);
        Ok(Suite::new(self.analyser.subject, cases, dropped))
    }

    fn cases(&mut self, chosen: Vec<Chosen>) -> Result<Vec<TestCase>, Error> {
        let asserted: Vec<_> = chosen
            .iter()
            .map(|(it, requirements)| assertions::choose(&self.analyser, it, requirements))
            .collect();
        let runs = self.analyser.run(
            asserted.iter().map(|(test, _)| test),
            Channels::VECTORS | Channels::PATHS,
        )?;
        let case = |(((test, assertions), run), (observed, mut requirements)): (
            ((Test, _), _),
            Chosen,
        )| {
            let met: BTreeSet<Requirement> = observed.requirements().collect();
            requirements.retain(|it| met.contains(it));
            let expectation = observed
                .expected_panic()
                .map_or(Expectation::Passes, |text| {
                    Expectation::Panics(text.to_owned())
                });
            TestCase {
                assertions,
                requirements,
                ..TestCase::new(test, run, expectation)
            }
        };
        Ok(asserted
            .into_iter()
            .zip(runs)
            .zip(chosen)
            .map(case)
            .collect())
    }
}
