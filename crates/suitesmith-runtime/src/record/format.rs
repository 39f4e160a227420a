//! The record of one test: a version, then entries that each start with a tag.

use std::error::Error;
use std::fmt;

use super::cells::Slot;
use super::memory::Memory;
use super::walk::Walk;
use super::{Channels, Operand};

const VERSION: u8 = 1;

const STATEMENT: u8 = 1;
const CONDITION: u8 = 2;
const OPERANDS: u8 = 3;
const INFECTION: u8 = 4;
const COST: u8 = 5;
const END: u8 = 6;
const VECTOR: u8 = 7;
const PATH: u8 = 8;

/// What happened at one site, over all the times that it ran.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The site.
    pub site: u32,
    /// How often it ran.
    pub count: u32,
    /// The least distance to `[false, true]`, which is finite. It is 0 exactly if the outcome was
    /// taken, and for a site that is no condition.
    pub distances: [f64; 2],
    /// Whether `[false, true]` was taken in a directly called function. For a site that is no
    /// condition, both say whether it ran there.
    pub direct: [bool; 2],
}

/// How much work a test did in the code under test.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// Runs of loop and closure bodies.
    pub iterations: u32,
    /// Function entries.
    pub calls: u32,
    /// Statements run.
    pub statements: u32,
    /// Calls of [`count_allocation`](super::count_allocation).
    pub allocations: u32,
}

/// Where a test stood when it ended or died.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct End {
    /// The last site reached.
    pub last_site: Option<u32>,
    /// One for each function entry, and each run of a loop or closure body.
    pub fuel_used: u64,
    /// Whether it wanted more fuel than it had.
    pub out_of_fuel: bool,
}

/// Receives the parts of a record. Sites and mutants come in ascending order, each once.
#[allow(unused_variables)]
pub trait Sink {
    /// A site that was reached.
    fn hit(&mut self, hit: Hit) {}
    /// Two values that were compared and differed. For a check such as `starts_with`, the subject
    /// and a value that would pass.
    fn operands(&mut self, left: Operand, right: Operand) {}
    /// A mutant that was reached, and its least infection distance.
    fn infection(&mut self, mutant: u32, distance: f64) {}
    /// One way in which a decision of several conditions was made, given once. `site` is its first
    /// condition. After their leading 1, the bits of `values` are the outcomes in order.
    fn vector(&mut self, site: u32, values: u64) {}
    /// An acyclic path that ends at `site`, given once. `id` tells it from the others that do.
    fn path(&mut self, site: u32, id: u64) {}
    /// The work done.
    fn cost(&mut self, cost: Cost) {}
    /// The last part of every record.
    fn end(&mut self, end: End) {}
}

impl Sink for Vec<Hit> {
    fn hit(&mut self, hit: Hit) {
        self.push(hit);
    }
}

/// The bytes are not a record of this version.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Malformed;

impl fmt::Display for Malformed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the record of a test is cut off or damaged")
    }
}

impl Error for Malformed {}

/// Appends the record and empties the memory. Whatever the memory held, [`read`] accepts it.
pub(super) fn drain(memory: Memory, out: &mut Vec<u8>) {
    let header = memory.header;
    let channels = Channels::from_bits(header.channels.take());
    out.push(VERSION);

    let mut plain_hits = 0u32;
    memory.drain_slots(|site, slot| {
        plain_hits = plain_hits.saturating_add(write_slot(site, slot, channels, out));
        slot.clear();
    });
    header.pairs.drain(OPERANDS, out);
    memory.drain_infections(|mutant, least| {
        if let Some(distance) = least.take() {
            out.push(INFECTION);
            out.extend(mutant.to_le_bytes());
            out.extend(distance.to_le_bytes());
        }
    });

    if channels.intersects(super::routes::CHANNELS) {
        memory.drain_walks(|kind, site, value| {
            out.push(match kind {
                Walk::Vector => VECTOR,
                Walk::Path => PATH,
            });
            out.extend(site.to_le_bytes());
            out.extend(value.to_le_bytes());
        });
    }

    let (calls, allocations) = (header.calls.take(), header.allocations.take());
    let fuel_used = header.fuel_used.get();
    if channels.contains(Channels::COST) {
        let iterations = u32::try_from(fuel_used)
            .unwrap_or(u32::MAX)
            .saturating_sub(calls);
        out.push(COST);
        for count in [
            iterations,
            calls,
            plain_hits.saturating_sub(calls),
            allocations,
        ] {
            out.extend(count.to_le_bytes());
        }
    }

    let last_site = header.last_site.get();
    out.push(END);
    out.extend(
        if last_site as usize <= memory.slots.len() {
            last_site
        } else {
            0
        }
        .to_le_bytes(),
    );
    out.extend(fuel_used.to_le_bytes());
    out.push(header.out_of_fuel.get());
}

