//! The system calls that a generated test may make. Any other kills its process.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};

use libc::*;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

/// Stands in the filter for the id of the process, which is known only after the fork.
const OWN_ID: u32 = 0x5EC0_1D1D;

const MEMORY: &[c_long] = &[
    SYS_brk,
    SYS_mmap,
    SYS_munmap,
    SYS_mremap,
    SYS_mprotect,
    SYS_madvise,
    SYS_mincore,
    SYS_mlock,
    SYS_munlock,
    SYS_membarrier,
];

/// A descriptor that can be written is one that we gave it, or a pipe of its own.
const DESCRIPTORS: &[c_long] = &[
    SYS_write,
    SYS_writev,
    SYS_pread64,
    SYS_preadv,
    SYS_recvfrom,
    SYS_lseek,
    SYS_close,
    SYS_dup,
    SYS_dup3,
    SYS_pipe2,
    SYS_socketpair,
    SYS_eventfd2,
    SYS_epoll_create1,
    SYS_epoll_ctl,
    SYS_epoll_pwait,
    SYS_ppoll,
    SYS_pselect6,
];

const READING_FILES: &[c_long] = &[
    SYS_fstat,
    SYS_newfstatat,
    SYS_statx,
    SYS_statfs,
    SYS_fstatfs,
    SYS_faccessat,
    SYS_faccessat2,
    SYS_readlinkat,
    SYS_getdents64,
    SYS_getcwd,
    SYS_getxattr,
    SYS_lgetxattr,
    SYS_fgetxattr,
];

/// The worker's guard sees the path of each, which it can only on this architecture.
#[cfg(target_arch = "x86_64")]
const WRITING_FILES: &[c_long] = &[
    SYS_open,
    SYS_openat,
    SYS_mkdir,
    SYS_mkdirat,
    SYS_rmdir,
    SYS_unlink,
    SYS_unlinkat,
    SYS_rename,
    SYS_renameat,
    SYS_renameat2,
    SYS_link,
    SYS_linkat,
    SYS_symlink,
    SYS_symlinkat,
    SYS_fchmod,
    SYS_ftruncate,
    SYS_fsync,
    SYS_fdatasync,
    SYS_pwrite64,
    SYS_copy_file_range,
];
#[cfg(target_arch = "aarch64")]
const WRITING_FILES: &[c_long] = &[];

/// Sleeping is not among them: it does no harm, but makes a slow test.
const THREADS: &[c_long] = &[
    SYS_exit,
    SYS_exit_group,
    SYS_futex,
    SYS_rseq,
    SYS_set_robust_list,
    SYS_set_tid_address,
    SYS_sched_yield,
    SYS_rt_sigaction,
    SYS_rt_sigprocmask,
    SYS_rt_sigreturn,
    SYS_sigaltstack,
    SYS_restart_syscall,
    // The other filter refuses it.
    SYS_clone3,
];

const QUESTIONS: &[c_long] = &[
    SYS_clock_gettime,
    SYS_clock_getres,
    SYS_gettimeofday,
    SYS_getrandom,
    SYS_getpid,
    SYS_getppid,
    SYS_getpgid,
    SYS_gettid,
    SYS_getuid,
    SYS_geteuid,
    SYS_getgid,
    SYS_getegid,
    SYS_getgroups,
    SYS_getcpu,
    SYS_getpriority,
    SYS_getrusage,
    SYS_sched_getaffinity,
    SYS_sched_getparam,
    SYS_sched_getscheduler,
    SYS_sysinfo,
    SYS_times,
    SYS_uname,
];

/// Older names of the same calls.
#[cfg(target_arch = "x86_64")]
const LEGACY: &[c_long] = &[
    SYS_access,
    SYS_arch_prctl,
    SYS_dup2,
    SYS_epoll_wait,
    SYS_getpgrp,
    SYS_getrlimit,
    SYS_lstat,
    SYS_pipe,
    SYS_poll,
    SYS_readlink,
    SYS_select,
    SYS_stat,
    SYS_time,
];
#[cfg(target_arch = "aarch64")]
const LEGACY: &[c_long] = &[];

pub(super) fn is_available() -> bool {
    let action = SECCOMP_RET_KILL_PROCESS;
    // SAFETY: this only asks, and the pointer is to a live value.
    unsafe { syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) == 0 }
}

