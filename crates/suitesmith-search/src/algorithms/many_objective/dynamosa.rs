use serde::{Deserialize, Serialize};
use suitesmith_core::Variation;

use super::MosaSettings;
use super::population::{Heuristic, Population, Targets};
use crate::{Algorithm, Halt, Individual, Search};

/// [`Mosa`](super::Mosa) with dynamic targets: a goal becomes an objective only when one of its
/// parents is covered. Until then its fitness is not computed.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct DynaMosa<G> {
    settings: MosaSettings,
    #[serde(skip)]
    population: Population<G>,
}

constructors!(DynaMosa, MosaSettings, population);

impl<V: Variation> Algorithm<V> for DynaMosa<V::Genome> {
    fn start(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        self.settings.check()?;
        self.population = Population::new(search.goals());
        search.skip_waiting();
        self.step(search)
    }

    fn step(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        let (population, size) = (&mut self.population, self.settings.population);
        let offspring = population.offspring(&self.settings, search)?;
        population.survive(
            offspring,
            size,
            Targets::Active,
            Heuristic::Diversity,
            search,
        );
        Ok(())
    }

    fn population(&self) -> &[Individual<V::Genome>] {
        &self.population.members
    }

    fn adopt(&mut self, individual: Individual<V::Genome>) {
        self.population.adopted.push(individual);
    }
}
