use rand::RngExt;
use serde::{Deserialize, Serialize};
use suitesmith_core::Variation;

use super::buckets::Buckets;
use crate::{Algorithm, Error, Halt, Individual, Search, settings};

/// The many independent objective algorithm.
///
/// Each uncovered goal keeps its own few nearest genomes. A step draws a fresh genome, or takes
/// one from the goal that has been tried least since it last came nearer, and mutates it some
/// times over. As the budget is spent, fresh genomes stop and each goal keeps only its best.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Mio<G> {
    settings: MioSettings,
    #[serde(skip)]
    buckets: Buckets<G>,
}

constructors!(Mio, MioSettings, buckets);

impl<V: Variation> Algorithm<V> for Mio<V::Genome> {
    fn start(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        self.settings.check()?;
        self.buckets = Buckets::new(search.goals(), self.settings.capacity);
        self.step(search)
    }

    fn step(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        let (settings, buckets) = (&self.settings, &mut self.buckets);
        let exploring = 1.0 - (search.spent() / settings.focus).min(1.0);
        buckets.capacity = 1 + ((settings.capacity - 1) as f64 * exploring).round() as usize;

        let wanted = |_: &usize| !search.rng().random_bool(settings.fresh * exploring);
        let wanted = (0..settings.batch).filter(wanted).count();
        let mut climbers: Vec<_> = (0..wanted)
            .map_while(|_| buckets.sample(search.rng()))
            .collect();
        let fresh = search.populate(settings.batch - climbers.len())?;
        buckets.update(&fresh, &search.ledger().frontier);

        for _ in 0..settings.mutations {
            climbers.retain(|(goal, ..)| !search.is_covered(*goal));
            let mutants = climbers.iter().map(|(.., one)| search.mutant(one.genome()));
            let mutants = mutants.collect();
            let mutants = search.evaluate(mutants)?;
            buckets.update(&mutants, &search.ledger().frontier);
            for ((goal, distance, climber), mutant) in climbers.iter_mut().zip(mutants) {
                let reached = mutant.evaluation.distance(*goal);
                if reached <= *distance {
                    *distance = reached;
                    *climber = mutant;
                }
            }
        }
        for (goal, distance, climber) in climbers {
            buckets.drift(goal, distance, climber);
        }
        Ok(())
    }

    fn adopt(&mut self, individual: Individual<V::Genome>) {
        self.buckets.offer(&individual);
    }
}

/// The settings of [`Mio`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MioSettings {
    capacity: usize,
    fresh: f64,
    mutations: usize,
    focus: f64,
    batch: usize,
}

impl Default for MioSettings {
    fn default() -> Self {
        Self {
            capacity: 10,
            fresh: 0.5,
            mutations: 10,
            focus: 0.5,
            batch: 64,
        }
    }
}

impl MioSettings {
    setters! {
        /// The genomes that each goal keeps at first. The default is 10.
        capacity: usize,
        /// The probability of a fresh genome at first. The default is 0.5.
        fresh: f64,
        /// How often a sampled genome is mutated. The default is 10.
        mutations: usize,
        /// The share of the budget by which `fresh` has fallen to 0 and `capacity` to 1. The
        /// default is 0.5.
        focus: f64,
        /// The iterations that run side by side, to share a batch. The default is 64.
        batch: usize,
    }

    fn check(&self) -> Result<(), Error> {
        settings::count("capacity", self.capacity, 1)?;
        settings::probability("fresh", self.fresh)?;
        settings::count("mutations", self.mutations, 1)?;
        settings::require(self.focus > 0.0, "focus", "above 0")?;
        settings::count("batch", self.batch, 1)
    }
}
