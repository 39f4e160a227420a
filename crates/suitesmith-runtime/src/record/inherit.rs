//! Finding the file of a test's trace, in the test's process and in those that it starts.
//!
//! Nothing here allocates, since the global allocator may itself be probed.

use std::ffi::{CStr, c_char, c_int};
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::FromRawFd;

use super::FILE_VARIABLE;

unsafe extern "C" {
    fn getenv(name: *const c_char) -> *const c_char;
    fn open(path: *const c_char, flags: c_int, ...) -> c_int;
    safe fn getpgrp() -> c_int;
}

const READ: c_int = 0;
const READ_AND_WRITE: c_int = 2;
/// How far up the chain of parents to look.
const MAX_ANCESTORS: usize = 16;

pub(super) fn trace_file() -> Option<File> {
    let mut name = [0; FILE_VARIABLE.len() + 1];
    name[..FILE_VARIABLE.len()].copy_from_slice(FILE_VARIABLE.as_bytes());
    // SAFETY: the name ends in a zero, and so does a value.
    let own = unsafe {
        getenv(name.as_ptr().cast())
            .as_ref()
            .map(|it| CStr::from_ptr(it))
    };
    match own {
        Some(path) => opened(path, READ_AND_WRITE),
        None if cfg!(target_os = "linux") => from_ancestors(),
        None => None,
    }
}

/// A test may clear the environment of a program that it starts. Its own still shows in `/proc`.
#[cold]
#[inline(never)]
fn from_ancestors() -> Option<File> {
    let parents =
        std::iter::successors(Some(std::os::unix::process::parent_id()), |&id| parent(id));
    // A test leads its group of processes, which an orphan stays in.
    parents
        .take(MAX_ANCESTORS)
        .chain([getpgrp() as u32])
        .find_map(named_by)
}

fn named_by(process: u32) -> Option<File> {
    let mut environment = about(process, "environ")?;
    let (mut chunk, mut entry, mut length) = ([0; 256], [0; 512], 0);
    while let Ok(count @ 1..) = environment.read(&mut chunk) {
        for &byte in &chunk[..count] {
            // An entry that is too long is cut, and then has no end.
            if let Some(slot) = entry.get_mut(length) {
                *slot = byte;
            }
            length = if byte == 0 { 0 } else { length + 1 };
            let rest = entry.strip_prefix(FILE_VARIABLE.as_bytes());
            if let (0, Some([b'=', path @ ..])) = (byte, rest) {
                return opened(CStr::from_bytes_until_nul(path).ok()?, READ_AND_WRITE);
            }
        }
    }
    None
}

fn parent(process: u32) -> Option<u32> {
    // Such as `41 (name) S 7 …`, where the name may hold anything.
    let mut line = [0; 64];
    let count = about(process, "stat")?.read(&mut line).ok()?;
    let after_name = line[..count].rsplit(|&byte| byte == b')').next()?;
    str::from_utf8(after_name)
        .ok()?
        .split(' ')
        .nth(2)?
        .parse()
        .ok()
}

fn about(process: u32, file: &str) -> Option<File> {
    let mut path = [0; 32];
    write!(&mut path[..], "/proc/{process}/{file}").ok()?;
    opened(CStr::from_bytes_until_nul(&path).ok()?, READ)
}

fn opened(path: &CStr, flags: c_int) -> Option<File> {
    // SAFETY: the path ends in a zero, and a new descriptor is ours to close.
    unsafe {
        let descriptor = open(path.as_ptr(), flags);
        (descriptor >= 0).then(|| File::from_raw_fd(descriptor))
    }
}
