//! The memory that probes write to. All zeros is an empty trace.
//!
//! Every field is an atomic that is read and written with relaxed loads and stores, which cost no
//! more than plain ones. Racing threads may lose a count, but never a hit or an outcome.

use std::slice;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::cells::{Least, Slot, U8, U32, U64};
use super::operands::Pairs;
use super::walk::{Walk, mix};
use super::{Channels, Layout, neighbours};

/// How many entries share one dirty byte.
const CHUNK: usize = 16;

#[repr(C)]
pub(crate) struct Header {
    pub magic: U64,
    /// The number that probes give for site 0.
    pub base: U64,
    pub fuel: U64,
    pub fuel_used: U64,
    /// One more than the statements run, if they are being timed, and otherwise 0.
    pub clock: U64,
    pub sites: U32,
    pub mutants: U32,
    pub channels: U32,
    /// The active mutant plus one.
    pub mutant: U32,
    /// The same for a second one, which stands for a fault in the program itself.
    pub fault: U32,
    /// The last site plus one.
    pub last_site: U32,
    /// The entry and number of sites of the directly called function.
    pub direct: [U32; 2],
    pub calls: U32,
    pub allocations: U32,
    pub awaits_entry: U8,
    pub out_of_fuel: U8,
    pub has_neighbours: U8,
    pub pairs: Pairs,
}

/// An entry in the set of finished walks.
#[repr(C)]
struct Finished {
    /// From the top: a hash of the rest, the site, the kind, and a 1.
    key: U64,
    value: U64,
}

/// A header, then slots, infections and finished walks, and a dirty map for each.
#[derive(Clone, Copy)]
pub(crate) struct Memory<'a> {
    pub header: &'a Header,
    pub slots: &'a [Slot],
    pub infections: &'a [Least],
    dirty_slots: &'a [U8],
    dirty_infections: &'a [U8],
    walks: &'a [Finished],
    dirty_walks: &'a [U8],
}

#[inline]
fn map_bytes(entries: usize) -> usize {
    (entries / (CHUNK * 8) + 1) * 8
}

#[inline]
fn walk_capacity(layout: Layout) -> usize {
    (layout.sites as usize).max(4096)
}

/// Where each part after the slots starts, and where all ends.
#[inline]
pub(super) fn offsets(layout: Layout) -> [usize; 6] {
    let (sites, mutants) = (layout.sites as usize, layout.mutants as usize);
    let dirty_slots = size_of::<Header>() + sites * size_of::<Slot>();
    let infections = dirty_slots + map_bytes(sites);
    let dirty_infections = infections + mutants * size_of::<Least>();
    let walks = dirty_infections + map_bytes(mutants);
    let dirty_walks = walks + walk_capacity(layout) * size_of::<Finished>();
    [
        dirty_slots,
        infections,
        dirty_infections,
        walks,
        dirty_walks,
        dirty_walks + map_bytes(walk_capacity(layout)),
    ]
}

impl<'a> Memory<'a> {
    /// # Safety
    ///
    /// `start` is 8-aligned and valid for `layout.bytes()` bytes throughout `'a`, and is accessed
    /// only atomically in that time.
    #[inline]
    pub(super) unsafe fn new(start: *const u8, layout: Layout) -> Self {
        let [
            dirty_slots,
            infections,
            dirty_infections,
            walks,
            dirty_walks,
            end,
        ] = offsets(layout);
        // SAFETY: each part lies within the caller's bytes at a multiple of 8, and consists of
        // atomic integers, for which any bits are valid.
        unsafe {
            Self {
                header: &*start.cast(),
                slots: slice::from_raw_parts(
                    start.add(size_of::<Header>()).cast(),
                    layout.sites as usize,
                ),
                infections: slice::from_raw_parts(
                    start.add(infections).cast(),
                    layout.mutants as usize,
                ),
                dirty_slots: slice::from_raw_parts(
                    start.add(dirty_slots).cast(),
                    infections - dirty_slots,
                ),
                dirty_infections: slice::from_raw_parts(
                    start.add(dirty_infections).cast(),
                    walks - dirty_infections,
                ),
                walks: slice::from_raw_parts(start.add(walks).cast(), walk_capacity(layout)),
                dirty_walks: slice::from_raw_parts(
                    start.add(dirty_walks).cast(),
                    end - dirty_walks,
                ),
            }
        }
    }

    #[inline]
    pub(crate) fn channels(&self) -> Channels {
        Channels::from_bits(self.header.channels.get())
    }

