use std::time::{Duration, Instant};

use suitesmith_project::Workers;
use suitesmith_search::Budget;

/// How long a search goes on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// By the clock.
    Time(Duration),
    /// So many runs of a test. For deterministic code the seed then decides the whole result.
    Evaluations(u64),
}

impl Default for Effort {
    fn default() -> Self {
        Self::Time(Duration::from_secs(60))
    }
}

impl Effort {
    /// This share of it, from 0 to 1.
    pub(crate) fn part(self, share: f64) -> Self {
        match self {
            _ if share >= 1.0 => self,
            Self::Time(time) => Self::Time(time.mul_f64(share)),
            Self::Evaluations(count) => Self::Evaluations((count as f64 * share).ceil() as u64),
        }
    }

    /// The share of it that so many evaluations in so much time are.
    pub(crate) fn spent(self, (evaluations, elapsed): (u64, Duration)) -> f64 {
        match self {
            Self::Time(time) => elapsed.div_duration_f64(time),
            Self::Evaluations(count) => evaluations as f64 / count as f64,
        }
    }

    /// The budget of a search that starts now. The workers learn when it ends.
    pub(crate) fn start(self, workers: &mut Workers<'_>) -> Budget {
        match self {
            Self::Time(time) => {
                workers.set_deadline(Instant::now().checked_add(time));
                Budget::time(time)
            }
            Self::Evaluations(count) => Budget::evaluations(count),
        }
    }
}
