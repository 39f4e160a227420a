//! A child process and all that it starts.

#![allow(unsafe_code)]

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use super::{Keeper, Sandbox, limits};

/// How often the memory of a group is measured, if it has a limit.
const MEASURING: Duration = Duration::from_millis(100);

/// A process that leads a group of its own. Ctrl-C does not reach it, and dropping it ends it.
#[derive(Debug)]
pub(crate) struct Group {
    pub child: Child,
    status: Option<ExitStatus>,
    /// The bytes of memory beyond which it is killed.
    max_memory: Option<u64>,
    keeper: Option<Keeper>,
}

impl Group {
    /// The process is killed when we end, however that happens. On Linux it is killed as soon as
    /// the calling thread ends.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        tie(command);
        let mut group = Self::of(command.spawn()?, None);
        if cfg!(all(unix, not(target_os = "linux"))) {
            group.keeper.insert(Keeper::new()?).watch(group.child.id());
        }
        Ok(group)
    }

    /// The same without the cost of a fork, for a process that the caller's [`Keeper`] guards. On
    /// Linux it is killed once it uses more than `max_memory` bytes.
    pub fn spawn_guarded(
        #[cfg_attr(not(unix), allow(unused_mut))] mut command: Command,
        sandbox: Option<&Sandbox>,
        max_memory: u64,
    ) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child = match sandbox {
            Some(sandbox) => sandbox.spawn(command)?,
            None => command.spawn()?,
        };
        limits::forbid_core_dump(child.id());
        Ok(Self::of(child, Some(max_memory)))
    }

    fn of(child: Child, max_memory: Option<u64>) -> Self {
        Self {
            child,
            status: None,
            max_memory,
            keeper: None,
        }
    }

    /// Waits for the process to end, and gives `None` if it took too long and was killed.
    pub fn wait(&mut self, limit: Duration) -> io::Result<Option<ExitStatus>> {
        let started = Instant::now();
        let mut measured = started;
        while !self.has_ended()? {
            if started.elapsed() > limit {
                return self.kill().map(|_| None);
            }
            if let (Some(most), true) = (self.max_memory, measured.elapsed() > MEASURING) {
                measured = Instant::now();
                if limits::memory_in_use(self.child.id()) > most {
                    break;
                }
            }
            self.pause(started.elapsed());
        }
        self.kill().map(Some)
    }

    /// Sleeps a little, or on Linux until the process ends if that is sooner.
    fn pause(&self, waited: Duration) {
        const LONGEST: Duration = Duration::from_millis(20);
        #[cfg(target_os = "linux")]
        // SAFETY: the child has not been reaped, the descriptor is ours to close, and the only
        // pointer is to a live value.
        unsafe {
            let fd = libc::syscall(libc::SYS_pidfd_open, self.child.id(), 0) as libc::c_int;
            if fd >= 0 {
                let mut end = libc::pollfd {
                    fd,
                    events: libc::POLLIN,
                    revents: 0,
                };
                libc::poll(&mut end, 1, LONGEST.as_millis() as libc::c_int);
                libc::close(fd);
                return;
            }
        }
        // Most tests end at once, and the others are not worth watching closely.
        std::thread::sleep((waited / 16).clamp(Duration::from_micros(100), LONGEST));
    }

    /// Ends the whole group. Gives the leader's status, which is its own if it had ended already.
    pub fn kill(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        #[cfg(unix)]
        // SAFETY: the leader has not been reaped, so the id still names our group.
        unsafe {
            libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL);
        }
        self.child.kill()?;
        if let Some(keeper) = &mut self.keeper {
            keeper.release();
        }
        Ok(*self.status.insert(self.child.wait()?))
    }

    /// Leaves the leader unreaped, so that its id cannot pass to another process.
    #[cfg(unix)]
    fn has_ended(&mut self) -> io::Result<bool> {
        if self.status.is_some() {
            return Ok(true);
        }
        // SAFETY: zeroes are a valid `siginfo_t`, which `waitid` fills in only if the child ended.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            match libc::waitid(
                libc::P_PID,
                self.child.id(),
                &mut info,
                libc::WEXITED | libc::WNOHANG | libc::WNOWAIT,
            ) {
                0 => Ok(info.si_pid() != 0),
                _ => Err(io::Error::last_os_error()),
            }
        }
    }

    #[cfg(not(unix))]
    fn has_ended(&mut self) -> io::Result<bool> {
        Ok(self.child.try_wait()?.is_some())
    }
}

/// Has the process leave no core dump and, on Linux, die when the calling thread ends.
#[cfg_attr(not(unix), allow(unused_variables))]
pub(crate) fn tie(command: &mut Command) {
    #[cfg(unix)]
    {
        let prepare = || {
            let no_core = libc::rlimit {
                rlim_cur: 0,
                rlim_max: 0,
            };
            // SAFETY: plain system calls, whose only pointer is to a live value.
            unsafe {
                libc::setrlimit(libc::RLIMIT_CORE, &no_core);
                #[cfg(target_os = "linux")]
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            }
            Ok(())
        };
        // SAFETY: the closure neither allocates nor locks, so it may run after a fork.
        unsafe { std::os::unix::process::CommandExt::pre_exec(command, prepare) };
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Nothing more can be done about a process that cannot be killed.
        let _ = self.kill();
    }
}
