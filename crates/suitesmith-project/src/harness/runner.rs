//! Running tests, each time in a new process.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::sync::PoisonError;
use std::sync::atomic::Ordering;
use std::time::Instant;

use suitesmith_core::sites::MutantId;
use suitesmith_core::trace::Trace;
use suitesmith_runtime::record::localisation::{Extras, ages};
use suitesmith_runtime::record::{self, Channels, Layout};
use tempfile::TempDir;

use super::record::{Record, own_sites, part_of};
use super::{Conditions, Executable, Exit, Harness, Kind, Run, TestId, tree};
use crate::Error;
use crate::error::Doing;
use crate::process::{Group, Keeper, Sandbox};

/// How much of a failed run's output is kept, from its end.
const MAX_OUTPUT: u64 = 1 << 18;
/// A mutant that computes a size wrongly must not take all of the machine's memory.
const MAX_MEMORY: u64 = 4 << 30;
/// How often a test that failed beside others, and then passed alone, must pass again.
const RUNS_ALONE: usize = 5;

/// Runs tests one after another. It has a temporary folder of its own, which they use too.
#[derive(Debug)]
pub struct Runner<'a> {
    harness: &'a Harness,
    folder: TempDir,
    memory: File,
    output: File,
    keeper: Keeper,
    sandbox: Option<Sandbox>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(harness: &'a Harness) -> Result<Self, Error> {
        let folder = tempfile::tempdir().doing("write in", std::env::temp_dir())?;
        let create = |name| {
            let path = folder.path().join(name);
            File::create_new(&path).doing("create", &path)
        };
        let sandbox = harness.workplace.sandbox(folder.path());
        Ok(Self {
            sandbox: sandbox.doing("confine tests to", folder.path())?,
            harness,
            memory: create("trace")?,
            output: create("output")?,
            keeper: Keeper::new().doing("run", "/bin/sh")?,
            folder,
        })
    }

    /// Runs one test, or several that [can share a process](Harness::can_share_process).
    ///
    /// No verdict rests on what another run has left in the copy: a run during which anything wrote
    /// there is repeated alone, on restored files. So is a failure of a test that may use the
    /// network or other files, and such a test never runs beside itself.
    ///
    /// # Panics
    ///
    /// If `tests` is empty, or holds an id that the harness did not give.
    pub fn run(&mut self, tests: &[TestId], conditions: &Conditions) -> Result<Run, Error> {
        let harness = self.harness;
        let home = &harness.homes[tests[0]];
        let executable = &harness.executables[home.executable];
        let mut has_failed = false;
        if !home.writes() {
            let _turn = executable.does_io.then(|| home.turn.lock());
            let _shared = harness.floor.read().unwrap_or_else(PoisonError::into_inner);
            let run = self.once(executable, tests, conditions)?;
            let is_firm = run.passed() || run.is_endless() || !executable.does_io;
            if is_firm && !harness.workplace.is_changed() {
                return Ok(run);
            }
            has_failed = !run.passed();
        }
        let _alone = harness.floor.write();
        let run = self.alone(executable, tests, conditions)?;
        if !has_failed || !run.passed() || conditions.is_faulty() {
            return Ok(run);
        }
        // Either another test got in its way, or it fails by chance.
        for _ in 0..RUNS_ALONE {
            let mut again = self.alone(executable, tests, conditions)?;
            if !again.passed() {
                again.is_flaky = true;
                return Ok(again);
            }
        }
        Ok(run)
    }

    /// Runs on restored files, and leaves them so. The caller must hold the floor.
    pub(super) fn alone(
        &mut self,
        executable: &Executable,
        tests: &[TestId],
        conditions: &Conditions,
    ) -> Result<Run, Error> {
        let harness = self.harness;
        harness.workplace.restore()?;
        let run = self.once(executable, tests, conditions)?;
        if let ([test], false, true) = (
            tests,
            conditions.is_faulty(),
            harness.workplace.is_changed(),
        ) {
            harness.homes[*test].writes.store(true, Ordering::Relaxed);
        }
        harness.workplace.restore()?;
        Ok(run)
    }

    fn once(
        &mut self,
        executable: &Executable,
        tests: &[TestId],
        conditions: &Conditions,
    ) -> Result<Run, Error> {
        self.clear_temporary()?;
        let run = self.spawn(executable, tests, conditions);
        run.doing("run", &executable.launch.executable)
    }

    fn spawn(
        &mut self,
        executable: &Executable,
        tests: &[TestId],
        conditions: &Conditions,
    ) -> io::Result<Run> {
        let (code, channels) = (self.harness.instrumented(), conditions.channels);
        let layout = match self.harness.members.last() {
            Some(last) if channels != Channels::NONE => last.layout(),
            _ => Layout::default(),
        };
        let number = |mutant: MutantId| code.offset.mutants + mutant;
        let extras = Extras {
            fault: conditions.fault.map(number),
            is_timed: conditions.is_timed,
        };
        let mutant = conditions.mutant.map(number);
        let mut memory = extras.prepare(layout, channels, conditions.fuel, mutant);
        self.memory.rewind()?;
        self.memory.write_all(&memory)?;
        self.output.set_len(0)?;
        self.output.rewind()?;

        let mut command = executable.command();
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
        let mut group = Group::spawn_guarded(command, self.sandbox.as_ref(), MAX_MEMORY)?;
        self.keeper.watch(group.child.id());
        let status = group.wait(conditions.timeout);
        self.keeper.release();
        let status = status?;
        let elapsed = started.elapsed();

        self.memory.rewind()?;
        self.memory.read_exact(&mut memory)?;
        let Record { trace, end } = Record::read(&memory, layout);
        let exit = match status {
            // A test that expects a panic would take the end of its fuel for one.
            _ if end.out_of_fuel => Exit::OutOfFuel,
            None => Exit::Hung,
            Some(status) => executable.exit(status),
        };
        let mut output = Vec::new();
        if exit != Exit::Passed {
            let start = self.output.metadata()?.len().saturating_sub(MAX_OUTPUT);
            self.output.seek(io::SeekFrom::Start(start))?;
            self.output.read_to_end(&mut output)?;
        }
        if let ([test], Exit::Passed, true) = (tests, exit, channels.contains(Channels::INFECTIONS))
        {
            self.note_reach(*test, &trace);
        }
        let ages = conditions.is_timed.then(|| ages(&memory, layout));
        Ok(Run {
            exit,
            sites: trace.hits.iter().map(|it| it.site).collect(),
            trace: part_of(trace, code),
            ages: ages.map_or_else(Vec::new, |it| own_sites(it, code)),
            fuel: end.fuel_used,
            elapsed,
            is_flaky: false,
            output: String::from_utf8_lossy(&output).into_owned(),
        })
    }

    /// Remembers which packages have mutants that a test reaches.
    fn note_reach(&self, test: TestId, trace: &Trace) {
        let harness = self.harness;
        let owner = |mutant: u32| {
            harness
                .members
                .partition_point(|it| it.layout().mutants <= mutant)
        };
        let owners = trace.infections.iter().map(|(mutant, _)| owner(*mutant));
        let listed = &harness.listing[harness.homes[test].listed];
        listed.reaches().get_or_insert_default().extend(owners);
    }

    fn clear_temporary(&self) -> Result<(), Error> {
        let path = &self.folder.path().join("tmp");
        if fs::read_dir(path).is_ok_and(|mut it| it.next().is_none()) {
            return Ok(());
        }
        // What cannot be removed can stay, as it would in the system's own folder.
        let _ = tree::remove(path);
        fs::create_dir_all(path).doing("create", path)
    }
}
