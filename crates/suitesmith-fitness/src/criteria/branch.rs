use suitesmith_core::trace::Trace;
use suitesmith_core::{Criterion, Evaluation, GoalId};

use super::outcomes::OutcomeGoals;
use crate::approach::Approach;
use crate::{ConditionOutcome, CriterionKind, Structure};

/// Make every condition come out both false and true.
///
/// A goal's parents are the outcomes on which its condition is control dependent.
#[derive(Debug, Clone)]
pub struct Branch {
    goals: OutcomeGoals,
    approach: Approach,
}

impl Branch {
    /// Makes two goals of each probed condition.
    pub fn new(program: &Structure) -> Self {
        Self {
            goals: OutcomeGoals::new(program, |_| true),
            approach: Approach::new(program),
        }
    }

    /// The outcome that `goal` stands for.
    pub fn outcome(&self, goal: GoalId) -> Option<ConditionOutcome> {
        self.goals.outcome(goal)
    }
}

impl Criterion for Branch {
    fn name(&self) -> &str {
        CriterionKind::Branch.name()
    }

    fn count(&self) -> usize {
        self.goals.count()
    }

    fn parents(&self, goal: GoalId) -> &[GoalId] {
        self.goals.parents(goal)
    }

    fn describe(&self, goal: GoalId) -> String {
        self.goals.describe(goal, "")
    }

    fn judge(&mut self, trace: &Trace, evaluation: &mut Evaluation) {
        let open = self.approach.of_hits(trace, &self.goals.open);
        self.goals.judge(
            trace,
            open,
            |hit| hit.distances.map(|distance| distance == 0.0),
            evaluation,
        );
    }

    fn retire(&mut self, goal: GoalId) {
        self.goals.open.retire(goal);
    }

    fn set_waiting(&mut self, goal: GoalId, waits: bool) {
        self.goals.open.set_waiting(goal, waits);
    }
}
