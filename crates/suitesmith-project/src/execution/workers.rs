//! The executor that a search uses.

use std::time::Instant;

use suitesmith_core::sequence::{Sequences, Test};
use suitesmith_core::sites::MutantId;
use suitesmith_core::trace::{Ending, Trace};
use suitesmith_core::{Constant, ExecutionError, Executor};
use suitesmith_runtime::record::Channels;
use suitesmith_runtime::wire::Look;

use super::calls;
use super::failures::Failures;
use super::mutant_pool::MutantPool;
use super::seeding::DynamicSeeding;
use super::throttle::Throttle;
use crate::error::Error;
use crate::oracle::{self, Verdict};
use crate::run::{Job, Run};
use crate::subject::{Skipped, Subject};
use crate::worker::Pool;

/// One test in this many shows its results, and one batch in this many its operands.
const SAMPLE: u64 = 8;

/// Runs tests on a [`Subject`], in as many processes as the package has jobs.
///
/// It notes failures for the suite's findings, and feeds what it learns to its
/// [`sequences`](Self::sequences). Use it on one thread: its processes end with that thread.
pub struct Workers<'a> {
    pub(crate) subject: &'a Subject,
    failures: Failures,
    pool: Pool<'a>,
    /// Kept apart, since a mutant may corrupt its process.
    mutant_pool: MutantPool<'a>,
    /// For second opinions, from processes that seem to run on another machine at another time.
    witness_pool: Pool<'a>,
    sequences: Sequences,
    pub(crate) throttle: Throttle,
    channels: Channels,
    seeding: Option<DynamicSeeding<'a>>,
    executed: u64,
    batches: u64,
}

impl<'a> Workers<'a> {
    /// Workers that record `channels`. With `seeding`, constants from the source and values seen
    /// at run time become inputs.
    pub fn new(subject: &'a Subject, channels: Channels, seeding: bool) -> Self {
        let pool = || Pool::new(&subject.api, &subject.launcher, subject.package.jobs());
        let sequences = Sequences::new(subject.api.clone());
        if seeding {
            let program = &subject.instrumented.program;
            sequences.with_seeds(|seeds| {
                for constant in program.constants() {
                    seeds.add_constant(constant);
                }
                for example in program.examples() {
                    seeds.add_example(example);
                }
                for snippet in program.snippets() {
                    seeds.add_snippet(snippet);
                }
                for document in &subject.model.library.surroundings.texts {
                    seeds.add_example(&Constant::Text(document.clone()));
                }
            });
        }
        Self {
            subject,
            failures: Failures::default(),
            pool: pool(),
            mutant_pool: MutantPool::new(subject),
            witness_pool: pool().elsewhere(),
            sequences,
            throttle: Throttle::new(subject),
            channels: channels | Channels::HITS,
            seeding: seeding.then(|| DynamicSeeding::new(subject)),
            executed: 0,
            batches: 0,
        }
    }

    /// Makes and varies tests for these workers.
    pub fn sequences(&self) -> Sequences {
        self.sequences.clone()
    }

    /// Adds values that are likely to be good inputs, such as those of existing tests.
    pub fn add_examples(&mut self, examples: &[Constant]) {
        self.sequences.with_seeds(|seeds| {
            examples
                .iter()
                .for_each(|example| seeds.add_example(example))
        });
    }

