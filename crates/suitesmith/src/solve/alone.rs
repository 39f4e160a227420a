//! Symbolic execution as the only source of tests.

use std::collections::VecDeque;

use suitesmith_core::sequence::{Sequences, Test};
use suitesmith_search::{Algorithm, Halt, Search, StopReason};
use suitesmith_symbolic::{Aim, Calls, Explorer};

use super::Symbolic;
use crate::effort::Effort;

/// The forks that one function tries before the next has its turn.
const TURNS: usize = 64;
/// Pairs are chosen after each turn, and fewer tests do if more paths are known by then.
const MCDC_TURNS: usize = 1024;

pub struct Alone<'s> {
    symbolic: &'s Symbolic<'s>,
    calls: Calls<'s>,
    aim: Aim,
    effort: Effort,
    waiting: VecDeque<(Test, Explorer<'s>)>,
}

impl<'s> Alone<'s> {
    pub fn new(symbolic: &'s Symbolic<'s>, aim: Aim, effort: Effort) -> Self {
        Self {
            symbolic,
            calls: symbolic.calls(),
            aim,
            effort,
            waiting: VecDeque::new(),
        }
    }
}

impl Algorithm<Sequences> for Alone<'_> {
    fn start(&mut self, search: &mut Search<'_, Sequences>) -> Result<(), Halt> {
        self.symbolic.start(self.effort);
        let targets = search.variation().targets().iter();
        let explored = |test: Test| {
            let explorer = self
                .calls
                .explore(&test, self.symbolic.limits)
                .aim(self.aim);
            (test, explorer)
        };
        self.waiting = targets
            .filter_map(|id| self.calls.template(*id))
            .map(explored)
            .collect();
        Ok(())
    }

    fn step(&mut self, search: &mut Search<'_, Sequences>) -> Result<(), Halt> {
        let (test, mut explorer) = self.waiting.pop_front().ok_or(StopReason::Exhausted)?;
        let turns = if self.aim == Aim::McDc {
            MCDC_TURNS
        } else {
            TURNS
        };
        self.symbolic
            .advance(&self.calls, (&test, &mut explorer), turns, search)?;
        if !explorer.is_finished() {
            self.waiting.push_back((test, explorer));
        }
        Ok(())
    }
}
