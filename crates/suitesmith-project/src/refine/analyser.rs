//! Runs tests to learn what they cover, what they may assert, and which mutants they kill.

use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::api::OperationId;
use suitesmith_core::sequence::{Test, Variable, Variables};
use suitesmith_core::sites::MutantId;
use suitesmith_runtime::record::Channels;

use super::aims::Aims;
use super::laws::Tallies;
use super::observed::ObservedTest;
use super::observers::{Layered, Observers};
use super::parts;
use crate::case::Requirement;
use crate::error::Error;
use crate::execution::Workers;
use crate::run::{End, Job, Run};
use crate::subject::Subject;

/// Enough runs to add every layer of observers and to lose a few that panic.
const OBSERVER_ROUNDS: usize = 10;
/// The most tests on which one mutant is tried at a time.
pub(super) const TRIES: usize = 24;
/// The same for a mutant that has crashed, as each try costs a process.
const DEADLY_TRIES: usize = 4;
const MUTANT_BATCH: usize = 4096;

pub(crate) struct Analyser<'w, 'a> {
    pub subject: &'a Subject,
    pub workers: &'w mut Workers<'a>,
    pub aims: Aims,
    pub(super) observers: Observers<'a>,
    /// Mutants that have hung a worker or broken its limits. They are too costly to run again.
    abandoned: BTreeSet<MutantId>,
    /// The functions that have lost a test because it was flaky.
    pub flaky: BTreeSet<String>,
    pub(super) tallies: Tallies,
}

impl<'w, 'a> Analyser<'w, 'a> {
    pub fn new(workers: &'w mut Workers<'a>, aims: Aims) -> Self {
        let subject = workers.subject;
        Self {
            subject,
            workers,
            aims,
            observers: Observers::new(subject),
            abandoned: BTreeSet::new(),
            flaky: BTreeSet::new(),
            tallies: Tallies::default(),
        }
    }

