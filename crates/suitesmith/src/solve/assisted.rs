//! A search that hands its stalled goals to the solver.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::time::{Duration, Instant};

use suitesmith_core::GoalId;
use suitesmith_core::sequence::{Sequences, Test};
use suitesmith_fitness::criteria::Branch;
use suitesmith_search::{Algorithm, Halt, Individual, Search};
use suitesmith_symbolic::{Aim, Calls, Explorer};

use super::Symbolic;
use crate::effort::Effort;

/// A goal has stalled if it has come no nearer in this many evaluations.
const PATIENCE: u64 = 2000;
/// The search has at least this many evaluations between two goals that it hands over.
const PAUSE: u64 = 200;
/// The forks tried for one goal.
const TURNS: usize = 48;
/// Under a time budget, no goal is handed over while the solver has had this share of the time.
const SHARE: f64 = 0.33;

/// How near a goal was when it was last looked at.
#[derive(Clone, Copy)]
struct Stall {
    distance: f64,
    /// The evaluations made by the time that it had this distance.
    since: u64,
    /// How often it has been handed over. Each time doubles the patience.
    attempts: u32,
    is_tried: bool,
}

pub struct Assisted<'s> {
    algorithm: Box<dyn Algorithm<Sequences> + 's>,
    symbolic: &'s Symbolic<'s>,
    calls: Calls<'s>,
    effort: Effort,
    /// The goals that are branches, which the solver can aim at. Without them it takes any goal.
    branches: Option<(Range<GoalId>, Branch)>,
    stalls: BTreeMap<GoalId, Stall>,
    /// The goals whose queries ran out of time. They go on while no other goal has stalled.
    undecided: VecDeque<(GoalId, Test, Explorer<'s>)>,
    next_look: u64,
    started: Instant,
    solving: Duration,
}

impl<'s> Assisted<'s> {
    pub fn new(
        algorithm: Box<dyn Algorithm<Sequences> + 's>,
        symbolic: &'s Symbolic<'s>,
        effort: Effort,
        branches: Option<(Range<GoalId>, Branch)>,
    ) -> Self {
        Self {
            algorithm,
            symbolic,
            calls: symbolic.calls(),
            effort,
            branches,
            stalls: BTreeMap::new(),
            undecided: VecDeque::new(),
            next_look: 0,
            started: Instant::now(),
            solving: Duration::ZERO,
        }
    }

    /// The goal that has been stalled longest, of those that the solver has not had at this distance.
    fn stalled(&mut self, search: &Search<'_, Sequences>) -> Option<GoalId> {
        let (now, mut due) = (search.evaluations(), Vec::new());
        let is_watched = |goal: &&GoalId| {
            self.branches
                .as_ref()
                .is_none_or(|(range, _)| range.contains(goal))
        };
        for &goal in search.active().iter().filter(is_watched) {
            let Some((_, distance)) = search.nearest(goal) else {
                continue;
            };
            let fresh = Stall {
                distance,
                since: now,
                attempts: 0,
                is_tried: false,
            };
            let stall = self.stalls.entry(goal).or_insert(fresh);
            if distance < stall.distance {
                *stall = Stall {
                    attempts: stall.attempts,
                    ..fresh
                };
            }
            let at = stall
                .since
                .saturating_add(PATIENCE << stall.attempts.min(32));
            due.extend((!stall.is_tried && at <= now).then_some((at, goal)));
        }
        let (_, goal) = due.into_iter().min()?;
        let stall = self.stalls.get_mut(&goal)?;
        stall.is_tried = true;
        stall.attempts += 1;
        Some(goal)
    }

    /// The goal to hand over now, with the test nearest to it and the exploration of that.
    fn next(&mut self, search: &Search<'_, Sequences>) -> Option<(GoalId, Test, Explorer<'s>)> {
        let Some(goal) = self.stalled(search) else {
            (self.undecided).retain(|(goal, ..)| search.active().contains(goal));
            return self.undecided.pop_front();
        };
        let test = search.nearest(goal)?.0.genome().clone();
        let explorer = self.calls.explore(&test, self.symbolic.limits);
        Some((goal, test, explorer.aim(self.aim(goal))))
    }

    fn aim(&self, goal: GoalId) -> Aim {
        let outcome = self
            .branches
            .as_ref()
            .and_then(|(range, branch)| branch.outcome(goal - range.start));
        outcome.map_or(Aim::Paths, |it| Aim::Outcome(it.site, it.value))
    }
}

impl Algorithm<Sequences> for Assisted<'_> {
    fn start(&mut self, search: &mut Search<'_, Sequences>) -> Result<(), Halt> {
        self.symbolic.start(self.effort);
        self.stalls.clear();
        self.undecided.clear();
        self.next_look = 0;
        self.started = Instant::now();
        self.solving = Duration::ZERO;
        self.algorithm.start(search)
    }

    fn step(&mut self, search: &mut Search<'_, Sequences>) -> Result<(), Halt> {
        self.algorithm.step(search)?;
        let has_had_its_share = matches!(self.effort, Effort::Time(_))
            && self.solving > self.started.elapsed().mul_f64(SHARE);
        if has_had_its_share || search.evaluations() < self.next_look {
            return Ok(());
        }
        self.next_look = search.evaluations() + PAUSE;
        let Some((goal, test, mut explorer)) = self.next(search) else {
            return Ok(());
        };

        let begun = Instant::now();
        let solved = self
            .symbolic
            .advance(&self.calls, (&test, &mut explorer), TURNS, search)?;
        self.solving += begun.elapsed();
        if explorer.has_undecided() {
            self.undecided.push_back((goal, test, explorer));
        }
        if let Some(winner) = solved
            .into_iter()
            .find(|it| it.evaluation().covered.contains(&goal))
        {
            self.algorithm.adopt(winner);
        }
        Ok(())
    }

    fn population(&self) -> &[Individual<Test>] {
        self.algorithm.population()
    }

    fn adopt(&mut self, individual: Individual<Test>) {
        self.algorithm.adopt(individual);
    }
}