    /// From this moment on, a test that blocks costs the rest of its batch too, so that a time
    /// budget holds.
    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.pool.deadline = deadline;
    }

    /// Whether new tests may call what only a module inside the crate can, as they may at first.
    #[doc(hidden)]
    pub fn allow_private(&mut self, is_allowed: bool) {
        let operations = (0..).zip(&self.subject.model.operations);
        let private = operations.filter(|(_, it)| it.call.is_private());
        self.sequences.with_seeds(|seeds| {
            private.for_each(|(id, _)| {
                if is_allowed {
                    seeds.readmit(id)
                } else {
                    seeds.shun(id)
                }
            });
        });
    }

    /// How many tests have been run, those on mutants included.
    pub fn executed(&self) -> u64 {
        self.executed
    }

    /// The subject's [`skipped`](Subject::skipped) items, and those of which no call came back.
    pub fn skipped(&self) -> Vec<Skipped> {
        let mut skipped = self.throttle.hopeless(self.subject);
        skipped.extend_from_slice(self.subject.skipped());
        skipped.sort();
        skipped.dedup_by(|a, b| a.item == b.item);
        skipped
    }

    pub(crate) fn has_seeding(&self) -> bool {
        self.seeding.is_some()
    }

    /// The channels given at the start.
    pub(crate) fn channels(&self) -> Channels {
        self.channels
    }

    /// Runs jobs in other processes, whose clocks are `skew` seconds ahead.
    pub(crate) fn run_elsewhere(&mut self, jobs: &[Job<'_>], skew: u64) -> Result<Vec<Run>, Error> {
        self.executed += jobs.len() as u64;
        self.witness_pool.skew = skew;
        self.witness_pool.run(jobs, Channels::NONE)
    }

    pub(crate) fn run_mutants(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>, Error> {
        self.executed += jobs.len() as u64;
        self.mutant_pool.run(jobs)
    }

    /// Whether the mutant has ended a worker, so that each run of it may cost a process.
    pub(crate) fn is_deadly(&self, mutant: MutantId) -> bool {
        self.mutant_pool.is_deadly(mutant)
    }

    /// Runs jobs on the original code, and notes their failures.
    pub(crate) fn run(&mut self, jobs: &[Job<'_>], channels: Channels) -> Result<Vec<Run>, Error> {
        let mut runs = self.pool.run(jobs, channels)?;
        for (job, run) in jobs.iter().zip(&mut runs) {
            judge(self.subject, job.test, run);
            calls::add_to_trace(self.subject, job.test, run);
            self.note(job.test, run);
        }
        Ok(runs)
    }

    /// Counts a run that has been [judged](judge), and keeps its failure.
    pub(crate) fn note(&mut self, test: &Test, run: &Run) {
        self.executed += 1;
        if run.trace.ending == Ending::Failed {
            self.failures.note(self.subject, test, run);
        }
    }

    /// Learns from runs what is costly, and which values are worth trying.
    pub(crate) fn learn<'t>(&mut self, runs: impl IntoIterator<Item = (&'t Test, &'t Run)>) {
        self.sequences.with_seeds(|seeds| {
            for (test, run) in runs {
                self.throttle.weigh(test, run, seeds);
                if let Some(seeding) = &mut self.seeding {
                    seeding.learn(test, run, seeds);
                }
            }
        });
    }

    /// See [`Self::set_deadline`].
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.pool.deadline
    }

    /// Runs what a search has made, but for what is known to be too costly, and learns from it.
    pub(crate) fn try_out(
        &mut self,
        jobs: &[Job<'_>],
        mut more: Channels,
    ) -> Result<Vec<Run>, Error> {
        let allowed: Vec<usize> = self.sequences.with_seeds(|seeds| {
            (0..jobs.len())
                .filter(|it| self.throttle.allows(jobs[*it].test, seeds))
                .collect()
        });
        if self.seeding.is_some() && self.batches.is_multiple_of(SAMPLE) {
            more |= Channels::OPERANDS;
        }
        self.batches += 1;
        let chosen = Vec::from_iter(allowed.iter().map(|it| jobs[*it]));
        let done = self.run(&chosen, self.channels | more)?;
        let mut refused = Run::default();
        refused.trace.ending = Ending::Failed;
        let mut runs = vec![refused; jobs.len()];
        self.learn(chosen.iter().map(|it| it.test).zip(&done));
        for (position, run) in allowed.into_iter().zip(done) {
            runs[position] = run;
        }
        Ok(runs)
    }

    /// The tests that [`Self::take_failures`] would give.
    pub(crate) fn failing_tests(&self) -> impl Iterator<Item = &Test> {
        self.failures.tests()
    }

    /// The smallest test for each way in which tests have failed since the last call.
    pub(crate) fn take_failures(&mut self) -> Vec<(Test, Run)> {
        self.failures.take()
    }
}

/// Has the oracles say how the run ended.
pub(crate) fn judge(subject: &Subject, test: &Test, run: &mut Run) {
    run.trace.ending = match oracle::verdict(subject, test, run) {
        Verdict::Passed => Ending::Completed,
        Verdict::ExpectedPanic => Ending::Panicked,
        Verdict::Unfit | Verdict::Failed(_) => Ending::Failed,
    };
}

impl Executor<Test> for Workers<'_> {
    fn execute(&mut self, tests: &[&Test]) -> Result<Vec<Trace>, ExecutionError> {
        let look = |number: u64| {
            if self.seeding.is_some() && number.is_multiple_of(SAMPLE) {
                Look::Values
            } else {
                Look::Classes
            }
        };
        let jobs: Vec<Job<'_>> = (self.executed..)
            .zip(tests)
            .map(|(number, test)| Job {
                look: look(number),
                ..Job::new(test)
            })
            .collect();
        let runs = self
            .try_out(&jobs, Channels::NONE)
            .map_err(ExecutionError::new)?;
        Ok(runs.into_iter().map(|run| run.trace).collect())
    }
}
