//! Chooses tests and minimises them, in turn: one that has shrunk often meets requirements that it did
//! not, and then others can go.

use suitesmith_core::sequence::Test;

use super::analyser::Analyser;
use super::observed::ObservedTest;
use super::{cover, parts, plausible, shrink};
use crate::case::Requirement;
use crate::error::Error;
use crate::run::Run;

const SHRINK_ROUNDS: usize = 1200;
/// How many times dearer a test is if it checks several things.
const UNDIVIDED: usize = 64;

/// A test, and the requirements for which it is kept.
pub(super) type Chosen = (ObservedTest, Vec<Requirement>);

impl Analyser<'_, '_> {
    pub fn select(&mut self, observed_tests: &[ObservedTest]) -> Result<Vec<Chosen>, Error> {
        let mut chosen = self.choose(observed_tests.iter().map(|it| (it, 1)).collect());
        for _ in 0..2 {
            chosen = self.with_kills(chosen)?;
            chosen = self.minimise(&self.choose(chosen.iter().map(|(it, _)| (it, 1)).collect()))?;
        }
        chosen = self.divide(&chosen)?;
        let shrunk = self.shrink(&chosen)?;
        let tests = self.make_plausible(shrunk, &chosen)?;
        chosen = self.observe_again(&tests, &chosen)?;
        self.with_kills(chosen)
    }

    /// A cheap cover, from tests and the factors of their costs.
    fn choose(&self, observed_tests: Vec<(&ObservedTest, usize)>) -> Vec<Chosen> {
        let is_open = |requirement: &Requirement| {
            requirement
                .mutant()
                .is_none_or(|mutant| self.is_open(mutant))
        };
        let sets: Vec<_> = observed_tests
            .iter()
            .map(|(it, factor)| {
                (
                    it.requirements().filter(is_open).collect(),
                    it.cost() * factor,
                )
            })
            .collect();
        cover::cover(&sets)
            .into_iter()
            .map(|(position, requirements)| (observed_tests[position].0.clone(), requirements))
            .collect()
    }

    /// Tries on each test the mutants that it is kept for, and others that it may kill.
    fn with_kills(&mut self, chosen: Vec<Chosen>) -> Result<Vec<Chosen>, Error> {
        let (mut observed_tests, requirements): (Vec<ObservedTest>, Vec<Vec<Requirement>>) =
            chosen.into_iter().unzip();
        let pairs = requirements
            .iter()
            .enumerate()
            .flat_map(|(position, requirements)| {
                requirements
                    .iter()
                    .filter_map(move |it| Some((it.mutant()?, position)))
            });
        self.fill_matrix(&mut observed_tests, pairs.collect())?;
        Ok(observed_tests.into_iter().zip(requirements).collect())
    }

    /// Splits each test that checks several things, unless only the whole meets some requirement.
    fn divide(&mut self, chosen: &[Chosen]) -> Result<Vec<Chosen>, Error> {
        let mut candidates = Vec::new();
        for (observed, requirements) in chosen {
            let whole = observed.base();
            let checks = parts::checks(self.subject, &self.observers, &whole);
            let factor = if checks.len() > 1 && observed.expected_panic().is_none() {
                UNDIVIDED
            } else {
                1
            };
            candidates.extend(
                checks
                    .into_iter()
                    .filter(|_| factor > 1)
                    .map(|test| (test, requirements, 1)),
            );
            candidates.push((whole, requirements, factor));
        }
        let observed_tests =
            self.analyse(candidates.iter().map(|(test, ..)| test.clone()).collect())?;
        let examined = observed_tests.into_iter().zip(candidates).filter_map(
            |(it, (_, requirements, factor))| Some(((it?, requirements.clone()), factor)),
        );
        let (parts, factors): (Vec<Chosen>, Vec<usize>) = examined.unzip();
        let parts = self.with_kills(parts)?;
        Ok(self.choose(parts.iter().map(|(it, _)| it).zip(factors).collect()))
    }

