use std::path::PathBuf;

use suitesmith_fitness::CriterionKind;
use suitesmith_search::{Budget, Recipe};

use super::description::Description;
use super::{Error, Probes};

/// Searches for the inputs of instrumented code.
///
/// The closure that a search takes calls that code, and must do the same for the same input. It
/// runs on a thread of the search's own, and probes on any other thread record nothing.
///
/// The first search wraps the process's panic hook, to keep the panics of its own calls quiet.
#[derive(Debug, Clone)]
pub struct Explorer {
    probes: Vec<Probes>,
    pub(super) budget: Budget,
    pub(super) seed: u64,
    pub(super) recipe: Recipe,
    pub(super) criteria: Vec<CriterionKind>,
    pub(super) fuel: u64,
    pub(super) regressions: Option<PathBuf>,
}

impl Explorer {
    /// An explorer with the default settings, which give the same result on every run.
    pub fn new(probes: Probes) -> Self {
        Self {
            probes: vec![probes],
            budget: Budget::evaluations(20_000),
            seed: 0,
            recipe: Recipe::default(),
            criteria: vec![CriterionKind::Branch, CriterionKind::Line],
            fuel: 10_000,
            regressions: None,
        }
    }

    /// Records another item too, so that calls into it are guided and counted.
    #[must_use]
    pub fn with(mut self, probes: Probes) -> Self {
        if !self.probes.iter().any(|known| known.is(probes)) {
            self.probes.push(probes);
        }
        self
    }

    /// The most that a search may spend. The default is 20,000 evaluations. Shrinking may
    /// spend as much again.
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

    /// A file that keeps the failing inputs of one property. They are tried before any others.
    #[must_use]
    pub fn regressions(self, path: impl Into<PathBuf>) -> Self {
        let regressions = Some(path.into());
        Self {
            regressions,
            ..self
        }
    }

    pub(super) fn describe(&self) -> Result<Description, Error> {
        let is_unfit = |kind: &&CriterionKind| kind.channels().calls || kind.channels().infections;
        if let Some(kind) = self.criteria.iter().find(is_unfit) {
            return Err(Error::Criterion(*kind));
        }
        let mut whole = Description::default();
        for probes in &self.probes {
            whole.append(probes.describe()?);
        }
        Ok(whole)
    }
}
