//! The executor that a search uses.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use suitesmith_core::sequence::{Sequences, Statement, Test};
use suitesmith_core::sites::MutantId;
use suitesmith_core::trace::{Call, CallResult, Ending, Trace};
use suitesmith_core::{Constant, ExecutionError, Executor};
use suitesmith_runtime::record::Channels;
use suitesmith_runtime::wire::Look;

use super::lessons::Lessons;
use super::mutant_pool::MutantPool;
use super::pool::Pool;
use super::{End, Failure, Job, Run, Step, Verdict};
use crate::error::Error;
use crate::subject::{Skipped, Subject};

/// One test in this many shows its results, and one batch in this many its operands.
const SAMPLE: u64 = 8;

/// Tells failures apart well enough to keep one test for each: the kind, the file and line that a
/// panic names, and the last site or function reached.
type Signature = (Failure, Option<(String, u32)>, Option<u32>);

/// Runs tests on a [`Subject`], in as many processes as the package has jobs.
///
/// It notes failures for the suite's findings, and feeds what it learns to its
/// [`sequences`](Self::sequences). Use it on one thread: its processes end with that thread.
pub struct Workers<'a> {
    pub(crate) subject: &'a Subject,
    /// The smallest test for each way in which tests have failed.
    pub(crate) failures: BTreeMap<Signature, (Test, Run)>,
    pool: Pool<'a>,
    /// Kept apart, since a mutant may corrupt its process.
    mutant_pool: MutantPool<'a>,
    /// For second opinions, from processes with other addresses and another time.
    witness_pool: Pool<'a>,
    sequences: Sequences,
    lessons: Lessons<'a>,
    channels: Channels,
    seeding: bool,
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
                program
                    .constants()
                    .iter()
                    .for_each(|constant| seeds.add_constant(constant));
                program
                    .examples()
                    .iter()
                    .for_each(|example| seeds.add_example(example));
            });
        }
        Self {
            subject,
            failures: BTreeMap::new(),
            pool: pool(),
            mutant_pool: MutantPool::new(subject),
            witness_pool: pool(),
            sequences,
            lessons: Lessons::new(subject),
            channels: channels | Channels::HITS,
            seeding,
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

    /// How many tests have been run, those on mutants included.
    pub fn executed(&self) -> u64 {
        self.executed
    }

    /// The subject's [`skipped`](Subject::skipped) items, and those of which no call came back.
    pub fn skipped(&self) -> Vec<Skipped> {
        let operations = || (0..).zip(&self.subject.model.operations);
        let ran: BTreeSet<&str> = operations()
            .filter(|(id, _)| self.lessons.ran(*id))
            .map(|(_, it)| &*it.call.item)
            .collect();
        let mut skipped = self.subject.skipped().to_vec();
        for (operation, end) in self.lessons.hopeless() {
            let reason = match end {
                End::Forbidden => {
                    "it changes files, sleeps, reads standard input, or uses processes or the network"
                }
                End::Exited => "it ends the process",
                End::OutOfFuel | End::TimedOut => "it takes too long",
                End::OutOfMemory => "it takes too much memory",
                _ => "it aborts",
            };
            let item = &self.subject.call(operation).item;
            if self.subject.api.operations()[operation as usize].target
                && !ran.contains(item.as_str())
            {
                skipped.push(Skipped {
                    item: item.clone(),
                    reason: reason.to_owned(),
                });
            }
        }
        skipped.sort();
        skipped.dedup_by(|a, b| a.item == b.item);
        skipped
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
        self.executed += jobs.len() as u64;
        let mut runs = self.pool.run(jobs, channels)?;
        for (job, run) in jobs.iter().zip(&mut runs) {
            run.trace.ending = match self.subject.verdict(job.test, run) {
                Verdict::Passed => Ending::Completed,
                Verdict::Meant => Ending::Panicked,
                Verdict::Unfit => Ending::Failed,
                Verdict::Failed(failure) => {
                    self.note(failure, job.test, run);
                    Ending::Failed
                }
            };
            self.add_calls(job.test, run);
        }
        Ok(runs)
    }

    /// Runs what a search has made, but for what is known to be too costly, and learns from it.
    pub(crate) fn try_out(
        &mut self,
        jobs: &[Job<'_>],
        mut more: Channels,
    ) -> Result<Vec<Run>, Error> {
        let wanted: Vec<bool> = self.sequences.with_seeds(|seeds| {
            let is_wanted = |job: &Job<'_>| {
                !job.test
                    .statements
                    .iter()
                    .filter_map(Statement::operation)
                    .any(|it| seeds.is_shunned(it))
            };
            jobs.iter()
                .map(|job| is_wanted(job) && self.lessons.can_afford(job.test))
                .collect()
        });
        let chosen: Vec<Job<'_>> = jobs
            .iter()
            .zip(&wanted)
            .filter(|(_, wanted)| **wanted)
            .map(|(job, _)| *job)
            .collect();
        if self.seeding && self.batches.is_multiple_of(SAMPLE) {
            more |= Channels::OPERANDS;
        }
        self.batches += 1;
        let runs = self.run(&chosen, self.channels | more)?;
        self.sequences.with_seeds(|seeds| {
            for (job, run) in chosen.iter().zip(&runs) {
                self.lessons.weigh(job.test, run, seeds);
                if self.seeding {
                    self.lessons.learn(job.test, run, seeds);
                }
            }
        });
        let mut runs = runs.into_iter();
        let refused = || {
            let mut run = Run::default();
            run.trace.ending = Ending::Failed;
            run
        };
        Ok(wanted
            .iter()
            .map(|wanted| {
                wanted
                    .then(|| runs.next())
                    .flatten()
                    .unwrap_or_else(refused)
            })
            .collect())
    }

    fn add_calls(&self, test: &Test, run: &mut Run) {
        let function = |site: u32| self.subject.table().sites[site as usize].function;
        let calls = test
            .statements
            .iter()
            .filter_map(Statement::operation)
            .count() as u32;
        (run.trace.cost.test_calls, run.trace.cost.test_others) =
            (calls, test.statements.len() as u32 - calls);
        for (statement, step) in test.statements.iter().zip(&run.steps) {
            if let (
                Some(operation),
                Step::Done {
                    entry: Some(entry),
                    class,
                    ..
                },
            ) = (statement.operation(), step)
            {
                let failed = *class == 1 && self.subject.is_fallible(operation);
                let result = if failed {
                    CallResult::Error
                } else {
                    CallResult::Returned(*class)
                };
                run.trace.calls.push(Call {
                    function: function(*entry),
                    result,
                });
            }
        }
        if let End::Panicked {
            entry: Some(entry), ..
        } = run.end
        {
            run.trace.calls.push(Call {
                function: function(entry),
                result: CallResult::Panicked,
            });
        }
    }

    fn note(&mut self, failure: Failure, test: &Test, run: &Run) {
        let signature = match &run.end {
            End::Panicked { places, .. } => (failure, places.first().cloned(), run.last_site),
            _ => (
                failure,
                None,
                run.last_site
                    .map(|site| self.subject.table().sites[site as usize].function),
            ),
        };
        let weight = |test: &Test| {
            let is_large =
                |it: &Statement| matches!(it, Statement::Primitive(_, value) if value.is_large());
            (test.statements.iter().any(is_large), test.statements.len())
        };
        let test = Test::from(
            test.statements[..test.statements.len().min(run.at.saturating_add(1))].to_vec(),
        );
        if self
            .failures
            .get(&signature)
            .is_none_or(|(best, _)| weight(&test) < weight(best))
        {
            self.failures.insert(signature, (test, run.clone()));
        }
    }
}

impl Executor<Test> for Workers<'_> {
    fn execute(&mut self, tests: &[&Test]) -> Result<Vec<Trace>, ExecutionError> {
        let look = |number: u64| {
            if self.seeding && number.is_multiple_of(SAMPLE) {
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
