//! What [`mutate`](crate::mutate), [`locate`](crate::locate) and [`score`](crate::score) share:
//! choosing tests and mutants, and following a run.

mod baseline;
mod changes;
mod edit;
mod error;
mod exclusions;
mod filter;
pub(crate) mod html;
mod ids;
mod mutants_toml;
mod numbers;
mod patterns;
mod settings;
mod statements;

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};

pub(crate) use self::baseline::{Baseline, Patience};
pub use self::changes::{Changes, DiffError};
pub use self::edit::Edit;
pub(crate) use self::edit::text_at;
pub use self::error::Error;
pub use self::filter::{Filter, Shard};
pub(crate) use self::ids::Ids;
pub use self::mutants_toml::MutantsToml;
pub use self::numbers::{decimal, percent};
pub use self::patterns::FilterError;
pub use self::settings::{MutantSettings, SettingError, TestSettings};
pub(crate) use self::statements::Statements;
use crate::project::Package;
use crate::project::harness::{self, Harness};
pub use crate::project::harness::{Exclusion, Test};

/// Which of a package's tests to build, and how to run them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Tests {
    /// The integration tests to build. `None` is all unit and integration tests.
    pub targets: Option<Vec<String>>,
    /// An integration test to leave out of those, which then need not compile or exist.
    pub without: Option<String>,
    /// How long one test may take with no mutant. Limits for mutants follow from what it took.
    pub timeout: Duration,
    /// Whether mutants run in the package's own folder, and not in a copy of the workspace.
    pub in_place: bool,
    /// Whether mutants may write outside the copy, their temporary folder and the build folder.
    pub unconfined: bool,
    /// Tests whose name holds one of these texts are left out.
    pub skip: Vec<String>,
}

impl Default for Tests {
    fn default() -> Self {
        Self {
            targets: None,
            without: None,
            timeout: Duration::from_secs(60),
            in_place: false,
            unconfined: false,
            skip: Vec::new(),
        }
    }
}

impl Tests {
    /// With the mutants that a filter may choose, if there is one.
    pub(crate) fn options(&self, mutants: Option<&Filter>) -> harness::Options {
        let mut options = harness::Options::default();
        options.targets.clone_from(&self.targets);
        options.without.clone_from(&self.without);
        options.mutants = mutants.is_some();
        options.constants = mutants.is_some_and(Filter::wants_constants);
        options.in_place = self.in_place;
        options.unconfined = self.unconfined;
        options.skip.clone_from(&self.skip);
        options
    }

    pub(crate) fn build(
        &self,
        package: &Package,
        mutants: Option<&Filter>,
        progress: &dyn Progress,
    ) -> Result<Harness, Error> {
        build(package, &self.options(mutants), progress)
    }
}

pub(crate) fn build(
    package: &Package,
    options: &harness::Options,
    progress: &dyn Progress,
) -> Result<Harness, Error> {
    harness::check(package, options)?;
    progress.begin(Stage::Building, 0);
    let harness = Harness::build(package, options)?;
    for warning in harness.warnings() {
        progress.warn(warning);
    }
    Ok(harness)
}

/// A test, or a group of them, that has no part in a result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Excluded {
    /// Which.
    #[serde(flatten)]
    pub test: Test,
    /// Why.
    pub reason: Exclusion,
    /// What it said as it failed, if it did.
    pub message: String,
    /// How to go on, if the way in which it is run may be why it fails.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub advice: String,
}

impl Excluded {
    pub(crate) fn unrun(test: Test, reason: Exclusion) -> Self {
        Self {
            test,
            reason,
            message: String::new(),
            advice: String::new(),
        }
    }

    /// What the harness cannot run.
    pub(crate) fn of(harness: &Harness, name_doctests: bool) -> Vec<Self> {
        let doctests = harness.doctests().into_iter().filter(|_| name_doctests);
        let doctests = doctests.map(|test| (test, Exclusion::Doctests));
        let unrun = harness.unrun().iter().cloned().chain(doctests);
        unrun.map(|(test, why)| Self::unrun(test, why)).collect()
    }

    /// Whether it was seen to fail with no mutant.
    pub fn has_failed(&self) -> bool {
        matches!(
            self.reason,
            Exclusion::Failing | Exclusion::Flaky | Exclusion::Probes
        )
    }

    /// The reason in a few words.
    pub fn explanation(&self) -> &'static str {
        match self.reason {
            Exclusion::Failing => "fails with no mutant",
            Exclusion::Flaky => "flaky",
            Exclusion::CustomHarness => "custom harness, not run",
            Exclusion::Doctests => "doctests, not run",
            Exclusion::Probes => "passes as it is, and fails under probes",
            Exclusion::Skipped => "skipped on request",
            _ => "ignored",
        }
    }
}

/// A step of a job.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Compiling the package and its tests.
    Building,
    /// Compiling its doctests.
    BuildingDoctests,
    /// Running one generator on each function.
    Generating,
    /// Running tests with no mutant.
    Testing,
    /// Running tests against mutants.
    Mutating,
    /// Recording the spectra of the mutants that were killed.
    Localising,
    /// Searching for neighbours of failing tests, a batch at a time.
    Sharpening,
    /// Building and testing once for each mutant.
    Rebuilding,
    /// Searching for tests that kill the mutants which were missed.
    Suggesting,
    /// Recording how tests fail with one fault after another.
    Sampling,
}

/// Follows a job, from any thread. `()` follows nothing.
#[allow(unused_variables)]
pub trait Progress: Sync {
    /// A stage begins, with so many tests or mutants to go through.
    fn begin(&self, stage: Stage, steps: usize) {}

    /// The stages that follow are about these packages. Only a job on several says so.
    fn turn_to(&self, packages: &[&Package]) {}

    /// One step of the stage is done.
    fn step(&self) {}

    /// The user should know this, though the job goes on.
    fn warn(&self, message: &str) {}

    /// Whether to stop as soon as possible.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Progress for () {}

/// The text of a user's file, unless there is no such file.
pub(crate) fn read_text(path: &Path) -> Result<Option<String>, Error> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::file(path, error)),
    }
}

/// Counts one more step, unless the job is to stop.
pub(crate) fn advance(progress: &dyn Progress) -> Result<(), Error> {
    progress.step();
    if progress.is_cancelled() {
        Err(Error::Cancelled)
    } else {
        Ok(())
    }
}
