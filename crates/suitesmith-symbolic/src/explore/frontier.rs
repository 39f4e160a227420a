//! The turns not yet tried, and which of them comes next.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use suitesmith_core::sites::SiteId;

use crate::machine::{Fork, Way};

/// A way that some path has taken waits as long as one that was tried this often.
const TAKEN: u64 = 8;
/// A query that ran out of time counts as this many tries.
const UNDECIDED: u64 = 256;

/// A path that has been run.
#[derive(Debug)]
pub struct Trail {
    pub inputs: Vec<u128>,
    pub forks: Vec<Fork>,
}

#[derive(Debug, Default)]
struct Queue {
    /// Trails, each with the position of the fork at which to leave it.
    turns: VecDeque<(Arc<Trail>, usize)>,
    is_taken: bool,
    tries: u64,
    /// Whether one of its turns is here for a second time.
    has_retry: bool,
}

/// Ways take turns, so no loop can starve the code after it. Those never taken go first.
#[derive(Debug, Default)]
pub struct Frontier {
    ways: BTreeMap<Way, Queue>,
    /// An outcome that goes before all others.
    pub wanted: Option<(SiteId, bool)>,
}

impl Frontier {
    /// Adds the turns off `trail`. Those before the fork at `from` belong to its ancestors.
    pub fn add(&mut self, trail: Trail, from: usize) {
        let trail = Arc::new(trail);
        for (position, fork) in trail.forks.iter().enumerate() {
            self.ways.entry(fork.way).or_default().is_taken = true;
            if position >= from {
                let queue = self.ways.entry(fork.way.opposite()).or_default();
                queue.turns.push_back((Arc::clone(&trail), position));
            }
        }
    }

    fn open(&self) -> impl Iterator<Item = (&Way, &Queue)> {
        // One input for each slip is enough, as nothing lies beyond it.
        let is_spent = |way: &Way, queue: &Queue| queue.is_taken && matches!(way, Way::Slip(..));
        self.ways
            .iter()
            .filter(move |(way, queue)| !queue.turns.is_empty() && !is_spent(way, queue))
    }

    pub fn is_empty(&self) -> bool {
        self.open().next().is_none()
    }

    pub fn pop(&mut self) -> Option<(Arc<Trail>, usize)> {
        let wait = |queue: &Queue| queue.tries + TAKEN * u64::from(queue.is_taken);
        let way = *self
            .open()
            .min_by_key(|(way, queue)| wait(queue) + TAKEN * u64::from(!self.is_wanted(way)))?
            .0;
        let queue = self.ways.get_mut(&way)?;
        queue.tries += 1;
        queue.has_retry = false;
        queue.turns.pop_front()
    }

    fn is_wanted(&self, way: &Way) -> bool {
        matches!(*way, Way::Condition(site, values) if self.wanted == Some((site, values & 1 == 1)))
    }

    /// Notes that the solver ran out of time on `way`, so that others go first.
    pub fn postpone(&mut self, way: Way) {
        if !self.is_wanted(&way) {
            self.ways.entry(way).or_default().tries += UNDECIDED;
        }
    }

    /// Takes back a turn, to be tried again.
    pub fn retry(&mut self, trail: Arc<Trail>, position: usize) {
        let queue = self
            .ways
            .entry(trail.forks[position].way.opposite())
            .or_default();
        queue.turns.push_back((trail, position));
        queue.has_retry = true;
    }

    pub fn has_retries(&self) -> bool {
        self.open().any(|(_, queue)| queue.has_retry)
    }
}
