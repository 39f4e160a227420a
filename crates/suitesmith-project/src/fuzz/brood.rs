//! One piece of work for a core: a few parents, and their offspring.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;
use suitesmith_core::api::OperationId;
use suitesmith_core::sequence::{Sequences, Test};
use suitesmith_core::trace::Ending;
use suitesmith_core::{Rng, Variation};
use suitesmith_runtime::record::Channels;
use suitesmith_runtime::wire::Look;

use super::archive::Parent;
use crate::error::Error;
use crate::execution::{Throttle, judge};
use crate::refine;
use crate::run::{Job, Run, Step};
use crate::subject::Subject;
use crate::worker::Pool;

/// How often a child is a new test, for the sake of functions that no parent calls.
const FRESH: f64 = 0.05;
/// How often only the text of a test that has one is varied.
const TEXT_ONLY: f64 = 0.9;

/// It holds its own copy of all that it reads, so its result is the same whenever it runs.
pub(super) struct Brood {
    pub parents: Vec<Parent>,
    /// Whether children are measured for their distances, which takes several times as long.
    pub measures: bool,
    pub children_each: usize,
    pub sequences: Sequences,
    pub throttle: Throttle,
    pub sieve: Arc<[u8]>,
    pub has_seeding: bool,
    pub rng: Rng,
}

/// What a brood gives back.
#[derive(Default)]
pub(super) struct Harvest {
    /// The parents, and each child that has shown something new, failed or cost much.
    pub runs: Vec<(Test, Run)>,
    /// How many other children there were, and their calls.
    pub dull: u64,
    pub dull_calls: Vec<OperationId>,
}

impl Brood {
    pub fn run(mut self, subject: &Subject, pool: &mut Pool<'_>) -> Result<Harvest, Error> {
        pool.sieve = self.sieve.clone();
        let mut parents = std::mem::take(&mut self.parents);
        parents.retain(|it| self.allows(&it.test));
        let tests = Vec::from_iter(parents.iter().map(|it| Test::clone(&it.test)));
        let channels = Channels::OPERANDS | Channels::DISTANCES;
        let runs = try_out(subject, pool, &tests, Look::Values, channels)?;
        let mut children = Vec::with_capacity(parents.len() * self.children_each);
        for (parent, run) in parents.iter().zip(&runs) {
            self.aim(subject, parent, run);
            let has_text = self.sequences.has_text(&parent.test);
            children.extend(
                (0..self.children_each).map(|_| self.child(&parent.test, has_text, &parents)),
            );
        }
        children.retain(|it| self.allows(it));

        let mut harvest = Harvest {
            runs: tests.into_iter().zip(runs).collect(),
            ..Harvest::default()
        };
        let channels = if self.measures {
            Channels::DISTANCES
        } else {
            Channels::NONE
        };
        let runs = try_out(subject, pool, &children, Look::Classes, channels)?;
        for (child, run) in children.into_iter().zip(runs) {
            harvest.add(child, run);
        }
        Ok(harvest)
    }

    fn allows(&self, test: &Test) -> bool {
        self.sequences
            .with_seeds(|seeds| self.throttle.allows(test, seeds))
    }

    /// Seeds the parent's children with the literals near its site, and with its own operands. The
    /// sieve has left only those of comparisons with an open outcome.
    fn aim(&self, subject: &Subject, parent: &Parent, run: &Run) {
        if self.has_seeding {
            let span = parent
                .site
                .map(|it| subject.table().sites[it as usize].span);
            let near = span.map(|it| subject.instrumented.program.constants_near(it));
            let hints = near.into_iter().flatten().cloned().collect();
            self.sequences
                .with_seeds(|seeds| seeds.aim_at(&run.trace.operands, hints));
        }
    }

    fn child(&mut self, parent: &Test, has_text: bool, mates: &[Parent]) -> Test {
        let (sequences, rng) = (&self.sequences, &mut self.rng);
        let mut child = parent.clone();
        if has_text && rng.random_bool(TEXT_ONLY) {
            sequences.change_literals(&mut child, rng);
        } else if rng.random_bool(FRESH) {
            child = sequences.random(rng);
        } else if rng.random_bool(0.4) {
            child = refine::child(sequences, parent, rng);
        } else {
            if let Some(other) = mates.choose(rng).filter(|_| rng.random_bool(0.2)) {
                child = sequences.crossover(parent, &other.test, rng).0;
            }
            sequences.mutate(&mut child, rng);
        }
        child
    }
}

impl Harvest {
    fn add(&mut self, test: Test, run: Run) {
        if run.trace.ending != Ending::Completed || !run.trace.hits.is_empty() || run.is_heavy() {
            return self.runs.push((test, run));
        }
        self.dull += 1;
        let steps = test.statements.iter().zip(&run.steps);
        let done = steps.filter(|(_, step)| matches!(step, Step::Done { .. }));
        self.dull_calls
            .extend(done.filter_map(|(it, _)| it.operation()));
    }
}

fn try_out(
    subject: &Subject,
    pool: &mut Pool<'_>,
    tests: &[Test],
    look: Look,
    channels: Channels,
) -> Result<Vec<Run>, Error> {
    let jobs = Vec::from_iter(tests.iter().map(|test| Job {
        look,
        size: super::size(test),
        ..Job::new(test)
    }));
    let mut runs = pool.run(&jobs, channels)?;
    for (job, run) in jobs.iter().zip(&mut runs) {
        // Flags do not tell where a worker has died.
        if run.is_death() && channels == Channels::NONE {
            *run = pool.run(&[*job], Channels::DISTANCES)?.remove(0);
        }
        judge(subject, job.test, run);
    }
    Ok(runs)
}
