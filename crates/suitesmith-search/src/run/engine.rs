use std::sync::Arc;

use suitesmith_core::{Evaluation, GoalId, Goals, Rng, Version};

use super::keeper::Keeper;
use super::{Ledger, Milestone, Outcome, Progress};
use crate::{Error, Halt, Individual, StopReason};

/// The most genomes evaluated between two looks at the clock and the cancellation.
const BATCH: usize = 128;

/// What stands behind a [`Search`](crate::Search): the objective itself, or an adapter over it.
pub(crate) trait Engine<G> {
    /// Evaluates genomes, each given after its size.
    fn evaluate(&mut self, genomes: Vec<(usize, Arc<G>)>) -> Result<Vec<Individual<G>>, Halt>;
    fn ledger(&self) -> &Ledger;
    fn ledger_mut(&mut self) -> &mut Ledger;
    /// The individual nearest to an open goal, and its distance.
    fn nearest(&self, goal: GoalId) -> Option<(&Individual<G>, f64)>;
    fn archived(&mut self, rng: &mut Rng) -> Option<Arc<G>>;
}

/// Sends genomes to the objective, and records all that comes back.
pub(crate) struct Recorder<'a, 'o, G> {
    goals: &'a mut dyn Goals<G>,
    observers: &'a mut [Observer<'o, G>],
    ledger: Ledger,
    keeper: Keeper<G>,
    /// For each goal, the least distance so far and the weight of the individual that has it.
    records: Vec<(f64, f64)>,
    nearest: Vec<Option<Individual<G>>>,
    timeline: Vec<Milestone>,
}

impl<'a, 'o, G> Recorder<'a, 'o, G> {
    pub fn new(
        goals: &'a mut dyn Goals<G>,
        observers: &'a mut [Observer<'o, G>],
        ledger: Ledger,
    ) -> Self {
        let count = ledger.frontier.count();
        Self {
            goals,
            observers,
            ledger,
            keeper: Keeper::new(count),
            records: vec![(f64::INFINITY, f64::INFINITY); count],
            nearest: vec![None; count],
            timeline: Vec::new(),
        }
    }

    pub fn finish(mut self, stop: StopReason) -> Outcome<G> {
        let best = match (&mut self.nearest[..], self.keeper.archive.0.get(&0)) {
            ([_], Some(genome)) => Some((Arc::clone(genome), 0.0)),
            ([nearest], None) => {
                // JSON cannot hold an infinity.
                let fitness = self.records[0].0.min(f64::MAX);
                nearest.take().map(|nearest| (nearest.genome, fitness))
            }
            _ => None,
        };
        Outcome {
            version: Version,
            goals: self.ledger.frontier.count(),
            archive: self.keeper.archive,
            evaluations: self.ledger.evaluations,
            steps: self.ledger.steps,
            elapsed: self.ledger.started.elapsed(),
            stop,
            timeline: self.timeline,
            best,
        }
    }

    fn run_batch(
        &mut self,
        batch: &[(usize, Arc<G>)],
        individuals: &mut Vec<Individual<G>>,
    ) -> Result<(), Error> {
        let genomes: Vec<&G> = batch.iter().map(|(_, genome)| &**genome).collect();
        let evaluations = self.goals.evaluate(&genomes)?;
        if evaluations.len() != genomes.len() {
            return Err(Error::Mismatch {
                genomes: genomes.len(),
                evaluations: evaluations.len(),
            });
        }
        let covered = self.ledger.frontier.covered();
        for ((size, genome), evaluation) in batch.iter().zip(evaluations) {
            self.ledger.evaluations += 1;
            self.cover(&evaluation)?;
            let individual = Individual::unscored(Arc::clone(genome), *size, evaluation);
            self.remember(&individual)?;
            individuals.push(individual);
        }
        if self.ledger.frontier.covered() > covered {
            self.ledger.frontier.tidy();
        }
        let progress = Progress {
            ledger: &self.ledger,
            archive: &self.keeper.archive,
        };
        for observer in self.observers.iter_mut() {
            observer(&progress);
        }
        Ok(())
    }

    fn cover(&mut self, evaluation: &Evaluation) -> Result<(), Error> {
        let ledger = &mut self.ledger;
        let before = ledger.frontier.covered();
        for &goal in &evaluation.covered {
            if !ledger.frontier.is_covered(goal) {
                ledger.frontier.check(goal)?;
                ledger.frontier.cover(goal);
                self.nearest[goal as usize] = None;
                self.records[goal as usize] = (f64::NEG_INFINITY, 0.0);
                if ledger.retires() {
                    self.goals.retire(goal);
                }
            }
        }
        if ledger.frontier.covered() > before {
            self.timeline.push(Milestone {
                evaluations: ledger.evaluations,
                steps: ledger.steps,
                elapsed: ledger.started.elapsed(),
                covered: ledger.frontier.covered(),
            });
        }
        Ok(())
    }

    fn remember(&mut self, individual: &Individual<G>) -> Result<(), Error> {
        let weight = self.ledger.preference.weight(individual);
        self.keeper.offer(individual, weight);
        for &(goal, value) in &individual.evaluation.missed {
            self.ledger.frontier.check(goal)?;
            if value.is_nan() || value < 0.0 {
                return Err(Error::Fitness { goal, value });
            }
            if (value, weight) < self.records[goal as usize] {
                self.records[goal as usize] = (value, weight);
                self.nearest[goal as usize] = Some(individual.clone());
            }
        }
        Ok(())
    }
}

impl<G> Engine<G> for Recorder<'_, '_, G> {
    fn evaluate(&mut self, genomes: Vec<(usize, Arc<G>)>) -> Result<Vec<Individual<G>>, Halt> {
        let mut individuals = Vec::with_capacity(genomes.len());
        while individuals.len() < genomes.len() {
            if let Some(reason) = self.ledger.stop_reason() {
                return Err(reason.into());
            }
            let limit = self.ledger.budget.evaluations.unwrap_or(u64::MAX);
            let room = (limit - self.ledger.evaluations).min(BATCH as u64) as usize;
            let rest = &genomes[individuals.len()..];
            self.run_batch(&rest[..room.min(rest.len())], &mut individuals)?;
        }
        for individual in &mut individuals {
            self.ledger.score(individual);
        }
        Ok(individuals)
    }

    fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    fn ledger_mut(&mut self) -> &mut Ledger {
        &mut self.ledger
    }

    fn nearest(&self, goal: GoalId) -> Option<(&Individual<G>, f64)> {
        let individual = self.nearest.get(goal as usize)?.as_ref()?;
        Some((individual, self.records[goal as usize].0))
    }

    fn archived(&mut self, rng: &mut Rng) -> Option<Arc<G>> {
        if !self.ledger.uses_archive {
            return None;
        }
        self.keeper.draw(self.ledger.frontier.history(), rng)
    }
}

pub(crate) type Observer<'a, G> = Box<dyn FnMut(&Progress<'_, G>) + 'a>;
