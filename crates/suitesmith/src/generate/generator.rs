use std::time::{Duration, Instant};

use suitesmith_core::sequence::{Sequences, Test};
use suitesmith_core::{Constant, Criterion, stream};
use suitesmith_fitness::diagnosis::Guide;
use suitesmith_fitness::{Coverage, CriterionKind, Program, Tally, criteria};
use suitesmith_project::{Aims, Channels, Draft, Skipped, Subject, Suite, Workers};
use suitesmith_search::{Algorithm, Budget, Cancellation, Outcome, Recipe, Runner};

use super::diagnosis::ByRanks;
use super::gathering::Gathering;
use super::{Effort, Error, Event};
use crate::solve::{Assisted, Symbolic};

/// The share of the effort that goes, by default, to killing the mutants that are left.
const HUNTING: f64 = 0.4;

type Factory<'a> = Box<dyn Fn() -> Box<dyn Criterion> + 'a>;

/// One search on a built package, with any algorithm and criteria.
///
/// ```no_run
/// use suitesmith::generate::{Effort, Generator};
/// use suitesmith::project::{Package, Scope, Selection, Subject};
/// use suitesmith::search::algorithms::Mio;
///
/// let subject = Subject::build(&Package::open(&Selection::default())?, &Scope::default())?;
/// let generator = Generator::new(&subject).effort(Effort::Evaluations(50_000));
/// let mut generated = generator.algorithm(Box::new(Mio::default())).run()?;
/// generated.suite.verify()?;
/// println!("{}", generated.suite.source().text);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Generator<'a> {
    subject: &'a Subject,
    effort: Effort,
    seed: u64,
    algorithm: Box<dyn Algorithm<Sequences> + 'a>,
    symbolic: Option<&'a Symbolic<'a>>,
    kinds: Vec<CriterionKind>,
    own: Vec<Factory<'a>>,
    diagnosis: Option<Guide>,
    seeding: bool,
    hunting: f64,
    examples: Vec<Constant>,
    aims: Aims,
    cancellation: Cancellation,
}

/// What a [`Generator`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Generated<'a> {
    /// The minimised tests, not yet [verified](Suite::verify).
    pub suite: Suite<'a>,
    /// The result of the algorithm, which does not include the hunt for mutants.
    pub outcome: Outcome<Test>,
    /// The tests run by the algorithm and the hunt together.
    pub evaluations: u64,
    /// The time that those two took.
    pub search_time: Duration,
    /// The public items that no test could call.
    pub skipped: Vec<Skipped>,
    subject: &'a Subject,
}

impl<'a> Generated<'a> {
    /// What the suite covers as it stands.
    pub fn tally(&self) -> Tally<'a> {
        let mut tally = Tally::new(self.subject.table());
        self.suite.cases().for_each(|(_, trace)| tally.add(trace));
        tally
    }
}

impl<'a> Generator<'a> {
    /// The default algorithm and criteria, for a minute, from seed 0.
    pub fn new(subject: &'a Subject) -> Self {
        Self {
            subject,
            effort: Effort::default(),
            seed: 0,
            algorithm: Recipe::default().build(),
            symbolic: None,
            kinds: Vec::new(),
            own: Vec::new(),
            diagnosis: None,
            seeding: true,
            hunting: HUNTING,
            examples: Vec::new(),
            aims: Aims::default(),
            cancellation: Cancellation::new(),
        }
    }

    /// How long to search.
    pub fn effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// The seed of every random choice.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The algorithm.
    pub fn algorithm(self, algorithm: Box<dyn Algorithm<Sequences> + 'a>) -> Self {
        Self { algorithm, ..self }
    }

    /// Lets the algorithm hand its stalled goals to a solver.
    pub fn solver(self, symbolic: &'a Symbolic<'a>) -> Self {
        Self {
            symbolic: Some(symbolic),
            ..self
        }
    }

    /// The criteria to search for. The suite keeps every goal of theirs that was covered.
    ///
    /// With none, the search has the eight whole-suite criteria and hit counts, but of those the
    /// suite keeps only method and exception coverage. It always keeps statements, branches and killed mutants.
    pub fn criteria(self, kinds: &[CriterionKind]) -> Self {
        Self {
            kinds: kinds.to_vec(),
            ..self
        }
    }

    /// Adds a criterion of your own, which is made once for the search and once for minimising.
    /// Every channel of the traces is then on.
    pub fn criterion(mut self, make: impl Fn() -> Box<dyn Criterion> + 'a) -> Self {
        self.own.push(Box::new(make));
        self
    }

    /// Adds tests that tell statements apart to the suite that the search gives anyway. `guide`
    /// makes a shortlist of them, and those that best locate the mutants are picked.
    pub fn diagnosis(self, guide: Guide) -> Self {
        Self {
            diagnosis: Some(guide),
            ..self
        }
    }

    /// Whether constants from the source and values seen at run time become inputs, as by default.
    pub fn seeding(self, seeding: bool) -> Self {
        Self { seeding, ..self }
    }

    /// The share of the effort, from 0 to 1, that is kept for killing the mutants that the
    /// algorithm's tests leave. The default is 0.4. With 0 the algorithm alone finds the tests.
    pub fn hunting(self, share: f64) -> Self {
        Self {
            hunting: if share > 0.0 { share.min(1.0) } else { 0.0 },
            ..self
        }
    }

    /// Values that are likely to be good inputs.
    pub fn examples(self, examples: Vec<Constant>) -> Self {
        Self { examples, ..self }
    }

    /// What the suite is for, and what other tests have done already.
    pub fn aims(self, aims: Aims) -> Self {
        Self { aims, ..self }
    }

    /// A token that ends the search early. The suite is then the best so far.
    pub fn cancellation(self, cancellation: Cancellation) -> Self {
        Self {
            cancellation,
            ..self
        }
    }

