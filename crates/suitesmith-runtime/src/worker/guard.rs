//! Shows the worker each path that a test uses, and hides the machine from the test.
//!
//! Landlock only makes a call fail, which the code may swallow, and seccomp cannot see a path. So
//! a filter turns each call that takes one into a signal. The handler notes a path that is out of
//! bounds and fails the call, or makes the call itself with a mark that the filter lets through.

use std::arch::asm;
use std::ffi::{CStr, c_int, c_void};
use std::os::unix::ffi::OsStringExt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, Ordering::Relaxed};
use std::{env, fs, io};

use super::paths::{Bounds, may_be_absent};
use super::process::skew;
use crate::wire::{step, variable};

/// In the sixth argument, which none of these calls has.
const MARK: u32 = 0x5EC0_0A7D;
const AT_FDCWD: i32 = -100;
const ENOENT: i64 = 2;
const EACCES: i64 = 13;
const IOCTL: u32 = 16;
const READLINK: u32 = 89;
const PRCTL: u32 = 157;
const SCHED_GETAFFINITY: u32 = 204;
const GETDENTS: u32 = 217;

#[derive(Clone, Copy)]
enum Access {
    Reads,
    Writes,
    /// As the flags of `open` at this position say.
    Opens(usize),
}
use Access::{Opens, Reads, Writes};

/// Each call's number, the positions of a descriptor and of a path from there, and what it does.
const PATHS: &[(u32, Option<usize>, Option<usize>, Access)] = &[
    (2, None, Some(0), Opens(1)),      // open
    (4, None, Some(0), Reads),         // stat
    (6, None, Some(0), Reads),         // lstat
    (21, None, Some(0), Reads),        // access
    (82, None, Some(0), Writes),       // rename, from
    (82, None, Some(1), Writes),       // rename, to
    (83, None, Some(0), Writes),       // mkdir
    (84, None, Some(0), Writes),       // rmdir
    (86, None, Some(0), Writes),       // link, from
    (86, None, Some(1), Writes),       // link, to
    (87, None, Some(0), Writes),       // unlink
    (88, None, Some(0), Reads),        // symlink, target
    (88, None, Some(1), Writes),       // symlink
    (READLINK, None, Some(0), Reads),  // readlink
    (91, Some(0), None, Writes),       // fchmod
    (137, None, Some(0), Reads),       // statfs
    (191, None, Some(0), Reads),       // getxattr
    (192, None, Some(0), Reads),       // lgetxattr
    (257, Some(0), Some(1), Opens(2)), // openat
    (258, Some(0), Some(1), Writes),   // mkdirat
    (262, Some(0), Some(1), Reads),    // newfstatat
    (263, Some(0), Some(1), Writes),   // unlinkat
    (264, Some(0), Some(1), Writes),   // renameat, from
    (264, Some(2), Some(3), Writes),   // renameat, to
    (265, Some(0), Some(1), Writes),   // linkat, from
    (265, Some(2), Some(3), Writes),   // linkat, to
    (266, None, Some(0), Reads),       // symlinkat, target
    (266, Some(1), Some(2), Writes),   // symlinkat
    (267, Some(0), Some(1), Reads),    // readlinkat
    (269, Some(0), Some(1), Reads),    // faccessat
    (316, Some(0), Some(1), Writes),   // renameat2, from
    (316, Some(2), Some(3), Writes),   // renameat2, to
    (332, Some(0), Some(1), Reads),    // statx
    (439, Some(0), Some(1), Reads),    // faccessat2
];
/// The calls that make or move a link, through which a later write could leave the bounds.
const SYMLINKS: [u32; 2] = [88, 266];

static BOUNDS: OnceLock<Bounds> = OnceLock::new();
static IS_ELSEWHERE: AtomicBool = AtomicBool::new(false);
static HIDES: AtomicBool = AtomicBool::new(false);
/// How often the running test has changed its scratch folders.
static WRITES: AtomicU32 = AtomicU32::new(0);
/// The step that ends the running test, or 0.
static BREACH: AtomicU8 = AtomicU8::new(0);

#[repr(C)]
struct Action {
    handler: unsafe extern "C" fn(c_int, *mut c_void, *mut c_void),
    mask: [u64; 16],
    flags: c_int,
    restorer: usize,
}

unsafe extern "C" {
    fn sigaction(signal: c_int, action: *const Action, old: *mut Action) -> c_int;
}

