//! Writes unit tests for a package's library, and on request for its binaries.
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

mod acceptance;
mod augment;
mod covering;
mod diagnosis;
mod gathering;
mod generator;
mod goals;
mod job;
mod report;
mod sarif;
mod search;
mod settings;
mod start;
mod update;

use std::path::PathBuf;

use suitesmith_project::Package;
use suitesmith_search::Cancellation;

pub use acceptance::Acceptance;
pub use generator::{Generated, Generator};
pub(crate) use goals::{Goals, channels};
pub use report::{Blocker, Change, CorpusUse, Laws, Report, Unreached};
pub use settings::{Goal, Method, Settings, UnknownMethod};

pub use crate::effort::Effort;
use job::Job;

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
    /// A test is to be accepted that shows no change of behaviour.
    #[error("no test named `{0}` fails, so there is nothing to accept; nothing was written")]
    NoChange(String),
    /// `private` is set, and so is `augment` or `update`.
    #[error("`--augment` and `--update` cannot be used with `--private`")]
    AugmentingPrivate,
    /// The settings name an invariant that is not there.
    #[error(
        "the invariant `{0}` is no function from `&T` to `bool` that a test can call; a private one needs `--private`"
    )]
    NoInvariant(String),
}

/// How the work goes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The package is being built.
    Building,
    /// The tests generated earlier are being compiled and run.
    Updating,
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
    /// The fuzzer has run another batch.
    #[non_exhaustive]
    Fuzzing {
        /// The share of the effort spent, from 0 to 1.
        spent: f64,
        /// The statements and branches covered.
        covered: usize,
    },
    /// The search for values that break a law has run another batch.
    #[non_exhaustive]
    Checking {
        /// The share of the effort spent, from 0 to 1.
        spent: f64,
        /// The laws for which it still finds new things to try.
        laws: usize,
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
    observer: impl FnMut(Event),
) -> Result<Report, Error> {
    generate_with_review(package, settings, cancellation, observer, |_| false)
}

/// The same. When updating, `review` is asked about each change of behaviour that the settings do
/// not accept.
pub fn generate_with_review(
    package: &Package,
    settings: &Settings,
    cancellation: &Cancellation,
    mut observer: impl FnMut(Event),
    mut review: impl FnMut(&Change) -> bool,
) -> Result<Report, Error> {
    Job::new(package, settings, cancellation)?.run(&mut observer, &mut review)
}
