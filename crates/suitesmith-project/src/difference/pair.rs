//! Runs each test on both versions.

use suitesmith_core::sequence::Test;
use suitesmith_runtime::record::Channels;

use super::contrast::{Contrast, Contraster};
use super::versions::Versions;
use crate::error::Error;
use crate::execution::Workers;
use crate::refine::SKEW;
use crate::run::{Job, Run};

/// One test on both versions.
#[derive(Debug, Clone)]
pub(super) struct Trial {
    pub tests: [Test; 2],
    pub runs: [Run; 2],
    pub contrasts: Vec<Contrast>,
}

impl Trial {
    /// The contrast at its last statement.
    pub fn last(&self) -> Option<&Contrast> {
        let length = self.tests[0].statements.len();
        self.contrasts
            .last()
            .filter(|it| usize::from(it.at) + 1 == length)
    }
}

pub(super) struct Pair<'v, 'a> {
    pub versions: &'v Versions<'a>,
    pub workers: [Workers<'a>; 2],
    contraster: Contraster<'v, 'a>,
}

impl<'v, 'a> Pair<'v, 'a> {
    pub fn new(versions: &'v Versions<'a>, mut workers: [Workers<'a>; 2]) -> Self {
        workers.iter_mut().for_each(|it| it.set_deadline(None));
        let contraster = Contraster::new(versions);
        Self {
            versions,
            workers,
            contraster,
        }
    }

    /// Runs what a search has made, but for what is known to be too costly or that only one can run.
    pub fn try_out(&mut self, tests: Vec<Test>) -> Result<Vec<Trial>, Error> {
        let trials = self.trials(tests, |workers, jobs| workers.try_out(jobs, Channels::NONE))?;
        Ok(trials.into_iter().flatten().collect())
    }

    /// Keeps each test that differs at its last statement, and in the same way in so many more runs
    /// at other times and addresses. What varies within one version is no difference.
    pub fn confirm(&mut self, tests: Vec<Test>, repeats: u64) -> Result<Vec<Option<Trial>>, Error> {
        let mut trials = self.trials(tests, |workers, jobs| workers.run(jobs, Channels::HITS))?;
        trials
            .iter_mut()
            .for_each(|slot| _ = slot.take_if(|it| it.last().is_none()));
        for repeat in 1..=repeats {
            let tests = trials
                .iter()
                .flatten()
                .map(|it| it.tests[0].clone())
                .collect();
            let again = self.trials(tests, |workers, jobs| {
                workers.run_elsewhere(jobs, repeat * SKEW)
            })?;
            for (slot, again) in trials.iter_mut().filter(|it| it.is_some()).zip(again) {
                slot.take_if(|first| !again.is_some_and(|it| is_alike(first, &it)));
            }
        }
        Ok(trials)
    }

    fn trials(
        &mut self,
        tests: Vec<Test>,
        run: impl Fn(&mut Workers<'a>, &[Job<'_>]) -> Result<Vec<Run>, Error>,
    ) -> Result<Vec<Option<Trial>>, Error> {
        let translated = |test: Test| {
            self.versions.translations[0]
                .test(&test)
                .map(|it| [test, it])
        };
        let tests = Vec::from_iter(tests.into_iter().map(translated));
        let jobs =
            |side: usize| Vec::from_iter(tests.iter().flatten().map(|it| Job::new(&it[side])));
        let old = run(&mut self.workers[0], &jobs(0))?;
        let mut runs = old.into_iter().zip(run(&mut self.workers[1], &jobs(1))?);
        let trial = |tests: Option<[Test; 2]>| {
            let (tests, runs) = (tests?, <[Run; 2]>::from(runs.next()?));
            let contrasts = self.contraster.contrasts(tests.each_ref(), runs.each_ref());
            Some(Trial {
                tests,
                runs,
                contrasts,
            })
        };
        Ok(tests.into_iter().map(trial).collect())
    }
}

fn is_alike(first: &Trial, second: &Trial) -> bool {
    let at = first.last().map_or(0, |it| it.at);
    first.last() == second.last() && first.runs[1].value(at) == second.runs[1].value(at)
}
