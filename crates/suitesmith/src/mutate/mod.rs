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

mod gate;
mod html;
mod report;
mod settings;
mod stryker;
mod verdict;

pub use self::gate::{Gate, Judgement, MinScore, NotAScore};
pub use self::report::{Mutant, Report, Status};
pub use self::settings::Settings;
pub(crate) use self::verdict::judge;
use crate::core::sites::Omission;
use crate::project::Package;
use crate::project::harness::{Channels, Harness, TestId};
use crate::trial::{self, Baseline, Error, Excluded, Filter, Progress, Stage, Tests};

/// What to mutate, and what to test it with.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The tests.
    pub tests: Tests,
    /// The mutants.
    pub filter: Filter,
    /// Whether the doctests get a try at the mutants that those tests miss.
    pub doctests: bool,
}

/// Runs each mutant against the tests that reach it, until one fails.
///
/// If it is cancelled among the mutants, those not yet tried stay [`Status::Pending`].
pub fn mutate(
    package: &Package,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let mut build = options.tests.options(Some(&options.filter));
    build.doctests = options.doctests;
    let mut harness = trial::build(package, &build, progress)?;
    let mut report = Report::new(&harness, &options.filter.choose(&harness)?);
    let tests: Vec<_> = (0..harness.tests().len()).collect();
    round(&harness, &tests, options, &mut report, progress)?;
    if options.doctests && report.mutants.iter().any(Mutant::is_open) && !progress.is_cancelled() {
        progress.begin(Stage::BuildingDoctests, 0);
        let doctests: Vec<_> = harness.add_doctests()?.collect();
        round(&harness, &doctests, options, &mut report, progress)?;
    }
    report.tests = harness.tests().to_vec();
    let unrun = Excluded::of(
        &harness,
        !options.doctests && options.tests.targets.is_none(),
    );
    report.excluded.extend(unrun);
    Ok(report)
}

/// The mutants that [`mutate`] would try. It builds no tests and runs nothing.
pub fn list(package: &Package, filter: &Filter, progress: &dyn Progress) -> Result<Report, Error> {
    let tests = Tests {
        targets: Some(Vec::new()),
        // No test runs, so there is nothing to confine.
        unconfined: true,
        ..Tests::default()
    };
    let harness = tests.build(package, Some(filter), progress)?;
    Ok(Report::new(&harness, &filter.choose(&harness)?))
}

/// Tries `tests` on the mutants that are still alive.
fn round(
    harness: &Harness,
    tests: &[TestId],
    options: &Options,
    report: &mut Report,
    progress: &dyn Progress,
) -> Result<(), Error> {
    let is_alive = |it: &&mut Mutant| it.is_open();
    let alive: Vec<_> = report.mutants.iter_mut().filter(is_alive).collect();
    let ids: Vec<_> = alive.iter().map(|mutant| mutant.id).collect();
    let timeout = options.tests.timeout;
    let mut baseline = Baseline::measure(harness, tests, Channels::NONE, timeout, progress)?;
    let verdicts = judge(&mut baseline, &ids, progress)?;
    for (mutant, (status, killer)) in alive.into_iter().zip(verdicts) {
        let reaching = baseline.reaching(mutant.id);
        let sound = reaching.filter(|&test| baseline.is_sound(test));
        mutant.covered_by.extend(sound.map(|test| tests[test]));
        mutant.covered_by.sort_unstable();
        mutant.killed_by = killer.map(|test| tests[test]);
        mutant.set_apart = (status == Status::Ignored).then_some(Omission::CompileTime);
        if (mutant.status, status) != (Status::Survived, Status::NoCoverage) {
            mutant.status = status;
        }
    }
    report.excluded.extend(baseline.excluded());
    Ok(())
}
