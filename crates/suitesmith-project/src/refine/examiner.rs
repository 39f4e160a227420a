//! Runs tests to learn what they cover, what they may assert, and which mutants they kill.

use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::sequence::{Test, Variable, Variables};
use suitesmith_core::sites::MutantId;
use suitesmith_runtime::record::Channels;

use super::needs::{Aims, Need};
use super::parts;
use super::specimen::Specimen;
use super::views::{Layered, Views};
use crate::error::Error;
use crate::execution::{End, Job, Run, Workers};
use crate::subject::Subject;

/// Enough runs to add every layer of views and to lose a few that panic.
const VIEW_ROUNDS: usize = 10;
/// A prime number of days, hours and seconds, so that no part of a date stays the same.
const SKEW: u64 = 401 * 86_400 + 7 * 3600 + 1861;
/// The most tests on which one mutant is tried at a time.
pub(super) const TRIES: usize = 24;
/// The same for a mutant that has crashed, as each try costs a process.
const DEADLY_TRIES: usize = 4;
const MUTANT_BATCH: usize = 4096;

pub(super) struct Examiner<'w, 'a> {
    pub subject: &'a Subject,
    pub workers: &'w mut Workers<'a>,
    pub aims: Aims,
    pub views: Views<'a>,
    /// Mutants that have hung a worker or broken its limits. They are too costly to run again.
    abandoned: BTreeSet<MutantId>,
}

