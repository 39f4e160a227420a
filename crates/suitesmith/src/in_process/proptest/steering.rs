//! Making a strategy read its random choices from a genome.

use std::cell::Cell;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use super::forks;
use super::room::{Room, word};
use crate::in_process::bytes::{Choices, Decoder};

/// While a value shrinks, its forks make further values. They get this many times the bytes.
const SHRINKING_ROOM: usize = 64;
/// The steps of shrinking for which a fork surely has bytes.
const BOUNDED_STEPS: usize = 2048;

pub(super) struct Steering<'a, S> {
    strategy: &'a S,
    room: Option<Room>,
    /// How many values were drawn at random instead.
    pub unguided: Cell<u64>,
}

/// A value that can shrink, and how many more forks that may take.
pub(super) struct Grown<T> {
    pub tree: T,
    pub forks: u32,
    /// The most steps that it may shrink by, since its forks could run out of bytes.
    pub steps: usize,
}

impl<'a, S: Strategy> Steering<'a, S> {
    pub(super) fn new(strategy: &'a S) -> Self {
        Self {
            strategy,
            room: Room::new(strategy),
            unguided: Cell::new(0),
        }
    }

    /// The value of `choices`, with room to shrink. Gives `None` if the strategy refuses them.
    pub(super) fn grow(&self, choices: &Choices) -> Option<Grown<S::Tree>> {
        self.tree(choices, SHRINKING_ROOM)
    }

    fn tree(&self, choices: &Choices, copies: usize) -> Option<Grown<S::Tree>> {
        match self
            .room
            .and_then(|room| self.steered(choices, room, copies))
        {
            Some(grown) => grown,
            None => self.random(choices),
        }
    }

    /// Gives `None` if the value forks too often.
    fn steered(
        &self,
        choices: &Choices,
        room: Room,
        copies: usize,
    ) -> Option<Option<Grown<S::Tree>>> {
        let mut bytes = choices.stream(room.bytes);
        if copies > 1 {
            bytes = bytes.repeat(copies);
        }
        let rng = TestRng::from_seed(RngAlgorithm::PassThrough, &bytes);
        let mut runner = TestRunner::new_with_rng(forks::config(), rng);
        let mut left = room.forks;
        let tree = forks::limit(&mut left, || self.strategy.new_tree(&mut runner))?;

        // The next bytes show where the strategy stopped.
        let marker = [(); 4].map(|()| word(&mut runner).to_le_bytes());
        let mut starts = (0..room.bytes >> room.forks).step_by(4);
        let used = starts.find(|at| bytes[*at..].starts_with(marker.as_flattened()));
        choices.note_used(used.unwrap_or(choices.bytes.len()));
        Some(tree.ok().map(|tree| Grown {
            tree,
            forks: left,
            steps: if left < room.forks {
                BOUNDED_STEPS
            } else {
                usize::MAX
            },
        }))
    }

    fn random(&self, choices: &Choices) -> Option<Grown<S::Tree>> {
        self.unguided.set(self.unguided.get() + 1);
        // Nothing of these bytes is in the value, but they are why it is drawn at random.
        choices.note_used(choices.bytes.len());
        let seed = choices.tail.to_le_bytes().repeat(4);
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &seed);
        let mut runner = TestRunner::new_with_rng(proptest::test_runner::Config::default(), rng);
        Some(Grown {
            tree: self.strategy.new_tree(&mut runner).ok()?,
            forks: u32::MAX,
            steps: usize::MAX,
        })
    }
}

impl<S: Strategy> Decoder for Steering<'_, S> {
    type Value = S::Value;

    const GRAIN: usize = 4;

    fn decode(&self, choices: &Choices) -> Option<S::Value> {
        Some(self.tree(choices, 1)?.tree.current())
    }

    fn shrinks_bytes(&self) -> bool {
        false
    }
}
