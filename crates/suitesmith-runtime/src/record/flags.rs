//! The cheapest record of a test: a flag for each outcome, and the fuel. Probes write it inline.
//!
//! It is of the whole process, and so serves only the worker.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicU64};

use super::with;

/// The most sites that a program may have. Memory that is never touched costs nothing.
pub(crate) const SITES: usize = 1 << 20;

#[repr(align(8))]
struct Flags([AtomicU8; 2 * SITES]);

static FLAGS: Flags = Flags([const { AtomicU8::new(0) }; _]);
static IS_ON: AtomicBool = AtomicBool::new(false);
/// The active mutant plus one.
static MUTANT: AtomicU32 = AtomicU32::new(0);
static FUEL_LEFT: AtomicU64 = AtomicU64::new(0);

#[inline(always)]
pub(crate) fn are_on() -> bool {
    IS_ON.load(Relaxed)
}

/// A site that is no condition counts as its outcome `false`.
#[inline(always)]
pub(crate) fn raise(site: u64, outcome: bool) {
    FLAGS.0[(site as usize % SITES) * 2 + outcome as usize].store(1, Relaxed);
}

#[inline(always)]
pub(crate) fn mutant() -> u32 {
    MUTANT.load(Relaxed)
}

/// Gives whether there was any fuel.
#[inline(always)]
pub(crate) fn burn() -> bool {
    let left = FUEL_LEFT.load(Relaxed);
    FUEL_LEFT.store(left.saturating_sub(1), Relaxed);
    left != 0
}

/// For a test that has begun, and has burnt nothing yet.
pub(crate) fn start() {
    with(|memory| {
        FUEL_LEFT.store(memory.header.fuel.get(), Relaxed);
        MUTANT.store(memory.header.mutant.get(), Relaxed);
    });
    IS_ON.store(true, Relaxed);
}

/// Brings the test's own count of fuel up to date.
pub(super) fn report_fuel() {
    if are_on() {
        let left = FUEL_LEFT.load(Relaxed);
        with(|it| {
            it.header
                .fuel_used
                .set(it.header.fuel.get().saturating_sub(left))
        });
    }
}

/// Turns them off.
pub(crate) fn stop() {
    report_fuel();
    IS_ON.store(false, Relaxed);
}

/// Clears those of the first `sites` sites, once they are off. `visit` gets the flags of four
/// sites at a time, of which one at least was reached, and the first of them.
pub(super) fn drain(sites: usize, mut visit: impl FnMut(usize, &[[u8; 2]])) {
    // SAFETY: the bytes are aligned for this and atomic, and no probe writes them any longer.
    let words: &[AtomicU64; SITES / 4] = unsafe { &*(&raw const FLAGS).cast() };
    for (number, word) in words.iter().enumerate().take(sites.div_ceil(4)) {
        let bytes = word.load(Relaxed).to_ne_bytes();
        if bytes != [0; 8] {
            word.store(0, Relaxed);
            visit(number * 4, bytes.as_chunks().0);
        }
    }
}
