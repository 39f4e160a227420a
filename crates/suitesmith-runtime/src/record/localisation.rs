//! What only fault localisation asks of a process: a second mutant, and when each statement ran.

use super::attach::prepared;
use super::memory::Owned;
use super::{Channels, Layout};

/// The terms of a run, beyond those of [`prepare`](super::prepare).
#[derive(Debug, Clone, Copy, Default)]
pub struct Extras {
    /// A mutant that is on too. At the same operator, the other one wins.
    pub fault: Option<u32>,
    /// Whether [`ages`] are recorded, along with hits.
    pub is_timed: bool,
}

impl Extras {
    /// As [`prepare`](super::prepare).
    pub fn prepare(
        self,
        layout: Layout,
        channels: Channels,
        fuel: u64,
        mutant: Option<u32>,
    ) -> Vec<u8> {
        let owned = prepared(layout, channels, fuel, mutant);
        let header = owned.memory().header;
        header
            .fault
            .set(self.fault.map_or(0, |it| it.wrapping_add(1)));
        header.clock.set(self.is_timed.into());
        owned.into_bytes()
    }
}

/// How long before the end of a run a statement last began.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Age {
    /// In statements.
    pub statements: u64,
    /// In calls of probed functions.
    pub calls: u64,
}

/// The age of each statement that a timed process ran, by its site, from the memory that it shared.
pub fn ages(memory: &[u8], layout: Layout) -> Vec<(u32, Age)> {
    let owned = Owned::new(memory, layout);
    let (header, slots) = (owned.memory().header, owned.memory().slots);
    let stamps = (0..)
        .zip(slots)
        .filter_map(|(site, slot)| Some((site, slot.last_stamp()?)));
    let age = |[statements, calls]: [u64; 2]| Age {
        statements: header.clock.get().saturating_sub(statements),
        calls: u64::from(header.calls.get()).saturating_sub(calls),
    };
    stamps.map(|(site, stamp)| (site, age(stamp))).collect()
}
