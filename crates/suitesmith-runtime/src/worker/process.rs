//! The worker's descriptors, shared memory and clock.

use std::ffi::{OsString, c_int};
use std::fs::File;
use std::os::fd::{AsFd, AsRawFd};
use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering::Relaxed};
use std::{env, io};

use crate::record::{self, Layout};
use crate::wire::progress;

unsafe extern "C" {
    fn dup2(from: c_int, to: c_int) -> c_int;
    #[cfg(target_os = "linux")]
    static mut environ: *const usize;
}

static UNSHARED: [AtomicU64; progress::BYTES / 8] = [const { AtomicU64::new(0) }; _];
static PROGRESS: AtomicPtr<AtomicU64> = AtomicPtr::new(UNSHARED.as_ptr().cast_mut());
static SKEW: AtomicU64 = AtomicU64::new(0);
/// Added to the clock that timers use.
static HASTE_MILLISECONDS: AtomicU64 = AtomicU64::new(0);

/// Maps the shared memory, and gives the socket. Then the standard streams lead nowhere, so the
/// code under test can disturb neither.
pub(super) fn attach(layout: Layout) -> io::Result<File> {
    let socket = io::stdin().as_fd().try_clone_to_owned()?;
    // Read-only, as confinement forbids opening for writing. Rust ignores the errors that result.
    let null = File::open("/dev/null")?;
    let start = crate::shared::map(io::stdout().as_fd(), progress::BYTES + layout.bytes());
    let start = start.ok_or_else(io::Error::last_os_error)?;
    PROGRESS.store(start.cast(), Relaxed);
    // SAFETY: the parent made the file this long and zeroed, and only reads it.
    unsafe {
        record::install(start.add(progress::BYTES), layout);
        for standard in 0..3 {
            dup2(null.as_raw_fd(), standard);
        }
    }
    Ok(socket.into())
}

/// One of the words that [`progress`] names.
#[inline]
pub(super) fn report(word: usize) -> &'static AtomicU64 {
    assert!(word < UNSHARED.len());
    // SAFETY: the pointer is always to that many words, which are never freed.
    unsafe { &*PROGRESS.load(Relaxed).add(word) }
}

pub(super) fn skew_clock(seconds: u64) {
    SKEW.store(seconds, Relaxed);
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub(super) fn skew() -> u64 {
    SKEW.load(Relaxed)
}

pub(super) fn pass_a_millisecond() {
    HASTE_MILLISECONDS.fetch_add(1, Relaxed);
}

/// The variables with which the worker started.
pub(super) struct Environment {
    variables: Vec<(OsString, OsString)>,
    fingerprint: usize,
}

impl Environment {
    pub fn save() -> Self {
        Self {
            variables: env::vars_os().collect(),
            fingerprint: Self::fingerprint(),
        }
    }

    /// Undoes what a test has done to them and to the clock, so that the next does not depend on it.
    pub fn restore(&mut self) {
        HASTE_MILLISECONDS.store(0, Relaxed);
        if Self::fingerprint() == self.fingerprint {
            return;
        }
        // SAFETY: no test is running, and std locks the environment against Rust's own readers.
        unsafe {
            env::vars_os().for_each(|(name, _)| env::remove_var(name));
            for (name, value) in &self.variables {
                env::set_var(name, value);
            }
        }
        self.fingerprint = Self::fingerprint();
    }

    /// Changes with any variable, and costs far less than reading them.
    fn fingerprint() -> usize {
        #[cfg(target_os = "linux")]
        // SAFETY: `environ` is null, or a list of pointers that ends with a null one.
        unsafe {
            let list = Some((&raw const environ).read()).filter(|it| !it.is_null());
            let entries = (0..).map_while(|n| Some(list?.add(n).read()).filter(|it| *it != 0));
            entries.fold(0, usize::wrapping_add)
        }
        #[cfg(not(target_os = "linux"))]
        env::vars_os().count()
    }
}

/// Stands in for `clock_gettime`, so that a result which depends on the date shows itself.
///
/// # Safety
///
/// `time` points at a `timespec`.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
pub unsafe fn read_clock(clock: c_int, time: *mut i64) -> c_int {
    unsafe extern "C" {
        fn syscall(number: i64, ...) -> i64;
    }
    // The C library's own function is out of reach if that is linked statically.
    const CLOCK_GETTIME: i64 = match std::env::consts::ARCH.as_bytes() {
        b"x86_64" => 228,
        b"powerpc64" => 246,
        b"s390x" => 260,
        b"sparc64" => 257,
        b"mips64" | b"mips64r6" => 5222,
        _ => 113,
    };
    const CLOCK_REALTIME: c_int = 0;
    const CLOCK_MONOTONIC: c_int = 1;
    const BILLION: i64 = 1_000_000_000;
    // SAFETY: the call has these arguments, and seconds come first in a `timespec`.
    unsafe {
        let status = syscall(CLOCK_GETTIME, i64::from(clock), time);
        if status == 0 && clock == CLOCK_REALTIME {
            *time += SKEW.load(Relaxed) as i64;
        } else if status == 0 && clock == CLOCK_MONOTONIC {
            let nanoseconds = *time.add(1) + HASTE_MILLISECONDS.load(Relaxed) as i64 * 1_000_000;
            *time += nanoseconds / BILLION;
            *time.add(1) = nanoseconds % BILLION;
        }
        status as c_int
    }
}
