//! Writes unit tests for a package's library.
//!
//! [`generate`] does the whole job. For your own algorithm or criteria, use a [`Generator`].
//!
//! ```no_run
//! use suitesmith::generate::{Settings, generate};
//! use suitesmith::project::{Package, PackageSelection};
//! use suitesmith::search::Cancellation;
//!
//! let package = Package::open(&PackageSelection::default())?;
//! let report = generate(&package, &Settings::default(), &Cancellation::new(), |_| {})?;
//! println!("{} tests in {}", report.tests, report.output);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod augment;
mod diagnosis;
mod gathering;
mod generator;
mod goals;
mod report;
mod search;
mod settings;

use std::path::{Path, PathBuf};

use suitesmith_core::Version;
use suitesmith_project::{Destination, Package, Scope, Subject};
use suitesmith_search::{AlgorithmKind, Cancellation, Recipe};
use suitesmith_symbolic::Solver;

pub use generator::{Generated, Generator};
pub(crate) use goals::channels;
pub use report::{Change, Report, Unreached};
pub use settings::{Goal, Method, Settings, UnknownMethod};

pub use crate::effort::Effort;
use crate::solve::Symbolic;

/// Why no tests were written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The package could not be built or run, or the file could not be written.
    #[error(transparent)]
    Project(#[from] suitesmith_project::Error),
    /// The search could not go on.
    #[error(transparent)]
    Search(#[from] suitesmith_search::Error),
    /// The solver could not be started.
    #[error(transparent)]
    Solver(#[from] suitesmith_symbolic::Error),
    /// The output is one of the library's own files.
    #[error("{} is a source file of the library; choose another `--output`", .0.display())]
    OutputIsSource(PathBuf),
    /// The package's own tests, which are to be augmented, could not be run.
    #[error(transparent)]
    Existing(#[from] crate::trial::Error),
    /// Cargo does not run the file that is to be augmented. This holds what the manifest lacks.
    #[error("the tests generated earlier cannot be run until Cargo.toml has:\n\n{0}")]
    NotATarget(String),
    /// The job was cancelled before it had anything to write.
    #[error("interrupted before the search began")]
    Interrupted,
}

/// How the work goes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The package is being built.
    Building,
    /// The package's own tests are being measured.
    Measuring,
    /// The algorithm has run another batch of tests.
    #[non_exhaustive]
    Searching {
        /// The share of the effort spent, from 0 to 1.
        spent: f64,
        /// The goals covered.
        covered: usize,
        /// The number of goals.
        goals: usize,
    },
    /// The search for tests that kill mutants has run another batch.
    #[non_exhaustive]
    Hunting {
        /// The share of the effort spent, from 0 to 1.
        spent: f64,
        /// The mutants that change the state of some test, and that none kills.
        survivors: usize,
    },
    /// Tests are being chosen and shortened.
    Minimising,
    /// The suite is being compiled and run against the untouched crate.
    Verifying,
}

/// Searches for tests and writes them to a file. If cancelled, it writes the best so far.
pub fn generate(
    package: &Package,
    settings: &Settings,
    cancellation: &Cancellation,
    mut observer: impl FnMut(Event),
) -> Result<Report, Error> {
    let destination = destination(package, settings);
    let _lock = destination.lock(package)?;
    destination.check()?;
    let output = destination.path();
    let output = output.strip_prefix(package.root()).unwrap_or(output);
    let needs_solver = settings.solve || settings.algorithm.aim().is_some();
    let solver = needs_solver.then(Solver::z3).transpose()?;
    observer(Event::Building);
    let subject = Subject::build(package, &scope(settings));
    if cancellation.is_cancelled() {
        return Err(Error::Interrupted);
    }
    let subject = subject?;
    if subject.is_source(destination.path()) {
        return Err(Error::OutputIsSource(output.to_owned()));
    }
    let symbolic = solver.map(|it| Symbolic::new(&subject, it)).transpose()?;
    let generator =
        generator(&subject, symbolic.as_ref(), settings)?.cancellation(cancellation.clone());
    let (generator, earlier) = if settings.augment {
        observer(Event::Measuring);
        augment::prepare(generator, &subject, &destination, cancellation)?
    } else {
        (generator, augment::Earlier::default())
    };
    let mut generated = generator.run_observed(&mut observer)?;
    let interrupted = cancellation.is_cancelled();
    observer(Event::Verifying);
    destination.prepare(&mut generated.suite)?;
    generated.suite.verify()?;
    let (source, mut tally) = (generated.suite.source(), generated.tally());
    earlier.traces.iter().for_each(|trace| tally.add(trace));
    destination.write(&source)?;
    Ok(Report {
        version: Version,
        package: package.name().to_owned(),
        output: output.display().to_string(),
        tests: source.statements.len(),
        statements: source.statements.iter().sum(),
        evaluations: generated.evaluations,
        search_seconds: generated.search_time.as_secs_f64(),
        interrupted,
        coverage: tally.summary(),
        findings: source.findings,
        changes: earlier.changes,
        dropped: generated.suite.dropped().to_vec(),
        skipped: generated.skipped,
        unreached: report::unreached(&subject, &tally),
        solver: symbolic.as_ref().map(Symbolic::report),
        unmeasured: subject.unmeasured(),
        confined: subject.is_confined(),
        confinement_warning: subject.confinement_warning().map(str::to_owned),
        manifest_stanza: destination.stanza(package)?,
    })
}

fn destination(package: &Package, settings: &Settings) -> Destination {
    let output = settings
        .output
        .as_deref()
        .unwrap_or(Path::new("tests/suitesmith.rs"));
    let destination = Destination::new(package.root().join(output), settings.force);
    match settings.augment {
        true => destination.appending(),
        false => destination,
    }
}

fn scope(settings: &Settings) -> Scope {
    let mut scope = Scope::default();
    scope.only = settings.only.clone();
    scope.exclude = settings.exclude.clone();
    scope.allow_io = settings.allow_io;
    scope
}

fn generator<'a>(
    subject: &'a Subject,
    symbolic: Option<&'a Symbolic<'a>>,
    settings: &Settings,
) -> Result<Generator<'a>, Error> {
    let generator = Generator::new(subject)
        .effort(settings.effort())
        .seed(settings.seed)
        .criteria(&settings.algorithm.criteria(&settings.criteria));
    let generator = match settings.goal {
        Goal::Coverage => generator,
        Goal::Diagnosis => generator.diagnosis(Default::default()),
    };
    let generator = match (symbolic, settings.algorithm.aim()) {
        (Some(symbolic), Some(aim)) => {
            generator.algorithm(symbolic.algorithm(aim, settings.effort()))
        }
        (Some(symbolic), None) => generator.solver(symbolic),
        (None, _) => generator,
    };
    Ok(match settings.algorithm {
        // A baseline gets no help from another search.
        Method::Search(kind @ (AlgorithmKind::Random | AlgorithmKind::Pairwise)) => {
            generator.algorithm(Recipe::new(kind).build()).hunting(0.0)
        }
        Method::Search(kind) => generator.algorithm(Recipe::new(kind).build()),
        Method::Symbolic | Method::SymbolicMcDc => generator.hunting(0.0),
    })
}
