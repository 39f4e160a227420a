//! Memory that is shared with another process through a file.

use std::ffi::{c_int, c_long, c_void};
use std::os::fd::{AsRawFd, BorrowedFd};

unsafe extern "C" {
    fn mmap(
        at: *mut c_void,
        length: usize,
        protection: c_int,
        flags: c_int,
        file: c_int,
        offset: c_long,
    ) -> *mut c_void;
}

const PROT_READ_WRITE: c_int = 3;
const MAP_SHARED: c_int = 1;

/// Maps the first `length` bytes of a file, for good.
pub(crate) fn map(file: BorrowedFd, length: usize) -> Option<*mut u8> {
    let (anywhere, file) = (std::ptr::null_mut(), file.as_raw_fd());
    // SAFETY: the system chooses the address, so no memory in use is replaced.
    let start = unsafe { mmap(anywhere, length, PROT_READ_WRITE, MAP_SHARED, file, 0) };
    (start.addr() != usize::MAX).then_some(start.cast())
}
