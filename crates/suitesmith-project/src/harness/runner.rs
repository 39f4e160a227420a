//! Running tests, each time in a new process.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::PoisonError;
use std::time::{Duration, Instant};

use suitesmith_core::sites::MutantId;
use suitesmith_core::trace::Trace;
use suitesmith_runtime::record::{self, Channels};
use tempfile::TempDir;

use super::record::Record;
use super::{Executable, Harness, Kind, Test, TestId, Tree, libtest};
use crate::Error;
use crate::error::Doing;
use crate::process::{Group, Keeper};

/// How much of a failed run's output is kept, from its end.
const MAX_OUTPUT: u64 = 1 << 18;
/// A mutant that computes a size wrongly must not take all of the machine's memory.
const MAX_MEMORY: u64 = 4 << 30;
/// How often a test that failed beside others, and then passed alone, must pass again.
const RUNS_ALONE: usize = 5;
/// Probes make frames larger. This is four times the default.
const STACK: &str = "8388608";

/// What a run records, and what stops it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Conditions {
    /// The parts of the trace to record.
    pub channels: Channels,
    /// The mutant to switch on.
    pub mutant: Option<MutantId>,
    /// The most function entries and runs of loop and closure bodies.
    pub fuel: u64,
    /// When the watchdog kills the process.
    pub timeout: Duration,
}

impl Conditions {
    /// Records hits, with no mutant and endless fuel.
    pub fn new(timeout: Duration) -> Self {
        Self {
            channels: Channels::HITS,
            mutant: None,
            fuel: u64::MAX,
            timeout,
        }
    }
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Every test passed.
    Passed,
    /// A test failed.
    Failed,
    /// A signal ended the process.
    Crashed,
    /// Fuel ran out.
    OutOfFuel,
    /// The watchdog killed it.
    Hung,
}

/// What one process did.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Run {
    /// How it ended.
    pub outcome: Outcome,
    /// What it and its subprocesses reached, even if it crashed or hung.
    pub trace: Trace,
    /// The fuel that it burnt.
    pub fuel: u64,
    /// How long it took.
    pub elapsed: Duration,
    /// Whether it failed, although the same run had passed.
    pub is_flaky: bool,
    output: String,
}

impl Run {
    /// Whether it passed.
    pub fn passed(&self) -> bool {
        self.outcome == Outcome::Passed
    }

    /// Whether it had to be stopped.
    pub fn is_endless(&self) -> bool {
        matches!(self.outcome, Outcome::OutOfFuel | Outcome::Hung)
    }

    /// Whether the harness named `test` as failed.
    pub fn blames(&self, test: &Test) -> bool {
        libtest::names_failure(&self.output, &test.name)
    }

    /// The file and line of the first panic, if it failed with one.
    pub fn panic(&self) -> Option<(String, u32)> {
        libtest::panic(&self.output).filter(|_| self.outcome == Outcome::Failed)
    }

    /// Why it failed. Two runs that fail alike give the same text.
    pub fn message(&self) -> String {
        let message = libtest::message(&self.output);
        let plain = match self.outcome {
            Outcome::Passed => "",
            Outcome::OutOfFuel => "ran out of fuel",
            Outcome::Hung => "did not end within the timeout",
            _ if !message.is_empty() => &message,
            Outcome::Crashed => "crashed",
            Outcome::Failed => "failed",
        };
        plain.to_owned()
    }
}

/// Runs tests one after another. It has a temporary folder of its own, which they use too.
#[derive(Debug)]
pub struct Runner<'a> {
    harness: &'a Harness,
    folder: TempDir,
    memory: File,
    output: File,
    keeper: Keeper,
}

impl<'a> Runner<'a> {
    pub(super) fn new(harness: &'a Harness) -> Result<Self, Error> {
        let folder = tempfile::tempdir().doing("write in", std::env::temp_dir())?;
        let create = |name| {
            let path = folder.path().join(name);
            File::create_new(&path).doing("create", &path)
        };
        let runner = Self {
            harness,
            memory: create("trace")?,
            output: create("output")?,
            keeper: Keeper::new().doing("run", "/bin/sh")?,
            folder,
        };
        runner.clear_temporary()?;
        Ok(runner)
    }

