//! What shrinking may spend: as much again as the search.

use std::time::{Duration, Instant};

use suitesmith_search::Budget;

/// For a budget that counts neither time nor evaluations.
const DEFAULT_CALLS: u64 = 20_000;

pub(super) struct Allowance {
    start: Instant,
    time: Option<Duration>,
    calls: u64,
}

impl Allowance {
    pub(super) fn new(budget: &Budget) -> Self {
        let time = budget.time_limit();
        let unlimited = if time.is_some() {
            u64::MAX
        } else {
            DEFAULT_CALLS
        };
        Self {
            start: Instant::now(),
            time,
            calls: budget.evaluation_limit().unwrap_or(unlimited),
        }
    }

    /// Pays for one call, if it can.
    pub(super) fn spend(&mut self) -> Result<(), Spent> {
        if self.time.is_some_and(|time| self.start.elapsed() >= time) {
            return Err(Spent);
        }
        self.calls = self.calls.checked_sub(1).ok_or(Spent)?;
        Ok(())
    }
}

/// The end of an [`Allowance`].
pub(super) struct Spent;
