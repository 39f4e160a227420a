use suitesmith_core::{ExecutionError, GoalId};

use crate::StopReason;

/// Why a search could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("`{name}` must be {expected}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// What it may be.
        expected: String,
    },
    /// The objective gave a fitness or distance that is NaN or negative.
    #[error("the objective gave {value} for goal {goal}, but fitness must be 0 or more")]
    Fitness {
        /// The goal, which is 0 for a scalar objective.
        goal: GoalId,
        /// The value given.
        value: f64,
    },
    /// The objective named a goal that it does not have.
    #[error("the objective named goal {goal}, but has {count} goals")]
    UnknownGoal {
        /// The goal named.
        goal: GoalId,
        /// The number of goals.
        count: usize,
    },
    /// The parents of some goals lead only to each other, so none of them would ever be pursued.
    #[error(
        "goal {goal} waits for a cycle of parents; each goal must descend from one that has none"
    )]
    Cycle {
        /// A goal in the cycle, or behind it.
        goal: GoalId,
    },
    /// A resumed search did not repeat the saved one.
    #[error(
        "the search left its checkpoint after {evaluations} evaluations; resume with the same seed, \
         budget, founders, algorithm, variation and goals"
    )]
    Diverged {
        /// The evaluations that it did repeat.
        evaluations: u64,
    },
    /// The objective did not give one evaluation for each genome.
    #[error("the objective gave {evaluations} evaluations for {genomes} genomes")]
    Mismatch {
        /// The genomes sent.
        genomes: usize,
        /// The evaluations received.
        evaluations: usize,
    },
    /// The executor failed.
    #[error(transparent)]
    Execution(#[from] ExecutionError),
}

/// The end of a run, by its budget or by an error. An algorithm passes it up with `?`.
#[derive(Debug)]
pub struct Halt(pub(crate) Result<StopReason, Error>);

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self(Err(error))
    }
}

impl From<StopReason> for Halt {
    fn from(reason: StopReason) -> Self {
        Self(Ok(reason))
    }
}
