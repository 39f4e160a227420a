//! The cells of which the memory is made.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

macro_rules! cell {
    ($name:ident, $atomic:ty, $value:ty) => {
        #[repr(transparent)]
        pub(crate) struct $name(pub(super) $atomic);

        impl $name {
            #[inline]
            pub(crate) fn get(&self) -> $value {
                self.0.load(Relaxed)
            }

            #[inline]
            pub(crate) fn set(&self, value: $value) {
                self.0.store(value, Relaxed);
            }

            #[inline]
            #[allow(dead_code, reason = "not of every width")]
            pub(crate) fn take(&self) -> $value {
                let value = self.get();
                self.set(0);
                value
            }

            #[inline]
            pub(crate) fn increment(&self) {
                self.set(self.get().saturating_add(1));
            }
        }
    };
}

cell!(U8, AtomicU8, u8);
cell!(U32, AtomicU32, u32);
cell!(U64, AtomicU64, u64);

/// The least of some distances. The bits are inverted, so that zero means none yet.
#[repr(transparent)]
pub(crate) struct Least(U64);

impl Least {
    #[inline]
    pub(crate) fn lower(&self, distance: f64) {
        let inverted = !distance.to_bits();
        if inverted > self.0.get() {
            self.0.set(inverted);
        }
    }

    /// As `lower`, but a racing thread cannot undo it.
    #[inline]
    pub(crate) fn lower_atomically(&self, distance: f64) {
        let inverted = !distance.to_bits();
        if inverted > self.0.get() {
            self.0.0.fetch_max(inverted, Relaxed);
        }
    }

    #[inline]
    pub(crate) fn is_zero(&self) -> bool {
        self.0.get() == u64::MAX
    }

    #[inline]
    fn get(&self) -> Option<f64> {
        Some(f64::from_bits(!self.0.get()))
            .filter(|distance| *distance >= 0.0 && distance.is_finite())
    }

    pub(crate) fn take(&self) -> Option<f64> {
        let least = self.get();
        self.0.set(0);
        least
    }
}

/// The running test has taken the outcome.
const TAKEN: u8 = 1;
/// An earlier test has. This lasts from test to test.
const SETTLED: u8 = 2;

/// What is known of one site.
#[repr(C)]
pub(crate) struct Slot {
    pub count: U32,
    /// For each outcome, `TAKEN` and `SETTLED`.
    outcomes: [U8; 2],
    /// A bit for each outcome.
    pub direct: U8,
    /// How many operand pairs it has given.
    pub pairs: U8,
    pub distances: [Least; 2],
    /// What follows the site. It is the same in every test, and so is never cleared.
    pub route: U64,
}

impl Slot {
    #[inline]
    pub(crate) fn take(&self, outcome: bool) {
        let flags = &self.outcomes[usize::from(outcome)];
        flags.set(flags.get() | TAKEN);
    }

    #[inline]
    pub(crate) fn has_taken(&self, outcome: bool) -> bool {
        self.outcomes[usize::from(outcome)].get() & TAKEN != 0
    }

    #[inline]
    pub(crate) fn is_settled(&self, outcome: bool) -> bool {
        self.outcomes[usize::from(outcome)].get() & SETTLED != 0
    }

    /// Between tests, says which outcomes earlier ones have taken.
    pub(super) fn settle(&self, outcomes: [bool; 2]) {
        for (flags, is_settled) in self.outcomes.iter().zip(outcomes) {
            flags.set(u8::from(is_settled) * SETTLED);
        }
    }

    /// For an outcome that was not taken. It is 1 if nothing was measured.
    #[inline]
    pub(super) fn distance_to(&self, outcome: usize) -> f64 {
        let least = self.distances[outcome].get();
        least.filter(|it| *it > 0.0).unwrap_or(1.0)
    }

    /// Notes that a statement runs now. It has no distances, so their cells hold the time.
    #[inline]
    pub(crate) fn stamp(&self, statements: u64, calls: u32) {
        self.distances[0].0.set(statements);
        self.distances[1].0.set(calls.into());
    }

    /// The statements and calls that had been run when a statement was last stamped.
    pub(super) fn last_stamp(&self) -> Option<[u64; 2]> {
        let is_condition = self.has_taken(false) || self.has_taken(true);
        let stamp = self.distances.each_ref().map(|it| it.0.get());
        (!is_condition && stamp[0] != 0).then_some(stamp)
    }

    /// Forgets the running test.
    #[inline]
    pub(super) fn clear(&self) {
        self.count.set(0);
        self.direct.set(0);
        self.pairs.set(0);
        for (flags, least) in self.outcomes.iter().zip(&self.distances) {
            flags.set(flags.get() & SETTLED);
            least.0.set(0);
        }
    }
}
