use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::sites::{Decision, Next, SiteId};
use suitesmith_core::trace::Trace;
use suitesmith_core::{Criterion, Evaluation, GoalId};

use crate::approach::{Approach, Nearness};
use crate::open::OpenGoals;
use crate::structure::decisions;
use crate::{ConditionOutcome, CriterionKind, Structure};

/// A decision that has more vectors than this has goals for one pair a condition only.
const MAX_VECTORS: usize = 256;

/// Show that each condition affects its decision alone.
///
/// That takes two evaluations, and which pairs are feasible cannot be told from the source. So each
/// way to make a decision is a goal. A goal's distance counts the conditions that remain after the
/// first that went the wrong way, and adds the branch distance of that one.
#[derive(Debug, Clone)]
pub struct McDc {
    program: Structure,
    goals: Vec<Way>,
    /// By the site of the first condition, and the values as a trace has them.
    numbers: BTreeMap<(SiteId, u64), GoalId>,
    /// By site, whether it is a decision by itself. Traces hold no vectors for those.
    is_lone: Vec<bool>,
    /// By the site of the first condition.
    parents: BTreeMap<SiteId, Vec<GoalId>>,
    open: OpenGoals,
    approach: Approach,
    /// The vectors of the trace being judged, in order.
    seen: Vec<(SiteId, u64)>,
}

/// The outcomes of one evaluation of a decision.
#[derive(Debug, Clone)]
struct Way {
    steps: Vec<ConditionOutcome>,
    values: u64,
}

impl Way {
    fn new(steps: Vec<ConditionOutcome>) -> Option<Self> {
        let push = |values: u64, step: &ConditionOutcome| {
            Some(values.checked_mul(2)? | u64::from(step.value))
        };
        let values = steps.iter().try_fold(1, push)?;
        Some(Self { steps, values })
    }

    fn key(&self) -> (SiteId, u64) {
        (self.steps[0].site, self.values)
    }

    /// `seen` is sorted.
    fn distance(&self, seen: &[(SiteId, u64)], nearness: &mut Nearness) -> f64 {
        let first = self.steps[0].site;
        let aligned = |values: u64| values << values.leading_zeros().min(63);
        let own = seen[seen.partition_point(|vector| vector.0 < first)..].iter();
        let agreed = own
            .take_while(|vector| vector.0 == first)
            .map(|vector| {
                (aligned(vector.1) ^ aligned(self.values))
                    .leading_zeros()
                    .saturating_sub(1)
            })
            .max()
            .map_or(0, |agreed| (agreed as usize).min(self.steps.len() - 1));
        (self.steps.len() - 1 - agreed) as f64 + nearness.outcome(self.steps[agreed])
    }
}

impl McDc {
    /// Makes goals of each decision whose conditions all have probes.
    pub fn new(program: &Structure) -> Self {
        let table = program.table();
        let mut is_lone = vec![false; table.sites.len()];
        let mut goals = Vec::new();
        for decision in decisions(table) {
            is_lone[decision.conditions[0].site as usize] = decision.conditions.len() == 1;
            let ways = every_way(decision).unwrap_or_else(|| paired_ways(decision));
            goals.extend(ways.into_iter().filter_map(Way::new));
        }

        let mut taking = BTreeMap::<_, Vec<_>>::new();
        for (goal, way) in (0..).zip(&goals) {
            for step in &way.steps {
                taking
                    .entry((step.site, step.value))
                    .or_default()
                    .push(goal);
            }
        }
        let mut parents = BTreeMap::new();
        for way in &goals {
            let first = way.steps[0].site;
            parents.entry(first).or_insert_with(|| {
                // A controller that has no goal leaves the decision open from the start.
                let controllers = program.dependence().controllers(first).iter();
                let own = controllers.map(|outcome| taking.get(&(outcome.site, outcome.value)));
                let own: Option<Vec<_>> = own.collect();
                let own: BTreeSet<GoalId> = own.into_iter().flatten().flatten().copied().collect();
                own.into_iter().collect()
            });
        }
        Self {
            program: program.clone(),
            numbers: goals.iter().map(Way::key).zip(0..).collect(),
            open: OpenGoals::new(
                goals
                    .iter()
                    .map(|way| program.site(way.steps[0].site).function),
            ),
            approach: Approach::new(program),
            seen: Vec::new(),
            goals,
            is_lone,
            parents,
        }
    }

    /// The outcomes, in order, of the evaluation that `goal` asks for.
    pub fn outcomes(&self, goal: GoalId) -> Option<&[ConditionOutcome]> {
        self.goals.get(goal as usize).map(|way| &way.steps[..])
    }
}