impl<'w, 'a> Examiner<'w, 'a> {
    pub fn new(workers: &'w mut Workers<'a>, aims: Aims) -> Self {
        let subject = workers.subject;
        Self {
            subject,
            workers,
            aims,
            views: Views::new(subject),
            abandoned: BTreeSet::new(),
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

    /// The independent parts of what ran of the tests, each once.
    pub fn parts(&mut self, tests: &[&Test]) -> Result<Vec<Test>, Error> {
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

    fn specimen(&mut self, test: Test, run: Run) -> Option<Specimen> {
        let mut specimen = Specimen::new(self.subject, test, run)?;
        specimen.covers = self.aims.covered(self.subject.table(), &specimen.run.trace);
        Some(specimen)
    }

    /// Each test as it is.
    pub fn examine(&mut self, tests: Vec<Test>) -> Result<Vec<Option<Specimen>>, Error> {
        let runs = self.run(&tests, Channels::INFECTIONS)?;
        let mut specimens: Vec<_> = tests
            .into_iter()
            .zip(runs)
            .map(|(test, run)| self.specimen(test, run))
            .collect();
        self.steady(&mut specimens, 2)?;
        Ok(specimens)
    }

    /// Each test with as many views as it bears.
    pub fn watch(&mut self, tests: Vec<Test>) -> Result<Vec<Option<Specimen>>, Error> {
        let mut specimens = vec![None; tests.len()];
        let mut open: Vec<(usize, Layered, usize)> = tests
            .into_iter()
            .enumerate()
            .map(|(n, test)| (n, Layered::new(test), 0))
            .collect();
        for _ in 0..VIEW_ROUNDS {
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
                let Some(mut specimen) = Specimen::new(self.subject, layered.test.clone(), run)
                else {
                    return false;
                };
                specimen.views = layered.views();
                let deeper = self.views.deepen(layered, &specimen, *depth);
                (specimens[*position], *depth) = (Some(specimen), *depth + 1);
                deeper
            });
        }
        for specimen in specimens.iter_mut().flatten() {
            specimen.covers = self.aims.covered(self.subject.table(), &specimen.run.trace);
        }
        Ok(specimens)
    }

    /// Runs each again at other times and addresses, and gives up the claims that do not last. A specimen
    /// goes if it does not end the same way, or passes such a value on.
    pub fn steady(
        &mut self,
        specimens: &mut [Option<Specimen>],
        repeats: u64,
    ) -> Result<(), Error> {
        for repeat in 1..=repeats {
            let jobs: Vec<Job<'_>> = specimens
                .iter()
                .flatten()
                .map(|it| Job::new(&it.test))
                .collect();
            let runs = self.workers.run_elsewhere(&jobs, repeat * SKEW)?;
            for (slot, run) in specimens.iter_mut().filter(|slot| slot.is_some()).zip(runs) {
                slot.take_if(|specimen| {
                    let difference = specimen.difference(&run).unwrap_or_default();
                    difference
                        .claims
                        .iter()
                        .for_each(|variable| specimen.claims[usize::from(variable)] = None);
                    difference.breaks.is_some()
                        || !(difference.claims & specimen.test.used()).is_empty()
                });
            }
        }
        Ok(())
    }

    /// The run of each test that meets its needs.
    pub fn check(&mut self, wanted: &[(&Test, &[Need])]) -> Result<Vec<Option<Run>>, Error> {
        let runs = self.run(wanted.iter().map(|(test, _)| *test), Channels::NONE)?;
        let mut verdicts = vec![None; wanted.len()];
        let (mut killers, mut owners) = (Vec::new(), Vec::new());
        for (position, ((test, needs), run)) in wanted.iter().zip(runs).enumerate() {
            let covers = |it: &Specimen| {
                needs
                    .iter()
                    .all(|need| need.mutant().is_some() || it.covers.binary_search(need).is_ok())
            };
            match self.specimen((*test).clone(), run).filter(covers) {
                Some(specimen) if needs.iter().any(|need| need.mutant().is_some()) => {
                    killers.push(Some(specimen));
                    owners.push(position);
                }
                specimen => verdicts[position] = specimen.map(|it| it.run),
            }
        }
        self.steady(&mut killers, 1)?;
        let (mut killers, owners): (Vec<Specimen>, Vec<usize>) = killers
            .into_iter()
            .zip(owners)
            .filter_map(|(it, owner)| Some((it?, owner)))
            .unzip();
        let mutants = |owner: usize| wanted[owner].1.iter().filter_map(Need::mutant);
        let (costly, cheap): (Vec<_>, Vec<_>) = owners
            .iter()
            .enumerate()
            .flat_map(|(position, owner)| mutants(*owner).map(move |mutant| (mutant, position)))
            .partition(|(mutant, _)| self.workers.is_deadly(*mutant));
        // The costly mutants come last, since most tests have failed by then.
        let mut is_fit = vec![true; killers.len()];
        for mut pairs in [cheap, costly] {
            pairs.retain(|(mutant, position)| is_fit[*position] && self.is_open(*mutant));
            self.attack(&mut killers, &pairs)?;
            for (mutant, position) in pairs {
                is_fit[position] &=
                    killers[position].kills.contains_key(&mutant) || !self.is_open(mutant);
            }
        }
        for ((specimen, owner), is_fit) in killers.into_iter().zip(owners).zip(is_fit) {
            verdicts[owner] = is_fit.then_some(specimen.run);
        }
        Ok(verdicts)
    }

    pub fn is_open(&self, mutant: MutantId) -> bool {
        self.subject.table().mutants[mutant as usize].viable
            && self.aims.wants(Need::Kill(mutant))
            && !self.abandoned.contains(&mutant)
    }

    /// For each open mutant, the positions of the specimens that it infects, the cheapest first.
    /// A mutant that has crashed gets only a few.
    pub fn infections(&self, specimens: &[Specimen]) -> BTreeMap<MutantId, Vec<usize>> {
        let mut order: Vec<usize> = (0..specimens.len()).collect();
        order.sort_by_cached_key(|position| specimens[*position].cost());
        let mut infections: BTreeMap<MutantId, Vec<usize>> = BTreeMap::new();
        for position in order {
            for mutant in specimens[position]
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

    /// Tries each mutant on the cheapest specimens that it infects, and on those in `pairs`.
    pub fn fill_matrix(
        &mut self,
        specimens: &mut [Specimen],
        mut pairs: BTreeSet<(MutantId, usize)>,
    ) -> Result<(), Error> {
        for (mutant, positions) in self.infections(specimens) {
            pairs.extend(
                positions
                    .into_iter()
                    .take(TRIES)
                    .map(|position| (mutant, position)),
            );
        }
        pairs.retain(|(mutant, position)| !specimens[*position].kills.contains_key(mutant));
        self.attack(specimens, &Vec::from_iter(pairs)).map(drop)
    }

    /// Runs mutants on specimens, and notes the kills. Gives for each pair whether the mutant
    /// changed how much work was done.
    pub fn attack(
        &mut self,
        specimens: &mut [Specimen],
        pairs: &[(MutantId, usize)],
    ) -> Result<Vec<bool>, Error> {
        let mut impacts = Vec::with_capacity(pairs.len());
        for pairs in pairs.chunks(MUTANT_BATCH) {
            let job = |(mutant, position): &(MutantId, usize)| {
                let Specimen { test, run, .. } = &specimens[*position];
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
                let specimen = &mut specimens[*position];
                impacts.push(run.fuel != specimen.run.fuel);
                if run.is_death() && run.end != End::Crashed {
                    self.abandoned.insert(*mutant);
                } else if let Some(difference) = specimen.difference(&run) {
                    specimen.kills.insert(*mutant, difference);
                }
            }
        }
        Ok(impacts)
    }
}
