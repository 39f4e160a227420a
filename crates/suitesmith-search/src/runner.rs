use suitesmith_core::{Evaluation, ExecutionError, Goals, Objective, Variation, stream};

use crate::run::{Frontier, Ledger, Observer, Recorder};
use crate::{Algorithm, Budget, Cancellation, Checkpoint, Error, Outcome, Progress, Run};

/// Runs any algorithm on any objective, within a budget.
pub struct Runner<'a, G> {
    budget: Budget,
    seed: u64,
    stream: u64,
    cancellation: Cancellation,
    observers: Vec<Observer<'a, G>>,
    founders: Vec<G>,
    resumable: bool,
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
            founders: Vec::new(),
            resumable: false,
        }
    }

    setters! {
        /// The seed of every random choice.
        seed: u64,
        /// Which of the seed's independent streams to use, for repeated runs. The default is 0.
        stream: u64,
        /// A token that ends the run early.
        cancellation: Cancellation,
        /// Genomes to start from. They take the places of the first random ones, and any that are
        /// left over are evaluated and [adopted](Algorithm::adopt) before the first step.
        founders: Vec<G>,
        /// Whether a [`Run`] keeps a [`Checkpoint`], which grows with each evaluation. The default
        /// is false.
        resumable: bool,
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
        self.start(algorithm, variation, goals)?.finish()
    }

    /// Makes the first population, and leaves the steps to the caller.
    ///
    /// ```
    /// use suitesmith_core::{BitStrings, Evaluation};
    /// use suitesmith_search::{Budget, Distances, Runner, algorithms::StandardGa};
    ///
    /// let zeros = |bits: &Vec<bool>| bits.iter().filter(|bit| !**bit).count() as f64;
    /// let mut goals = Distances::new(1, |it: &_| Evaluation::from_distances([(0, zeros(it))]));
    /// let (bits, mut algorithm) = (BitStrings::new(40), StandardGa::default());
    /// let mut runner = Runner::new(Budget::evaluations(50_000)).resumable(true);
    ///
    /// let mut run = runner.start(&mut algorithm, &bits, &mut goals)?;
    /// run.step()?;
    /// assert_eq!(run.population().len(), 50);
    /// let saved = serde_json::to_string(&run.checkpoint())?;
    /// run.stop();
    ///
    /// let run = runner.resume(serde_json::from_str(&saved)?, &mut algorithm, &bits, &mut goals)?;
    /// assert_eq!(run.finish()?.archive.len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn start<'r, V: Variation<Genome = G>, A: Algorithm<V> + ?Sized>(
        &'r mut self,
        algorithm: &'r mut A,
        variation: &'r V,
        goals: &'r mut dyn Goals<G>,
    ) -> Result<Run<'r, V, A>, Error> {
        let checkpoint = self.resumable.then(|| Checkpoint::new(goals.count()));
        self.begin(checkpoint, algorithm, variation, goals)
    }

    /// Goes on from a checkpoint, just as if the search had not been interrupted.
    ///
    /// The runner, the algorithm, the variation and the goals must be set up as they were, and the
    /// budget counts what was spent before. The objective is asked about no genome again, so a
    /// variation that learns from executions cannot be resumed. A search that strays from the
    /// checkpoint is an [`Error::Diverged`].
    pub fn resume<'r, V: Variation<Genome = G>, A: Algorithm<V> + ?Sized>(
        &'r mut self,
        checkpoint: Checkpoint<G>,
        algorithm: &'r mut A,
        variation: &'r V,
        goals: &'r mut dyn Goals<G>,
    ) -> Result<Run<'r, V, A>, Error> {
        if checkpoint.goals() != goals.count() {
            return Err(Error::Diverged { evaluations: 0 });
        }
        self.begin(Some(checkpoint), algorithm, variation, goals)
    }

    fn begin<'r, V: Variation<Genome = G>, A: Algorithm<V> + ?Sized>(
        &'r mut self,
        checkpoint: Option<Checkpoint<G>>,
        algorithm: &'r mut A,
        variation: &'r V,
        goals: &'r mut dyn Goals<G>,
    ) -> Result<Run<'r, V, A>, Error> {
        self.budget.check()?;
        let cancellation = self.cancellation.clone();
        let ledger = Ledger::new(Frontier::new(goals)?, self.budget, cancellation);
        let observers = &mut self.observers;
        let observer = move |progress: &Progress<'_, G>| {
            for observer in observers.iter_mut() {
                observer(progress);
            }
        };
        let recorder = Recorder::new(goals, Box::new(observer), checkpoint, ledger);
        let rng = stream(self.seed, self.stream);
        Run::start(algorithm, variation, &self.founders, rng, recorder)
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