    pub fn run<'t>(
        &mut self,
        tests: impl IntoIterator<Item = &'t Test>,
        more: Channels,
    ) -> Result<Vec<Run>, Error> {
        let jobs: Vec<Job<'_>> = tests.into_iter().map(Job::new).collect();
        self.workers.run(&jobs, self.workers.channels() | more)
    }

    /// Removes what no test should assert: what varies over so many more runs, and what breaks a law.
    pub fn remove_unsound(
        &mut self,
        observed_tests: &mut [Option<ObservedTest>],
        repeats: u64,
    ) -> Result<(), Error> {
        self.remove_flaky(observed_tests, repeats)?;
        self.tallies.remove_unlawful(self.workers, observed_tests)
    }

    /// The independent parts of what ran of the tests, each once.
    pub fn split_tests(&mut self, tests: &[&Test]) -> Result<Vec<Test>, Error> {
        let runs = self.run(tests.iter().copied(), Channels::NONE)?;
        let executed = tests
            .iter()
            .zip(&runs)
            .map(|(test, run)| parts::executed(test, run));
        let parts = executed.flat_map(|test| parts::independent(&self.subject.api, &test));
        let mut seen = BTreeSet::new();
        Ok(parts
            .filter(|part| seen.insert(format!("{part:?}")))
            .collect())
    }

    fn observed(&mut self, test: Test, run: Run) -> Option<ObservedTest> {
        let mut observed = ObservedTest::new(self.subject, test, run)?;
        self.complete(&mut observed);
        Some(observed)
    }

    fn complete(&mut self, observed: &mut ObservedTest) {
        observed.forget(self.observers.needless_texts(&observed.test));
        observed.covers = self.aims.covered(self.subject.table(), &observed.run.trace);
    }

    /// Runs each test as it is, with no further observer.
    pub fn analyse(&mut self, tests: Vec<Test>) -> Result<Vec<Option<ObservedTest>>, Error> {
        let runs = self.run(&tests, Channels::INFECTIONS)?;
        let mut observed_tests: Vec<_> = tests
            .into_iter()
            .zip(runs)
            .map(|(test, run)| self.observed(test, run))
            .collect();
        self.remove_unsound(&mut observed_tests, 2)?;
        Ok(observed_tests)
    }

    /// Adds this observer to no test.
    pub fn forget_observer(&mut self, observer: OperationId) {
        self.observers.forget(observer);
    }

    /// Adds observers to each test, except those that make it fail.
    pub fn add_observers(&mut self, tests: Vec<Test>) -> Result<Vec<Option<ObservedTest>>, Error> {
        let mut observed_tests = vec![None; tests.len()];
        let mut open: Vec<(usize, Layered, usize)> = tests
            .into_iter()
            .enumerate()
            .map(|(n, test)| (n, Layered::new(test), 0))
            .collect();
        for _ in 0..OBSERVER_ROUNDS {
            let runs = self.run(
                open.iter().map(|(_, layered, _)| &layered.test),
                Channels::INFECTIONS,
            )?;
            let mut runs = runs.into_iter();
            open.retain_mut(|(position, layered, depth)| {
                let run = runs.next().unwrap_or_default();
                let mut faulty = run.skipped();
                if run.end != End::Completed && *depth > 0 {
                    faulty.insert(run.at.min(Test::CAPACITY - 1) as Variable);
                }
                if faulty != Variables::default() {
                    return layered.remove(faulty, *depth);
                }
                let Some(mut observed) = ObservedTest::new(self.subject, layered.test.clone(), run)
                else {
                    return false;
                };
                observed.observers = layered.observers();
                let deeper = self.observers.deepen(layered, &observed, *depth);
                observed_tests[*position] = Some(observed);
                *depth += 1;
                deeper
            });
        }
        for observed in observed_tests.iter_mut().flatten() {
            self.complete(observed);
        }
        Ok(observed_tests)
    }

    /// The run of each test that meets its requirements.
    pub fn check(&mut self, wanted: &[(&Test, &[Requirement])]) -> Result<Vec<Option<Run>>, Error> {
        let jobs = Vec::from_iter(wanted.iter().map(|(test, _)| Job::new(test)));
        let runs = self
            .workers
            .run(&jobs, self.aims.channels(self.workers.channels()))?;
        let mut verdicts = vec![None; wanted.len()];
        let (mut killers, mut owners) = (Vec::new(), Vec::new());
        for (position, ((test, requirements), run)) in wanted.iter().zip(runs).enumerate() {
            let covers = |observed: &ObservedTest| {
                let mut goals = requirements.iter().filter(|it| it.mutant().is_none());
                goals.all(|it| observed.covers.binary_search(it).is_ok())
            };
            match self.observed((*test).clone(), run).filter(covers) {
                Some(observed) if requirements.iter().any(|it| it.mutant().is_some()) => {
                    killers.push(Some(observed));
                    owners.push(position);
                }
                observed => verdicts[position] = observed.map(|it| it.run),
            }
        }
        self.remove_unsound(&mut killers, 1)?;
        let (mut killers, owners): (Vec<ObservedTest>, Vec<usize>) = killers
            .into_iter()
            .zip(owners)
            .filter_map(|(it, owner)| Some((it?, owner)))
            .unzip();
        let mutants = |owner: usize| wanted[owner].1.iter().filter_map(Requirement::mutant);
        let (costly, cheap): (Vec<_>, Vec<_>) = owners
            .iter()
            .enumerate()
            .flat_map(|(position, owner)| mutants(*owner).map(move |mutant| (mutant, position)))
            .partition(|(mutant, _)| self.workers.is_deadly(*mutant));
        // The costly mutants come last, since most tests have failed by then.
        let mut is_fit = vec![true; killers.len()];
        for mut pairs in [cheap, costly] {
            pairs.retain(|(mutant, position)| is_fit[*position] && self.is_open(*mutant));
            self.run_mutants(&mut killers, &pairs)?;
            for (mutant, position) in pairs {
                is_fit[position] &=
                    killers[position].kills.contains_key(&mutant) || !self.is_open(mutant);
            }
        }
        for ((observed, owner), is_fit) in killers.into_iter().zip(owners).zip(is_fit) {
            verdicts[owner] = is_fit.then_some(observed.run);
        }
        Ok(verdicts)
    }

    pub fn is_open(&self, mutant: MutantId) -> bool {
        let (own, functions) = (
            &self.subject.table().mutants[mutant as usize],
            &self.subject.table().functions,
        );
        own.viable
            // Only a test that pins the text would kill it.
            && !functions[self.subject.function_at(own.site) as usize].name.ends_with("Debug>::fmt")
            && self.aims.wants(Requirement::Kill(mutant))
            && !self.abandoned.contains(&mutant)
    }

    /// For each open mutant, the positions of the tests that it infects, the cheapest first.
    /// A mutant that has crashed gets only a few.
    pub fn infections(&self, observed_tests: &[ObservedTest]) -> BTreeMap<MutantId, Vec<usize>> {
        let mut order: Vec<usize> = (0..observed_tests.len()).collect();
        order.sort_by_cached_key(|position| observed_tests[*position].cost());
        let mut infections: BTreeMap<MutantId, Vec<usize>> = BTreeMap::new();
        for position in order {
            for mutant in observed_tests[position]
                .infected()
                .filter(|mutant| self.is_open(*mutant))
            {
                infections.entry(mutant).or_default().push(position);
            }
        }
        for (mutant, positions) in &mut infections {
            if self.workers.is_deadly(*mutant) {
                positions.truncate(DEADLY_TRIES);
            }
        }
        infections
    }

    /// Tries each mutant on the cheapest tests that it infects, and on those in `pairs`.
    pub fn fill_matrix(
        &mut self,
        observed_tests: &mut [ObservedTest],
        mut pairs: BTreeSet<(MutantId, usize)>,
    ) -> Result<(), Error> {
        for (mutant, positions) in self.infections(observed_tests) {
            pairs.extend(
                positions
                    .into_iter()
                    .take(TRIES)
                    .map(|position| (mutant, position)),
            );
        }
        pairs.retain(|(mutant, position)| !observed_tests[*position].kills.contains_key(mutant));
        self.run_mutants(observed_tests, &Vec::from_iter(pairs))
            .map(drop)
    }

    /// Runs mutants on tests, and notes the kills. Gives for each pair whether the mutant
    /// changed how much work was done.
    pub fn run_mutants(
        &mut self,
        observed_tests: &mut [ObservedTest],
        pairs: &[(MutantId, usize)],
    ) -> Result<Vec<bool>, Error> {
        let mut impacts = Vec::with_capacity(pairs.len());
        for pairs in pairs.chunks(MUTANT_BATCH) {
            let job = |(mutant, position): &(MutantId, usize)| {
                let ObservedTest { test, run, .. } = &observed_tests[*position];
                Job {
                    mutant: Some(*mutant),
                    fuel: run.fuel * 10 + 2000,
                    ..Job::new(test)
                }
            };
            let runs = self
                .workers
                .run_mutants(&pairs.iter().map(job).collect::<Vec<_>>())?;
            for ((mutant, position), run) in pairs.iter().zip(runs) {
                let observed = &mut observed_tests[*position];
                impacts.push(run.fuel != observed.run.fuel);
                if run.is_death() && run.end != End::Crashed {
                    self.abandoned.insert(*mutant);
                } else if let Some(difference) = observed.difference(&run) {
                    observed.kills.insert(*mutant, difference);
                }
            }
        }
        Ok(impacts)
    }
}
