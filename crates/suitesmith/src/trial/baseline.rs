//! How a suite runs with no mutant, which decides what each mutant is run against and for how long.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::{Error, Excluded, Exclusion, Progress, Stage, advance};
use crate::core::sites::MutantId;
use crate::project::harness::{Channels, Conditions, Exit, Harness, Run, Runner, TestId};

/// With a mutant, a test gets this many times its usual fuel and time, and then some.
const ALLOWANCE: u32 = 10;
/// The same for the fuel of a test whose work differs from run to run.
const UNSTEADY_ALLOWANCE: u32 = 100;
/// A test that has killed is run this many more times with no mutant, or for [`VETTING_TIME`].
const VETTING_RUNS: usize = 6;
const VETTING_TIME: Duration = Duration::from_secs(1);
/// Below this a test's time is mostly that of starting a process, and fuel tells its cost better.
const NOISE: Duration = Duration::from_millis(50);

const PROBES: &str = "Probes move columns, and take time and stack. Leave the test out with \
    `--skip-test`, or give it more `--timeout`. What only it would catch is reported as missed.";
const DENIED: &str = "Tests can write only to the workspace's copy, their `TMPDIR` and the build \
    folder. Pass `--unconfined` if this one must write elsewhere.";
const CONFINED: &str = "If it writes outside the workspace and its `TMPDIR`, pass `--unconfined`.";
const COPIED: &str = "If it needs the workspace at its real path, pass `--in-place`.";

/// How long to wait, beyond the allowance, before a mutant counts as endless.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Patience {
    /// The verdict depends on it.
    Full,
    /// Another test has found the mutant endless already.
    Short,
}

/// One test of the suite.
#[derive(Debug, Clone)]
pub(crate) struct Measured {
    pub id: TestId,
    /// A failing run, if it had one.
    pub run: Run,
    pub exclusion: Option<Exclusion>,
    /// Whether each run burnt the same fuel.
    pub is_steady: bool,
    /// Whether it has been run often enough to trust its kills.
    pub is_vetted: bool,
}

/// Its methods number tests by their place in `tests`.
#[derive(Debug)]
pub(crate) struct Baseline<'a> {
    pub harness: &'a Harness,
    pub tests: Vec<Measured>,
    /// The mutant that is on in every run, as a fault to locate.
    pub fault: Option<MutantId>,
    /// For each mutant, the tests that reach it, cheapest first, and whether it may change them.
    reach: Vec<Vec<(usize, bool)>>,
}

impl<'a> Baseline<'a> {
    /// Runs each test, and again if it failed or mutants are to follow.
    pub fn measure(
        harness: &'a Harness,
        tests: &[TestId],
        channels: Channels,
        timeout: Duration,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let mutants = harness.table().mutants.len();
        let conditions = recording(channels, Conditions::new(timeout));
        progress.begin(Stage::Testing, tests.len());
        let mut tests = harness.each(tests, |runner, &id| {
            let measured = Measured::new(runner, id, &conditions, mutants > 0)?;
            advance(progress).map(|()| measured)
        })?;
        let is_failing = |test: &&mut Measured| test.exclusion == Some(Exclusion::Failing);
        let failing = Vec::from_iter(tests.iter_mut().filter(is_failing));
        let ids = Vec::from_iter(failing.iter().map(|test| test.id));
        let passing = harness.passing_without_probes(&ids, timeout)?;
        for test in failing.into_iter().filter(|it| passing.contains(&it.id)) {
            test.exclusion = Some(Exclusion::Probes);
        }
        Ok(Self::new(harness, tests, None))
    }

    /// The suite as it would run if a mutant were a fault in the code. It runs `tests` again, and
    /// takes the others to be as they were.
    pub fn with_fault(
        &self,
        fault: MutantId,
        tests: &[usize],
        channels: Channels,
    ) -> Result<Self, Error> {
        let runs = self.harness.each(tests, |runner, &test| {
            let mut conditions = recording(channels, self.limits(&[test], Patience::Short));
            conditions.fault = Some(fault);
            runner.run(&[self.tests[test].id], &conditions)
        })?;
        let mut all = self.tests.clone();
        for (&test, run) in tests.iter().zip(runs) {
            all[test].exclusion = (!run.passed()).then_some(Exclusion::Failing);
            all[test].run = run;
        }
        Ok(Self::new(self.harness, all, Some(fault)))
    }

    fn new(harness: &'a Harness, tests: Vec<Measured>, fault: Option<MutantId>) -> Self {
        let mut order: Vec<_> = (0..tests.len()).collect();
        order.sort_by_key(|&test| {
            let run = &tests[test].run;
            (run.elapsed.div_duration_f64(NOISE) as u64, run.fuel)
        });
        let mut reach = vec![Vec::new(); harness.table().mutants.len()];
        for test in order {
            for &(mutant, distance) in &tests[test].run.trace.infections {
                reach[mutant as usize].push((test, distance == 0.0 || !tests[test].is_steady));
            }
        }
        Self {
            harness,
            tests,
            fault,
            reach,
        }
    }

    /// Whether a test passes every time, so far.
    pub fn is_sound(&self, test: usize) -> bool {
        self.tests[test].exclusion.is_none()
    }

    /// The tests that do, in order.
    pub fn sound(&self) -> impl Iterator<Item = usize> {
        (0..self.tests.len()).filter(|&test| self.is_sound(test))
    }

    /// The tests that reach a mutant, cheapest first.
    pub fn reaching(&self, mutant: MutantId) -> impl Iterator<Item = usize> {
        self.reach[mutant as usize].iter().map(|&(test, _)| test)
    }

