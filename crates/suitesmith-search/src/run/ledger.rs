use std::time::{Duration, Instant};

use suitesmith_core::{Evaluation, GoalId};

use super::frontier::Frontier;
use crate::individual::normalise;
use crate::{Budget, Cancellation, Individual, Preference, StopReason};

/// The part of a run's state that does not depend on the genome.
pub(crate) struct Ledger {
    pub frontier: Frontier,
    pub budget: Budget,
    pub cancellation: Cancellation,
    /// A moment, and how long the run had then lasted. A resumed run sets it from its checkpoint.
    clock: (Instant, Duration),
    /// The time at the end of the last batch. Algorithms see no other, so that they can be replayed.
    batch_ended: Duration,
    pub evaluations: u64,
    pub steps: u64,
    pub uses_archive: bool,
    pub skips_waiting: bool,
    pub preference: Preference,
}

impl Ledger {
    pub fn new(frontier: Frontier, budget: Budget, cancellation: Cancellation) -> Self {
        Self {
            frontier,
            budget,
            cancellation,
            clock: (Instant::now(), Duration::ZERO),
            batch_ended: Duration::ZERO,
            evaluations: 0,
            steps: 0,
            uses_archive: true,
            skips_waiting: false,
            preference: Preference::default(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.clock.1.saturating_add(self.clock.0.elapsed())
    }

    pub fn end_batch(&mut self, elapsed: Duration) {
        self.clock = (Instant::now(), elapsed);
        self.batch_ended = elapsed;
    }

    /// Why nothing more may be evaluated, if that is so.
    pub fn stop_reason(&self) -> Option<StopReason> {
        let (budget, covered) = (&self.budget, self.frontier.covered());
        let complete = covered == self.frontier.count() && !budget.keep_going;
        let reached = |count, limit: Option<u64>| limit.is_some_and(|limit| count >= limit);
        if complete || budget.goals.is_some_and(|goals| covered >= goals) {
            Some(StopReason::Covered)
        } else if self.cancellation.is_cancelled() {
            Some(StopReason::Cancelled)
        } else if reached(self.evaluations, budget.evaluations) {
            Some(StopReason::Evaluations)
        } else if budget.time.is_some_and(|time| self.elapsed() >= time) {
            Some(StopReason::Time)
        } else {
            None
        }
    }

    pub fn spent(&self) -> f64 {
        let budget = &self.budget;
        let share = match (budget.evaluations, budget.steps, budget.time) {
            (Some(limit), _, _) => self.evaluations as f64 / limit as f64,
            (_, Some(limit), _) => self.steps as f64 / limit as f64,
            (_, _, Some(limit)) => self.batch_ended.div_duration_f64(limit),
            _ => 0.0,
        };
        share.min(1.0)
    }

    /// Whether covered goals leave the fitness. A lone goal stays, or nothing would be left.
    #[inline]
    pub fn retires(&self) -> bool {
        self.uses_archive && self.frontier.count() > 1
    }

    #[inline]
    pub fn is_retired(&self, goal: GoalId) -> bool {
        self.retires() && self.frontier.is_covered(goal)
    }

    pub fn retired(&self) -> usize {
        if self.retires() {
            self.frontier.covered()
        } else {
            0
        }
    }

    pub fn score<G>(&self, individual: &mut Individual<G>) {
        individual.fitness = self.fitness(&individual.evaluation);
        individual.retired = self.retired();
    }

    pub fn rescore<G>(&self, individual: &mut Individual<G>) {
        if individual.retired != self.retired() {
            self.score(individual);
        }
    }

    fn fitness(&self, evaluation: &Evaluation) -> f64 {
        if self.frontier.count() == 1 {
            return evaluation.distance(0);
        }
        let mut far = self.frontier.count() - self.retired();
        if !self.retires() {
            far = far.saturating_sub(evaluation.covered.len());
        }
        let mut near = 0.0;
        for &(goal, distance) in &evaluation.missed {
            if !self.is_retired(goal) {
                far = far.saturating_sub(1);
                near += normalise(distance);
            }
        }
        far as f64 + near
    }
}
