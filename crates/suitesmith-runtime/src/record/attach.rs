//! The three ways in which probes find their memory: installed for the process, lent to one
//! thread, or mapped from a file that the environment names.

use std::cell::Cell;
use std::ptr;
use std::sync::Once;
use std::sync::atomic::{AtomicPtr, Ordering};

use super::memory::{Header, Memory, Owned};
use super::neighbours::{self, Neighbour};
use super::{Channels, Layout};

/// The last byte is the version of the memory's layout.
const MAGIC: u64 = u64::from_be_bytes(*b"suitesm\x03");

static INSTALLED: AtomicPtr<u8> = AtomicPtr::new(ptr::null_mut());

thread_local! {
    static LENT: Cell<*const u8> = const { Cell::new(ptr::null()) };
}

/// Runs `action` on the memory that this thread records into, if there is any.
#[inline(always)]
pub(crate) fn with<T>(action: impl FnOnce(Memory) -> T) -> Option<T> {
    let mut start = INSTALLED.load(Ordering::Acquire).cast_const();
    if start.is_null() {
        start = uninstalled();
        if start.is_null() {
            return None;
        }
    }
    // SAFETY: installed memory lasts for ever, and lent memory until its scope ends, which is
    // after this call. Both start with a header that gives their layout.
    Some(action(unsafe {
        Memory::new(start, layout_of(&*start.cast()))
    }))
}

#[inline]
fn layout_of(header: &Header) -> Layout {
    Layout {
        sites: header.sites.get(),
        mutants: header.mutants.get(),
    }
}

#[cold]
fn uninstalled() -> *const u8 {
    static FROM_ENVIRONMENT: Once = Once::new();
    // A copy that a package depends on by name serves `Local`, and must leave the file alone.
    if const { matches!(module_path!().as_bytes(), [b'_', b'_', ..]) } {
        FROM_ENVIRONMENT.call_once(install_from_environment);
        let installed = INSTALLED.load(Ordering::Acquire);
        if !installed.is_null() {
            return installed;
        }
    }
    LENT.get()
}

fn initialise(header: &Header, layout: Layout) {
    header.magic.set(MAGIC);
    header.sites.set(layout.sites);
    header.mutants.set(layout.mutants);
    header.fuel.set(u64::MAX);
}

/// Makes every thread of this process record into `memory`. Until then probes do nothing.
///
/// # Safety
///
/// `memory` is zeroed, 8-aligned, [`Layout::bytes`] long and never freed, and nothing else uses it
/// while this process runs.
pub unsafe fn install(memory: *mut u8, layout: Layout) {
    // SAFETY: as the caller promises.
    initialise(unsafe { Memory::new(memory, layout) }.header, layout);
    INSTALLED.store(memory, Ordering::Release);
}

/// The contents of a file through which a whole process runs as one test.
///
/// On Unix, an instrumented program that finds the file's path in [`FILE_VARIABLE`](super::FILE_VARIABLE) maps it at its
/// first probe, with no change to its `main`, and so do its subprocesses: on Linux, even with
/// a cleared environment. Once they have ended,
/// [`salvage`](super::salvage) turns the file's contents into a record.
pub fn prepare(layout: Layout, channels: Channels, fuel: u64, mutant: Option<u32>) -> Vec<u8> {
    prepared(layout, channels, fuel, mutant).into_bytes()
}

pub(super) fn prepared(
    layout: Layout,
    channels: Channels,
    fuel: u64,
    mutant: Option<u32>,
) -> Owned {
    let owned = Owned::new(&[], layout);
    initialise(owned.memory().header, layout);
    super::begin(owned.memory().header, channels, fuel, mutant);
    owned
}

#[cfg(unix)]
fn install_from_environment() {
    use std::os::fd::AsFd;

    let Some(file) = super::inherit::trace_file() else {
        return;
    };
    let length = file.metadata().map_or(0, |it| it.len() as usize);
    if length < size_of::<Header>() {
        return;
    }
    let Some(start) = crate::shared::map(file.as_fd(), length) else {
        return;
    };
    // SAFETY: the mapping is as long as a header, and is installed only if it is as long as that
    // header says.
    let header: &Header = unsafe { &*start.cast() };
    if header.magic.get() == MAGIC && layout_of(header).bytes() <= length {
        INSTALLED.store(start, Ordering::Release);
    }
}

#[cfg(not(unix))]
fn install_from_environment() {}

/// Memory for one thread at a time, so that several searches can share a process.
///
/// It has no effect in a process that has called [`install`].
pub struct Local {
    memory: Owned,
    neighbours: Vec<Neighbour>,
}

impl Local {
    /// Memory for the program whose probes give `base` for site 0. Other programs go unrecorded.
    pub fn new(layout: Layout, base: u64) -> Self {
        let owned = Owned::new(&[], layout);
        initialise(owned.memory().header, layout);
        owned.memory().header.base.set(base);
        Self {
            memory: owned,
            neighbours: Vec::new(),
        }
    }

    /// Also records the program whose probes give `base` for site 0, as these sites of the layout.
    #[doc(hidden)]
    pub fn include(&mut self, base: u64, sites: std::ops::Range<u32>) {
        self.memory.memory().header.has_neighbours.set(1);
        self.neighbours.push(Neighbour {
            base,
            first: sites.start,
            sites: sites.len() as u32,
        });
    }

    /// Runs `action`, during which this thread's probes and the functions of
    /// [`record`](super) use this memory.
    pub fn scope<T>(&mut self, action: impl FnOnce() -> T) -> T {
        struct Restore(*const u8);

        impl Drop for Restore {
            fn drop(&mut self) {
                LENT.set(self.0);
            }
        }

        let _restore = Restore(LENT.replace(self.memory.start()));
        neighbours::scope(&self.neighbours, action)
    }
}
