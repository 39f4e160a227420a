use suitesmith_core::trace::Trace;
use suitesmith_core::{Criterion, Evaluation, GoalId};

use super::outcomes::OutcomeGoals;
use crate::approach::Approach;
use crate::{ConditionOutcome, CriterionKind, Structure};

/// Take every branch of a callable function in a call straight from the test.
///
/// Only a test that makes such a call comes near.
#[derive(Debug, Clone)]
pub struct DirectBranch {
    goals: OutcomeGoals,
    approach: Approach,
}

impl DirectBranch {
    /// Makes two goals of each probed condition in a callable function.
    pub fn new(program: &Structure) -> Self {
        let mut callable = vec![false; program.table().functions.len()];
        for each in program.callables() {
            callable[each.function as usize] = true;
        }
        Self {
            goals: OutcomeGoals::new(program, |function| callable[function as usize]),
            approach: Approach::new(program),
        }
    }

    /// The outcome that `goal` stands for.
    pub fn outcome(&self, goal: GoalId) -> Option<ConditionOutcome> {
        self.goals.outcome(goal)
    }
}

impl Criterion for DirectBranch {
    fn name(&self) -> &str {
        CriterionKind::DirectBranch.name()
    }

    fn count(&self) -> usize {
        self.goals.count()
    }

    fn parents(&self, goal: GoalId) -> &[GoalId] {
        self.goals.parents(goal)
    }

    fn describe(&self, goal: GoalId) -> String {
        self.goals.describe(goal, " in a direct call")
    }

    fn judge(&mut self, trace: &Trace, evaluation: &mut Evaluation) {
        let open = self.approach.of_calls(trace, &self.goals.open);
        self.goals.judge(trace, open, |hit| hit.direct, evaluation);
    }

    fn retire(&mut self, goal: GoalId) {
        self.goals.open.retire(goal);
    }

    fn set_waiting(&mut self, goal: GoalId, waits: bool) {
        self.goals.open.set_waiting(goal, waits);
    }
}
