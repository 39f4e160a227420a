//! Keeps generated tests from changing files and making connections, on Linux.
//!
//! Landlock only makes a call fail, which the code under test may swallow. So seccomp kills the
//! process that tries, and we learn that the test must not be written.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::Arc;

use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetError, Scope};
use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

/// Far more than a test needs, and little enough that an endless loop cannot exhaust the machine.
const MAX_MEMORY: rlim_t = 2 << 30;
/// For the output of a test run, which goes to a file that is open already.
const MAX_OUTPUT: rlim_t = 256 << 20;

/// `fchmodat2`, `setxattrat`, `removexattrat` and `file_setattr`, numbered alike everywhere.
const RECENT: &[c_long] = &[452, 463, 466, 469];

const FORBIDDEN: &[c_long] = &[
    SYS_mkdirat,
    SYS_mknodat,
    SYS_unlinkat,
    SYS_renameat2,
    SYS_linkat,
    SYS_symlinkat,
    SYS_fchmod,
    SYS_fchmodat,
    SYS_fchown,
    SYS_fchownat,
    SYS_truncate,
    SYS_ftruncate,
    SYS_fallocate,
    SYS_utimensat,
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
    SYS_openat2,
    SYS_open_by_handle_at,
    SYS_socket,
    SYS_connect,
    SYS_bind,
    SYS_io_uring_setup,
    SYS_kill,
    SYS_rt_sigqueueinfo,
    SYS_pidfd_send_signal,
    SYS_ptrace,
    SYS_process_vm_writev,
    SYS_setsid,
    SYS_shmget,
    SYS_semget,
    SYS_msgget,
    SYS_mq_open,
    SYS_mq_unlink,
    SYS_add_key,
    SYS_keyctl,
    SYS_bpf,
    SYS_mount,
    SYS_umount2,
    SYS_chroot,
    SYS_pivot_root,
    SYS_reboot,
    SYS_swapon,
    SYS_swapoff,
    SYS_sethostname,
    SYS_setdomainname,
    SYS_settimeofday,
    SYS_clock_settime,
    SYS_init_module,
    SYS_finit_module,
    SYS_delete_module,
    // These do no harm, but a test that sleeps is slow and one that changes directory upsets others.
    SYS_nanosleep,
    SYS_clock_nanosleep,
    SYS_chdir,
    SYS_fchdir,
];

#[cfg(target_arch = "x86_64")]
const LEGACY: &[c_long] = &[
    SYS_creat,
    SYS_mkdir,
    SYS_rmdir,
    SYS_mknod,
    SYS_unlink,
    SYS_rename,
    SYS_renameat,
    SYS_link,
    SYS_symlink,
    SYS_chmod,
    SYS_chown,
    SYS_lchown,
    SYS_utime,
    SYS_utimes,
    SYS_futimesat,
    SYS_fork,
    SYS_vfork,
];
/// `renameat`.
#[cfg(target_arch = "aarch64")]
const LEGACY: &[c_long] = &[38];

#[derive(Debug, Clone)]
pub(crate) struct Confinement(Arc<Rules>);

#[derive(Debug)]
struct Rules {
    filters: [BpfProgram; 2],
    /// Absent on a kernel without Landlock, where the filter alone stops the same calls.
    landlock: Option<OwnedFd>,
}

impl Confinement {
    /// Whether the process was killed for what it tried.
    pub fn has_ended(status: ExitStatus) -> bool {
        status.signal() == Some(libc::SIGSYS)
    }

    /// Gives `None` if this kernel cannot confine.
    pub fn new() -> Option<Self> {
        let action = SECCOMP_RET_KILL_PROCESS;
        // SAFETY: this only asks, and the pointer is to a live value.
        let available = unsafe { syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) } == 0;
        let rules = Rules {
            filters: filters().ok()?,
            landlock: landlock().ok().flatten(),
        };
        available.then(|| Self(Arc::new(rules)))
    }

    pub fn apply(&self, command: &mut Command) {
        let rules = Arc::clone(&self.0);
        let confine = move || {
            // SAFETY: plain system calls, on live values and an open descriptor.
            let restricted = unsafe {
                for (resource, limit) in [(RLIMIT_DATA, MAX_MEMORY), (RLIMIT_FSIZE, MAX_OUTPUT)] {
                    setrlimit(
                        resource,
                        &rlimit {
                            rlim_cur: limit,
                            rlim_max: limit,
                        },
                    );
                }
                prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
                rules
                    .landlock
                    .iter()
                    .all(|ruleset| syscall(SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) == 0)
            };
            match restricted
                && rules
                    .filters
                    .iter()
                    .all(|filter| seccompiler::apply_filter(filter).is_ok())
            {
                true => Ok(()),
                false => Err(io::Error::last_os_error()),
            }
        };
        // SAFETY: the closure neither allocates nor locks, so it may run after a fork.
        unsafe { command.pre_exec(confine) };
    }
}

fn landlock() -> Result<Option<OwnedFd>, RulesetError> {
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_write(ABI::V6))?
        .handle_access(AccessNet::from_all(ABI::V6))?
        .scope(Scope::from_all(ABI::V6))?;
    Ok(ruleset.create()?.into())
}

fn filters() -> Result<[BpfProgram; 2], BackendError> {
    let rule = |position: u8, tests: &[(SeccompCmpOp, u64)]| {
        let condition = |(test, value): &(SeccompCmpOp, u64)| {
            SeccompCondition::new(position, SeccompCmpArgLen::Dword, test.clone(), *value)
        };
        SeccompRule::new(tests.iter().map(condition).collect::<Result<_, _>>()?)
    };
    let writes = |position: u8| {
        let flags = [O_WRONLY, O_RDWR, O_CREAT, O_TRUNC].map(|flag| flag as u64);
        flags
            .map(|flag| rule(position, &[(SeccompCmpOp::MaskedEq(flag), flag)]))
            .into_iter()
            .collect::<Result<_, _>>()
    };
    let mut forbidden: BTreeMap<i64, Vec<SeccompRule>> = [FORBIDDEN, LEGACY, RECENT]
        .concat()
        .into_iter()
        .map(|call| (call, Vec::new()))
        .collect();
    forbidden.insert(SYS_openat, writes(2)?);
    #[cfg(target_arch = "x86_64")]
    forbidden.insert(SYS_open, writes(1)?);
    // A new thread is fine, and a new process is not.
    forbidden.insert(
        SYS_clone,
        vec![rule(
            0,
            &[(SeccompCmpOp::MaskedEq(CLONE_THREAD as u64), 0)],
        )?],
    );
    // A test that reads standard input would wait for ever at a terminal.
    for call in [SYS_read, SYS_readv] {
        forbidden.insert(call, vec![rule(0, &[(SeccompCmpOp::Eq, 0)])?]);
    }
    let harmless = [TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX];
    forbidden.insert(
        SYS_ioctl,
        vec![rule(
            1,
            &harmless.map(|request| (SeccompCmpOp::Ne, u64::from(request as u32))),
        )?],
    );

    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = |calls, action| {
        SeccompFilter::new(calls, SeccompAction::Allow, action, architecture)?.try_into()
    };
    // A filter cannot see the flags of `clone3`. Told that there is none, the C library uses `clone`.
    let absent = BTreeMap::from([(SYS_clone3, Vec::new())]);
    Ok([
        filter(absent, SeccompAction::Errno(ENOSYS as u32))?,
        filter(forbidden, SeccompAction::KillProcess)?,
    ])
}
