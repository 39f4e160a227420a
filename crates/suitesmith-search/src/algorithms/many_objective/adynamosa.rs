use serde::{Deserialize, Serialize};
use suitesmith_core::Variation;

use super::MosaSettings;
use super::population::{Heuristic, Population, Targets};
use crate::{Algorithm, Halt, Individual, Preference, Search};

/// Adaptive [`DynaMosa`](super::DynaMosa), which prefers genomes that are cheap to run.
///
/// Performance proxies break ties and choose what is archived. They also order each front, unless
/// that has stalled the search more than ordering by diversity has.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct ADynaMosa<G> {
    settings: MosaSettings,
    #[serde(skip)]
    population: Population<G>,
    #[serde(skip)]
    stagnation: Stagnation,
}

constructors!(ADynaMosa, MosaSettings, population, stagnation);

impl<V: Variation> Algorithm<V> for ADynaMosa<V::Genome> {
    fn start(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        self.settings.check()?;
        self.population = Population::new(search.goals());
        self.stagnation = Stagnation::default();
        search.prefer(Preference::Cheaper);
        search.skip_waiting();
        self.step(search)
    }

    fn step(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        let (population, size) = (&mut self.population, self.settings.population);
        let offspring = population.offspring(&self.settings, search)?;
        let heuristic = self.stagnation.heuristic;
        let improved = population.survive(offspring, size, Targets::Active, heuristic, search);
        self.stagnation.record(improved);
        Ok(())
    }

    fn population(&self) -> &[Individual<V::Genome>] {
        &self.population.members
    }

    fn adopt(&mut self, individual: Individual<V::Genome>) {
        self.population.adopted.push(individual);
    }
}

/// The heuristic in use, and how many generations each has gone without improvement.
#[derive(Debug, Clone, Default)]
struct Stagnation {
    heuristic: Heuristic,
    performance: u64,
    diversity: u64,
}

impl Stagnation {
    fn record(&mut self, improved: bool) {
        let counter = match self.heuristic {
            Heuristic::Performance => &mut self.performance,
            Heuristic::Diversity => &mut self.diversity,
        };
        if improved {
            *counter = 0;
            return;
        }
        *counter += 1;
        if self.performance > self.diversity + 1 {
            self.heuristic = Heuristic::Diversity;
        } else if self.performance <= self.diversity {
            self.heuristic = Heuristic::Performance;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Heuristic::{Diversity, Performance};
    use super::*;

    #[test]
    fn the_heuristic_that_has_stalled_less_takes_over() {
        let mut stagnation = Stagnation::default();
        let heuristics = [false, false, true, false, false, true].map(|improved| {
            stagnation.record(improved);
            stagnation.heuristic
        });
        let expected = [
            Performance,
            Diversity,
            Diversity,
            Diversity,
            Performance,
            Performance,
        ];
        assert_eq!(heuristics, expected);
    }
}
