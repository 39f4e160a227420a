use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use suitesmith_core::{Evaluation, GoalId, Rng, Suite, Variation};

use crate::run::{Engine, Ledger};
use crate::{Halt, Individual};

/// Below this many results, none is thrown away.
const FEW: usize = 256;

/// Evaluates suites by running those of their tests that have not been run.
pub(super) struct SuiteEngine<'a, G> {
    pub tests: &'a mut dyn Engine<G>,
    pub variation: &'a dyn Variation<Genome = G>,
    pub results: &'a mut Results<G>,
}

impl<G: Clone + PartialEq> Engine<Suite<G>> for SuiteEngine<'_, G> {
    fn evaluate(
        &mut self,
        suites: Vec<(usize, Arc<Suite<G>>)>,
    ) -> Result<Vec<Individual<Suite<G>>>, Halt> {
        self.results.forget_unused();
        let mut asked = HashSet::new();
        let tests = suites.iter().flat_map(|(_, suite)| &suite.tests);
        let new = tests.filter(|test| !self.results.contains(test) && asked.insert(address(test)));
        let new = new.map(|test| (self.variation.size(test), Arc::clone(test)));
        for test in self.tests.evaluate(new.collect())? {
            self.results.insert(&test);
        }
        let ledger = self.tests.ledger();
        let score = |(size, suite): (usize, Arc<Suite<G>>)| {
            let evaluation = self.results.merge(&suite, ledger);
            let mut individual = Individual::unscored(suite, size, evaluation);
            ledger.score(&mut individual);
            individual
        };
        Ok(suites.into_iter().map(score).collect())
    }

    fn ledger(&self) -> &Ledger {
        self.tests.ledger()
    }

    fn ledger_mut(&mut self) -> &mut Ledger {
        self.tests.ledger_mut()
    }

    fn nearest(&self, _: GoalId) -> Option<(&Individual<Suite<G>>, f64)> {
        None
    }

    fn archived(&mut self, rng: &mut Rng) -> Option<Arc<Suite<G>>> {
        Some(Arc::new(vec![self.tests.archived(rng)?].into()))
    }

    fn founder(&mut self) -> Option<Suite<G>> {
        Some(vec![Arc::new(self.tests.founder()?)].into())
    }
}

/// What the tests in living suites did.
#[derive(Debug)]
pub(super) struct Results<G> {
    by_address: HashMap<usize, Ran<G>>,
    /// The number of results at which the unused are next thrown away.
    limit: usize,
    /// For each goal, the least distance in the suite being merged.
    least: Vec<f64>,
}

#[derive(Debug)]
struct Ran<G> {
    /// Holding the test keeps its address from being used again.
    test: Arc<G>,
    /// With 0 for a covered goal.
    distances: Vec<(GoalId, f64)>,
    /// How many goals had been retired when they were last dropped from `distances`.
    retired: usize,
    size: usize,
    fitness: f64,
}

fn address<G>(test: &Arc<G>) -> usize {
    Arc::as_ptr(test).addr()
}

impl<G> Results<G> {
    pub fn new(goals: usize) -> Self {
        Self {
            by_address: HashMap::new(),
            limit: FEW,
            least: vec![f64::INFINITY; goals],
        }
    }

    pub fn insert(&mut self, test: &Individual<G>) {
        let covered = test.evaluation.covered.iter().map(|&goal| (goal, 0.0));
        let ran = Ran {
            test: Arc::clone(&test.genome),
            distances: covered
                .chain(test.evaluation.missed.iter().copied())
                .collect(),
            retired: 0,
            size: test.size,
            fitness: test.fitness,
        };
        self.by_address.insert(address(&test.genome), ran);
    }

    pub fn individual(&self, test: &Arc<G>) -> Option<Individual<G>> {
        let ran = self.by_address.get(&address(test))?;
        let evaluation = Evaluation::from_distances(ran.distances.iter().copied());
        let mut individual = Individual::unscored(Arc::clone(test), ran.size, evaluation);
        individual.fitness = ran.fitness;
        Some(individual)
    }

    fn contains(&self, test: &Arc<G>) -> bool {
        self.by_address.contains_key(&address(test))
    }

    fn forget_unused(&mut self) {
        if self.by_address.len() >= self.limit {
            self.by_address
                .retain(|_, ran| Arc::strong_count(&ran.test) > 1);
            self.limit = FEW.max(2 * self.by_address.len());
        }
    }

    /// How near the suite comes to each goal that is not retired.
    fn merge(&mut self, suite: &Suite<G>, ledger: &Ledger) -> Evaluation {
        let mut approached = Vec::new();
        for test in &suite.tests {
            let ran = self.by_address.get_mut(&address(test));
            let ran = ran.expect("a suite's tests are run before it is merged");
            if ran.retired != ledger.retired() {
                ran.distances.retain(|&(goal, _)| !ledger.is_retired(goal));
                ran.retired = ledger.retired();
            }
            for &(goal, distance) in &ran.distances {
                let least = &mut self.least[goal as usize];
                if distance < *least {
                    if least.is_infinite() {
                        approached.push(goal);
                    }
                    *least = distance;
                }
            }
        }
        let take = |goal| {
            (
                goal,
                std::mem::replace(&mut self.least[goal as usize], f64::INFINITY),
            )
        };
        Evaluation::from_distances(approached.into_iter().map(take))
    }
}
