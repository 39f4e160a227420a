use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use suitesmith_core::{Evaluation, Version};

/// A search as far as it has come, for [`Runner::resume`](crate::Runner::resume).
///
/// It holds every genome that was evaluated, with its evaluation. Resuming replays the algorithm
/// on those without asking the objective, so any algorithm resumes with no code of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint<G> {
    pub(super) version: Version<1>,
    pub(super) goals: usize,
    pub(super) entries: Vec<Entry<G>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry<G> {
    pub genome: Arc<G>,
    pub evaluation: Evaluation,
    /// The time from the start to the end of its batch.
    pub elapsed: Duration,
}

impl<G> Checkpoint<G> {
    pub(crate) fn new(goals: usize) -> Self {
        Self {
            version: Version,
            goals,
            entries: Vec::new(),
        }
    }

    /// The evaluations that it holds.
    pub fn evaluations(&self) -> u64 {
        self.entries.len() as u64
    }

    pub(crate) fn goals(&self) -> usize {
        self.goals
    }
}