    /// The index and slot of the site that a probe names, unless it belongs to another program.
    #[inline]
    pub(crate) fn slot(&self, site: u64) -> Option<(u32, &'a Slot)> {
        let index = site.wrapping_sub(self.header.base.get());
        if index < self.slots.len() as u64 {
            return Some((index as u32, &self.slots[index as usize]));
        }
        if self.header.has_neighbours.get() == 0 {
            return None;
        }
        let index = neighbours::index(site)?;
        Some((index, self.slots.get(index as usize)?))
    }

    #[inline]
    pub(crate) fn touch_slot(&self, index: u32) {
        touch(self.dirty_slots, index);
    }

    #[inline]
    pub(crate) fn touch_infection(&self, index: u32) {
        touch(self.dirty_infections, index);
    }

    /// Adds to an open-addressed set, unless that is too full.
    pub(super) fn finish_walk(&self, kind: Walk, site: u32, value: u64) {
        const ATTEMPTS: usize = 64;
        let identity = u64::from(site) << 2 | (kind as u64) << 1 | 1;
        let hash = mix(mix(value) ^ identity);
        let key = hash << 34 | identity;
        for attempt in 0..ATTEMPTS {
            let index = ((hash >> 33) as usize + attempt) % self.walks.len();
            let entry = &self.walks[index];
            if entry.key.get() == 0
                && entry
                    .key
                    .0
                    .compare_exchange(0, key, Relaxed, Relaxed)
                    .is_ok()
            {
                entry.value.set(value);
                return touch(self.dirty_walks, index as u32);
            }
            if entry.key.get() == key {
                return;
            }
        }
    }

    /// Visits and forgets the finished walks, but for any that a crash has torn.
    pub(super) fn drain_walks(&self, mut visit: impl FnMut(Walk, u32, u64)) {
        drain(self.dirty_walks, self.walks, |_, entry| {
            let (key, value) = (entry.key.take(), entry.value.take());
            let site = (key >> 2) as u32;
            if key != 0 && value != 0 && (site as usize) < self.slots.len() {
                visit(
                    if key & 2 == 0 {
                        Walk::Vector
                    } else {
                        Walk::Path
                    },
                    site,
                    value,
                );
            }
        });
    }

    /// Visits, in order, every slot that may have been written.
    pub(super) fn drain_slots(&self, visit: impl FnMut(u32, &Slot)) {
        drain(self.dirty_slots, self.slots, visit);
    }

    /// Whether `test` holds for a slot that may have been written.
    #[inline]
    pub(super) fn any_slot(&self, test: impl Fn(usize, &Slot) -> bool) -> bool {
        let chunks = self.dirty_slots.iter().zip(self.slots.chunks(CHUNK));
        chunks.enumerate().any(|(number, (byte, chunk))| {
            let mut slots = (number * CHUNK..).zip(chunk);
            byte.get() != 0 && slots.any(|(site, slot)| test(site, slot))
        })
    }

    pub(super) fn drain_infections(&self, visit: impl FnMut(u32, &Least)) {
        drain(self.dirty_infections, self.infections, visit);
    }
}

#[inline]
fn touch(dirty: &[U8], index: u32) {
    if let Some(byte) = dirty.get(index as usize / CHUNK) {
        byte.set(1);
    }
}

fn drain<T>(dirty: &[U8], entries: &[T], mut visit: impl FnMut(u32, &T)) {
    for (number, (byte, chunk)) in dirty.iter().zip(entries.chunks(CHUNK)).enumerate() {
        if byte.get() != 0 {
            byte.set(0);
            for (offset, entry) in chunk.iter().enumerate() {
                visit((number * CHUNK + offset) as u32, entry);
            }
        }
    }
}

/// Memory that belongs to this process alone.
pub(super) struct Owned {
    words: Vec<AtomicU64>,
    layout: Layout,
}

impl Owned {
    /// A copy of `bytes`, cut or padded with zeros to fit the layout.
    pub(super) fn new(bytes: &[u8], layout: Layout) -> Self {
        let (whole, _) = bytes.as_chunks();
        let words = whole
            .iter()
            .map(|word| u64::from_ne_bytes(*word))
            .chain(std::iter::repeat(0));
        Self {
            words: words.take(layout.bytes() / 8).map(AtomicU64::new).collect(),
            layout,
        }
    }

    pub(super) fn start(&self) -> *const u8 {
        self.words.as_ptr().cast()
    }

    pub(super) fn memory(&self) -> Memory<'_> {
        // SAFETY: `words` has the layout's size and is borrowed for the result's lifetime.
        unsafe { Memory::new(self.start(), self.layout) }
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        self.words
            .into_iter()
            .flat_map(|word| word.into_inner().to_ne_bytes())
            .collect()
    }
}
