//! One worker process, and how to start another.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use suitesmith_runtime::record::{self, Layout};
use suitesmith_runtime::wire::{self, progress, variable};
use tempfile::TempDir;

use super::{Machine, codec};
use crate::cargo::Launch;
use crate::error::{Doing, Error};
use crate::process::socket::{self, Socket};
use crate::process::{Confinement, Group, fix_addresses};
use crate::run::{End, Run};

/// How often the watchdog looks, and how many times in a row it lets one test go on. Fuel ends
/// most endless tests long before, but not those that block or loop inside std.
const TICK: Duration = Duration::from_millis(100);
const PATIENCE: u32 = 7;
const PATIENCE_AT_START: u32 = 300;

/// The environment of a second opinion. Most machines set most of these, each in its own way.
const ELSEWHERE: [(&str, &str); 10] = [
    (variable::ELSEWHERE, "1"),
    ("RUST_LIB_BACKTRACE", "1"),
    ("COLORTERM", "truecolor"),
    ("COLUMNS", "57"),
    ("LANG", "de_DE.UTF-8"),
    ("PATH", "/elsewhere"),
    ("SHELL", "/elsewhere/sh"),
    ("TERM", "xterm-256color"),
    ("TZ", "XYZ-5:30"),
    ("USER", "other"),
];

#[derive(Debug)]
pub(crate) struct Launcher {
    executable: PathBuf,
    library_path: Vec<(String, String)>,
    pub layout: Layout,
    pub machine: Machine,
}

/// How one worker's process differs from the usual.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Setup {
    pub has_fixed_addresses: bool,
    /// Whether it seems to run on another machine, with a terminal and with backtraces on.
    pub is_elsewhere: bool,
}

pub(super) struct Worker {
    group: Group,
    socket: BufReader<Socket>,
    memory: File,
    layout: Layout,
    /// How many tests it had begun before the last request.
    begun: u64,
    pub response: Vec<u8>,
    _folder: TempDir,
}

/// The worker is gone.
pub(super) struct Death {
    /// The position in the last request of the test that it was running.
    pub test: Option<usize>,
    pub run: Run,
}

impl Launcher {
    pub fn new(launch: &Launch, layout: Layout, machine: Machine) -> Self {
        Self {
            executable: launch.executable.clone(),
            library_path: launch.library_path().collect(),
            layout,
            machine,
        }
    }

    /// What the compiler knows about each type.
    pub fn facts(&self) -> Result<Vec<u8>, Error> {
        Ok(self.start(Setup::default())?.response)
    }

    pub(super) fn start(&self, setup: Setup) -> Result<Worker, Error> {
        let (mut worker, mut errors) = self.spawn(setup).doing("run", &self.executable)?;
        if worker.receive(PATIENCE_AT_START).is_ok() {
            return Ok(worker);
        }
        let status = worker.group.kill().doing("stop", &self.executable)?;
        let mut said = Vec::new();
        errors
            .rewind()
            .and_then(|()| errors.take(2000).read_to_end(&mut said))
            .doing("read", &self.executable)?;
        Err(Error::Worker(format!(
            "does not start ({status})\n{}",
            String::from_utf8_lossy(&said)
        )))
    }

    /// A worker has an empty folder and none of the user's variables. A test that depends on
    /// either then fails verification, which has the user's.
    fn command(&self, setup: Setup, folder: &Path) -> io::Result<Command> {
        let [empty, temporary] = ["empty", "tmp"].map(|it| folder.join(it));
        fs::create_dir(&empty)?;
        fs::create_dir(&temporary)?;
        let mut command = Command::new(&self.executable);
        command
            .current_dir(&empty)
            .env_clear()
            .envs(self.library_path.iter().cloned());
        command.env("HOME", &empty).env("TMPDIR", temporary);
        if self.machine.confinement.can_guard() {
            command.env(variable::WORKSPACE, &self.machine.workspace);
        }
        if setup.is_elsewhere {
            command.arg("--elsewhere").envs(ELSEWHERE);
        }
        Ok(command)
    }

