//! Evolving suites against goals that judge single tests.

mod engine;

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};
use suitesmith_core::{Rng, Suite, Suites, Variation};

use self::engine::{Results, SuiteEngine};
use crate::{Algorithm, Halt, Individual, Search};

/// The probability that a suite's new test comes from the archive.
const FROM_ARCHIVE: f64 = 0.2;
/// The archived tests that are drawn ahead for one step.
const AT_HAND: usize = 64;

/// Whole-suite generation: runs an algorithm over suites of the search's genomes.
///
/// A suite is as near to each goal as its nearest test, and its fitness sums the goals that are not
/// yet archived. Only new and changed tests are run, and each counts as one evaluation.
///
/// ```
/// use suitesmith_core::{BitStrings, Evaluation};
/// use suitesmith_search::algorithms::{Msga, WholeSuite};
/// use suitesmith_search::{Budget, Distances, Runner};
///
/// // No one string has both 2 and 30 ones, so it takes a suite to cover both goals.
/// let mut goals = Distances::new(2, |bits: &Vec<bool>| {
///     let ones = bits.iter().filter(|bit| **bit).count() as f64;
///     Evaluation::from_distances([(0, (ones - 2.0).abs()), (1, (ones - 30.0).abs())])
/// });
/// let mut algorithm = WholeSuite::new(Msga::default());
/// let mut runner = Runner::new(Budget::evaluations(50_000));
/// let outcome = runner.run(&mut algorithm, &BitStrings::new(32), &mut goals)?;
/// assert_eq!(outcome.archive.len(), 2);
/// # Ok::<(), suitesmith_search::Error>(())
/// ```
#[derive(Debug, Serialize, Deserialize)]
#[serde(
    transparent,
    bound(serialize = "A: Serialize", deserialize = "A: Deserialize<'de>")
)]
pub struct WholeSuite<G, A> {
    algorithm: A,
    #[serde(skip)]
    state: State<G>,
}

#[derive(Debug)]
struct State<G> {
    results: Results<G>,
    archived: RefCell<VecDeque<Arc<G>>>,
    /// Tests from local search, which join the best suite.
    adopted: Vec<Arc<G>>,
    /// The tests of the present suites, once somebody has asked for them.
    tests: OnceCell<Vec<Individual<G>>>,
}

impl<G> Default for State<G> {
    fn default() -> Self {
        Self {
            results: Results::new(0),
            archived: RefCell::default(),
            adopted: Vec::new(),
            tests: OnceCell::new(),
        }
    }
}

impl<G, A> WholeSuite<G, A> {
    /// Runs `algorithm` over suites.
    pub fn new(algorithm: A) -> Self {
        let state = State::default();
        Self { algorithm, state }
    }

    /// The algorithm, whose population is one of suites.
    pub fn algorithm(&self) -> &A {
        &self.algorithm
    }

    fn over_suites<V: Variation<Genome = G>>(
        &mut self,
        search: &mut Search<'_, V>,
        act: impl FnOnce(&mut A, &mut Search<'_, Suites<SuiteTests<'_, G>>>) -> Result<(), Halt>,
    ) -> Result<(), Halt>
    where
        G: Clone + PartialEq,
    {
        self.state.tests.take();
        let archived = self.state.archived.get_mut();
        let missing = AT_HAND - archived.len();
        archived.extend((0..missing).map_while(|_| search.archived()));
        let tests = SuiteTests {
            variation: search.variation,
            archived: &self.state.archived,
        };
        let mut search = Search {
            variation: &Suites::new(tests),
            rng: search.rng,
            engine: &mut SuiteEngine {
                tests: search.engine,
                variation: search.variation,
                results: &mut self.state.results,
            },
        };
        act(&mut self.algorithm, &mut search)
    }
}

impl<V: Variation, A> Algorithm<V> for WholeSuite<V::Genome, A>
where
    A: for<'a> Algorithm<Suites<SuiteTests<'a, V::Genome>>>,
{
    fn start(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        self.state = State::default();
        self.state.results = Results::new(search.goals());
        self.over_suites(search, |algorithm, search| algorithm.start(search))
    }

    fn step(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        let adopted = std::mem::take(&mut self.state.adopted);
        self.over_suites(search, |algorithm, search| {
            if !adopted.is_empty()
                && let Some(best) = algorithm.population().iter().min_by(|a, b| a.compare(b))
            {
                let tests = best.genome().tests.iter().cloned().chain(adopted);
                let mut tests: Vec<_> = tests.collect();
                tests.drain(..tests.len().saturating_sub(Suites::<V>::CAPACITY));
                for suite in search.evaluate(vec![Suite::from(tests)])? {
                    algorithm.adopt(suite);
                }
            }
            algorithm.step(search)
        })
    }

    /// The tests of all the suites. Their evaluations may leave out the goals that are archived.
    fn population(&self) -> &[Individual<V::Genome>] {
        self.state.tests.get_or_init(|| {
            let suites = self.algorithm.population().iter();
            let tests = suites.flat_map(|suite| &suite.genome().tests);
            let results = &self.state.results;
            tests.filter_map(|it| results.individual(it)).collect()
        })
    }

    fn adopt(&mut self, individual: Individual<V::Genome>) {
        self.state.results.insert(&individual);
        self.state.adopted.push(individual.genome);
    }
}

/// The tests that [`WholeSuite`] builds suites from: the search's own, except that one new test in
/// five is an archived one, mutated up to twice.
pub struct SuiteTests<'a, G> {
    variation: &'a dyn Variation<Genome = G>,
    archived: &'a RefCell<VecDeque<Arc<G>>>,
}

impl<G: Clone + PartialEq> Variation for SuiteTests<'_, G> {
    type Genome = G;

    fn random(&self, rng: &mut Rng) -> G {
        if rng.random_bool(FROM_ARCHIVE)
            && let Some(test) = self.archived.borrow_mut().pop_front()
        {
            let mut test = G::clone(&test);
            (0..rng.random_range(0..=2)).for_each(|_| self.mutate(&mut test, rng));
            return test;
        }
        self.variation.random(rng)
    }

    fn mutate(&self, test: &mut G, rng: &mut Rng) {
        self.variation.mutate(test, rng);
    }

    fn crossover(&self, first: &G, second: &G, rng: &mut Rng) -> (G, G) {
        self.variation.crossover(first, second, rng)
    }

    fn size(&self, test: &G) -> usize {
        self.variation.size(test)
    }
}
