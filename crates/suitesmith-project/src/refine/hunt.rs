//! A search for tests that kill the mutants that are left.
//!
//! Each survivor keeps a few tests in which it changes the state, and these are varied until the
//! change shows in a result. Most survivors are equivalent, so all get an equal share of the time.
//! The other tests are varied too, since that is how findings turn up.

use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use suitesmith_core::sequence::{Sequences, Test};
use suitesmith_core::sites::MutantId;
use suitesmith_core::{Rng, Variation};
use suitesmith_runtime::record::Channels;
use suitesmith_runtime::wire::Look;

use super::analyser::Analyser;
use super::observed::ObservedTest;
use super::offspring::child;
use super::{limits, parts};
use crate::case::Requirement;
use crate::error::Error;
use crate::run::{Job, Run};

const MUTANTS_PER_ROUND: usize = 16;
const CHILDREN: usize = 8;
const BATCH: usize = 160;
/// The other survivors that are tried on a child.
const BYSTANDERS: usize = 3;
/// The first of a pool are never replaced, so that it cannot drift for good.
const POOL: usize = 16;
const FOUNDERS: usize = 4;

pub(super) struct Hunt {
    sequences: Sequences,
    pools: BTreeMap<MutantId, Vec<Test>>,
    others: Vec<Test>,
    met: BTreeSet<Requirement>,
    last: MutantId,
    /// For each mutant, how many of `others` have been moved across its limit.
    crossed: BTreeMap<MutantId, usize>,
}

impl Hunt {
    pub fn new(analyser: &Analyser<'_, '_>, observed_tests: &[ObservedTest]) -> Self {
        let all = observed_tests.iter().flat_map(ObservedTest::requirements);
        let mut met = BTreeSet::from_iter(all);
        let mut infections = analyser.infections(observed_tests);
        // A mutant that the public API reaches is hunted there, even if a private call kills it.
        let public = || observed_tests.iter().filter(|it| it.depth == 0);
        let met_in_public = BTreeSet::from_iter(public().flat_map(ObservedTest::requirements));
        for (mutant, positions) in &mut infections {
            let is_public = |position: &usize| observed_tests[*position].depth == 0;
            let kill = Requirement::Kill(*mutant);
            if positions.iter().any(is_public) && !met_in_public.contains(&kill) {
                positions.retain(is_public);
                met.remove(&kill);
            }
        }
        let survivors = infections
            .into_iter()
            .filter(|(mutant, _)| !met.contains(&Requirement::Kill(*mutant)));
        let pool = |positions: Vec<usize>| {
            let spread = positions.iter().step_by(positions.len().div_ceil(POOL));
            spread
                .map(|position| observed_tests[*position].base())
                .collect()
        };
        let pools = survivors
            .map(|(mutant, positions)| (mutant, pool(positions)))
            .collect();
        Self {
            sequences: analyser.workers.sequences(),
            pools,
            others: observed_tests.iter().map(ObservedTest::base).collect(),
            met,
            last: 0,
            crossed: BTreeMap::new(),
        }
    }

    pub fn survivors(&self) -> usize {
        self.pools.len()
    }

