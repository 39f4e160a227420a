use suitesmith_fitness::CriterionKind;
use suitesmith_search::{Budget, Recipe};

use super::Probes;

/// Searches for the inputs of one instrumented item.
///
/// The closure that a search takes calls the item, and must do the same for the same input. It
/// runs on a thread of the search's own, and probes on any other thread record nothing.
///
/// The first search wraps the process's panic hook, to keep the panics of its own calls quiet.
#[derive(Debug, Clone)]
pub struct Explorer {
    pub(super) probes: Probes,
    pub(super) budget: Budget,
    pub(super) seed: u64,
    pub(super) recipe: Recipe,
    pub(super) criteria: Vec<CriterionKind>,
    pub(super) fuel: u64,
}

impl Explorer {
    /// An explorer with the default settings, which give the same result on every run.
    pub fn new(probes: Probes) -> Self {
        Self {
            probes,
            budget: Budget::evaluations(20_000),
            seed: 0,
            recipe: Recipe::default(),
            criteria: vec![CriterionKind::Branch, CriterionKind::Line],
            fuel: 10_000,
        }
    }

    /// The most that a search may spend. The default is 20,000 evaluations.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// The seed of every random choice. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The algorithm.
    #[must_use]
    pub fn algorithm(self, recipe: Recipe) -> Self {
        Self { recipe, ..self }
    }

    /// The goals. The default is branch and line; MC/DC and diagnosis work too.
    #[must_use]
    pub fn criteria(self, criteria: impl IntoIterator<Item = CriterionKind>) -> Self {
        let criteria = criteria.into_iter().collect();
        Self { criteria, ..self }
    }

    /// How many probed functions and loop bodies one call may run before it is stopped. The
    /// default is 10,000.
    #[must_use]
    pub fn fuel(self, fuel: u64) -> Self {
        Self { fuel, ..self }
    }
}