    /// Those of them in which it may compute another value. The rest would run as they did.
    pub fn infected(&self, mutant: MutantId) -> impl Iterator<Item = usize> {
        let reach = self.reach[mutant as usize].iter();
        reach.filter_map(|&(test, infects)| infects.then_some(test))
    }

    /// Whether it is worth saving the start of a process by running both tests in one.
    pub fn can_batch(&self, test: usize, other: usize) -> bool {
        let [test, other] = [test, other].map(|it| &self.tests[it]);
        test.run.elapsed.max(other.run.elapsed) < NOISE
            && self.harness.can_share_process(test.id, other.id)
    }

    /// Runs some tests in one process, within limits that follow from their usual cost.
    pub fn run(
        &self,
        runner: &mut Runner,
        tests: &[usize],
        mutant: Option<MutantId>,
        channels: Channels,
        patience: Patience,
    ) -> Result<Run, Error> {
        let mut conditions = self.limits(tests, patience);
        conditions.mutant = mutant;
        conditions.fault = self.fault;
        conditions.channels = channels;
        let ids = Vec::from_iter(tests.iter().map(|&test| self.tests[test].id));
        Ok(runner.run(&ids, &conditions)?)
    }

    pub fn limits(&self, tests: &[usize], patience: Patience) -> Conditions {
        let (mut fuel, mut timeout): (u64, _) = match patience {
            Patience::Full => (2_000_000, Duration::from_secs(3)),
            Patience::Short => (100_000, Duration::from_millis(500)),
        };
        let tests = tests.iter().map(|&test| &self.tests[test]);
        // What a test burnt while it hung says nothing of what it needs.
        for test in tests.filter(|it| it.run.exit != Exit::Hung) {
            let allowance = if test.is_steady {
                ALLOWANCE
            } else {
                UNSTEADY_ALLOWANCE
            };
            fuel = fuel.saturating_add(test.run.fuel.saturating_mul(allowance.into()));
            timeout += test.run.elapsed * ALLOWANCE;
        }
        let mut conditions = Conditions::new(timeout);
        conditions.fuel = fuel;
        conditions
    }

    /// Runs tests that have killed as a mutant's run would, but with none. Excludes as flaky those
    /// that fail, and says whether any did.
    pub fn vet(&mut self, killers: impl IntoIterator<Item = usize>) -> Result<bool, Error> {
        let killers = killers.into_iter().filter(|&it| !self.tests[it].is_vetted);
        let killers = Vec::from_iter(BTreeSet::from_iter(killers));
        let failures = self.harness.each(&killers, |runner, &test| {
            let started = Instant::now();
            for _ in (0..VETTING_RUNS).take_while(|_| started.elapsed() < VETTING_TIME) {
                let run = self.run(runner, &[test], None, Channels::NONE, Patience::Full)?;
                if !run.passed() {
                    return Ok(Some(run));
                }
            }
            Ok::<_, Error>(None)
        })?;
        let found = failures.iter().any(Option::is_some);
        for (test, failure) in killers.into_iter().zip(failures) {
            let test = &mut self.tests[test];
            test.is_vetted = true;
            if let Some(run) = failure {
                test.run = run;
                test.exclusion = Some(Exclusion::Flaky);
            }
        }
        Ok(found)
    }

    /// The tests that fail or are flaky.
    pub fn excluded(&self) -> impl Iterator<Item = Excluded> {
        self.tests.iter().filter_map(|test| {
            Some(Excluded {
                reason: test.exclusion?,
                test: self.harness.tests()[test.id].clone(),
                message: test.run.message(),
                advice: self.advice(test).join(" "),
            })
        })
    }

    fn advice(&self, test: &Measured) -> Vec<&'static str> {
        match test.exclusion {
            Some(Exclusion::Probes) => vec![PROBES],
            Some(Exclusion::Failing) if self.harness.is_confined() && test.run.was_denied() => {
                vec![DENIED]
            }
            Some(Exclusion::Failing) => {
                let confined = self.harness.is_confined().then_some(CONFINED);
                confined
                    .into_iter()
                    .chain(self.harness.has_copy().then_some(COPIED))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Has a run record what a baseline needs, and `channels`.
fn recording(channels: Channels, mut conditions: Conditions) -> Conditions {
    conditions.channels = channels | Channels::INFECTIONS;
    // Only learned localisation asks for distances, and it wants the time too.
    conditions.is_timed = channels.contains(Channels::DISTANCES);
    conditions
}

impl Measured {
    fn new(
        runner: &mut Runner,
        id: TestId,
        conditions: &Conditions,
        repeats: bool,
    ) -> Result<Self, Error> {
        let run = runner.run(&[id], conditions)?;
        let why = match run.is_flaky {
            true => Exclusion::Flaky,
            false => Exclusion::Failing,
        };
        let mut test = Self {
            id,
            exclusion: (!run.passed()).then_some(why),
            is_steady: true,
            is_vetted: false,
            run,
        };
        if test.run.exit == Exit::Hung || test.run.passed() && !repeats {
            return Ok(test);
        }
        let again = runner.run(&[id], conditions)?;
        test.is_steady = again.fuel == test.run.fuel;
        if again.is_flaky || again.passed() != test.run.passed() {
            test.exclusion = Some(Exclusion::Flaky);
        }
        if test.run.passed() && !again.passed() {
            test.run = again;
        } else if again.trace.infections != test.run.trace.infections {
            let mut least = BTreeMap::from_iter(again.trace.infections);
            for &(mutant, distance) in &test.run.trace.infections {
                let known = least.entry(mutant).or_insert(distance);
                *known = distance.min(*known);
            }
            test.run.trace.infections = least.into_iter().collect();
        }
        Ok(test)
    }
}
