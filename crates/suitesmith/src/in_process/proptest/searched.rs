//! A proptest strategy that is fed by search.

use std::fmt::Debug;

use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use rand::RngExt;
use rand::seq::IndexedRandom;
use suitesmith_core::sequence::Test;
use suitesmith_core::{Rng, Variation, stream};

use crate::in_process::space::Space;
use crate::in_process::values::{Arguments, Shrinker};
use crate::in_process::{Cause, Error, Explorer, Input};

impl Explorer {
    /// Searches as [`cover`](Self::cover) does, and makes a strategy of what it finds.
    ///
    /// ```
    /// use proptest::prelude::*;
    /// use suitesmith::in_process::Explorer;
    ///
    /// #[suitesmith::instrument]
    /// fn port(text: &str) -> Option<u16> {
    ///     text.strip_prefix("port=")?.parse().ok().filter(|port| *port >= 1024)
    /// }
    ///
    /// let texts = Explorer::new(port::PROBES).strategy(|text: String| port(&text))?;
    /// proptest!(|(text in texts)| prop_assert_ne!(port(&text), Some(0)));
    /// # Ok::<(), suitesmith::in_process::Error>(())
    /// ```
    pub fn strategy<T: Input, R>(
        &self,
        call: impl FnMut(T) -> R + Send,
    ) -> Result<Searched<T>, Error> {
        let description = self.describe()?;
        let arguments = Arguments::new(&description)?;
        let found = self.cover_genomes(&description, &arguments, call)?;
        let failures = found.failures.into_iter();
        let panics = failures.filter(|it| it.cause != Cause::OutOfFuel);
        let panics = panics.map(|it| it.input);
        let found = found.inputs.into_iter().chain(panics).collect();
        Ok(Searched { arguments, found })
    }
}

/// A strategy from [`Explorer::strategy`].
///
/// Of ten values, four are inputs that the search found, five are mutations of those, and one is
/// new. They shrink as a [`Failure`](crate::in_process::Failure)'s input does.
#[derive(Debug, Clone)]
#[must_use = "strategies do nothing unless used"]
pub struct Searched<T> {
    arguments: Arguments<T>,
    found: Vec<Test>,
}

impl<T> Searched<T> {
    fn draw(&self, rng: &mut Rng) -> Test {
        match (self.found.choose(rng), rng.random_range(0..10)) {
            (Some(found), 0..4) => found.clone(),
            (Some(found), 4..9) => {
                let mut test = found.clone();
                for _ in 0..rng.random_range(1..=3) {
                    self.arguments.mutate(&mut test, rng);
                }
                test
            }
            _ => self.arguments.random(rng),
        }
    }
}

impl<T: Input + Debug> Strategy for Searched<T> {
    type Tree = SearchedTree<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let rng = &mut stream(proptest::num::u64::ANY.new_tree(runner)?.current(), 0);
        let mut test = self.draw(rng);
        while self.arguments.decode(&test).is_none() {
            runner.reject_local("a filter of the input's type")?;
            test = self.draw(rng);
        }
        Ok(SearchedTree {
            arguments: self.arguments.clone(),
            shrinker: Shrinker::new(test),
            attempt: None,
        })
    }
}

/// One value of a [`Searched`], as proptest shrinks it.
#[derive(Debug, Clone)]
pub struct SearchedTree<T> {
    arguments: Arguments<T>,
    shrinker: Shrinker,
    /// The input on trial, if it is not the simplest that is known to fail.
    attempt: Option<Test>,
}

impl<T: Input> SearchedTree<T> {
    /// The next input that the filters allow.
    fn next_attempt(&mut self) -> Option<Test> {
        loop {
            let attempt = self.shrinker.attempt(self.arguments.api())?;
            if self.arguments.decode(&attempt).is_some() {
                return Some(attempt);
            }
            self.shrinker.refuse();
        }
    }
}

impl<T: Input + Debug> ValueTree for SearchedTree<T> {
    type Value = T;

    fn current(&self) -> T {
        let test = self.attempt.as_ref().unwrap_or(&self.shrinker.best);
        let value = self.arguments.decode(test);
        value.expect("the filters have allowed this value before")
    }

    fn simplify(&mut self) -> bool {
        if let Some(failed) = self.attempt.take() {
            self.shrinker.accept(failed);
        }
        self.attempt = self.next_attempt();
        self.attempt.is_some()
    }

    fn complicate(&mut self) -> bool {
        if self.attempt.is_none() {
            return false;
        }
        self.shrinker.refuse();
        self.attempt = self.next_attempt();
        true
    }
}
