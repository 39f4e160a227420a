use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Error, settings};

/// When a run ends: at its first limit, or when every goal is covered.
///
/// A run that the clock does not end is fully decided by its seed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    pub(crate) time: Option<Duration>,
    pub(crate) evaluations: Option<u64>,
    pub(crate) steps: Option<u64>,
    pub(crate) goals: Option<usize>,
    #[serde(default)]
    pub(crate) keep_going: bool,
}

impl Budget {
    const NONE: Self = Self {
        time: None,
        evaluations: None,
        steps: None,
        goals: None,
        keep_going: false,
    };

    /// Starts no batch of evaluations after this long.
    pub fn time(time: Duration) -> Self {
        let time = Some(time);
        Self { time, ..Self::NONE }
    }

    /// Makes exactly this many evaluations. An evaluation is one execution of one test.
    pub fn evaluations(count: u64) -> Self {
        Self {
            evaluations: Some(count),
            ..Self::NONE
        }
    }

    /// Runs this many steps, such as generations, after the first population.
    pub fn steps(count: u64) -> Self {
        Self {
            steps: Some(count),
            ..Self::NONE
        }
    }

    /// Runs until this many goals are covered, which may be never.
    pub fn goals(count: usize) -> Self {
        Self {
            goals: Some(count),
            ..Self::NONE
        }
    }

    /// Ends when either budget does.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        fn least<T: Ord>(first: Option<T>, second: Option<T>) -> Option<T> {
            first.into_iter().chain(second).min()
        }
        Self {
            time: least(self.time, other.time),
            evaluations: least(self.evaluations, other.evaluations),
            steps: least(self.steps, other.steps),
            goals: least(self.goals, other.goals),
            keep_going: self.keep_going && other.keep_going,
        }
    }

    /// Goes on when every goal is covered, to find more solutions or smaller ones.
    #[must_use]
    pub fn keep_going(mut self) -> Self {
        self.keep_going = true;
        self
    }

    /// The limit on time, if there is one.
    pub fn time_limit(&self) -> Option<Duration> {
        self.time
    }

    /// The limit on evaluations, if there is one.
    pub fn evaluation_limit(&self) -> Option<u64> {
        self.evaluations
    }

    /// The other limits, and that on goals, for a caller that counts only some of its goals.
    #[doc(hidden)]
    pub fn without_goals(mut self) -> (Self, Option<usize>) {
        let goals = self.goals.take();
        if self.time.is_none() && self.evaluations.is_none() && self.steps.is_none() {
            self.evaluations = Some(u64::MAX);
        }
        (self, goals)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let limited = self.time.is_some() || self.evaluations.is_some() || self.steps.is_some();
        let expected = "limited by time, evaluations or steps if it is to keep going";
        settings::require(limited || !self.keep_going, "budget", expected)
    }
}

/// Ends a run from another thread or a Ctrl-C handler. Clones share one flag.
#[derive(Debug, Clone, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// A token that is not yet cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the run after its present batch. It still returns what it has found.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether any clone has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl From<Arc<AtomicBool>> for Cancellation {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}
