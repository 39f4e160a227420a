//! Mutation testing: which small faults a package's tests miss.
//!
//! ```no_run
//! use suitesmith::mutate::{Options, mutate};
//! use suitesmith::project::{Package, PackageSelection};
//!
//! let package = Package::open(&PackageSelection::at("my-crate"))?;
//! let report = mutate(&package, &Options::default(), &())?;
//! println!("{:?}", report.score().fraction());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accepted;
mod annotations;
mod gate;
mod html;
mod memory;
mod merge;
mod options;
mod reads;
mod rebuild;
mod report;
mod rounds;
mod settings;
mod state;
mod stryker;
mod verdict;
mod workspace;

pub use self::accepted::Accepted;
pub use self::annotations::sarif;
pub use self::gate::{Gate, Judgement, MinScore, NotAScore};
pub use self::html::overview;
pub use self::merge::merge;
pub use self::options::{Judges, Options};
pub use self::report::{Mutant, Report, Status, Suggestion};
pub use self::settings::Settings;
pub(crate) use self::verdict::judge;
pub use self::workspace::mutate_all;
use crate::project::Package;
use crate::trial::{Error, Filter, Progress};

/// Runs each mutant against the tests that reach it, until one fails.
///
/// If it is cancelled among the mutants, those not yet tried stay [`Status::Pending`].
pub fn mutate(
    package: &Package,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let mut results = mutate_all(&[(package.clone(), options.clone())], progress);
    results.pop().unwrap_or(Err(Error::Cancelled))
}

/// The mutants that [`mutate`] would try. It builds no tests and runs nothing.
pub fn list(package: &Package, filter: &Filter, progress: &dyn Progress) -> Result<Report, Error> {
    let options = Options::idle(filter);
    let harness = options.tests.build(package, Some(filter), progress)?;
    Report::of(&harness, &options)
}

/// The same with [`Options::rebuild`].
pub fn list_with_rebuilds(
    package: &Package,
    filter: &Filter,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let options = Options::idle(filter);
    Report::of(&rebuild::build(package, &options, progress)?, &options)
}
