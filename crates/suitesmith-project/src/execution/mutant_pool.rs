//! Runs tests on mutants, so that none is blamed for the harm that another has done.
//!
//! A mutant of `unsafe` code may corrupt the heap, and its process may die of that in a later test.
//! So in such a crate a death counts only if it happens again in a fresh process.

use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::sites::MutantId;
use suitesmith_runtime::record::Channels;

use crate::error::Error;
use crate::parallel;
use crate::run::{End, Job, Run};
use crate::subject::Subject;
use crate::worker::Pool;

/// How many runs the same processes serve.
const RUNS: usize = 8192;

pub(super) struct MutantPool<'a> {
    subject: &'a Subject,
    shared: Pool<'a>,
    runs: usize,
    /// The mutants that have ended a process all by themselves.
    deadly: BTreeSet<MutantId>,
}

impl<'a> MutantPool<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        let (api, launcher) = (&subject.api, &subject.launcher);
        Self {
            subject,
            shared: match subject.instrumented.program.has_unsafe() {
                true => Pool::repeatable(api, launcher),
                false => Pool::new(api, launcher, subject.package.jobs()),
            },
            runs: 0,
            deadly: BTreeSet::new(),
        }
    }

    pub fn is_deadly(&self, mutant: MutantId) -> bool {
        self.deadly.contains(&mutant)
    }

    pub fn run(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>, Error> {
        self.runs += jobs.len();
        if self.runs > RUNS {
            self.runs = 0;
            self.shared.restart();
        }
        let runs = match self.subject.instrumented.program.has_unsafe() {
            true => self.run_warily(jobs)?,
            false => self.shared.run(jobs, Channels::NONE)?,
        };
        let deaths = jobs.iter().zip(&runs).filter(|(_, run)| run.is_death());
        self.deadly.extend(deaths.filter_map(|(job, _)| job.mutant));
        Ok(runs)
    }

    fn run_warily(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>, Error> {
        let (mut suspects, trusted): (Vec<usize>, Vec<usize>) = (0..jobs.len())
            .partition(|position| jobs[*position].mutant.is_some_and(|it| self.is_deadly(it)));
        let batch = Vec::from_iter(trusted.iter().map(|position| jobs[*position]));
        let mut runs = vec![Run::default(); jobs.len()];
        for (position, run) in trusted
            .into_iter()
            .zip(self.shared.run(&batch, Channels::NONE)?)
        {
            match run.is_death() {
                true => suspects.push(position),
                false => runs[position] = run,
            }
        }
        for (position, run) in self.run_alone(jobs, suspects)? {
            runs[position] = run;
        }
        Ok(runs)
    }

    /// Gives each job a process of its own, until its mutant has hung one.
    fn run_alone(
        &self,
        jobs: &[Job<'_>],
        positions: Vec<usize>,
    ) -> Result<impl Iterator<Item = (usize, Run)>, Error> {
        let mut by_mutant: BTreeMap<Option<MutantId>, Vec<usize>> = BTreeMap::new();
        for position in positions {
            let own = by_mutant.entry(jobs[position].mutant).or_default();
            own.push(position);
        }
        let (api, launcher) = (&self.subject.api, &self.subject.launcher);
        let run_each = |(): &mut (), positions: &Vec<usize>| {
            let mut runs = Vec::new();
            for &position in positions {
                let mut fresh = Pool::repeatable(api, launcher);
                let run = fresh.run(&[jobs[position]], Channels::NONE)?.remove(0);
                let has_hung = run.end == End::TimedOut;
                runs.push((position, run));
                if has_hung {
                    break;
                }
            }
            Ok(runs)
        };
        let groups = Vec::from_iter(by_mutant.into_values());
        let runs = parallel::map(self.subject.package.jobs(), &groups, || Ok(()), run_each);
        runs.map(|runs| runs.into_iter().flatten())
    }
}