pub(super) fn has_ended(status: ExitStatus) -> bool {
    status.signal() == Some(SIGSYS)
}

/// `may_write` is only for a process whose writes Landlock bounds.
pub(super) fn apply(command: &mut Command, may_write: bool) -> io::Result<()> {
    let program = command.get_program().as_encoded_bytes().as_ptr();
    let mut filters = filters(program.addr() as u64, may_write).map_err(io::Error::other)?;
    let install = move || {
        for filter in &mut filters {
            for instruction in filter.iter_mut().filter(|it| it.k == OWN_ID) {
                instruction.k = std::process::id();
            }
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        Ok(())
    };
    // SAFETY: the closure neither allocates nor locks, so it may run after a fork.
    unsafe { command.pre_exec(install) };
    Ok(())
}

/// `program` is the address of the path of the one program that may be started.
fn filters(program: u64, may_write: bool) -> Result<[BpfProgram; 2], BackendError> {
    let always = [
        MEMORY,
        DESCRIPTORS,
        READING_FILES,
        THREADS,
        QUESTIONS,
        LEGACY,
    ]
    .concat();
    let mut allowed = BTreeMap::from_iter(always.into_iter().map(|call| (call, Vec::new())));
    allowed.extend(allowed_with_some_arguments()?);
    allowed.extend(
        WRITING_FILES
            .iter()
            .filter(|_| may_write)
            .map(|call| (*call, Vec::new())),
    );
    let is_first_start = SeccompCondition::new(0, SeccompCmpArgLen::Qword, Eq, program)?;
    allowed.insert(SYS_execve, vec![SeccompRule::new(vec![is_first_start])?]);

    // A filter cannot see the flags of `clone3`. Told that there is none, the C library uses `clone`.
    let absent = BTreeMap::from([(SYS_clone3, Vec::new())]);
    let architecture = std::env::consts::ARCH.try_into()?;
    let (allow, kill) = (SeccompAction::Allow, SeccompAction::KillProcess);
    let deny = SeccompAction::Errno(ENOSYS as u32);
    Ok([
        SeccompFilter::new(absent, allow.clone(), deny, architecture)?.try_into()?,
        SeccompFilter::new(allowed, kill, allow, architecture)?.try_into()?,
    ])
}

fn allowed_with_some_arguments() -> Result<Vec<(c_long, Vec<SeccompRule>)>, BackendError> {
    let writing = (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC) as u64;
    let thread = CLONE_THREAD as u64;
    let requests = [TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX];
    let commands = [F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD, F_DUPFD_CLOEXEC];
    let options = [
        PR_SET_NAME,
        PR_GET_NAME,
        PR_SET_VMA,
        PR_SET_PDEATHSIG,
        PR_SET_SECCOMP,
    ];
    Ok(vec![
        (SYS_openat, rules(2, MaskedEq(writing), [0])?),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, rules(1, MaskedEq(writing), [0])?),
        // A test that reads standard input would wait for ever at a terminal.
        (SYS_read, rules(0, Ne, [0])?),
        (SYS_readv, rules(0, Ne, [0])?),
        // A new thread is fine, and a new process is not.
        (SYS_clone, rules(0, MaskedEq(thread), [thread as u32])?),
        // `abort` sends its own process a signal.
        (SYS_tgkill, rules(0, Eq, [OWN_ID])?),
        (SYS_tkill, rules(0, Eq, [OWN_ID])?),
        (SYS_prlimit64, rules(0, Eq, [0])?),
        (SYS_ioctl, rules(1, Eq, requests.map(|it| it as u32))?),
        (SYS_fcntl, rules(1, Eq, commands.map(|it| it as u32))?),
        (SYS_prctl, rules(0, Eq, options.map(|it| it as u32))?),
    ])
}

/// Rules that hold if the argument at `position` passes `test` with any of the values.
fn rules(
    position: u8,
    test: SeccompCmpOp,
    values: impl IntoIterator<Item = u32>,
) -> Result<Vec<SeccompRule>, BackendError> {
    let rule = |value: u32| {
        let length = SeccompCmpArgLen::Dword;
        SeccompRule::new(vec![SeccompCondition::new(
            position,
            length,
            test.clone(),
            value.into(),
        )?])
    };
    values.into_iter().map(rule).collect()
}
