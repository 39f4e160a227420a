use std::sync::Arc;

use rand::seq::IndexedRandom;
use suitesmith_core::{GoalId, Rng, Variation};

use crate::run::{Engine, Ledger};
use crate::{Halt, Individual, Preference};

/// A search algorithm. The [`Runner`](crate::Runner) owns the loop, the budget and the seed.
///
/// An algorithm must draw on no randomness but [`Search::rng`].
pub trait Algorithm<V: Variation> {
    /// Checks the settings, forgets any earlier run and makes the first population.
    fn start(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        let _ = search;
        Ok(())
    }

    /// Runs one generation or iteration.
    fn step(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt>;

    /// The present population, if the algorithm keeps one.
    fn population(&self) -> &[Individual<V::Genome>] {
        &[]
    }

    /// Offers an individual that was improved outside the algorithm, by local search.
    fn adopt(&mut self, individual: Individual<V::Genome>) {
        let _ = individual;
    }
}

impl<V: Variation, A: Algorithm<V> + ?Sized> Algorithm<V> for Box<A> {
    fn start(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        (**self).start(search)
    }

    fn step(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        (**self).step(search)
    }

    fn population(&self) -> &[Individual<V::Genome>] {
        (**self).population()
    }

    fn adopt(&mut self, individual: Individual<V::Genome>) {
        (**self).adopt(individual);
    }
}

/// How often a mutation that changed nothing is tried again.
const ATTEMPTS: usize = 4;

/// An algorithm's view of the run in progress.
pub struct Search<'a, V: Variation> {
    pub(crate) variation: &'a V,
    pub(crate) rng: &'a mut Rng,
    pub(crate) engine: &'a mut dyn Engine<V::Genome>,
}

impl<'a, V: Variation> Search<'a, V> {
    /// The ways to make and vary genomes.
    pub fn variation(&self) -> &'a V {
        self.variation
    }

    /// The run's seeded generator.
    pub fn rng(&mut self) -> &mut Rng {
        self.rng
    }

    /// Evaluates a batch, and returns its individuals in order. Large batches are cheaper.
    ///
    /// If the budget ends within the batch, the part that fits is evaluated and archived, and the
    /// run halts.
    pub fn evaluate(
        &mut self,
        genomes: Vec<V::Genome>,
    ) -> Result<Vec<Individual<V::Genome>>, Halt> {
        let sized = |genome| (self.variation.size(&genome), Arc::new(genome));
        self.engine
            .evaluate(genomes.into_iter().map(sized).collect())
    }

    /// Draws and evaluates `count` new genomes.
    pub fn populate(&mut self, count: usize) -> Result<Vec<Individual<V::Genome>>, Halt> {
        let genomes = (0..count).map(|_| self.random()).collect();
        self.evaluate(genomes)
    }

    /// Draws a new genome. The runner's [founders](crate::Runner::founders) come first.
    pub fn random(&mut self) -> V::Genome {
        let founder = self.engine.founder();
        founder.unwrap_or_else(|| self.variation.random(self.rng))
    }

    /// A mutated copy of `parent`. A mutation that changes nothing is tried a few more times.
    pub fn mutant(&mut self, parent: &V::Genome) -> V::Genome {
        let mut child = parent.clone();
        for _ in 0..ATTEMPTS {
            self.variation.mutate(&mut child, self.rng);
            if child != *parent {
                break;
            }
        }
        child
    }

    /// Brings fitness up to date with the goals archived since. It costs no evaluation.
    pub fn rescore<'b>(&self, individuals: impl IntoIterator<Item = &'b mut Individual<V::Genome>>)
    where
        V::Genome: 'b,
    {
        for individual in individuals {
            self.ledger().rescore(individual);
        }
    }

    /// The number of goals, which is 1 for a scalar objective.
    pub fn goals(&self) -> usize {
        self.ledger().frontier.count()
    }

    /// The number of goals covered so far.
    pub fn covered(&self) -> usize {
        self.ledger().frontier.covered()
    }

    /// Whether some genome has covered `goal`.
    pub fn is_covered(&self, goal: GoalId) -> bool {
        self.ledger().frontier.is_covered(goal)
    }

    /// The uncovered goals that have no parents, or a covered one.
    pub fn active(&self) -> &[GoalId] {
        self.ledger().frontier.active()
    }

    /// Draws one of the active goals.
    pub fn random_goal(&mut self) -> Option<GoalId> {
        self.engine
            .ledger()
            .frontier
            .active()
            .choose(self.rng)
            .copied()
    }

    /// The individual that has come nearest to an uncovered goal, and its distance.
    ///
    /// Its summed fitness is out of date until it is rescored.
    pub fn nearest(&self, goal: GoalId) -> Option<(&Individual<V::Genome>, f64)> {
        self.engine.nearest(goal)
    }

    /// Draws an archived genome, favouring the rarely drawn and the recently archived.
    ///
    /// There is none if the archive is empty or switched off.
    pub fn archived(&mut self) -> Option<Arc<V::Genome>> {
        self.engine.archived(self.rng)
    }

    /// Sets which genome the archive keeps for a goal. Call it before the first evaluation.
    pub fn prefer(&mut self, preference: Preference) {
        self.engine.ledger_mut().preference = preference;
    }

    /// Lets the objective skip the goals that are not yet [active](Self::active). Call it before
    /// the first evaluation.
    pub fn skip_waiting(&mut self) {
        self.engine.ledger_mut().skips_waiting = true;
    }

    /// The evaluations made so far.
    pub fn evaluations(&self) -> u64 {
        self.ledger().evaluations
    }

    /// The share of the budget spent, from 0 to 1.
    ///
    /// The clock counts only if neither evaluations nor steps are limited.
    pub fn spent(&self) -> f64 {
        self.ledger().spent()
    }

    pub(crate) fn ledger(&self) -> &Ledger {
        self.engine.ledger()
    }
}
