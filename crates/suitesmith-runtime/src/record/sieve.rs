//! Spares the record of a test that shows nothing new.

use super::cells::Slot;
use super::{flags, with};

/// What earlier tests have shown of one site, and so what a test must beat.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Known {
    /// A test that takes `[false, true]` is new if it weighs less than this. A site that is no
    /// condition has only the first.
    pub weights: [u16; 2],
    /// The least distance to the outcome that no test has taken.
    pub distance: f32,
}

impl Known {
    /// The weight to beat for an outcome that no test has taken. No test has it.
    pub const OPEN: u16 = u16::MAX;

    /// Of a site that no test has reached.
    pub const NOTHING: Self = Self {
        weights: [Self::OPEN; 2],
        distance: f32::INFINITY,
    };

    /// Its form in a request.
    pub fn to_bytes(self) -> [u8; 8] {
        let [[a, b], [c, d]] = self.weights.map(u16::to_le_bytes);
        let [e, f, g, h] = self.distance.to_le_bytes();
        [a, b, c, d, e, f, g, h]
    }

    fn from_bytes([a, b, c, d, e, f, g, h]: [u8; 8]) -> Self {
        Self {
            weights: [[a, b], [c, d]].map(u16::from_le_bytes),
            distance: f32::from_le_bytes([e, f, g, h]),
        }
    }

    /// Whether a test of this weight is new if it takes these outcomes.
    #[inline]
    fn is_beaten_by(&self, taken: [bool; 2], weight: u16) -> bool {
        // Without a branch, since none could be predicted.
        (taken[0] & (weight < self.weights[0])) | (taken[1] & (weight < self.weights[1]))
    }

    #[inline]
    fn is_beaten_by_slot(&self, slot: &Slot, weight: u16) -> bool {
        let taken = [false, true].map(|outcome| slot.has_taken(outcome));
        if taken == [false; 2] {
            return self.is_beaten_by([true, false], weight);
        }
        let is_nearer = |outcome: usize| {
            self.weights[outcome] == Self::OPEN
                && (slot.distance_to(outcome) as f32) < self.distance
        };
        self.is_beaten_by(taken, weight) || is_nearer(0) || is_nearer(1)
    }
}

/// What a test of this size that burns this much fuel costs to read and to run.
#[inline]
pub fn weight(size: u64, fuel: u64) -> u16 {
    size.saturating_add(fuel / 64).min((Known::OPEN - 1).into()) as u16
}

/// What is [`Known`] of each site. An empty one lets every record pass.
#[derive(Debug, Default)]
pub struct Sieve(Vec<Known>);

impl Sieve {
    /// Takes the bytes of one [`Known`] after another. From now on, probes measure nothing for an
    /// outcome that is not open.
    pub fn set(&mut self, bytes: &[u8]) {
        if self.0.is_empty() && bytes.is_empty() {
            return;
        }
        let sites = bytes.as_chunks().0.iter();
        self.0.clear();
        self.0.extend(sites.map(|it| Known::from_bytes(*it)));
        // Tests without a sieve leave their flags behind.
        flags::drain(self.0.len(), |_, _| ());
        with(|memory| {
            for (site, slot) in memory.slots.iter().enumerate() {
                let known = self.0.get(site).unwrap_or(&Known::NOTHING);
                slot.settle(known.weights.map(|it| it != Known::OPEN));
            }
        });
    }

    /// Clears the flags, and gives whether they show something new for a test of this size.
    pub fn passes_flags(&self, size: u64) -> bool {
        let (weight, mut is_new) = (weight(size, super::fuel_used()), false);
        flags::drain(self.0.len(), |first, sites| {
            for (known, flags) in self.0[first..].iter().zip(sites) {
                is_new |= known.is_beaten_by(flags.map(|it| it != 0), weight);
            }
        });
        is_new
    }

    /// Forgets the hits of the running test, which has this size, unless they show something new.
    pub fn sift(&self, size: u64) {
        if self.0.is_empty() {
            return;
        }
        with(|memory| {
            let weight = weight(size, memory.header.fuel_used.get());
            let is_new = |site: usize, slot: &Slot| {
                slot.count.get() != 0
                    && self
                        .0
                        .get(site)
                        .is_none_or(|it| it.is_beaten_by_slot(slot, weight))
            };
            if !memory.any_slot(is_new) {
                memory.drain_slots(|_, slot| slot.clear());
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probe;
    use crate::record::{self, Channels, Hit, Layout, Local};

    /// Whether a test of this size passes, if it compares each number with 10.
    fn passes(numbers: &[i32], size: u64) -> bool {
        let known = Known {
            weights: [20, Known::OPEN],
            distance: 3.0,
        };
        let (mut sieve, mut bytes, mut hits) = (Sieve::default(), Vec::new(), Vec::<Hit>::new());
        Local::new(
            Layout {
                sites: 1,
                mutants: 0,
            },
            0,
        )
        .scope(|| {
            sieve.set(&known.to_bytes());
            record::begin_test(Channels::DISTANCES, 1000, None);
            for number in numbers {
                probe::compare(0, b'=', *number == 10, &number, &&10);
            }
            sieve.sift(size);
            record::finish_test(&mut bytes);
        });
        record::read(&bytes, &mut hits).unwrap();
        !hits.is_empty()
    }

    #[test]
    fn only_a_new_outcome_or_distance_or_a_lighter_test_passes() {
        assert!(!passes(&[7], 20));
        assert!(!passes(&[0], 99));
        assert!(passes(&[10], 99));
        assert!(!passes(&[0, 7], 99));
        assert!(passes(&[8], 99));
        assert!(passes(&[0], 19));
    }
}
