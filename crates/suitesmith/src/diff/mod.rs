//! Shows how a package behaves differently from another version of it.
//!
//! ```no_run
//! use suitesmith::diff::{Settings, diff};
//! use suitesmith::project::{Package, PackageSelection};
//! use suitesmith::search::Cancellation;
//!
//! let package = Package::open(&PackageSelection::default())?;
//! let report = diff(&package, &Settings::default(), &Cancellation::new(), |_| {})?;
//! for it in &report.differences {
//!     println!("{} gave {}, and now gives {}", it.function, it.old, it.new);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod job;
mod markdown;
mod report;
mod search;

use std::path::PathBuf;

use regex::Regex;
use suitesmith_project::Package;
pub use suitesmith_project::{ApiChanges, Baseline, Difference, UnreachedChange};
use suitesmith_search::Cancellation;

pub use crate::effort::Effort;
use crate::generate;
pub use report::Report;

/// What to compare, and for how long.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The other version. The default is Git's `HEAD`.
    pub baseline: Baseline,
    /// How long to search.
    pub effort: Effort,
    /// The seed of every random choice.
    pub seed: u64,
    /// If there are any, only functions whose path matches one are compared.
    pub only: Vec<Regex>,
    /// Functions whose path matches one are never called.
    pub exclude: Vec<Regex>,
    /// Whether to compare private items and binaries too.
    pub private: bool,
    /// Whether to call functions that may do I/O where they cannot be confined.
    pub allow_io: bool,
    /// A test module whose public functions make arguments, from the package's folder.
    pub factories: Option<PathBuf>,
    /// The file to write the tests to, if any.
    pub output: Option<PathBuf>,
    /// Whether to overwrite that file if it is not ours.
    pub force: bool,
}

/// Takes over what is safe to call, and how to make its arguments.
impl From<&generate::Settings> for Settings {
    fn from(settings: &generate::Settings) -> Self {
        Self {
            exclude: settings.exclude.clone(),
            private: settings.private,
            allow_io: settings.allow_io,
            factories: settings.factories.clone(),
            ..Self::default()
        }
    }
}

/// Why the versions were not compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A version could not be had, built or run, or the file could not be written.
    #[error(transparent)]
    Project(#[from] suitesmith_project::Error),
    /// The search could not go on.
    #[error(transparent)]
    Search(#[from] suitesmith_search::Error),
    /// No function can be called in both.
    #[error("`{package}` and {baseline} have no function in common that a test can call")]
    NothingInCommon {
        /// The package's name.
        package: String,
        /// The other version.
        baseline: Baseline,
    },
    /// The output is one of the library's own files.
    #[error("{} is a source file of the library; choose another `--output`", .0.display())]
    OutputIsSource(PathBuf),
    /// The job was cancelled before it had compared anything.
    #[error("interrupted before the search began")]
    Interrupted,
}

/// How the work goes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The package is being built.
    Building,
    /// The baseline is being built.
    BuildingBaseline,
    /// Another batch of tests has been run.
    #[non_exhaustive]
    Searching {
        /// The share of the effort spent, from 0 to 1.
        spent: f64,
    },
    /// Tests that differ are being shortened, and run against both versions untouched.
    Verifying,
}

/// Searches for tests that pass on the baseline and fail now. If cancelled, it gives those so far.
pub fn diff(
    package: &Package,
    settings: &Settings,
    cancellation: &Cancellation,
    mut observer: impl FnMut(Event),
) -> Result<Report, Error> {
    job::run(package, settings, cancellation, &mut observer)
}
