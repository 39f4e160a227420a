use std::collections::HashSet;
use std::sync::Arc;

use suitesmith_core::{GoalId, Variation};

use super::MosaSettings;
use super::champions::Champions;
use super::sorting::{Table, performance};
use crate::{Halt, Individual, Search};

/// The goals that count as objectives.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Targets {
    Uncovered,
    Active,
}

/// What orders the individuals of one front.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Heuristic {
    #[default]
    Performance,
    Diversity,
}

/// The population of a MOSA, best first.
#[derive(Debug, Clone)]
pub(super) struct Population<G> {
    pub members: Vec<Individual<G>>,
    /// Individuals from local search, which join the next generation.
    pub adopted: Vec<Individual<G>>,
    champions: Champions<G>,
    table: Table,
    generation: u64,
    covered: usize,
    /// The generation of the last new coverage or refresh.
    quiet_since: u64,
    /// The refreshes since the last new coverage.
    refreshes: u64,
}

impl<G> Default for Population<G> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<G> Population<G> {
    pub fn new(goals: usize) -> Self {
        Self {
            members: Vec::new(),
            adopted: Vec::new(),
            champions: Champions::new(goals),
            table: Table::new(goals),
            generation: 0,
            covered: 0,
            quiet_since: 0,
            refreshes: 0,
        }
    }

    /// The next generation: bred, or random at the start and after a stall.
    pub fn offspring<V: Variation<Genome = G>>(
        &mut self,
        settings: &MosaSettings,
        search: &mut Search<'_, V>,
    ) -> Result<Vec<Individual<G>>, Halt> {
        // Each fruitless refresh waits longer, so that slow progress gets its time.
        let patience = settings.patience.unwrap_or(u64::MAX);
        if self.generation - self.quiet_since >= patience.saturating_mul(self.refreshes + 1) {
            self.champions.forget_stale(self.generation - patience);
            self.members.clear();
            self.quiet_since = self.generation;
            self.refreshes += 1;
        }
        if self.members.is_empty() {
            return search.populate(settings.population);
        }
        let children = settings.breed(&self.members, search);
        search.evaluate(children)
    }

    /// Chooses survivors by the preference criterion and then by dominance, and says whether
    /// any target was covered or came nearer.
    pub fn survive<V: Variation<Genome = G>>(
        &mut self,
        mut offspring: Vec<Individual<G>>,
        size: usize,
        targets: Targets,
        heuristic: Heuristic,
        search: &mut Search<'_, V>,
    ) -> bool {
        let ledger = search.engine.ledger();
        let frontier = &ledger.frontier;
        let is_target = |goal| match targets {
            Targets::Uncovered => !frontier.is_covered(goal),
            Targets::Active => frontier.is_active(goal),
        };
        self.generation += 1;
        offspring.append(&mut self.adopted);
        let mut improved = false;
        for child in &offspring {
            let (preference, now) = (ledger.preference, self.generation);
            improved |= self
                .champions
                .challenge(child, preference, now, is_target, search.rng);
        }
        for &goal in &frontier.history()[self.covered..] {
            self.champions.forget(goal);
            self.quiet_since = self.generation;
            self.refreshes = 0;
            improved = true;
        }
        self.covered = frontier.covered();

        let goals = 0..frontier.count() as GoalId;
        let mut survivors = match targets {
            Targets::Uncovered => self.champions.front(goals.filter(|&goal| is_target(goal))),
            Targets::Active => self.champions.front(frontier.active().iter().copied()),
        };
        if heuristic == Heuristic::Performance {
            survivors = by_score(performance(&survivors), survivors);
        }
        if survivors.len() < size {
            // Children come first, so that among equals the population drifts.
            offspring.append(&mut self.members);
            let chosen: HashSet<_> = survivors
                .iter()
                .map(|one| Arc::as_ptr(&one.genome))
                .collect();
            offspring.retain(|one| !chosen.contains(&Arc::as_ptr(&one.genome)));
            let rows = offspring.iter().map(|one| &one.evaluation.missed[..]);
            self.table.fill(rows, is_target);
            for rows in self.table.fronts(size - survivors.len()) {
                let front: Vec<_> = rows.iter().map(|&row| offspring[row].clone()).collect();
                let scores = match heuristic {
                    Heuristic::Performance => performance(&front),
                    Heuristic::Diversity => self.table.diversity(&rows),
                };
                survivors.extend(by_score(scores, front));
            }
            survivors.truncate(size);
        }
        self.members = survivors;
        improved
    }
}

/// Highest first.
fn by_score<T>(scores: Vec<f64>, front: Vec<T>) -> Vec<T> {
    let mut scored: Vec<_> = scores.into_iter().zip(front).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, one)| one).collect()
}
