use suitesmith_core::sites::{FunctionId, SiteKind};
use suitesmith_core::trace::{Hit, Trace};
use suitesmith_core::{Evaluation, GoalId};

use crate::approach::Nearness;
use crate::open::OpenGoals;
use crate::structure::Numbering;
use crate::{ConditionOutcome, Structure};

/// Two goals for each condition, false and then true, as both branch criteria have them.
#[derive(Debug, Clone)]
pub(super) struct OutcomeGoals {
    program: Structure,
    conditions: Numbering,
    /// By condition, since its two goals have the same parents.
    parents: Vec<Vec<GoalId>>,
    pub open: OpenGoals,
}

impl OutcomeGoals {
    pub fn new(program: &Structure, wanted: impl Fn(FunctionId) -> bool) -> Self {
        let conditions = Numbering::of_sites(program.table(), |site| {
            site.kind == SiteKind::Condition && wanted(site.function)
        });
        let goal = |outcome: &ConditionOutcome| {
            Some(2 * conditions.number(outcome.site)? + GoalId::from(outcome.value))
        };
        let parents = |&site| {
            program
                .dependence()
                .controllers(site)
                .iter()
                .filter_map(goal)
                .collect()
        };
        Self {
            program: program.clone(),
            parents: conditions.ids.iter().map(parents).collect(),
            open: OpenGoals::new(
                conditions
                    .ids
                    .iter()
                    .flat_map(|&site| [program.site(site).function; 2]),
            ),
            conditions,
        }
    }

    pub fn count(&self) -> usize {
        2 * self.conditions.ids.len()
    }

    pub fn outcome(&self, goal: GoalId) -> Option<ConditionOutcome> {
        Some(ConditionOutcome {
            site: self.conditions.id(goal / 2)?,
            value: goal % 2 == 1,
        })
    }

    pub fn parents(&self, goal: GoalId) -> &[GoalId] {
        self.parents
            .get(goal as usize / 2)
            .map_or(&[], Vec::as_slice)
    }

    pub fn describe(&self, goal: GoalId, suffix: &str) -> String {
        self.outcome(goal)
            .map_or_else(super::no_such_goal, |ConditionOutcome { site, value }| {
                format!(
                    "condition at {} is {value}{suffix}",
                    self.program.locate_site(site)
                )
            })
    }

    /// `taken` says which of `[false, true]` a hit covers.
    pub fn judge(
        &self,
        trace: &Trace,
        (open, mut nearness): (&[GoalId], Nearness),
        taken: impl Fn(&Hit) -> [bool; 2],
        evaluation: &mut Evaluation,
    ) {
        for hit in &trace.hits {
            if let Some(condition) = self.conditions.number(hit.site) {
                for (goal, taken) in (2 * condition..).zip(taken(hit)) {
                    if taken {
                        evaluation.covered.push(goal);
                    }
                }
            }
        }
        for &goal in open {
            if let Some(outcome) = self.outcome(goal)
                && !nearness
                    .hit(outcome.site)
                    .is_some_and(|hit| taken(hit)[usize::from(outcome.value)])
            {
                evaluation.missed.push((goal, nearness.outcome(outcome)));
            }
        }
    }
}
