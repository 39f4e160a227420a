//! Follows the outcomes of conditions along their functions' routes, to find the acyclic paths and
//! condition vectors that a test took.
//!
//! Instrumented code keeps no state for this, so it costs nothing while the channels are off.

use std::cell::Cell;

use super::memory::Memory;
use super::walk::{Walk, mix};
use super::{Channels, with};

/// Walks that are open on one thread. Deeper recursion forgets the outermost.
const DEPTH: usize = 256;

/// What follows a site. The instrumenter writes it, as four little-endian 16-bit fields: the
/// signed distance to the next condition if false and if true, the distance back to the first
/// condition of the decision, and flags.
#[derive(Clone, Copy)]
struct Route(u64);

impl Route {
    /// The path ends. This flag and the next two have a bit for false, and then one for true.
    const ENDS: u32 = 0;
    /// There is a next condition. With `ENDS` it heads a loop, and starts a new path.
    const LEADS_ON: u32 = 2;
    /// The decision is made.
    const DECIDES: u32 = 4;
    /// The site is one of several conditions in a decision.
    const COMPOUND: u32 = 6;
    /// The site is the first condition of a closure.
    const OPENS: u32 = 7;
    /// The entry of a function without conditions.
    const STRAIGHT: Self = Self(1 << 48);

    fn has(self, flag: u32) -> bool {
        self.0 >> (48 + flag) & 1 != 0
    }

    fn next(self, site: u32, outcome: bool) -> u32 {
        site.wrapping_add_signed(((self.0 >> (16 * u32::from(outcome))) as i16).into())
    }

    fn decision(self, site: u32) -> u32 {
        site.wrapping_sub(((self.0 >> 32) as u16).into())
    }
}

/// Unfinished walks, each with the site that it waits for and what it has gathered. Nothing
/// reports a return or an unwinding, so a walk is dropped when one below it carries on.
struct Stack {
    walks: [Cell<(u32, u64)>; DEPTH],
    top: Cell<usize>,
    height: Cell<usize>,
}

impl Stack {
    const fn new() -> Self {
        Self {
            walks: [const { Cell::new((0, 0)) }; DEPTH],
            top: Cell::new(0),
            height: Cell::new(0),
        }
    }

    fn push(&self, site: u32, gathered: u64) {
        self.top.set((self.top.get() + 1) % DEPTH);
        self.height.set(DEPTH.min(self.height.get() + 1));
        self.walks[self.top.get()].set((site, gathered));
    }

    /// Takes off the innermost walk that waits for `site`, looking at most `reach` deep.
    fn resume(&self, site: u32, reach: usize) -> Option<u64> {
        let below = |depth| (self.top.get() + DEPTH - depth) % DEPTH;
        let depth = (0..self.height.get().min(reach))
            .find(|&depth| self.walks[below(depth)].get().0 == site)?;
        let (_, gathered) = self.walks[below(depth)].get();
        self.top.set(below(depth + 1));
        self.height.set(self.height.get() - depth - 1);
        Some(gathered)
    }
}

thread_local! {
    static PATHS: Stack = const { Stack::new() };
    static VECTORS: Stack = const { Stack::new() };
}

pub(crate) const CHANNELS: Channels =
    Channels::from_bits(Channels::VECTORS.bits() | Channels::PATHS.bits());

pub(super) fn forget() {
    PATHS.with(|stack| stack.height.set(0));
    VECTORS.with(|stack| stack.height.set(0));
}

/// A function starts. `routes` has eight bytes for each of its sites, up to the last condition.
// This and `follow` find the memory again, so that probes need not build one to pass.
#[cold]
pub(crate) fn enter(entry: u32, routes: &[u8]) {
    with(|memory| start(memory, entry, routes));
}

/// A condition came out as `outcome`.
#[cold]
pub(crate) fn follow(site: u32, outcome: bool) {
    with(|memory| step(memory, site, outcome));
}

fn start(memory: Memory, entry: u32, routes: &[u8]) {
    let slots = &memory.slots[entry as usize..];
    if slots[0].route.get() == 0 {
        // The entry goes last, since it tells other threads that the rest is there.
        for (slot, route) in slots.iter().zip(routes.as_chunks().0).rev() {
            slot.route.set(u64::from_le_bytes(*route));
        }
    }
    if memory.channels().contains(Channels::PATHS) {
        let route = match slots[0].route.get() {
            0 => Route::STRAIGHT,
            route => Route(route),
        };
        PATHS.with(|stack| extend_path(memory, stack, entry, false, route, 0));
    }
}

fn step(memory: Memory, site: u32, outcome: bool) {
    let route = Route(memory.slots[site as usize].route.get());
    if memory.channels().contains(Channels::PATHS) {
        PATHS.with(|stack| {
            let gathered = if route.has(Route::OPENS) {
                stack.resume(site, 1).unwrap_or(0)
            } else {
                stack.resume(site, DEPTH)?
            };
            extend_path(memory, stack, site, outcome, route, gathered);
            Some(())
        });
    }
    if memory.channels().contains(Channels::VECTORS) && route.has(Route::COMPOUND) {
        VECTORS.with(|stack| extend_vector(memory, stack, site, outcome, route));
    }
}

fn extend_path(memory: Memory, stack: &Stack, site: u32, outcome: bool, route: Route, path: u64) {
    /// Tells a path that comes round a loop from one that enters it.
    const AGAIN: u64 = 1;
    let side = u32::from(outcome);
    let mut path = mix(path ^ u64::from(site) << 2 ^ u64::from(outcome) << 1);
    if route.has(Route::ENDS + side) {
        memory.finish_walk(Walk::Path, site, path);
        path = AGAIN;
    }
    if route.has(Route::LEADS_ON + side) {
        stack.push(route.next(site, outcome), path);
    }
}

fn extend_vector(
    memory: Memory,
    stack: &Stack,
    site: u32,
    outcome: bool,
    route: Route,
) -> Option<()> {
    let first = route.decision(site);
    let earlier = if first == site {
        1
    } else {
        stack.resume(first, DEPTH)?
    };
    let values = earlier.checked_mul(2)? | u64::from(outcome);
    if route.has(Route::DECIDES + u32::from(outcome)) {
        memory.finish_walk(Walk::Vector, first, values);
    } else {
        stack.push(first, values);
    }
    Some(())
}
