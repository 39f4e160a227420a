//! Spreads jobs over workers, and replaces those that die.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use suitesmith_core::api::{Api, OperationId};
use suitesmith_core::sequence::Statement;
use suitesmith_runtime::record::Channels;
use suitesmith_runtime::wire::{self, Look, Put, Reader};

use super::codec;
use super::process::{Launcher, Setup, Worker};
use crate::error::Error;
use crate::run::{End, Job, Run};

/// Fewer tests than this are not worth waking another worker for. More than the most would be
/// costly to run again after a crash.
const LEAST_SHARE: usize = 12;
const MOST_SHARE: usize = 128;
/// After this many timeouts in one batch, the batch's other calls of that operation are not tried.
const TIMEOUTS: u32 = 2;
const IDLE_DEATHS: u32 = 8;

pub(crate) struct Pool<'a> {
    api: &'a Api,
    launcher: &'a Launcher,
    workers: Vec<Option<Worker>>,
    /// Seconds to add to the workers' clocks.
    pub skew: u64,
    /// Past this, one timeout gives up the rest of its batch.
    pub deadline: Option<Instant>,
    /// What is known of each site, if a test that shows nothing more is to send no hits back.
    pub sieve: Arc<[u8]>,
    setup: Setup,
    request: Vec<u8>,
    encoded: Vec<u8>,
}

/// The state of one call of [`Pool::run`].
struct Batch<'a, 't> {
    jobs: &'a [Job<'t>],
    runs: Vec<Run>,
    waiting: VecDeque<usize>,
    timeouts: BTreeMap<OperationId, u32>,
    /// Set when a response made no sense, to find the test that is to blame.
    one_at_a_time: bool,
    idle_deaths: u32,
}

impl<'a> Pool<'a> {
    pub fn new(api: &'a Api, launcher: &'a Launcher, size: usize) -> Self {
        let workers = std::iter::repeat_with(|| None).take(size.max(1)).collect();
        Self {
            api,
            launcher,
            workers,
            skew: 0,
            deadline: None,
            sieve: Arc::default(),
            setup: Setup::default(),
            request: Vec::new(),
            encoded: Vec::new(),
        }
    }

    /// A pool in which even undefined behaviour repeats: one process, at the same addresses.
    pub fn repeatable(api: &'a Api, launcher: &'a Launcher) -> Self {
        let mut pool = Self::new(api, launcher, 1);
        pool.setup.has_fixed_addresses = true;
        pool
    }

    /// The same, as if on another machine.
    pub fn elsewhere(mut self) -> Self {
        self.setup.is_elsewhere = true;
        self
    }

    /// The next jobs get new processes.
    pub fn restart(&mut self) {
        self.workers.fill_with(|| None);
    }

    pub fn run(&mut self, jobs: &[Job<'_>], channels: Channels) -> Result<Vec<Run>, Error> {
        let mut batch = Batch {
            jobs,
            runs: vec![Run::default(); jobs.len()],
            waiting: (0..jobs.len()).collect(),
            timeouts: BTreeMap::new(),
            one_at_a_time: false,
            idle_deaths: 0,
        };
        while !batch.waiting.is_empty() {
            let busy = (batch.waiting.len() / LEAST_SHARE).clamp(1, self.workers.len());
            let size = if batch.one_at_a_time {
                1
            } else {
                batch.waiting.len().div_ceil(busy).min(MOST_SHARE)
            };
            let shares = (0..busy).map(|worker| self.ask(worker, &mut batch, size, channels));
            for (worker, share) in shares.collect::<Result<Vec<_>, _>>()?.iter().enumerate() {
                self.collect(worker, &mut batch, share);
            }
            if batch.idle_deaths > IDLE_DEATHS {
                return Err(Error::Worker("keeps dying between tests".to_owned()));
            }
        }
        batch
            .runs
            .iter_mut()
            .for_each(|run| self.launcher.machine.redact(run));
        Ok(batch.runs)
    }

    /// Gives the positions of the jobs sent.
    fn ask(
        &mut self,
        worker: usize,
        batch: &mut Batch<'_, '_>,
        size: usize,
        channels: Channels,
    ) -> Result<Vec<usize>, Error> {
        wire::begin(&mut self.request);
        self.request.number(channels.bits().into());
        self.request.number(self.skew);
        self.request.bytes(&self.sieve);
        let mut share: Vec<usize> = batch
            .waiting
            .drain(..size.min(batch.waiting.len()))
            .collect();
        share.retain(|position| {
            self.encoded.clear();
            let encoded = codec::encode(self.api, &batch.jobs[*position], &mut self.encoded);
            encoded
                .map(|()| self.request.bytes(&self.encoded))
                .is_some()
        });
        let worker = match &mut self.workers[worker] {
            Some(worker) => worker,
            empty => empty.insert(self.launcher.start(self.setup)?),
        };
        worker.ask(&mut self.request);
        Ok(share)
    }

    fn collect(&mut self, position: usize, batch: &mut Batch<'_, '_>, share: &[usize]) {
        let Some(mut worker) = self.workers[position].take() else {
            return;
        };
        let patient = share
            .iter()
            .any(|job| batch.jobs[*job].look == Look::Backtrace);
        if let Err(death) = worker.answer(share.len(), patient) {
            let culprit = death.test.map(|test| share[test]);
            batch
                .waiting
                .extend(share.iter().filter(|job| Some(**job) != culprit));
            match culprit {
                Some(job) => batch.blame(job, death.run, self.deadline),
                None => batch.idle_deaths += 1,
            }
            return;
        }
        let mut reader = Reader(&worker.response);
        let runs = share
            .iter()
            .map(|job| codec::decode(&batch.jobs[*job], self.launcher.layout, &mut reader));
        match (runs.collect::<Option<Vec<Run>>>(), share) {
            (Some(runs), _) => {
                share
                    .iter()
                    .zip(runs)
                    .for_each(|(job, run)| batch.runs[*job] = run);
                let is_worn = reader.byte() != Some(0);
                self.workers[position] = (!is_worn).then_some(worker);
            }
            (None, [only]) => batch.runs[*only].end = End::Crashed,
            (None, _) => {
                batch.one_at_a_time = true;
                batch.waiting.extend(share);
            }
        }
    }
}

impl Batch<'_, '_> {
    fn blame(&mut self, job: usize, run: Run, deadline: Option<Instant>) {
        let operation = self.jobs[job]
            .test
            .statements
            .get(run.at)
            .and_then(Statement::operation);
        if run.end == End::TimedOut {
            let count = self
                .timeouts
                .entry(operation.unwrap_or(OperationId::MAX))
                .or_default();
            *count += 1;
            let mutant = self.jobs[job].mutant;
            let is_alike = |other: &Job<'_>| match mutant {
                Some(_) => other.mutant == mutant,
                None => {
                    *count >= TIMEOUTS
                        && other
                            .test
                            .statements
                            .iter()
                            .any(|it| it.operation() == operation)
                }
            };
            let is_late = deadline.is_some_and(|deadline| Instant::now() > deadline);
            self.waiting
                .retain(|other| !is_late && !is_alike(&self.jobs[*other]));
        }
        self.runs[job] = run;
    }
}
