//! Probes that say where control went, and burn fuel.

use std::ops::ControlFlow;
use std::task::Poll;
use std::{panic, thread};

use crate::record::cells::Slot;
use crate::record::memory::{Header, Memory};
use crate::record::{Channels, OutOfFuel, flags, routes, with};

probes! {
    /// The entry of a function that has `sites` sites, with the routes between them.
    fn enter(site: u64, sites: u32, routes: &[u8]) flagging {
        flags::raise(site, false);
        burn_quickly();
    } else {
        with(|memory| {
            let header = memory.header;
            if header.awaits_entry.get() != 0 && let Some((index, _)) = memory.slot(site) {
                header.awaits_entry.set(0);
                header.direct[0].set(index);
                header.direct[1].set(sites);
            }
            header.calls.increment();
            start(memory, site, routes);
            burn(header);
        });
    }

    /// The start of what a macro's rule expands to.
    fn expand(site: u64, routes: &[u8]) flagging {
        flags::raise(site, false);
    } else {
        with(|memory| start(memory, site, routes));
    }

    /// A statement.
    fn hit(site: u64) flagging {
        flags::raise(site, false);
    } else {
        with(|memory| {
            let header = memory.header;
            if let Some((_, slot)) = reach(memory, site, 0b11) && header.clock.get() != 0 {
                header.clock.increment();
                slot.stamp(header.clock.get(), header.calls.get());
            }
        });
    }

    /// One run of a loop or closure body.
    fn tick() flagging {
        burn_quickly();
    } else {
        with(|memory| burn(memory.header));
    }

    /// A condition that came out as `value`.
    fn condition(site: u64, value: bool) -> bool, or value => flagging {
        flags::raise(site, value);
        value
    } else {
        with(|memory| {
            take(memory, site, value);
        });
        value
    }

    /// The patterns from `first` up to `site` failed. That of `site` matched, if it is `probed`.
    fn arm(first: u64, site: u64, probed: bool) flagging {
        if first < site {
            flag_failures(first, site);
        }
        if probed {
            flags::raise(site, true);
        }
    } else {
        with(|memory| {
            for failed in first..site {
                take(memory, failed, false);
            }
            if probed {
                take(memory, site, true);
            }
        });
    }
}

/// Counts a site, and gives its slot if hits are being recorded.
#[inline(always)]
fn reach<'a>(memory: Memory<'a>, site: u64, outcomes: u8) -> Option<(u32, &'a Slot)> {
    let header = memory.header;
    let (index, slot) = memory.slot(site)?;
    header.last_site.set(index + 1);
    if !memory.channels().contains(Channels::HITS) {
        return None;
    }
    if slot.count.get() == 0 {
        memory.touch_slot(index);
    }
    slot.count.increment();
    if index.wrapping_sub(header.direct[0].get()) < header.direct[1].get() {
        slot.direct.set(slot.direct.get() | outcomes);
    }
    Some((index, slot))
}

#[inline(always)]
fn start(memory: Memory, site: u64, routes: &[u8]) {
    if let Some((index, _)) = reach(memory, site, 0b11)
        && memory.channels().intersects(routes::CHANNELS)
    {
        routes::enter(index, routes);
    }
}

#[inline(always)]
pub(super) fn take<'a>(memory: Memory<'a>, site: u64, outcome: bool) -> Option<&'a Slot> {
    let (index, slot) = reach(memory, site, 1 << u8::from(outcome))?;
    slot.take(outcome);
    if memory.channels().intersects(routes::CHANNELS) {
        routes::follow(index, outcome);
    }
    Some(slot)
}

#[inline(always)]
fn burn(header: &Header) {
    if header.fuel_used.get() < header.fuel.get() {
        header.fuel_used.increment();
    } else {
        run_dry(header);
    }
}

#[inline(never)]
fn flag_failures(first: u64, end: u64) {
    (first..end).for_each(|site| flags::raise(site, false));
}

#[inline(always)]
fn burn_quickly() {
    #[cold]
    #[inline(never)]
    fn give_up() {
        with(|memory| run_dry(memory.header));
    }
    if !flags::burn() {
        give_up();
    }
}

#[cold]
fn run_dry(header: &Header) {
    header.out_of_fuel.set(1);
    // A second unwinding would abort the process.
    if !thread::panicking() {
        panic::resume_unwind(Box::new(OutOfFuel));
    }
}

/// What `?` applies to.
pub trait Fallible {
    /// Whether control carries on past the `?`.
    fn continues(&self) -> bool;
}

impl<T> Fallible for Option<T> {
    fn continues(&self) -> bool {
        self.is_some()
    }
}

impl<T, E> Fallible for Result<T, E> {
    fn continues(&self) -> bool {
        self.is_ok()
    }
}

impl<B, C> Fallible for ControlFlow<B, C> {
    fn continues(&self) -> bool {
        self.is_continue()
    }
}

impl<T, E> Fallible for Poll<Result<T, E>> {
    fn continues(&self) -> bool {
        !matches!(self, Poll::Ready(Err(_)))
    }
}

impl<T, E> Fallible for Poll<Option<Result<T, E>>> {
    fn continues(&self) -> bool {
        !matches!(self, Poll::Ready(Some(Err(_))))
    }
}

/// The operand of a `?`, which is true if control carries on.
#[inline]
pub fn attempt<T: Fallible>(site: u64, value: T) -> T {
    condition(site, value.continues());
    value
}

/// The iterator of a `for` loop, which is true if the body is entered.
#[inline]
pub fn each<I: IntoIterator>(site: u64, items: I) -> Each<I::IntoIter> {
    Each {
        site,
        items: items.into_iter(),
    }
}

/// See [`each`].
pub struct Each<I> {
    site: u64,
    items: I,
}

impl<I: Iterator> Iterator for Each<I> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        let item = self.items.next();
        condition(self.site, item.is_some());
        item
    }
}
