use serde::{Deserialize, Serialize};

/// Why a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StopReason {
    /// Every goal is covered, or as many as the budget asked for.
    Covered,
    /// The time ran out.
    Time,
    /// The evaluations ran out.
    Evaluations,
    /// The steps ran out.
    Steps,
    /// The run was cancelled.
    Cancelled,
    /// The algorithm could find nothing new to evaluate.
    Exhausted,
}
