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
#[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
pub unsafe fn read_clock(clock: c_int, time: *mut i64) -> c_int {
    type Read = unsafe extern "C" fn(c_int, *mut i64) -> c_int;
    unsafe extern "C" {
        fn dlsym(handle: isize, name: *const std::ffi::c_char) -> Option<Read>;
    }
    const RTLD_NEXT: isize = -1;
    const CLOCK_REALTIME: c_int = 0;
    static REAL: std::sync::OnceLock<Option<Read>> = std::sync::OnceLock::new();
    // SAFETY: the C library's function has this signature, and seconds come first in a `timespec`.
    unsafe {
        let status = REAL
            .get_or_init(|| dlsym(RTLD_NEXT, c"clock_gettime".as_ptr()))
            .map_or(-1, |real| real(clock, time));
        if status == 0 && clock == CLOCK_REALTIME {
            *time += SKEW.load(Relaxed) as i64;
        }
        status
    }
}
