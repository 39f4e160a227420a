//! Starting and finishing the record of a test, and reading it back.
//!
//! Give the probes memory with [`install`], [`Local`] or [`prepare`]. Then each test runs between
//! [`begin_test`] and [`finish_test`], and [`read`] takes the record apart.

mod attach;
pub(crate) mod cells;
mod channels;
pub(crate) mod flags;
mod format;
#[cfg(unix)]
mod inherit;
#[doc(hidden)]
pub mod localisation;
pub(crate) mod memory;
mod neighbours;
pub(crate) mod operands;
pub(crate) mod routes;
#[doc(hidden)]
pub mod sieve;
mod walk;

pub(crate) use attach::with;
pub use attach::{Local, install, prepare};
pub use channels::Channels;
pub use format::{Cost, End, Hit, Malformed, Sink, read};
use memory::{Header, Owned};
pub use operands::Operand;

/// The size of an instrumented program.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Layout {
    /// How many sites it has.
    pub sites: u32,
    /// How many mutants it has.
    pub mutants: u32,
}

impl Layout {
    /// How much memory its trace needs.
    pub fn bytes(&self) -> usize {
        let [.., end] = memory::offsets(*self);
        end
    }
}

/// The payload with which a test unwinds when its fuel runs out. No panic hook sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OutOfFuel;

/// Starts a test. Each function entry and each run of a loop or closure body burns one unit of
/// `fuel`.
pub fn begin_test(channels: Channels, fuel: u64, mutant: Option<u32>) {
    routes::forget();
    with(|memory| begin(memory.header, channels, fuel, mutant));
}

fn begin(header: &Header, channels: Channels, fuel: u64, mutant: Option<u32>) {
    header.fuel.set(fuel);
    header.fuel_used.set(0);
    header.out_of_fuel.set(0);
    header.last_site.set(0);
    header.calls.set(0);
    header.allocations.set(0);
    header.awaits_entry.set(0);
    header.direct[1].set(0);
    header
        .mutant
        .set(mutant.map_or(0, |mutant| mutant.wrapping_add(1)));
    header.channels.set(channels.with_implied().bits());
}

/// Says that the test is about to call the code under test. The first probed function that is
/// entered counts as directly called.
pub fn begin_call() {
    with(|memory| {
        memory.header.direct[1].set(0);
        memory.header.awaits_entry.set(1);
    });
}

/// Says that the call has returned or unwound. Gives the entry site of the directly called
/// function, if there was one.
pub fn end_call() -> Option<u32> {
    with(|memory| {
        let [entry, sites] = &memory.header.direct;
        memory.header.awaits_entry.set(0);
        (sites.take() != 0).then(|| entry.get())
    })?
}

/// The site most recently reached since [`begin_test`], whatever the channels.
pub fn last_site() -> Option<u32> {
    with(|memory| memory.header.last_site.get().checked_sub(1))?
}

/// The fuel burnt since [`begin_test`].
pub fn fuel_used() -> u64 {
    flags::report_fuel();
    with(|memory| memory.header.fuel_used.get()).unwrap_or(0)
}

/// Whether fuel has run out since [`begin_test`], even if the code caught the unwinding.
pub fn out_of_fuel() -> bool {
    with(|memory| memory.header.out_of_fuel.get() != 0).unwrap_or(false)
}

/// Adds one to [`Cost::allocations`]. It does not allocate, so a global allocator may call it.
#[inline]
pub fn count_allocation() {
    with(|memory| memory.header.allocations.increment());
}

/// Appends the test's record to `out`, and clears the memory for the next test. Until that begins,
/// nothing is recorded, fuel is endless and no mutant is active.
pub fn finish_test(out: &mut Vec<u8>) {
    let drained = with(|memory| {
        memory.header.fuel.set(u64::MAX);
        memory.header.mutant.set(0);
        format::drain(memory, out);
    });
    if drained.is_none() {
        out.extend(salvage(&[], Layout::default()));
    }
}

/// The record of the test that a dead process was running, from the memory that it shared. Any
/// bytes give a record that [`read`] accepts, with ids inside the layout.
pub fn salvage(memory: &[u8], layout: Layout) -> Vec<u8> {
    let mut out = Vec::new();
    format::drain(Owned::new(memory, layout).memory(), &mut out);
    out
}

/// The environment variable that names a file with the bytes from [`prepare`].
pub const FILE_VARIABLE: &str = "SUITESMITH_TRACE";
