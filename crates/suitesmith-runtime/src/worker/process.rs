//! The worker's descriptors, shared memory and clock.

use std::ffi::c_int;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering::Relaxed};

use crate::record::{self, Layout};
use crate::wire::progress;

unsafe extern "C" {
    fn dup2(from: c_int, to: c_int) -> c_int;
}

static UNSHARED: [AtomicU64; progress::BYTES / 8] = [const { AtomicU64::new(0) }; _];
static PROGRESS: AtomicPtr<AtomicU64> = AtomicPtr::new(UNSHARED.as_ptr().cast_mut());
static SKEW: AtomicU64 = AtomicU64::new(0);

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
    // SAFETY: the call has these arguments, and seconds come first in a `timespec`.
    unsafe {
        let status = syscall(CLOCK_GETTIME, i64::from(clock), time);
        if status == 0 && clock == CLOCK_REALTIME {
            *time += SKEW.load(Relaxed) as i64;
        }
        status as c_int
    }
}