/// `None` if there are too many.
fn every_way(decision: &Decision) -> Option<Vec<Vec<ConditionOutcome>>> {
    let mut ways = Vec::new();
    let mut pending = vec![(Next::Condition(0), Vec::new())];
    while let Some((next, steps)) = pending.pop() {
        match next {
            Next::Condition(index) if steps.len() < decision.conditions.len() => {
                let condition = decision.conditions.get(index as usize)?;
                for value in [true, false] {
                    let step = ConditionOutcome {
                        site: condition.site,
                        value,
                    };
                    pending.push((
                        condition.next[usize::from(value)],
                        [&steps[..], &[step]].concat(),
                    ));
                }
            }
            Next::Outcome(_) if ways.len() < MAX_VECTORS => ways.push(steps),
            _ => return None,
        }
    }
    Some(ways)
}

/// For each condition, two ways that reach it alike and then show its effect.
fn paired_ways(decision: &Decision) -> Vec<Vec<ConditionOutcome>> {
    let conditions = &decision.conditions;
    let follow = |from: usize, value| match conditions[from].next[usize::from(value)] {
        Next::Condition(to) => Some(to as usize).filter(|&to| from < to && to < conditions.len()),
        Next::Outcome(_) => None,
    };
    let step = |index: usize, value| ConditionOutcome {
        site: conditions[index].site,
        value,
    };
    let mut leading = vec![Vec::new(); conditions.len()];
    let mut ways = BTreeMap::new();
    for index in 0..conditions.len() {
        let mut sides = [false, true].map(|value| {
            let steps = [&leading[index][..], &[step(index, value)]].concat();
            (
                follow(index, value),
                conditions[index].next[usize::from(value)],
                steps,
            )
        });
        for (next, _, steps) in &sides {
            if let Some(next) = next.filter(|&next| leading[next].is_empty()) {
                leading[next] = steps.clone();
            }
        }
        // The side that is behind moves on, by a value that keeps it apart from the other.
        while let Some((at, side)) = [0, 1]
            .into_iter()
            .filter_map(|side| Some((sides[side].0?, side)))
            .min()
        {
            let value = conditions[at].next[0] == sides[1 - side].1;
            sides[side].2.push(step(at, value));
            sides[side].0 = follow(at, value);
            sides[side].1 = conditions[at].next[usize::from(value)];
        }
        for (_, _, steps) in sides {
            ways.insert(Vec::from_iter(steps.iter().map(|step| step.value)), steps);
        }
    }
    ways.into_values().collect()
}

impl Criterion for McDc {
    fn name(&self) -> &str {
        CriterionKind::McDc.name()
    }

    fn count(&self) -> usize {
        self.goals.len()
    }

    fn parents(&self, goal: GoalId) -> &[GoalId] {
        self.outcomes(goal)
            .and_then(|steps| self.parents.get(&steps[0].site))
            .map_or(&[], Vec::as_slice)
    }

    fn describe(&self, goal: GoalId) -> String {
        self.outcomes(goal)
            .map_or_else(super::no_such_goal, |steps| {
                let values: Vec<_> = steps.iter().map(|step| step.value.to_string()).collect();
                format!(
                    "decision at {} is made by {}",
                    self.program.locate_site(steps[0].site),
                    values.join(", ")
                )
            })
    }

    fn judge(&mut self, trace: &Trace, evaluation: &mut Evaluation) {
        self.seen.clone_from(&trace.vectors);
        for hit in &trace.hits {
            if self.is_lone.get(hit.site as usize) == Some(&true) {
                let taken = [0b10, 0b11].into_iter().zip(hit.distances);
                let taken = taken.filter(|(_, distance)| *distance == 0.0);
                self.seen
                    .extend(taken.map(|(values, _)| (hit.site, values)));
            }
        }
        self.seen.sort_unstable();
        self.seen.dedup();
        let covered = self
            .seen
            .iter()
            .filter_map(|vector| self.numbers.get(vector));
        evaluation.covered.extend(covered);

        let (open, mut nearness) = self.approach.of_hits(trace, &self.open);
        for &goal in open {
            let way = &self.goals[goal as usize];
            if self.seen.binary_search(&way.key()).is_err() {
                evaluation
                    .missed
                    .push((goal, way.distance(&self.seen, &mut nearness)));
            }
        }
    }

    fn retire(&mut self, goal: GoalId) {
        self.open.retire(goal);
    }

    fn set_waiting(&mut self, goal: GoalId, waits: bool) {
        self.open.set_waiting(goal, waits);
    }
}
