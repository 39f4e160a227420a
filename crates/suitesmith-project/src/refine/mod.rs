//! From the tests that a search kept to a few short ones with assertions.

mod assertions;
pub(crate) mod claim;
mod cover;
mod diagnosis;
mod examiner;
mod extremes;
mod findings;
mod hunt;
mod likeness;
mod needs;
mod parts;
mod selection;
mod shrink;
mod specimen;
mod views;

use std::collections::BTreeSet;

use suitesmith_core::Rng;
use suitesmith_core::sequence::Test;
use suitesmith_core::sites::MutantId;
use suitesmith_runtime::record::Channels;

pub use diagnosis::{Evidence, Picker};
use examiner::{Examiner, TRIES};
pub use findings::Finding;
use hunt::Hunt;
pub use needs::Aims;
pub(crate) use needs::Need;
use selection::Chosen;
use specimen::Specimen;

use crate::error::Error;
use crate::execution::Workers;
use crate::suite::{Case, Expectation, Suite};

/// The most tests of the search on which a mutant is tried before it is hunted.
const MOST_TRIES: usize = 16 * TRIES;
/// How many tests a suite for diagnosis may have, for every two that it would have otherwise.
const TESTS_FOR_TWO: usize = 5;

/// The tests of a search, on their way to being a [`Suite`].
pub struct Draft<'w, 'a> {
    examiner: Examiner<'w, 'a>,
    specimens: Vec<Specimen>,
}

impl<'w, 'a> Draft<'w, 'a> {
    /// Finds out what each test covers and which mutants the tests kill.
    pub fn new(workers: &'w mut Workers<'a>, tests: &[&Test], aims: Aims) -> Result<Self, Error> {
        workers.set_deadline(None);
        let mut examiner = Examiner::new(workers, aims);
        let parts = examiner.parts(tests)?;
        let mut specimens = examiner.watch(parts)?;
        examiner.steady(&mut specimens, 2)?;
        let mut draft = Self {
            examiner,
            specimens: specimens.into_iter().flatten().collect(),
        };
        draft.find_killers()?;
        Ok(draft)
    }

    /// Tries each mutant on more and more tests, until one kills it.
    fn find_killers(&mut self) -> Result<(), Error> {
        let mut waiting = self.examiner.infections(&self.specimens);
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
            self.examiner
                .attack(&mut self.specimens, &pairs.collect::<Vec<_>>())?;
            tried += wave;
            let killed: BTreeSet<&MutantId> = self
                .specimens
                .iter()
                .flat_map(|it| it.kills.keys())
                .collect();
            waiting.retain(|mutant, positions| {
                positions.len() > tried
                    && !killed.contains(mutant)
                    && self.examiner.is_open(*mutant)
            });
        }
        Ok(())
    }

    /// Searches for findings and for tests that kill the surviving mutants, for as long as
    /// `proceed` says so. It is told how many tests this search has run, and how many survivors are left.
    pub fn hunt(
        &mut self,
        rng: &mut Rng,
        mut proceed: impl FnMut(u64, usize) -> bool,
    ) -> Result<(), Error> {
        let mut hunt = Hunt::new(&self.examiner, &self.specimens);
        let before = self.examiner.workers.executed();
        while proceed(self.examiner.workers.executed() - before, hunt.survivors()) {
            self.specimens.extend(hunt.round(&mut self.examiner, rng)?);
        }
        Ok(())
    }

    /// Chooses tests, minimises them, gives them assertions, and adds a test for each finding.
    pub fn finish(mut self) -> Result<Suite<'a>, Error> {
        let chosen = self.examiner.select(&self.specimens)?;
        self.suite(chosen)
    }

    /// The same, with further tests that tell statements apart. Some may come from `gathered`.
    pub fn finish_for_diagnosis(
        mut self,
        gathered: &[Test],
        picker: &dyn Picker,
        rng: &mut Rng,
    ) -> Result<Suite<'a>, Error> {
        let chosen = self.examiner.select(&self.specimens)?;
        let plain = Suite::new(self.examiner.subject, self.cases(chosen.clone())?);
        let most = plain.tests() * TESTS_FOR_TWO / 2;
        let limit = most.saturating_sub(chosen.len()).max(chosen.len() / 2);
        let mut tests = self.examiner.parts(&Vec::from_iter(gathered))?;
        tests.extend(self.specimens.iter().map(Specimen::base));
        let chosen = self.examiner.extend(tests, chosen, limit, picker, rng)?;
        let mut suite = self.suite(chosen)?;
        suite.spread(most);
        Ok(suite)
    }

    fn suite(&mut self, chosen: Vec<Chosen>) -> Result<Suite<'a>, Error> {
        let mut cases = self.cases(chosen)?;
        for (test, run, finding) in findings::gather(self.examiner.workers)? {
            cases.push(Case::new(test, run, Expectation::Fails(finding)));
        }
        Ok(Suite::new(self.examiner.subject, cases))
    }

    fn cases(&mut self, chosen: Vec<Chosen>) -> Result<Vec<Case>, Error> {
        let asserted: Vec<_> = chosen
            .iter()
            .map(|(it, needs)| assertions::choose(&self.examiner, it, needs))
            .collect();
        let runs = self.examiner.run(
            asserted.iter().map(|(test, _)| test),
            Channels::VECTORS | Channels::PATHS,
        )?;
        let case = |(((test, claims), run), (specimen, mut needs)): (((Test, _), _), Chosen)| {
            let met: BTreeSet<Need> = specimen.needs().collect();
            needs.retain(|need| met.contains(need));
            let expectation = specimen
                .expected_panic()
                .map_or(Expectation::Passes, |text| {
                    Expectation::Panics(text.to_owned())
                });
            Case {
                claims,
                needs,
                ..Case::new(test, run, expectation)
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