/// Returns the site's count if it is no condition.
#[inline]
fn write_slot(site: u32, slot: &Slot, channels: Channels, out: &mut Vec<u8>) -> u32 {
    let count = slot.count.get();
    if count == 0 {
        return 0;
    }
    let taken = [false, true].map(|outcome| slot.has_taken(outcome));
    let is_condition = taken != [false; 2];
    let mut entry = [0; 10];
    entry[0] = if is_condition { CONDITION } else { STATEMENT };
    entry[1..5].copy_from_slice(&site.to_le_bytes());
    entry[5..9].copy_from_slice(&count.to_le_bytes());
    entry[9] = if channels.contains(Channels::DIRECT) {
        slot.direct.get()
    } else {
        0
    };
    out.extend_from_slice(&entry);
    if !is_condition {
        return count;
    }
    for (outcome, is_taken) in taken.into_iter().enumerate() {
        let distance = if is_taken {
            0.0
        } else {
            slot.distance_to(outcome)
        };
        out.extend_from_slice(&distance.to_le_bytes());
    }
    0
}

/// Gives `sink` the parts of one record from [`finish_test`](super::finish_test) or
/// [`salvage`](super::salvage). Ids are not checked against any layout.
pub fn read(bytes: &[u8], sink: &mut impl Sink) -> Result<(), Malformed> {
    Reader(bytes).record(sink).ok_or(Malformed)
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn record(&mut self, sink: &mut impl Sink) -> Option<()> {
        (self.byte()? == VERSION).then_some(())?;
        loop {
            match self.byte()? {
                tag @ (STATEMENT | CONDITION) => {
                    let (site, count, direct) = (self.u32()?, self.u32()?, self.byte()?);
                    let distances = if tag == CONDITION {
                        [self.distance()?, self.distance()?]
                    } else {
                        [0.0; 2]
                    };
                    sink.hit(Hit {
                        site,
                        count,
                        distances,
                        direct: [direct & 1 != 0, direct & 2 != 0],
                    });
                }
                OPERANDS => sink.operands(self.operand()?, self.operand()?),
                INFECTION => sink.infection(self.u32()?, self.distance()?),
                VECTOR => sink.vector(self.u32()?, self.u64()?),
                PATH => sink.path(self.u32()?, self.u64()?),
                COST => sink.cost(Cost {
                    iterations: self.u32()?,
                    calls: self.u32()?,
                    statements: self.u32()?,
                    allocations: self.u32()?,
                }),
                END => {
                    sink.end(End {
                        last_site: self.u32()?.checked_sub(1),
                        fuel_used: self.u64()?,
                        out_of_fuel: self.byte()? != 0,
                    });
                    return self.0.is_empty().then_some(());
                }
                _ => return None,
            }
        }
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (array, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*array)
    }

    #[inline]
    fn byte(&mut self) -> Option<u8> {
        self.array().map(u8::from_le_bytes)
    }

    #[inline]
    fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    #[inline]
    fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    #[inline]
    fn distance(&mut self) -> Option<f64> {
        self.u64()
            .map(f64::from_bits)
            .filter(|distance| *distance >= 0.0 && distance.is_finite())
    }

    fn operand(&mut self) -> Option<Operand<'a>> {
        let [tag, length] = self.array()?;
        Operand::decode(tag, self.0.split_off(..length.into())?)
    }
}