    /// Runs one test, or several that [can share a process](Harness::can_share_process).
    ///
    /// A test that may use files or the network never runs beside itself. If it fails, the
    /// verdict is that of a second run, alone and on restored files.
    ///
    /// # Panics
    ///
    /// If `tests` is empty, or holds an id that the harness did not give.
    pub fn run(&mut self, tests: &[TestId], conditions: &Conditions) -> Result<Run, Error> {
        let harness = self.harness;
        let (home, own) = &harness.homes[tests[0]];
        let executable = &harness.executables[*home];
        let first = {
            let _own = executable.does_io.then(|| own.lock());
            let _shared = harness.floor.read().unwrap_or_else(PoisonError::into_inner);
            self.once(executable, tests, conditions)?
        };
        if first.passed() || !executable.does_io {
            return Ok(first);
        }
        let _alone = harness.floor.write();
        harness.tree.restore()?;
        if first.is_endless() {
            return Ok(first);
        }
        let second = self.once(executable, tests, conditions)?;
        harness.tree.restore()?;
        if !second.passed() || conditions.mutant.is_some() {
            return Ok(second);
        }
        // Either another test got in its way, or it fails by chance.
        for _ in 0..RUNS_ALONE {
            let mut run = self.once(executable, tests, conditions)?;
            harness.tree.restore()?;
            if !run.passed() {
                run.is_flaky = true;
                return Ok(run);
            }
        }
        Ok(second)
    }

    fn once(
        &mut self,
        executable: &Executable,
        tests: &[TestId],
        conditions: &Conditions,
    ) -> Result<Run, Error> {
        let run = self.spawn(executable, tests, conditions);
        let run = run.doing("run", &executable.path)?;
        if executable.does_io {
            self.clear_temporary()?;
        }
        Ok(run)
    }

    fn spawn(
        &mut self,
        executable: &Executable,
        tests: &[TestId],
        conditions: &Conditions,
    ) -> io::Result<Run> {
        let layout = self.harness.instrumented.layout();
        let Conditions {
            channels,
            mutant,
            fuel,
            timeout,
        } = *conditions;
        let mut memory = record::prepare(layout, channels, fuel, mutant);
        self.memory.rewind()?;
        self.memory.write_all(&memory)?;
        self.output.set_len(0)?;
        self.output.rewind()?;

        let mut command = executable.command(&self.harness.tree);
        command
            .env(record::FILE_VARIABLE, self.folder.path().join("trace"))
            .env("TMPDIR", self.folder.path().join("tmp"))
            .stdout(self.output.try_clone()?)
            .stderr(self.output.try_clone()?);
        if executable.kind == Kind::Libtest {
            let names = tests.iter().map(|&test| &self.harness.tests[test].name);
            command.args(["--exact", "--test-threads=1", "--color=never"]);
            command.args(names);
        }
        let started = Instant::now();
        let mut group = Group::spawn_guarded(&mut command, MAX_MEMORY)?;
        let status = self.keeper.guard(&mut group, |group| group.wait(timeout))?;
        let elapsed = started.elapsed();

        self.memory.rewind()?;
        self.memory.read_exact(&mut memory)?;
        let Record { trace, end } = Record::read(&memory, layout);
        let outcome = match status {
            // A test that expects a panic would take the end of its fuel for one.
            _ if end.out_of_fuel => Outcome::OutOfFuel,
            None => Outcome::Hung,
            Some(status) => executable.outcome(status),
        };
        let mut output = Vec::new();
        if outcome != Outcome::Passed {
            let start = self.output.metadata()?.len().saturating_sub(MAX_OUTPUT);
            self.output.seek(io::SeekFrom::Start(start))?;
            self.output.read_to_end(&mut output)?;
        }
        Ok(Run {
            outcome,
            trace,
            fuel: end.fuel_used,
            elapsed,
            is_flaky: false,
            output: String::from_utf8_lossy(&output).into_owned(),
        })
    }

    fn clear_temporary(&self) -> Result<(), Error> {
        let path: &Path = &self.folder.path().join("tmp");
        // What cannot be removed can stay, as it would in the system's own folder.
        let _ = fs::remove_dir_all(path);
        fs::create_dir_all(path).doing("create", path)
    }
}

impl Executable {
    pub(super) fn command(&self, tree: &Tree) -> Command {
        let mut command = Command::new(&self.path);
        command
            .current_dir(&tree.package)
            .stdin(Stdio::null())
            .envs(self.variables.iter().map(|(name, value)| (name, value)))
            .env("RUST_BACKTRACE", "0");
        if std::env::var_os("RUST_MIN_STACK").is_none() {
            command.env("RUST_MIN_STACK", STACK);
        }
        command
    }

    fn outcome(&self, status: ExitStatus) -> Outcome {
        let should_panic = self.kind == Kind::Doctest { should_panic: true };
        match status.code() {
            _ if status.success() != should_panic => Outcome::Passed,
            Some(_) => Outcome::Failed,
            None => Outcome::Crashed,
        }
    }
}
