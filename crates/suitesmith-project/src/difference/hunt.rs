//! The search for tests on which two versions differ.
//!
//! Each edit keeps the tests that come nearer to its branches and to the limits in its conditions,
//! or after which the versions do unlike amounts of work. These are varied to make values differ,
//! and get observers to make that visible.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rand::RngExt;
use rand::seq::IndexedRandom;
use suitesmith_core::Rng;
use suitesmith_core::api::OperationId;
use suitesmith_core::sequence::Test;
use suitesmith_core::sites::{MutantId, SiteId};

use super::pair::{Pair, Trial};
use super::reduction;
use super::report::Compared;
use super::spectrum::Spectrum;
use super::versions::{Side, Versions};
use crate::case::Expectation;
use crate::error::Error;
use crate::execution::Workers;
use crate::refine::{Aims, Analyser, child, executed, size};

const BATCH: usize = 512;
const POOL: usize = 64;
/// The share of tests that aim at no edit. A type, a derive or a dependency may have changed.
const UNAIMED: f64 = 0.2;
/// One in so many of the tests that show nothing new gets observers all the same.
const OBSERVED: u32 = 4;
/// Runs that a difference must survive before it takes the place of another.
const REPEATS: u64 = 3;
const MAX_CANDIDATES: usize = 400;

/// The call at which the versions differ, whether the old one panics there, and the likeliest cause.
type Signature = (Option<OperationId>, bool, Option<usize>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    Branch(SiteId, bool),
    /// A site has run about so often.
    Count(SiteId, u32),
    Infection(MutantId),
    /// An edit has run, and the new version has taken about so much more fuel.
    Work(usize, i32),
}

/// A search for differences between two [`Versions`].
pub struct DifferenceHunt<'v, 'a> {
    pair: Pair<'v, 'a>,
    /// For each side and site, the edits that it is near, and whether it runs a changed line.
    edits_at: [Vec<Vec<(usize, bool)>>; 2],
    pools: Vec<Vec<Test>>,
    others: Vec<Test>,
    /// For each side, the least distance to each goal so far.
    nearest: [HashMap<Goal, f64>; 2],
    spectrum: Spectrum,
    candidates: BTreeMap<Signature, Test>,
}

