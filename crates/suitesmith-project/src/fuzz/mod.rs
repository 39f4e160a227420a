//! Greybox fuzzing of test cases: vary the tests of an archive, and keep what shows something new.
//!
//! It asks far less of a run than a fitness function does. The worker itself compares each with
//! what is known, and every core makes its own offspring.

mod archive;
mod brood;
mod samples;

use rand::{RngExt, SeedableRng};
use suitesmith_core::sequence::{Statement, Test, Value};
use suitesmith_core::trace::Ending;
use suitesmith_core::{Rng, Variation};
use suitesmith_runtime::record::Channels;

use crate::error::Error;
use crate::execution::Workers;
use crate::parallel;
use crate::run::{Job, Run};
use crate::subject::Subject;
use crate::worker::Pool;
use archive::{Archive, Parent};
use brood::{Brood, Harvest};
pub use samples::Samples;

/// How many broods are under way at once, whatever the number of cores. Each is made from what the
/// broods before those have found, so the seed alone decides it.
const WINDOW: usize = 16;
/// Broods start small, so that an early find is soon a parent.
const MOST_PARENTS: u64 = 12;
const LEAST_CHILDREN: u64 = 7;
const MOST_CHILDREN: u64 = 42;
/// The share of broods whose children are measured for their distances.
const MEASURED: f64 = 0.06;

/// A search for statements and branches.
pub struct Fuzzer<'a> {
    subject: &'a Subject,
    archive: Archive<'a>,
    evaluations: u64,
}

/// How far a [`Fuzzer`] has come.
#[derive(Debug, Clone, Copy)]
pub struct Fuzzed {
    /// The tests that it has made.
    pub evaluations: u64,
    /// The statements and branches that its archive covers.
    pub covered: usize,
}

impl<'a> Fuzzer<'a> {
    /// One with an empty archive.
    pub fn new(subject: &'a Subject) -> Self {
        Self {
            subject,
            archive: Archive::new(subject.table()),
            evaluations: 0,
        }
    }

    /// Runs the tests, and keeps those that are the lightest for some goal.
    pub fn add(&mut self, workers: &mut Workers<'_>, tests: &[Test]) -> Result<(), Error> {
        for tests in tests.chunks(256) {
            let jobs = Vec::from_iter(tests.iter().map(Job::new));
            for (test, run) in tests
                .iter()
                .zip(workers.try_out(&jobs, Channels::DISTANCES)?)
            {
                self.offer(workers, test, &run);
            }
        }
        Ok(())
    }

    /// Fuzzes for as long as `proceed` says so.
    pub fn run(
        &mut self,
        workers: &mut Workers<'_>,
        rng: &mut Rng,
        mut proceed: impl FnMut(Fuzzed) -> bool,
    ) -> Result<(), Error> {
        let (subject, deadline) = (self.subject, workers.deadline());
        let pool = || {
            let mut pool = Pool::new(&subject.api, &subject.launcher, 1);
            pool.deadline = deadline;
            pool
        };
        let run = |pool: &mut Pool<'a>, brood: Brood| brood.run(subject, pool);
        let cores = subject.package.jobs().min(WINDOW);
        parallel::pipeline(cores, pool, run, |pipeline| {
            while proceed(self.progress()) {
                while pipeline.len() < WINDOW {
                    pipeline.push(self.brood(workers, rng));
                }
                let Some(done) = pipeline.pop() else { break };
                self.merge(workers, &done?);
            }
            Ok(())
        })
    }

    /// The tests from which a suite is to be chosen.
    pub fn tests(&self) -> Vec<Test> {
        self.archive.covering()
    }

    /// Those, and all others from which a later run should start, such as the failing ones.
    pub fn corpus(&self, workers: &Workers<'_>) -> Vec<Test> {
        let mut tests = self.archive.all();
        tests.extend(workers.failing_tests().cloned());
        tests
    }

    fn progress(&self) -> Fuzzed {
        Fuzzed {
            evaluations: self.evaluations,
            covered: self.archive.covered(),
        }
    }

    fn brood(&mut self, workers: &Workers<'_>, rng: &mut Rng) -> Brood {
        let sequences = workers.sequences().snapshot();
        let measures = rng.random_bool(MEASURED);
        let wanted = self.evaluations / (8 * WINDOW as u64);
        let children_each = wanted.clamp(LEAST_CHILDREN, MOST_CHILDREN);
        let parents = (0..(wanted / children_each).clamp(1, MOST_PARENTS)).map(|_| {
            let aimed = measures.then(|| self.archive.pick_at_frontier(rng));
            let picked = aimed.flatten().or_else(|| self.archive.pick(rng));
            picked.unwrap_or_else(|| Parent {
                test: sequences.random(rng).into(),
                site: None,
            })
        });
        Brood {
            parents: parents.collect(),
            measures,
            children_each: children_each as usize,
            sequences,
            throttle: workers.throttle.clone(),
            sieve: self.archive.sieve(),
            has_seeding: workers.has_seeding(),
            rng: Rng::from_rng(rng),
        }
    }

    fn merge(&mut self, workers: &mut Workers<'_>, harvest: &Harvest) {
        // A brood counts even if none of its tests could run.
        self.evaluations += (harvest.runs.len() as u64 + harvest.dull).max(1);
        workers.throttle.credit(harvest.dull, &harvest.dull_calls);
        workers.learn(harvest.runs.iter().map(|(test, run)| (test, run)));
        for (test, run) in &harvest.runs {
            workers.note(test, run);
            self.offer(workers, test, run);
        }
    }

    fn offer(&mut self, workers: &Workers<'_>, test: &Test, run: &Run) {
        if run.trace.ending == Ending::Failed || run.trace.hits.is_empty() {
            return;
        }
        let before = self.archive.covered();
        self.archive.offer(test, run);
        if self.archive.covered() > before {
            workers.sequences().keep_texts(test);
        }
    }
}

/// About how many bytes of input a test has.
fn size(test: &Test) -> u64 {
    const CALL: u64 = 8;
    fn of(value: &Value) -> u64 {
        match value {
            Value::Text(text) => text.len() as u64,
            _ => value.parts().iter().map(of).sum::<u64>().max(1),
        }
    }
    let of_statement = |statement: &Statement| match statement {
        Statement::Primitive(_, value) => of(value),
        Statement::Apply(..) => CALL,
    };
    test.statements.iter().map(of_statement).sum()
}
