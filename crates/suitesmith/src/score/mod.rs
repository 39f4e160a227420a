//! How good a suite is: what it covers, which mutants it kills, and how well it locates them.
//!
//! ```no_run
//! use suitesmith::project::{Package, PackageSelection};
//! use suitesmith::score::{Comparison, Options, Scorer, TestSet};
//!
//! let package = Package::open(&PackageSelection::at("my-crate"))?;
//! let mut scorer = Scorer::new(&package, Options::default())?;
//! let written = scorer.score(&TestSet::Without("suitesmith".into()))?;
//! let generated = scorer.score(&TestSet::Target("suitesmith".into()))?;
//! println!("{:?} against {:?}", written.sbfl_score, generated.sbfl_score);
//! for advice in Comparison::new(written, generated)?.advice {
//!     println!("{}: {}", advice.function, advice.verdict);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod comparison;
mod existing;
mod html;
mod localise;
mod report;
mod settings;

use std::fmt;
use std::sync::Arc;

pub use self::advice::{Advice, Reason, Shortcoming, Verdict};
pub use self::comparison::{Comparison, Paired};
pub(crate) use self::existing::traces_of;
pub use self::existing::{Existing, existing};
pub use self::report::{Condition, FunctionScore, Group, MutantScore, Score};
pub use self::settings::Settings;
use crate::core::sites::{MutantId, SiteTable};
use crate::faults::Formula;
use crate::faults::formula::Ochiai;
use crate::mutate::{Status, judge};
use crate::project::Package;
use crate::project::harness::{Channels, Harness, TestId};
use crate::trial::{Baseline, Error, Excluded, Filter, Progress, Stage, Test, Tests};

/// Some tests of a package.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum TestSet {
    /// Every test that [`Options::tests`] builds.
    All,
    /// Those of one integration test target.
    Target(String),
    /// All but those.
    Without(String),
    /// The text of an integration test, which need not be a file of the package.
    Source(String),
}

/// How much to measure. Each takes in those before it, and costs several times as much.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Extent {
    /// Coverage and DDU, from one run of each test. No mutants are built.
    Coverage,
    /// The mutation score, for which a mutant runs until a test kills it.
    Mutation,
    /// The SBFL score, for which a killed mutant runs with every test that it may change.
    #[default]
    Localisation,
}

/// What to build, and what to measure.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// The tests to build. To score only [`TestSet::Source`], give an empty list of targets.
    pub tests: Tests,
    /// The mutants. Coverage is always that of the whole package.
    pub filter: Filter,
    /// How much to measure.
    pub extent: Extent,
    /// What ranks statements for the SBFL score.
    pub formula: Arc<dyn Formula>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tests: Tests::default(),
            filter: Filter::default(),
            extent: Extent::default(),
            formula: Arc::new(Ochiai),
        }
    }
}

/// Scores any number of suites on one build, so that their mutants pair up.
///
/// It holds the lock on that build: a second scorer of the package waits until it is dropped.
pub struct Scorer<'a> {
    harness: Harness,
    options: Options,
    /// Those that the filter keeps and that compile.
    mutants: Vec<MutantId>,
    /// How many of the harness's tests are the package's own.
    own: usize,
    progress: &'a dyn Progress,
}

impl<'a> Scorer<'a> {
    /// Builds the package and its tests.
    pub fn new(package: &Package, options: Options) -> Result<Self, Error> {
        Self::with_progress(package, options, &())
    }

    /// The same, with something to follow this and every later step.
    pub fn with_progress(
        package: &Package,
        options: Options,
        progress: &'a dyn Progress,
    ) -> Result<Self, Error> {
        let has_mutants = options.extent > Extent::Coverage;
        let harness =
            options
                .tests
                .build(package, has_mutants.then_some(&options.filter), progress)?;
        let mut mutants = options.filter.choose(&harness)?;
        mutants.retain(|&id| harness.table().mutants[id as usize].viable);
        Ok(Self {
            own: harness.tests().len(),
            harness,
            options,
            mutants,
            progress,
        })
    }

    /// The sites and mutants to which scores refer.
    pub fn table(&self) -> &SiteTable {
        self.harness.table()
    }

    /// Measures one suite. Tests that fail or are flaky count for nothing, and are named.
    pub fn score(&mut self, suite: &TestSet) -> Result<Score, Error> {
        let (tests, unrun) = self.tests(suite)?;
        let mut baseline = self.baseline(&tests)?;
        let verdicts = judge(&mut baseline, &self.mutants, self.progress)?;
        let mut mutants: Vec<_> = (self.mutants.iter().zip(&verdicts))
            .map(|(&id, &(status, _))| MutantScore::new(self.table(), id, status))
            .collect();
        if self.options.extent == Extent::Localisation {
            let killers = verdicts.iter().map(|&(_, killer)| killer);
            let killed: Vec<_> = self.mutants.iter().copied().zip(killers).collect();
            let found = localise::all(&baseline, &killed, &*self.options.formula, self.progress)?;
            for (mutant, found) in mutants.iter_mut().zip(found) {
                if mutant.status != Status::Ignored {
                    mutant.locate(found);
                }
            }
        }
        if self.progress.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let mut score = Score::new(suite.to_string(), &baseline, mutants)?;
        score.excluded.extend(unrun);
        Ok(score)
    }

    fn baseline(&self, tests: &[TestId]) -> Result<Baseline<'_>, Error> {
        let channels = Channels::HITS | Channels::VECTORS | Channels::PATHS;
        let timeout = self.options.tests.timeout;
        Baseline::measure(&self.harness, tests, channels, timeout, self.progress)
    }

    /// The tests of a suite that can be run, and those that cannot.
    fn tests(&mut self, suite: &TestSet) -> Result<(Vec<TestId>, Vec<Excluded>), Error> {
        const SOURCE: &str = "(source)";
        if let TestSet::Source(text) = suite {
            self.progress.begin(Stage::Building, 0);
            let known = self.harness.unrun().len();
            let tests = self.harness.add_source(SOURCE, text)?.collect();
            return Ok((tests, Excluded::of(&self.harness, false).split_off(known)));
        }
        let holds = |test: &Test| match (suite, test.target.as_deref()) {
            (_, Some(SOURCE)) => false,
            (TestSet::Target(name), target) => target == Some(name),
            (TestSet::Without(name), target) => target != Some(name),
            _ => true,
        };
        let tests = (0..self.own).filter(|&test| holds(&self.harness.tests()[test]));
        let mut unrun = Excluded::of(&self.harness, self.options.tests.targets.is_none());
        unrun.retain(|excluded| holds(&excluded.test));
        match (suite, Vec::from_iter(tests)) {
            (TestSet::Target(name), tests) if tests.is_empty() => {
                Err(Error::EmptyTarget(name.clone()))
            }
            (_, tests) => Ok((tests, unrun)),
        }
    }
}

/// What reports call it.
impl fmt::Display for TestSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::All => "all tests",
            Self::Target(name) => name,
            Self::Without(_) => "other tests",
            Self::Source(_) => "source",
        })
    }
}

/// The name that [`Shortcoming`] had in the first release.
#[deprecated(note = "use `Shortcoming`")]
pub type Finding = Shortcoming;

/// The name that [`TestSet`] had in the first release.
#[deprecated(note = "use `TestSet`")]
pub use self::TestSet as Suite;