impl<'v, 'a> DifferenceHunt<'v, 'a> {
    /// Compares the versions on the tests that a search on each has kept. The old comes first.
    pub fn new(
        versions: &'v Versions<'a>,
        workers: [Workers<'a>; 2],
        tests: [Vec<Test>; 2],
        rng: &mut Rng,
    ) -> Result<Self, Error> {
        let [mut others, new] = tests;
        others.extend(
            new.iter()
                .filter_map(|it| versions.translations[1].test(it)),
        );
        let edits_at = [0, 1].map(|side| {
            let mut all = vec![Vec::new(); versions.subjects[side].table().sites.len()];
            for (number, edit) in versions.edits.iter().enumerate() {
                for site in &edit.surroundings[side] {
                    all[*site as usize].push((number, edit.sites[side].contains(site)));
                }
            }
            all
        });
        let mut hunt = Self {
            pair: Pair::new(versions, workers),
            edits_at,
            pools: vec![Vec::new(); versions.edits.len()],
            others: others.clone(),
            nearest: Default::default(),
            spectrum: Spectrum::new(versions),
            candidates: BTreeMap::new(),
        };
        hunt.compare(others, 1, rng)?;
        Ok(hunt)
    }

    /// How many tests have been run on both.
    pub fn compared(&self) -> u64 {
        self.spectrum.tests
    }

    /// How many edits a test has run.
    pub fn reached(&self) -> usize {
        self.spectrum.reached()
    }

    /// Runs a batch of tests.
    pub fn round(&mut self, rng: &mut Rng) -> Result<(), Error> {
        let aims = Vec::from_iter((0..self.pools.len()).filter(|it| !self.pools[*it].is_empty()));
        let children = Vec::from_iter((0..BATCH).filter_map(|_| self.child(&aims, rng)));
        self.compare(children, OBSERVED, rng)
    }

    /// Minimises and verifies a test for each cause.
    pub fn finish(mut self) -> Result<Compared, Error> {
        let candidates = self.candidates.into_values().collect();
        reduction::reduce(&mut self.pair, candidates, &self.spectrum)
    }

    fn child(&self, aims: &[usize], rng: &mut Rng) -> Option<Test> {
        // Of two edits, the one that is not yet known to make a difference.
        let drawn = [aims.choose(rng), aims.choose(rng)].into_iter().flatten();
        let aim = drawn
            .min_by_key(|it| self.spectrum.is_suspect(**it))
            .filter(|_| !rng.random_bool(UNAIMED));
        let parent = aim
            .map_or(&self.others, |it| &self.pools[*it])
            .choose(rng)
            .cloned()
            .unwrap_or_default();
        // Each version's workers have seen other operands.
        if rng.random() {
            return Some(child(&self.pair.workers[0].sequences(), &parent, rng));
        }
        let [there, back] = &self.pair.versions.translations;
        back.test(&child(
            &self.pair.workers[1].sequences(),
            &there.test(&parent)?,
            rng,
        ))
    }

    /// Compares the versions on the tests, and again with observers on those that promise most.
    fn compare(&mut self, tests: Vec<Test>, one_in: u32, rng: &mut Rng) -> Result<(), Error> {
        let (mut promising, mut found) = (Vec::new(), BTreeMap::new());
        for trial in self.pair.try_out(tests)? {
            self.note(&trial, &mut found);
            let improved = self.improved(&trial);
            let test = executed(&trial.tests[0], &trial.runs[0]);
            for &edit in &improved {
                let pool = &mut self.pools[edit];
                match pool.len() < POOL {
                    true => pool.push(test.clone()),
                    false => pool[rng.random_range(0..POOL)] = test.clone(),
                }
            }
            if !trial.runs[0].is_heavy() && (!improved.is_empty() || rng.random_ratio(1, one_in)) {
                promising.push(test);
            }
        }
        let versions = self.pair.versions;
        let mut analyser = Analyser::new(&mut self.pair.workers[0], Aims::default());
        versions
            .unshared(Side::Old)
            .for_each(|it| analyser.forget_observer(it));
        let observed = analyser.add_observers(promising)?.into_iter().flatten();
        for trial in self.pair.try_out(observed.map(|it| it.test).collect())? {
            self.note(&trial, &mut found);
        }
        let (signatures, tests): (Vec<Signature>, Vec<Test>) = found.into_iter().unzip();
        for (signature, trial) in signatures
            .into_iter()
            .zip(self.pair.confirm(tests, REPEATS)?)
        {
            self.candidates.extend(trial.map(
                |Trial {
                     tests: [test, _], ..
                 }| (signature, test),
            ));
        }
        Ok(())
    }

    /// Counts the trial, and adds to `found` what is smaller than the like of it so far.
    fn note(&mut self, trial: &Trial, found: &mut BTreeMap<Signature, Test>) {
        let (mut entered, mut changed) = (BTreeSet::new(), BTreeSet::new());
        for (side, run) in trial.runs.iter().enumerate() {
            for &(edit, is_changed) in run
                .trace
                .hits
                .iter()
                .flat_map(|it| &self.edits_at[side][it.site as usize])
            {
                entered.insert(edit);
                changed.extend(is_changed.then_some(edit));
            }
        }
        self.spectrum.count(trial, &entered, &changed);
        for contrast in &trial.contrasts {
            let test = Test::from(trial.tests[0].statements[..=usize::from(contrast.at)].to_vec());
            let operation = test.statements[usize::from(contrast.at)].operation();
            let cause = self.spectrum.likeliest(entered.iter().copied());
            let signature = (
                operation,
                contrast.expectation != Expectation::Passes,
                cause,
            );
            let best = found.get(&signature).or(self.candidates.get(&signature));
            if best.map_or(self.candidates.len() < MAX_CANDIDATES, |it| {
                size(&test) < size(it)
            }) {
                found.insert(signature, test);
            }
        }
    }

    /// The edits to one of whose goals the trial has come nearer than any before.
    fn improved(&mut self, trial: &Trial) -> BTreeSet<usize> {
        let mut improved = BTreeSet::new();
        if trial.runs.iter().any(|it| it.is_heavy() || it.is_death()) {
            return improved;
        }
        let more = trial.runs[1].fuel as f64 - trial.runs[0].fuel as f64;
        let work = (more.signum() * 2.0 * more.abs().ln_1p()) as i32;
        for (side, run) in trial.runs.iter().enumerate() {
            let mut offer = |edits: &[(usize, bool)], goal: Goal, distance: f64| {
                if edits.is_empty() {
                    return;
                }
                let least = self.nearest[side].entry(goal).or_insert(f64::INFINITY);
                if distance < *least {
                    *least = distance;
                    improved.extend(edits.iter().map(|(edit, _)| *edit));
                }
            };
            for hit in &run.trace.hits {
                let edits = &self.edits_at[side][hit.site as usize];
                offer(edits, Goal::Branch(hit.site, false), hit.distances[0]);
                offer(edits, Goal::Branch(hit.site, true), hit.distances[1]);
                offer(
                    edits,
                    Goal::Count(hit.site, hit.count.clamp(1, 64).ilog2()),
                    0.0,
                );
                edits
                    .iter()
                    .for_each(|it| offer(&[*it], Goal::Work(it.0, work), 0.0));
            }
            let mutants = &self.pair.versions.subjects[side].table().mutants;
            for &(mutant, distance) in &run.trace.infections {
                offer(
                    &self.edits_at[side][mutants[mutant as usize].site as usize],
                    Goal::Infection(mutant),
                    distance,
                );
            }
        }
        improved
    }
}
