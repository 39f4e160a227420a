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

    pub(crate) fn take(&self) -> Option<f64> {
        Some(f64::from_bits(!self.0.take()))
            .filter(|distance| *distance >= 0.0 && distance.is_finite())
    }
}

/// What is known of one site.
#[repr(C)]
pub(crate) struct Slot {
    pub count: U32,
    pub taken: [U8; 2],
    /// A bit for each outcome.
    pub direct: U8,
    /// How many operand pairs it has given.
    pub pairs: U8,
    pub distances: [Least; 2],
    /// What follows the site. It is the same in every test, and so is never cleared.
    pub route: U64,
}
