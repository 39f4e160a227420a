use std::time::Instant;

use suitesmith_core::{Evaluation, ExecutionError, Goals, Objective, Variation, stream};

use crate::run::{Budget, Cancellation, Frontier, Ledger, Observer, Outcome, Progress, Recorder};
use crate::{Algorithm, Error, Halt, Preference, Search, StopReason};

/// A run is exhausted after this many steps in a row that evaluate nothing.
const IDLE_STEPS: u32 = 1000;

/// Runs any algorithm on any objective, within a budget.
pub struct Runner<'a, G> {
    budget: Budget,
    seed: u64,
    stream: u64,
    cancellation: Cancellation,
    observers: Vec<Observer<'a, G>>,
}

impl<'a, G> Runner<'a, G> {
    /// A runner with seed 0 and no observers.
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            seed: 0,
            stream: 0,
            cancellation: Cancellation::new(),
            observers: Vec::new(),
        }
    }

    setters! {
        /// The seed of every random choice.
        seed: u64,
        /// Which of the seed's independent streams to use, for repeated runs. The default is 0.
        stream: u64,
        /// A token that ends the run early.
        cancellation: Cancellation,
    }

    /// Adds an observer, which is called after each batch of evaluations.
    #[must_use]
    pub fn observer(mut self, observer: impl FnMut(&Progress<'_, G>) + 'a) -> Self {
        self.observers.push(Box::new(observer));
        self
    }

    /// Searches for genomes that cover `goals`.
    pub fn run<V: Variation<Genome = G>>(
        &mut self,
        algorithm: &mut (impl Algorithm<V> + ?Sized),
        variation: &V,
        goals: &mut dyn Goals<G>,
    ) -> Result<Outcome<G>, Error> {
        self.budget.check()?;
        let ledger = Ledger {
            frontier: Frontier::new(goals)?,
            budget: self.budget,
            cancellation: self.cancellation.clone(),
            started: Instant::now(),
            evaluations: 0,
            steps: 0,
            uses_archive: true,
            preference: Preference::default(),
        };
        let mut recorder = Recorder::new(goals, &mut self.observers, ledger);
        let mut search = Search {
            variation,
            rng: &mut stream(self.seed, self.stream),
            engine: &mut recorder,
        };
        let stop = drive(algorithm, &mut search).or_else(|halt| halt.0)?;
        Ok(recorder.finish(stop))
    }

    /// Searches for the genome of least fitness. The objective counts as one goal, covered at 0.
    pub fn minimise<V: Variation<Genome = G>>(
        &mut self,
        algorithm: &mut (impl Algorithm<V> + ?Sized),
        variation: &V,
        objective: impl Objective<G>,
    ) -> Result<Outcome<G>, Error> {
        self.run(algorithm, variation, &mut OneGoal(objective))
    }
}

fn drive<V: Variation>(
    algorithm: &mut (impl Algorithm<V> + ?Sized),
    search: &mut Search<'_, V>,
) -> Result<StopReason, Halt> {
    algorithm.start(search)?;
    let mut idle = 0;
    while idle < IDLE_STEPS {
        let ledger = search.engine.ledger_mut();
        if let Some(reason) = ledger.stop_reason() {
            return Ok(reason);
        }
        if ledger.budget.steps == Some(ledger.steps) {
            return Ok(StopReason::Steps);
        }
        ledger.steps += 1;
        let before = ledger.evaluations;
        algorithm.step(search)?;
        idle = if search.evaluations() == before {
            idle + 1
        } else {
            0
        };
    }
    Ok(StopReason::Exhausted)
}

struct OneGoal<O>(O);

impl<G, O: Objective<G>> Goals<G> for OneGoal<O> {
    fn count(&self) -> usize {
        1
    }

    fn evaluate(&mut self, genomes: &[&G]) -> Result<Vec<Evaluation>, ExecutionError> {
        let evaluation = |fitness| Evaluation::from_distances([(0, fitness)]);
        Ok(self
            .0
            .fitness(genomes)?
            .into_iter()
            .map(evaluation)
            .collect())
    }
}