    fn spawn(&self, setup: Setup) -> io::Result<(Worker, File)> {
        // Only a worker that is corrupted stops reading.
        let (ours, theirs) = socket::pair(TICK, TICK * PATIENCE_AT_START)?;
        // Written out, since a hole that a full disk cannot fill would kill the worker later.
        let (mut memory, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
        memory.write_all(&vec![0; progress::BYTES + self.layout.bytes()])?;
        let folder = tempfile::Builder::new()
            .prefix(if setup.is_elsewhere {
                "elsewhere"
            } else {
                "here"
            })
            .tempdir_in(self.machine.folder())?;
        let mut command = self.command(setup, folder.path())?;
        command
            .stdin(theirs)
            .stdout(memory.try_clone()?)
            .stderr(errors.try_clone()?);
        if setup.has_fixed_addresses {
            fix_addresses(&mut command);
        }
        self.machine.confinement.apply(&mut command)?;
        let (group, socket) = (
            Group::spawn(&mut command)?,
            BufReader::with_capacity(1 << 17, ours),
        );
        Ok((
            Worker {
                group,
                socket,
                memory,
                layout: self.layout,
                begun: 0,
                response: Vec::new(),
                _folder: folder,
            },
            errors,
        ))
    }
}

impl Worker {
    /// If the worker is dead, [`Self::answer`] will say so.
    pub fn ask(&mut self, request: &mut [u8]) {
        let _ = wire::send(request, self.socket.get_mut());
    }

    /// Fills `response` for a request of `tests` tests.
    pub fn answer(&mut self, tests: usize, patient: bool) -> Result<(), Box<Death>> {
        match self.receive(if patient { PATIENCE_AT_START } else { PATIENCE }) {
            Ok(()) => {
                self.begun += tests as u64;
                Ok(())
            }
            Err(error) => Err(Box::new(
                self.autopsy(tests, error.kind() == io::ErrorKind::TimedOut),
            )),
        }
    }

    fn receive(&mut self, patience: u32) -> io::Result<()> {
        let (mut ticks, mut seen) = (0, u64::MAX);
        while let Err(error) = self.socket.fill_buf() {
            if !matches!(
                error.kind(),
                io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
            ) {
                return Err(error);
            }
            let now = self.word(progress::TESTS);
            ticks = if now == seen { ticks + 1 } else { 1 };
            seen = now;
            if ticks >= patience {
                return Err(io::ErrorKind::TimedOut.into());
            }
        }
        wire::receive(&mut Patient(&mut self.socket), &mut self.response)
    }

    fn read(&self, at: usize, bytes: &mut [u8]) -> io::Result<()> {
        (&self.memory).seek(SeekFrom::Start(at as u64))?;
        (&self.memory).read_exact(bytes)
    }

    fn word(&self, word: usize) -> u64 {
        let mut bytes = [0; 8];
        self.read(word * 8, &mut bytes)
            .map_or(0, |()| u64::from_ne_bytes(bytes))
    }

    fn autopsy(&mut self, tests: usize, timed_out: bool) -> Death {
        // The socket closes a moment before the process can be waited for.
        let status = self
            .group
            .wait(if timed_out {
                Duration::ZERO
            } else {
                TICK * PATIENCE
            })
            .ok()
            .flatten();
        let mut run = Run {
            at: self.word(progress::STATEMENT) as usize,
            ..Run::default()
        };
        let mut memory = vec![0; self.layout.bytes()];
        if self.read(progress::BYTES, &mut memory).is_ok() {
            codec::read_record(
                &record::salvage(&memory, self.layout),
                self.layout,
                &mut run,
            );
        }
        run.end = match status {
            None => End::TimedOut,
            Some(status) if status.code().is_some() => End::Exited,
            Some(status) if Confinement::has_ended(status) => End::Forbidden,
            _ if self.word(progress::REFUSED) != 0 => End::OutOfMemory,
            _ => End::Crashed,
        };
        let test = self
            .word(progress::TESTS)
            .checked_sub(self.begun + 1)
            .map(|test| test as usize);
        Death {
            test: test.filter(|test| *test < tests),
            run,
        }
    }
}

/// Waits for the rest of a frame, which a busy machine may hold up for many ticks.
struct Patient<R>(R);

impl<R: Read> Read for Patient<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut reads = (0..PATIENCE_AT_START).map(|_| self.0.read(buffer));
        let is_answer = |read: &io::Result<usize>| {
            !read
                .as_ref()
                .is_err_and(|it| it.kind() == io::ErrorKind::WouldBlock)
        };
        reads
            .find(is_answer)
            .unwrap_or(Err(io::ErrorKind::TimedOut.into()))
    }
}
