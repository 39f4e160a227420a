//! How much of the machine a process may take. All of it needs Linux.

#![allow(unsafe_code)]

use std::fs;
use std::process::Command;

/// Bounds the memory and the output of generated tests.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub(super) fn cap(command: &mut Command) {
    #[cfg(target_os = "linux")]
    {
        /// Far more than a test needs, and too little for an endless loop to exhaust the machine.
        const MAX_MEMORY: libc::rlim_t = 2 << 30;
        /// For the output of a test run, which goes to a file that is open already.
        const MAX_OUTPUT: libc::rlim_t = 256 << 20;
        let cap = || {
            for (resource, most) in [
                (libc::RLIMIT_DATA, MAX_MEMORY),
                (libc::RLIMIT_FSIZE, MAX_OUTPUT),
            ] {
                let limit = libc::rlimit {
                    rlim_cur: most,
                    rlim_max: most,
                };
                // SAFETY: a plain system call, whose only pointer is to a live value.
                unsafe { libc::setrlimit(resource, &limit) };
            }
            Ok(())
        };
        // SAFETY: the closure neither allocates nor locks, so it may run after a fork.
        unsafe { std::os::unix::process::CommandExt::pre_exec(command, cap) };
    }
}

/// Keeps a child that has not been reaped from leaving a core dump.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub(super) fn forbid_core_dump(id: u32) {
    #[cfg(target_os = "linux")]
    {
        let none = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: the id still names our child, and the only pointer is to a live value.
        unsafe {
            libc::prlimit(
                id as libc::pid_t,
                libc::RLIMIT_CORE,
                &none,
                std::ptr::null_mut(),
            )
        };
    }
}

/// The bytes that a process and its descendants have written to. What they have only reserved, such
/// as the stacks of many threads, does not count.
pub(super) fn memory_in_use(id: u32) -> u64 {
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("RssAnon:"));
    let kibibytes: Option<u64> = line.and_then(|it| it.split_whitespace().next()?.parse().ok());
    let threads = fs::read_dir(format!("/proc/{id}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let lists: String = threads
        .flat_map(|it| fs::read_to_string(it.path().join("children")))
        .collect();
    let children = lists.split_whitespace().flat_map(str::parse);
    kibibytes.unwrap_or(0) * 1024 + children.map(memory_in_use).sum::<u64>()
}
