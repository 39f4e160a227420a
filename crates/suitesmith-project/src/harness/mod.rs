//! A package's own tests, built once with probes and run one process at a time.
//!
//! ```no_run
//! use std::time::Duration;
//! use suitesmith_project::harness::{Conditions, Harness, Options};
//! use suitesmith_project::{Package, Selection};
//!
//! let harness = Harness::build(&Package::open(&Selection::default())?, &Options::default())?;
//! let tests: Vec<_> = (0..harness.tests().len()).collect();
//! let conditions = Conditions::new(Duration::from_secs(60));
//! let runs = harness.each(&tests, |runner, &test| runner.run(&[test], &conditions))?;
//! # Ok::<(), suitesmith_project::Error>(())
//! ```

mod build;
mod doctests;
mod libtest;

mod record;
mod runner;
mod targets;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, RwLock};

use serde::Serialize;
use suitesmith_core::Constant;
use suitesmith_core::sites::SiteTable;
pub use suitesmith_instrument::SourceFile;
use suitesmith_instrument::literals_in;
pub use suitesmith_runtime::record::Channels;

pub use self::runner::{Conditions, Outcome, Run, Runner};
use self::tree::Tree;
use crate::cargo::Invocation;
use crate::instrumented::Instrumented;
use crate::{Error, Package, parallel};

/// An index into [`Harness::tests`].
pub type TestId = usize;

/// What to build.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The integration tests to build. `None` is every target that `cargo test --tests` runs.
    pub targets: Option<Vec<String>>,
    /// An integration test to leave out of those, which then need not compile or exist.
    pub without: Option<String>,
    /// Whether to compile mutants in.
    pub mutants: bool,
    /// Whether mutants run in the package's own folder, and not in a copy of the workspace.
    pub in_place: bool,
    /// Whether [doctests](Harness::add_doctests) are to follow. Otherwise the dev-dependencies that
    /// no test names are not built.
    pub doctests: bool,
}

/// One test function or doctest.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Test {
    /// Its name, as `cargo test` prints it.
    pub name: String,
    /// The root file of its target, or the file that holds the doctest.
    pub file: String,
    /// The name of its target, if that is an integration test.
    pub target: Option<String>,
}

impl fmt::Display for Test {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", self.name, self.file)
    }
}

/// Why a test, or a group of them, has no part in a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Exclusion {
    /// It fails with no mutant.
    Failing,
    /// It passes only sometimes.
    Flaky,
    /// It is marked `#[ignore]`.
    Ignored,
    /// Its target has `harness = false`.
    CustomHarness,
    /// Doctests were not asked for.
    Doctests,
}

/// A test executable.
#[derive(Debug)]
struct Executable {
    path: PathBuf,
    kind: Kind,
    /// What Cargo would add to its environment.
    variables: Vec<(String, String)>,
    /// Whether its source suggests that its tests can meet each other outside their process.
    does_io: bool,
    /// The text of each file of its tests.
    texts: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Libtest,
    Doctest { should_panic: bool },
}

/// The instrumented build of a package and its tests.
#[derive(Debug)]
pub struct Harness {
    package: Package,
    instrumented: Instrumented,
    /// The plain call for the library with the dev-dependencies added, and its instrumented rlib.
    library: Option<(Invocation, PathBuf)>,
    folder: PathBuf,
    tree: Tree,
    executables: Vec<Executable>,
    tests: Vec<Test>,
    /// For each test, its executable, and a lock that keeps it from running beside itself.
    homes: Vec<(usize, Mutex<()>)>,
    unrun: Vec<(Test, Exclusion)>,
    /// Held for writing by a test that must run alone.
    floor: RwLock<()>,
    _lock: File,
}

impl Harness {
    /// The package.
    pub fn package(&self) -> &Package {
        &self.package
    }

    /// The sites and mutants of its library and binaries.
    pub fn table(&self) -> &SiteTable {
        self.instrumented.program.table()
    }

    /// The user's own text of each file in the table.
    pub fn sources(&self) -> &[SourceFile] {
        &self.instrumented.sources
    }

    /// The tests that can be run.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// The tests that cannot: ignored ones, and whole targets with a harness of their own.
    pub fn unrun(&self) -> &[(Test, Exclusion)] {
        &self.unrun
    }

    /// The literals in the bodies of some tests, as far as their source shows them.
    pub fn literals(&self, tests: &[TestId]) -> Vec<Constant> {
        let mut names = BTreeMap::<_, BTreeSet<_>>::new();
        for &test in tests.iter().filter(|&&test| test < self.tests.len()) {
            let name = self.tests[test].name.rsplit("::").next();
            names.entry(self.homes[test].0).or_default().extend(name);
        }
        let files = names.iter().flat_map(|(&home, names)| {
            let texts = self.executables[home].texts.iter();
            texts.map(move |text| literals_in(text, names))
        });
        files.flatten().collect()
    }

    /// Whether [`Runner::run`] can take both tests at once.
    pub fn can_share_process(&self, test: TestId, other: TestId) -> bool {
        let home = |test: TestId| self.homes.get(test).map(|(home, _)| *home);
        home(test) == home(other) && home(test).is_some_and(|it| !self.executables[it].does_io)
    }

    /// Does `job` on each item, as many at once as the package's `--jobs`. Results keep their order.
    pub fn each<T: Sync, R: Send, E: From<Error> + Send>(
        &self,
        items: &[T],
        job: impl Fn(&mut Runner, &T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        let runner = || Ok(Runner::new(self)?);
        parallel::map(self.package.jobs(), items, runner, job)
    }

    fn add(&mut self, executable: Executable, tests: Vec<Test>) -> Range<TestId> {
        let first = self.tests.len();
        let home = self.executables.len();
        self.executables.push(executable);
        self.homes
            .extend(tests.iter().map(|_| (home, Mutex::new(()))));
        self.tests.extend(tests);
        first..self.tests.len()
    }
}