/// Binds this thread, and those that it starts, if the search has asked for that.
pub(super) fn install() -> io::Result<()> {
    const SIGSYS: c_int = 31;
    const SA_SIGINFO: c_int = 4;
    const PR_SET_SECCOMP: u64 = 22;
    const SECCOMP_MODE_FILTER: u64 = 2;
    let Some(workspace) = env::var_os(variable::WORKSPACE) else {
        return Ok(());
    };
    IS_ELSEWHERE.store(env::var_os(variable::ELSEWHERE).is_some(), Relaxed);
    BOUNDS.get_or_init(|| Bounds {
        scratch: env::temp_dir()
            .join("suitesmith-")
            .into_os_string()
            .into_vec(),
        workspace: workspace.into_vec(),
    });
    let action = Action {
        handler: handle,
        mask: [0; 16],
        flags: SA_SIGINFO,
        restorer: 0,
    };
    let filter = filter();
    let program = [filter.len() as u64, filter.as_ptr() as u64];
    let arguments = [
        PR_SET_SECCOMP,
        SECCOMP_MODE_FILTER,
        program.as_ptr() as u64,
        0,
        0,
    ];
    // SAFETY: both pointers are to live values, laid out as the C library and the kernel want.
    let status = unsafe {
        sigaction(SIGSYS, &action, std::ptr::null_mut());
        marked_call(PRCTL, arguments)
    };
    match status {
        0 => Ok(()),
        _ => Err(io::Error::from_raw_os_error(-status as i32)),
    }
}

/// How the running test has left its bounds, if it has.
pub(super) fn breach() -> Option<u8> {
    Some(BREACH.load(Relaxed)).filter(|it| *it != 0)
}

pub(super) fn writes() -> u32 {
    WRITES.load(Relaxed)
}

pub(super) fn begin_test() {
    BREACH.store(0, Relaxed);
    HIDES.store(true, Relaxed);
}

