use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use suitesmith_core::Version;

use super::{Archive, Ledger};
use crate::StopReason;

/// What a run found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome<G> {
    pub(super) version: Version<1>,
    /// The number of goals.
    pub goals: usize,
    /// A genome for each goal that was covered.
    pub archive: Archive<G>,
    /// The evaluations made.
    pub evaluations: u64,
    /// The steps begun after the first population.
    pub steps: u64,
    /// How long the run took.
    pub elapsed: Duration,
    /// Why it ended.
    pub stop: StopReason,
    /// Coverage over time: one entry for each evaluation that covered a new goal.
    pub timeline: Vec<Milestone>,
    pub(super) best: Option<(Arc<G>, f64)>,
}

impl<G> Outcome<G> {
    /// The fittest genome and its fitness, if the objective is scalar or has one goal.
    pub fn best(&self) -> Option<(&G, f64)> {
        let (genome, fitness) = self.best.as_ref()?;
        Some((genome, *fitness))
    }
}

/// A moment at which coverage rose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Milestone {
    /// The evaluations made by then.
    pub evaluations: u64,
    /// The step in progress, which is 0 for the first population.
    pub steps: u64,
    /// The time since the start.
    pub elapsed: Duration,
    /// The goals covered by then.
    pub covered: usize,
}

/// What an observer sees after each batch of evaluations.
pub struct Progress<'a, G> {
    pub(super) ledger: &'a Ledger,
    pub(super) archive: &'a Archive<G>,
}

impl<G> Progress<'_, G> {
    /// The evaluations made so far.
    pub fn evaluations(&self) -> u64 {
        self.ledger.evaluations
    }

    /// The goals covered so far.
    pub fn covered(&self) -> usize {
        self.archive.len()
    }

    /// The number of goals.
    pub fn goals(&self) -> usize {
        self.ledger.frontier.count()
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Duration {
        self.ledger.elapsed()
    }

    /// The share of the budget spent, from 0 to 1.
    pub fn spent(&self) -> f64 {
        self.ledger.spent()
    }

    /// The archive as it stands.
    pub fn archive(&self) -> &Archive<G> {
        self.archive
    }
}