    /// Shrinks each test as far as its requirements allow, and gives it fresh observers.
    pub fn minimise(&mut self, chosen: &[Chosen]) -> Result<Vec<Chosen>, Error> {
        let shrunk = self.shrink(chosen)?;
        self.observe_again(&shrunk, chosen)
    }

    fn shrink(&mut self, chosen: &[Chosen]) -> Result<Vec<Test>, Error> {
        let (api, tests) = (&self.subject.api, self.without_debug_texts(chosen)?);
        let shrunk = shrink::shrink(api, tests, SHRINK_ROUNDS, |proposals| {
            let wanted: Vec<_> = proposals
                .iter()
                .map(|(position, test)| (test, &chosen[*position].1[..]))
                .collect();
            self.check(&wanted)
        })?;
        Ok(shrunk.into_iter().map(|(test, _)| test).collect())
    }

    /// Each test without the `Debug` texts that it can do without. The shrinker might else keep one
    /// in place of a better observer.
    fn without_debug_texts(&mut self, chosen: &[Chosen]) -> Result<Vec<(Test, Run)>, Error> {
        let tests = Vec::from_iter(
            chosen
                .iter()
                .map(|(it, _)| parts::unpinned(self.subject, &it.test)),
        );
        let wanted = Vec::from_iter(
            tests
                .iter()
                .zip(chosen)
                .map(|(test, (_, needs))| (test, &needs[..])),
        );
        let runs = self.check(&wanted)?;
        let best = |((test, run), (old, _)): ((Test, Option<Run>), &Chosen)| match run {
            Some(run) => (test, run),
            None => (old.test.clone(), old.run.clone()),
        };
        Ok(tests.into_iter().zip(runs).zip(chosen).map(best).collect())
    }

    /// Gives each literal the first plausible value with which its test still does its job.
    fn make_plausible(
        &mut self,
        mut tests: Vec<Test>,
        chosen: &[Chosen],
    ) -> Result<Vec<Test>, Error> {
        // Without seeding, nothing that the crate's docs suggest may reach a test.
        if !self.workers.has_seeding() {
            return Ok(tests);
        }
        for position in 0..tests
            .iter()
            .map(|it| it.statements.len())
            .max()
            .unwrap_or(0)
        {
            let mut proposals = Vec::new();
            for (owner, test) in tests
                .iter()
                .enumerate()
                .filter(|(_, it)| position < it.statements.len())
            {
                let values = plausible::values(self.subject, test, position).into_iter();
                proposals.extend(values.map(|it| (owner, parts::with_literal(test, position, it))));
            }
            let wanted = Vec::from_iter(
                proposals
                    .iter()
                    .map(|(owner, test)| (test, &chosen[*owner].1[..])),
            );
            let verdicts = self.check(&wanted)?;
            for ((owner, test), _) in proposals
                .into_iter()
                .zip(verdicts)
                .filter(|(_, it)| it.is_some())
                .rev()
            {
                tests[owner] = test;
            }
        }
        Ok(tests)
    }

    /// The parts of each test, with fresh observers and the requirements of the whole.
    fn observe_again(&mut self, tests: &[Test], chosen: &[Chosen]) -> Result<Vec<Chosen>, Error> {
        let api = &self.subject.api;
        let parts = tests
            .iter()
            .zip(chosen)
            .flat_map(|(test, (_, requirements))| {
                parts::independent(api, test)
                    .into_iter()
                    .map(move |it| (it, requirements))
            });
        let (tests, requirements): (Vec<Test>, Vec<&Vec<Requirement>>) = parts.unzip();
        let mut observed_tests = self.add_observers(tests)?;
        self.remove_unsound(&mut observed_tests, 6)?;
        Ok(observed_tests
            .into_iter()
            .zip(requirements)
            .filter_map(|(observed, requirements)| Some((observed?, requirements.clone())))
            .collect())
    }
}
