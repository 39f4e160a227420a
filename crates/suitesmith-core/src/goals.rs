use serde::{Deserialize, Serialize};

use crate::ExecutionError;
use crate::trace::Cost;

/// A goal's position among the goals of one objective, from 0.
pub type GoalId = u32;

/// An objective with many goals, each of which one genome can cover.
pub trait Goals<G> {
    /// The number of goals.
    fn count(&self) -> usize;

    /// The goals that open the way to `goal`: it is worth pursuing once any one of them is
    /// covered, or from the start if there are none. Every goal must descend from one that has none.
    fn parents(&self, goal: GoalId) -> &[GoalId] {
        let _ = goal;
        &[]
    }

    /// Returns one evaluation for each genome, in order.
    fn evaluate(&mut self, genomes: &[&G]) -> Result<Vec<Evaluation>, ExecutionError>;

    /// Says that nobody needs to know any longer how near a genome comes to `goal`.
    ///
    /// Later evaluations may leave the goal out when they miss it, but must still list it when
    /// they cover it.
    fn retire(&mut self, goal: GoalId) {
        let _ = goal;
    }

    /// Says whether the search ignores the goals that wait: those whose parents are all uncovered.
    ///
    /// If it does, evaluations may leave them out when they miss them. The evaluation that first
    /// covers a parent must already measure its children.
    fn skip_waiting(&mut self, skips: bool) {
        let _ = skips;
    }
}

/// How near one genome came to the goals.
///
/// It is sparse, as a test reaches a small part of a program. A goal in neither list is as far
/// away as a goal can be.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The goals covered, each once, in any order.
    pub covered: Vec<GoalId>,
    /// The goals approached but missed, each once, with a distance above zero.
    #[serde(with = "crate::real::by_id")]
    pub missed: Vec<(GoalId, f64)>,
    /// What the genome costs to run, where the objective measures it.
    pub cost: Cost,
}

/// An objective with one number to minimise. Any `FnMut(&G) -> f64` is one.
///
/// Fitness is never negative, and 0 solves the problem.
pub trait Objective<G> {
    /// Returns the fitness of each genome, in order.
    fn fitness(&mut self, genomes: &[&G]) -> Result<Vec<f64>, ExecutionError>;
}

impl<G, F: FnMut(&G) -> f64> Objective<G> for F {
    fn fitness(&mut self, genomes: &[&G]) -> Result<Vec<f64>, ExecutionError> {
        Ok(genomes.iter().map(|genome| self(genome)).collect())
    }
}

impl Evaluation {
    /// From distances to goals, where 0 means covered.
    pub fn from_distances(distances: impl IntoIterator<Item = (GoalId, f64)>) -> Self {
        let mut evaluation = Self::default();
        for (goal, distance) in distances {
            if distance == 0.0 {
                evaluation.covered.push(goal);
            } else {
                evaluation.missed.push((goal, distance));
            }
        }
        evaluation
    }

    /// The distance to `goal`: 0 if it is covered, and infinite if it was not approached.
    pub fn distance(&self, goal: GoalId) -> f64 {
        match self.missed.iter().find(|missed| missed.0 == goal) {
            Some(&(_, distance)) => distance,
            None if self.covered.contains(&goal) => 0.0,
            None => f64::INFINITY,
        }
    }
}
