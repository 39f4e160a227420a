//! The choices for one search.

use std::time::Duration;

use suitesmith_core::sequence::{Sequences, Test};
use suitesmith_core::{Constant, Criterion};
use suitesmith_fitness::diagnosis::Guide;
use suitesmith_fitness::{CriterionKind, Tally};
use suitesmith_project::{Aims, Obstacle, Skipped, Subject, Suite};
use suitesmith_search::{Algorithm, AlgorithmKind, Cancellation, Outcome, Recipe};

use super::goals::Goals;
use super::{Goal, Laws, Method, Settings};
use crate::effort::Effort;
use crate::solve::Symbolic;

/// The share of the effort that goes, by default, to killing the mutants that are left.
const HUNTING: f64 = 0.4;

/// One search on a built package, with any algorithm and criteria.
///
/// ```no_run
/// use suitesmith::generate::{Effort, Generator};
/// use suitesmith::project::{Package, Scope, PackageSelection, Subject};
/// use suitesmith::search::algorithms::Mio;
///
/// let subject = Subject::build(&Package::open(&PackageSelection::default())?, &Scope::default())?;
/// let generator = Generator::new(&subject).effort(Effort::Evaluations(50_000));
/// let mut generated = generator.algorithm(Box::new(Mio::default())).run()?;
/// generated.suite.verify()?;
/// println!("{}", generated.suite.source().text);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Generator<'a> {
    pub(super) subject: &'a Subject,
    pub(super) effort: Effort,
    pub(super) seed: u64,
    pub(super) algorithm: Box<dyn Algorithm<Sequences> + 'a>,
    pub(super) symbolic: Option<&'a Symbolic<'a>>,
    pub(super) goals: Goals<'a>,
    pub(super) diagnosis: Option<Guide>,
    pub(super) fuzzing: bool,
    pub(super) seeding: bool,
    pub(super) hunting: f64,
    pub(super) examples: Vec<Constant>,
    pub(super) corpus: Option<Vec<Test>>,
    pub(super) aims: Aims,
    pub(super) cancellation: Cancellation,
}

/// What a [`Generator`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Generated<'a> {
    /// The minimised tests, not yet [verified](Suite::verify).
    pub suite: Suite<'a>,
    /// The result of the algorithm, which includes neither fuzzing nor the hunt for mutants.
    pub outcome: Outcome<Test>,
    /// The tests run by the algorithm, the fuzzer and the hunt together.
    pub evaluations: u64,
    /// The time that those took.
    pub search_time: Duration,
    /// The public items that no test could call.
    pub skipped: Vec<Skipped>,
    /// How far laws were checked. The subject has some only if its `Scope` asked for them.
    pub laws: Laws,
    /// The tests from which a later search should start. There are some after fuzzing, or if the
    /// generator was given a corpus.
    pub corpus: Vec<Test>,
    pub(super) obstacles: Vec<Obstacle>,
    pub(super) subject: &'a Subject,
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
            goals: Goals::default(),
            diagnosis: None,
            fuzzing: true,
            seeding: true,
            hunting: HUNTING,
            examples: Vec::new(),
            corpus: None,
            aims: Aims::default(),
            cancellation: Cancellation::new(),
        }
    }

    /// The one that the settings ask for.
    pub(super) fn of(
        subject: &'a Subject,
        symbolic: Option<&'a Symbolic<'a>>,
        settings: &Settings,
        effort: Effort,
    ) -> Self {
        let generator = Self::new(subject)
            .effort(effort)
            .seed(settings.seed)
            .criteria(&settings.algorithm.criteria(&settings.criteria));
        let generator = match settings.goal {
            Goal::Coverage => generator,
            Goal::Diagnosis => generator.diagnosis(Default::default()),
        };
        let generator = match (symbolic, settings.algorithm.aim()) {
            (Some(symbolic), Some(aim)) => generator.algorithm(symbolic.algorithm(aim, effort)),
            (Some(symbolic), None) => generator.solver(symbolic),
            (None, _) => generator,
        };
        match settings.algorithm {
            Method::Hybrid => generator,
            // A baseline gets no help from another search.
            Method::Search(kind @ (AlgorithmKind::Random | AlgorithmKind::Pairwise)) => {
                generator.algorithm(Recipe::new(kind).build()).hunting(0.0)
            }
            Method::Search(kind) => generator.algorithm(Recipe::new(kind).build()),
            Method::Symbolic | Method::SymbolicMcDc => generator.hunting(0.0),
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

    /// The algorithm, in place of DynaMOSA and the fuzzing that follows it.
    pub fn algorithm(self, algorithm: Box<dyn Algorithm<Sequences> + 'a>) -> Self {
        Self {
            algorithm,
            fuzzing: false,
            ..self
        }
    }

    /// Whether greybox fuzzing goes on from the algorithm's archive, and gets most of its effort.
    /// Say so after [`Self::algorithm`].
    ///
    /// It knows only statements and branches. So the algorithm keeps its effort if
    /// criteria, a solver or diagnosis are asked for.
    pub fn fuzzing(self, fuzzing: bool) -> Self {
        Self { fuzzing, ..self }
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
    pub fn criteria(mut self, kinds: &[CriterionKind]) -> Self {
        self.goals.kinds = kinds.to_vec();
        self
    }

    /// Adds a criterion of your own, which is made once for the search and once for minimising.
    /// Every channel of the traces is then on.
    pub fn criterion(mut self, make: impl Fn() -> Box<dyn Criterion> + 'a) -> Self {
        self.goals.own.push(Box::new(make));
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
    /// algorithm's tests leave, and for checking laws. The default is 0.4. With 0 the algorithm alone finds the tests.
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

    /// Tests to start from, such as those of a [`Corpus`](suitesmith_project::Corpus). The fuzzer varies
    /// them. Without it they only compete for a place in the suite.
    pub fn corpus(self, tests: Vec<Test>) -> Self {
        Self {
            corpus: Some(tests),
            ..self
        }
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
}