/// Removes the scratch folders that a failed test has left.
pub(super) fn end_test() {
    allow_reading();
    if WRITES.swap(0, Relaxed) > 0 {
        for entry in fs::read_dir(env::temp_dir())
            .into_iter()
            .flatten()
            .flatten()
        {
            // What stays costs only space, until the search removes the worker's folder.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// For the rest of this test.
pub(super) fn allow_reading() {
    HIDES.store(false, Relaxed);
}

/// Classic BPF: trap each of our calls, unless it has the mark.
fn filter() -> Vec<u64> {
    const LOAD: u64 = 0x20;
    const JUMP_IF_EQUAL: u64 = 0x15;
    const RETURN: u64 = 0x06;
    const TRAP: u32 = 0x0003_0000;
    const ALLOW: u32 = 0x7FFF_0000;
    const NUMBER: u32 = 0;
    const SIXTH_ARGUMENT: u32 = 56;
    let instruction =
        |code: u64, skip: usize, k: u32| code | (skip as u64) << 16 | u64::from(k) << 32;
    let mut numbers = Vec::from_iter(PATHS.iter().map(|it| it.0));
    numbers.dedup();
    if IS_ELSEWHERE.load(Relaxed) {
        numbers.extend([IOCTL, SCHED_GETAFFINITY, GETDENTS]);
    }
    let mut filter = vec![instruction(LOAD, 0, NUMBER)];
    for (position, number) in numbers.iter().enumerate() {
        filter.push(instruction(
            JUMP_IF_EQUAL,
            numbers.len() - position,
            *number,
        ));
    }
    filter.extend([
        instruction(RETURN, 0, ALLOW),
        instruction(LOAD, 0, SIXTH_ARGUMENT),
        instruction(JUMP_IF_EQUAL, 1, MARK),
        instruction(RETURN, 0, TRAP),
        instruction(RETURN, 0, ALLOW),
    ]);
    filter
}

unsafe extern "C" fn handle(_: c_int, _: *mut c_void, context: *mut c_void) {
    // The places in a `ucontext_t` of rax, and of rdi, rsi, rdx, r10 and r8, in words.
    const RESULT: usize = 18;
    const ARGUMENTS: [usize; 5] = [13, 14, 17, 7, 5];
    let words = context.cast::<u64>();
    // SAFETY: the kernel passes a context, and the arguments are those that the test gave it.
    unsafe {
        let number = words.add(RESULT).read() as u32;
        let arguments = ARGUMENTS.map(|it| words.add(it).read());
        let result = match refusal(number, arguments) {
            Some(error) => -error,
            None if IS_ELSEWHERE.load(Relaxed) => call_elsewhere(number, arguments),
            None => marked_call(number, arguments),
        };
        words.add(RESULT).write(result as u64);
    }
}

/// The error for a call that names a path out of bounds.
unsafe fn refusal(number: u32, arguments: [u64; 5]) -> Option<i64> {
    const WRITING_FLAGS: u64 = 0o1103;
    let bounds = BOUNDS.get()?;
    for &(_, descriptor, path, access) in PATHS.iter().filter(|it| it.0 == number) {
        let path = match path.map(|it| arguments[it]) {
            None | Some(0) => &[][..],
            // SAFETY: the test has given the kernel this pointer as a C string.
            Some(address) => unsafe { CStr::from_ptr(address as *const _) }.to_bytes(),
        };
        let writes = match access {
            Reads => SYMLINKS.contains(&number) && path.starts_with(b"/"),
            Writes => true,
            Opens(flags) => arguments[flags] & WRITING_FLAGS != 0,
        };
        // To make a path canonical, the C library asks of each folder on the way if it is a link.
        let is_on_the_way = number == READLINK && bounds.is_ancestor(path);
        if !writes && (path.is_empty() || is_on_the_way || !HIDES.load(Relaxed)) {
            continue;
        }
        let mut buffer = [0; 1024];
        let descriptor = descriptor.map(|it| arguments[it] as i32);
        let base = descriptor.filter(|it| *it != AT_FDCWD);
        let base = base.map(|it| path_of(it, &mut buffer));
        match bounds.breach(base, path, writes) {
            None => _ = WRITES.fetch_add(writes.into(), Relaxed),
            Some(step::WROTE_OUTSIDE) => {
                BREACH.store(step::WROTE_OUTSIDE, Relaxed);
                return Some(EACCES);
            }
            Some(_) if may_be_absent(path) => return Some(ENOENT),
            // A second opinion goes on, since only its results count.
            Some(_) if IS_ELSEWHERE.load(Relaxed) => return Some(ENOENT),
            Some(breach) => {
                let _ = BREACH.compare_exchange(0, breach, Relaxed, Relaxed);
                return Some(ENOENT);
            }
        }
    }
    None
}

/// The path of an open file. It is empty if there is none.
fn path_of(descriptor: i32, buffer: &mut [u8]) -> &[u8] {
    let mut link = [0; 32];
    let _ = io::Write::write_fmt(
        &mut &mut link[..],
        format_args!("/proc/self/fd/{descriptor}"),
    );
    let (link, room) = (link.as_ptr() as u64, buffer.len() as u64);
    // SAFETY: the link's name ends with a zero, and the buffer has that much room.
    let length = unsafe { marked_call(READLINK, [link, buffer.as_mut_ptr() as u64, room, 0, 0]) };
    &buffer[..length.max(0) as usize]
}

/// Answers as another machine might: with a terminal, other cores, and folders in another order.
unsafe fn call_elsewhere(number: u32, arguments: [u64; 5]) -> i64 {
    const TCGETS: u64 = 0x5401;
    const TIOCGWINSZ: u64 = 0x5413;
    // SAFETY: each write is to a buffer of the test's, within what its call may fill.
    unsafe {
        let result = marked_call(number, arguments);
        match (number, arguments) {
            (IOCTL, [0..=2, TCGETS, ..]) => return 0,
            (IOCTL, [0..=2, TIOCGWINSZ, size, ..]) => {
                (size as *mut [u16; 4]).write_unaligned([31, 57, 0, 0]);
                return 0;
            }
            (SCHED_GETAFFINITY, [_, _, mask, ..]) if result >= 8 => {
                // One opinion has a single core, and the next has many.
                let cores = if skew() % 2 == 1 { 1 } else { u64::MAX >> 57 };
                std::ptr::write_bytes(mask as *mut u8, 0, result as usize);
                (mask as *mut u64).write_unaligned(cores);
            }
            (GETDENTS, [_, entries, ..]) if result > 0 => {
                reverse(std::slice::from_raw_parts_mut(
                    entries as *mut u8,
                    result as usize,
                ));
            }
            _ => {}
        }
        result
    }
}

/// Reverses the order of a folder's entries, each of which holds its length.
fn reverse(entries: &mut [u8]) {
    let mut start = 0;
    while let Some(&[low, high]) = entries.get(start + 16..start + 18) {
        let end = start + usize::from(u16::from_ne_bytes([low, high]));
        entries[start..end].reverse();
        start = end;
    }
    entries.reverse();
}

/// A system call that the filter lets through. An error is its number, negated.
unsafe fn marked_call(number: u32, [a, b, c, d, e]: [u64; 5]) -> i64 {
    let result: i64;
    // SAFETY: the caller's promise that the arguments suit the call.
    unsafe {
        asm!(
            "syscall",
            inlateout("rax") i64::from(number) => result,
            in("rdi") a, in("rsi") b, in("rdx") c, in("r10") d, in("r8") e, in("r9") u64::from(MARK),
            lateout("rcx") _, lateout("r11") _,
            options(nostack),
        );
    }
    result
}