    /// Gives the tests that met a new requirement.
    pub fn round(
        &mut self,
        analyser: &mut Analyser<'_, '_>,
        rng: &mut Rng,
    ) -> Result<Vec<ObservedTest>, Error> {
        let (targets, tests) = self.promising(analyser, rng)?;
        let observed = targets.into_iter().zip(analyser.add_observers(tests)?);
        let (targets, mut observed_tests): (Vec<Option<MutantId>>, Vec<ObservedTest>) = observed
            .filter_map(|(target, it)| Some((target, it?)))
            .unzip();
        let mut pairs = Vec::new();
        for (position, (target, observed)) in targets.iter().zip(&observed_tests).enumerate() {
            let survivors = observed
                .infected()
                .filter(|it| analyser.is_open(*it) && !self.met.contains(&Requirement::Kill(*it)));
            let (first, others): (Vec<MutantId>, Vec<MutantId>) =
                survivors.partition(|it| Some(*it) == *target || !self.pools.contains_key(it));
            pairs.extend(
                first
                    .into_iter()
                    .chain(others.into_iter().sample(rng, BYSTANDERS))
                    .map(|mutant| (mutant, position)),
            );
        }
        for (&(mutant, position), has_impact) in pairs
            .iter()
            .zip(analyser.run_mutants(&mut observed_tests, &pairs)?)
        {
            let pool = self.pools.entry(mutant).or_default();
            if pool.len() < POOL {
                pool.push(observed_tests[position].base());
            } else if rng.random_bool(if has_impact { 0.5 } else { 0.1 }) {
                pool[rng.random_range(FOUNDERS..POOL)] = observed_tests[position].base();
            }
        }
        let mut found: Vec<_> = observed_tests
            .into_iter()
            .filter(|it| {
                it.requirements()
                    .any(|requirement| !self.met.contains(&requirement))
            })
            .map(Some)
            .collect();
        analyser.remove_unsound(&mut found, 3)?;
        let mut found: Vec<ObservedTest> = found.into_iter().flatten().collect();
        found.sort_by_key(ObservedTest::cost);
        found.retain(|observed| {
            let before = self.met.len();
            self.met.extend(observed.requirements());
            self.met.len() > before
        });
        self.pools.retain(|mutant, _| {
            analyser.is_open(*mutant) && !self.met.contains(&Requirement::Kill(*mutant))
        });
        self.others.extend(found.iter().map(ObservedTest::base));
        Ok(found)
    }

    /// Children of the next survivors' tests, as far as they still infect them or cover more.
    fn promising(
        &mut self,
        analyser: &mut Analyser<'_, '_>,
        rng: &mut Rng,
    ) -> Result<(Vec<Option<MutantId>>, Vec<Test>), Error> {
        let turn = self
            .pools
            .range(self.last + 1..)
            .chain(self.pools.iter().cycle())
            .take(MUTANTS_PER_ROUND.min(4 * self.pools.len()));
        let (subject, mut children) = (analyser.subject, Vec::new());
        for (mutant, pool) in turn {
            self.last = *mutant;
            let done = self.crossed.insert(*mutant, self.others.len()).unwrap_or(0);
            let own = &subject.table().mutants[*mutant as usize];
            let crossed = self.others[done..]
                .iter()
                .filter_map(|it| limits::crossed(&subject.api, it, own));
            children.extend(
                crossed
                    .sample(rng, CHILDREN)
                    .into_iter()
                    .map(|it| (Some(*mutant), it)),
            );
            children.extend((0..CHILDREN).filter_map(|_| {
                Some((
                    Some(*mutant),
                    child(&self.sequences, pool.choose(rng)?, rng),
                ))
            }));
        }
        for _ in children.len()..BATCH {
            let parent = self
                .others
                .choose(rng)
                .cloned()
                .unwrap_or_else(|| self.sequences.random(rng));
            children.push((None, child(&self.sequences, &parent, rng)));
        }
        let jobs: Vec<Job<'_>> = children
            .iter()
            .map(|(_, test)| Job {
                look: Look::Classes,
                ..Job::new(test)
            })
            .collect();
        let runs = analyser.workers.try_out(&jobs, Channels::INFECTIONS)?;
        let mut promises = |mutant: Option<MutantId>, run: &Run| {
            let is_new = |requirements: Vec<Requirement>| {
                requirements.iter().any(|it| !self.met.contains(it))
            };
            let passes =
                run.trace.ending != suitesmith_core::trace::Ending::Failed && !run.is_heavy();
            passes
                && (mutant.is_some_and(|it| run.trace.infections.contains(&(it, 0.0)))
                    || is_new(analyser.aims.covered(analyser.subject.table(), &run.trace)))
        };
        let tried = children
            .iter()
            .zip(&runs)
            .filter(|((mutant, _), run)| promises(*mutant, run));
        Ok(tried
            .map(|((mutant, test), run)| (*mutant, parts::executed(test, run)))
            .unzip())
    }
}
