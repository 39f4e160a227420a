use std::collections::VecDeque;
use std::sync::Arc;

use suitesmith_core::{Evaluation, GoalId, Goals, Rng, Version};

use super::checkpoint::Entry;
use super::keeper::Keeper;
use super::{Checkpoint, Ledger, Milestone, Outcome, Progress};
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
    /// Takes the next of the genomes that the user gave to start from.
    fn founder(&mut self) -> Option<G>;
}

/// Sends genomes to the objective, and records all that comes back.
pub(crate) struct Recorder<'a, G> {
    goals: &'a mut dyn Goals<G>,
    observer: Observer<'a, G>,
    pub founders: VecDeque<G>,
    /// The log of a resumable run. It is replayed while it is ahead of the ledger.
    checkpoint: Option<Checkpoint<G>>,
    /// What the goals were last told by [`Goals::skip_waiting`].
    skips_waiting: Option<bool>,
    ledger: Ledger,
    keeper: Keeper<G>,
    /// For each goal, the least distance so far and the weight of the individual that has it.
    records: Vec<(f64, f64)>,
    nearest: Vec<Option<Individual<G>>>,
    timeline: Vec<Milestone>,
}

impl<'a, G> Recorder<'a, G> {
    pub fn new(
        goals: &'a mut dyn Goals<G>,
        observer: Observer<'a, G>,
        checkpoint: Option<Checkpoint<G>>,
        ledger: Ledger,
    ) -> Self {
        let count = ledger.frontier.count();
        Self {
            goals,
            observer,
            founders: VecDeque::new(),
            checkpoint,
            skips_waiting: None,
            ledger,
            keeper: Keeper::new(count),
            records: vec![(f64::INFINITY, f64::INFINITY); count],
            nearest: vec![None; count],
            timeline: Vec::new(),
        }
    }

    pub fn progress(&self) -> Progress<'_, G> {
        Progress {
            ledger: &self.ledger,
            archive: &self.keeper.archive,
        }
    }

    pub fn checkpoint(&self) -> Option<&Checkpoint<G>> {
        self.checkpoint.as_ref()
    }

    pub fn is_replaying(&self) -> bool {
        !self.unreplayed().is_empty()
    }

    fn unreplayed(&self) -> &[Entry<G>] {
        let entries = self.checkpoint.as_ref().map_or(&[][..], |it| &it.entries);
        let done = self.ledger.evaluations as usize;
        entries.get(done..).unwrap_or_default()
    }

    pub fn finish(mut self, stop: StopReason) -> Outcome<G> {
        self.goals.skip_waiting(false);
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
            elapsed: self.ledger.elapsed(),
            stop,
            timeline: self.timeline,
            best,
        }
    }
}

impl<G: PartialEq> Recorder<'_, G> {
    fn run_batch(
        &mut self,
        batch: &[(usize, Arc<G>)],
        individuals: &mut Vec<Individual<G>>,
    ) -> Result<(), Error> {
        // Goals learn of a replayed coverage only by its retirement.
        let skips = self.ledger.skips_waiting && self.ledger.retires();
        if self.skips_waiting.replace(skips) != Some(skips) {
            self.goals.skip_waiting(skips);
        }
        let is_replay = self.is_replaying();
        let evaluations = match is_replay {
            true => self.replay(batch)?,
            false => self.ask(batch)?,
        };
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
        if !is_replay {
            (self.observer)(&Progress {
                ledger: &self.ledger,
                archive: &self.keeper.archive,
            });
        }
        Ok(())
    }

    /// Has the objective evaluate a batch.
    fn ask(&mut self, batch: &[(usize, Arc<G>)]) -> Result<Vec<Evaluation>, Error> {
        let genomes: Vec<&G> = batch.iter().map(|(_, genome)| &**genome).collect();
        let evaluations = self.goals.evaluate(&genomes)?;
        if evaluations.len() != genomes.len() {
            return Err(Error::Mismatch {
                genomes: genomes.len(),
                evaluations: evaluations.len(),
            });
        }
        let elapsed = self.ledger.elapsed();
        self.ledger.end_batch(elapsed);
        if let Some(checkpoint) = &mut self.checkpoint {
            let entry = |((_, genome), evaluation): (&(_, Arc<G>), &Evaluation)| Entry {
                genome: Arc::clone(genome),
                evaluation: evaluation.clone(),
                elapsed,
            };
            let entries = batch.iter().zip(&evaluations).map(entry);
            checkpoint.entries.extend(entries);
        }
        Ok(evaluations)
    }

    /// Takes from the checkpoint the evaluations of a batch, or of as much as it holds.
    fn replay(&mut self, batch: &[(usize, Arc<G>)]) -> Result<Vec<Evaluation>, Error> {
        let mut evaluations = Vec::new();
        let mut elapsed = self.ledger.elapsed();
        for ((_, genome), entry) in batch.iter().zip(self.unreplayed()) {
            if *genome != entry.genome {
                let evaluations = self.ledger.evaluations + evaluations.len() as u64;
                return Err(Error::Diverged { evaluations });
            }
            evaluations.push(entry.evaluation.clone());
            elapsed = entry.elapsed;
        }
        self.ledger.end_batch(elapsed);
        Ok(evaluations)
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
                elapsed: ledger.elapsed(),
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

impl<G: PartialEq> Engine<G> for Recorder<'_, G> {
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

    fn founder(&mut self) -> Option<G> {
        self.founders.pop_front()
    }
}

pub(crate) type Observer<'a, G> = Box<dyn FnMut(&Progress<'_, G>) + 'a>;
