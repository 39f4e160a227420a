//! Further programs that one thread records into the slots after those of the first.

use std::cell::Cell;

/// A program with numbers of its own.
pub(super) struct Neighbour {
    /// The number that its probes give for its site 0.
    pub base: u64,
    /// The slot of that site.
    pub first: u32,
    pub sites: u32,
}

thread_local! {
    static LENT: Cell<*const [Neighbour]> = const { Cell::new(&[]) };
}

/// Runs `action`, during which this thread records `neighbours` too.
pub(super) fn scope<T>(neighbours: &[Neighbour], action: impl FnOnce() -> T) -> T {
    struct Restore(*const [Neighbour]);

    impl Drop for Restore {
        fn drop(&mut self) {
            LENT.set(self.0);
        }
    }

    let _restore = Restore(LENT.replace(neighbours));
    action()
}

/// The slot of a site, if it is a neighbour's.
#[cold]
#[inline(never)]
pub(super) fn index(site: u64) -> Option<u32> {
    // SAFETY: the slice is borrowed until its scope ends, which is after this call.
    let neighbours = unsafe { &*LENT.get() };
    neighbours.iter().find_map(|it| {
        let own = u32::try_from(site.wrapping_sub(it.base)).ok()?;
        (own < it.sites).then(|| it.first + own)
    })
}