    /// Searches, minimises, and chooses assertions.
    pub fn run(self) -> Result<Generated<'a>, Error> {
        self.run_observed(&mut drop)
    }

    /// Like [`Self::run`], and tells `observer` how the work goes.
    pub fn run_observed(mut self, observer: &mut dyn FnMut(Event)) -> Result<Generated<'a>, Error> {
        let (subject, callables) = (self.subject, self.subject.callables());
        let program = Program::new(subject.table(), &callables);
        let (searched, kept) = match &self.kinds[..] {
            [] if self.own.is_empty() => (
                CriterionKind::WHOLE_SUITE,
                &[CriterionKind::Method, CriterionKind::Exception][..],
            ),
            kinds => (kinds, kinds),
        };
        let is_default = searched != kept;
        // Other tests' traces do not tell which functions they call directly.
        let kept = if is_default && self.aims.has_met_any() {
            &[]
        } else {
            kept
        };
        let build = |kinds| {
            CriterionKind::build_all(kinds, subject.table(), &callables)
                .into_iter()
                .chain(self.own.iter().map(|make| make()))
        };
        let mut guides: Vec<_> = build(searched).collect();
        if is_default {
            guides.push(Box::new(criteria::HitCounts::new(&program)));
        }
        let mut aims = std::mem::take(&mut self.aims);
        build(kept).for_each(|criterion| aims.add_criterion(criterion));
        let mut workers = Workers::new(
            subject,
            if self.own.is_empty() {
                channels(searched)
            } else {
                Channels::ALL
            },
            self.seeding,
        );
        workers.add_examples(&self.examples);

        let splits = self
            .diagnosis
            .map(|_| CriterionKind::Diagnosis.build(&program));
        let mut coverage = Coverage::new(Gathering::new(workers, splits), guides);
        if let Some(symbolic) = self.symbolic {
            let branches = coverage
                .range(CriterionKind::Branch.name())
                .map(|goals| (goals, criteria::Branch::new(&program)));
            self.algorithm = Box::new(Assisted::new(
                self.algorithm,
                symbolic,
                self.effort,
                branches,
            ));
        }
        let outcome = self.search(&mut coverage, observer)?;
        let (mut workers, gathered) = coverage.into_executor().finish();
        let tests: Vec<&Test> = outcome
            .archive
            .genomes()
            .into_iter()
            .map(|(test, _)| test)
            .collect();
        let mut draft = Draft::new(&mut workers, &tests, aims)?;
        let (evaluations, search_time) = self.hunt(&mut draft, &outcome, observer)?;
        observer(Event::Minimising);
        let suite = match self.diagnosis {
            Some(guide) => {
                let picker = ByRanks::new(subject.table(), guide);
                draft.finish_for_diagnosis(&gathered, &picker, &mut stream(self.seed, 2))?
            }
            None => draft.finish()?,
        };
        Ok(Generated {
            suite,
            evaluations,
            search_time,
            skipped: workers.skipped(),
            outcome,
            subject,
        })
    }

    fn search(
        &mut self,
        coverage: &mut Coverage<Gathering<Workers<'_>>>,
        observer: &mut dyn FnMut(Event),
    ) -> Result<Outcome<Test>, Error> {
        let share = 1.0 - self.hunting;
        let budget = match self.effort {
            Effort::Time(time) => {
                let time = Duration::try_from_secs_f64(time.as_secs_f64() * share).unwrap_or(time);
                coverage
                    .executor_mut()
                    .executor
                    .set_deadline(Instant::now().checked_add(time));
                Budget::time(time)
            }
            Effort::Evaluations(count) => Budget::evaluations((count as f64 * share).ceil() as u64),
        };
        let mut runner = Runner::new(budget)
            .seed(self.seed)
            .cancellation(self.cancellation.clone())
            .observer(|progress| {
                observer(Event::Searching {
                    spent: progress.spent() * share,
                    covered: progress.covered(),
                    goals: progress.goals(),
                });
            });
        let sequences = coverage.executor().executor.sequences();
        Ok(runner.run(&mut *self.algorithm, &sequences, coverage)?)
    }

    /// Spends what is left of the effort. Gives the evaluations and the time spent in all.
    fn hunt(
        &mut self,
        draft: &mut Draft<'_, '_>,
        outcome: &Outcome<Test>,
        observer: &mut dyn FnMut(Event),
    ) -> Result<(u64, Duration), Error> {
        let (started, mut totals) = (Instant::now(), (outcome.evaluations, outcome.elapsed));
        if self.hunting > 0.0 {
            draft.hunt(&mut stream(self.seed, 1), |evaluations, survivors| {
                totals = (
                    outcome.evaluations + evaluations,
                    outcome.elapsed + started.elapsed(),
                );
                let spent = match self.effort {
                    Effort::Time(time) => totals.1.div_duration_f64(time),
                    Effort::Evaluations(count) => totals.0 as f64 / count as f64,
                };
                observer(Event::Hunting {
                    spent: spent.min(1.0),
                    survivors,
                });
                spent < 1.0 && !self.cancellation.is_cancelled()
            })?;
        }
        Ok(totals)
    }
}

pub(crate) fn channels(kinds: &[CriterionKind]) -> Channels {
    let wanted: suitesmith_fitness::Channels = kinds.iter().map(|kind| kind.channels()).collect();
    let each = [
        (wanted.distances, Channels::DISTANCES),
        (wanted.direct, Channels::DIRECT),
        (wanted.infections, Channels::INFECTIONS),
        (wanted.vectors, Channels::VECTORS),
    ];
    each.into_iter()
        .filter(|(is_wanted, _)| *is_wanted)
        .fold(Channels::COST, |all, (_, channel)| all | channel)
}
