//! A package's own tests, built once with probes and run one process at a time.
//!
//! ```no_run
//! use std::time::Duration;
//! use suitesmith_project::harness::{Conditions, Harness, Options};
//! use suitesmith_project::{Package, PackageSelection};
//!
//! let harness = Harness::build(&Package::open(&PackageSelection::default())?, &Options::default())?;
//! let tests: Vec<_> = (0..harness.tests().len()).collect();
//! let conditions = Conditions::new(Duration::from_secs(60));
//! let runs = harness.each(&tests, |runner, &test| runner.run(&[test], &conditions))?;
//! # Ok::<(), suitesmith_project::Error>(())
//! ```

mod basis;
mod build;
mod doctests;
mod edits;
mod executable;
mod libtest;
mod listing;
mod record;
mod run;
mod runner;
mod targets;
mod tree;
mod unprobed;
mod workplace;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::{self, File};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, RwLock};

use serde::{Deserialize, Serialize};
use suitesmith_core::Constant;
use suitesmith_core::sites::{FunctionId, MutantId, SiteTable, Span, Unmeasured};
use suitesmith_instrument::literals_in;
pub use suitesmith_instrument::{SourceFile, arguments_of, dissect};
pub use suitesmith_runtime::record::Channels;
pub use suitesmith_runtime::record::localisation::Age;

pub use self::basis::{Basis, content_of};
pub use self::edits::Rebuilt;
use self::executable::{Executable, Kind};
use self::listing::Listed;
pub use self::run::{Conditions, Exit, Run};
pub use self::runner::Runner;
pub use self::targets::check;
use self::workplace::Workplace;
use crate::cargo::{Builder, Output, Swap, Unit, UnitKind};
pub use crate::files::digest;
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
    /// Whether those of the `constants` operator are among them.
    pub constants: bool,
    /// Whether mutants run in the package's own folder, and not in a copy of the workspace.
    pub in_place: bool,
    /// Whether mutants may write outside the copy, their temporary folder and the build folder.
    pub unconfined: bool,
    /// Tests whose name holds one of these texts are left out.
    pub skip: Vec<String>,
    /// Whether [doctests](Harness::add_doctests) are to follow. Otherwise the dev-dependencies that
    /// no test names are not built.
    pub doctests: bool,
    /// The other members that get probes and mutants in the same build.
    pub companions: Vec<Package>,
    /// Further members whose tests are built.
    pub judges: Vec<Package>,
    /// Whether mutants are to be [edited in](Harness::edit) one at a time. There are then no probes,
    /// and constants have mutants too.
    pub edits: bool,
    /// Whether to note the [files that tests open](Harness::opened).
    pub notes_reads: bool,
}

impl Options {
    fn mutated<'a>(&'a self, package: &'a Package) -> impl Iterator<Item = &'a Package> {
        std::iter::once(package).chain(&self.companions)
    }
}

/// One test function or doctest.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Test {
    /// Its name, as `cargo test` prints it.
    pub name: String,
    /// The root file of its target, or the file that holds the doctest.
    pub file: String,
    /// The name of its target, if that is an integration test.
    pub target: Option<String>,
}

impl Test {
    /// One that a report names.
    #[doc(hidden)]
    pub fn new(name: String, file: String) -> Self {
        Self {
            name,
            file,
            target: None,
        }
    }
}

impl fmt::Display for Test {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", self.name, self.file)
    }
}

/// Why a test, or a group of them, has no part in a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// The user has asked to leave it out.
    Skipped,
    /// It passes as it is, and fails under probes.
    Probes,
}

/// Where a test is, and what it needs of other runs.
#[derive(Debug, Default)]
struct Home {
    executable: usize,
    /// Its place in the harness's listing.
    listed: usize,
    /// Keeps it from running beside itself.
    turn: Mutex<()>,
    /// Whether it writes to the copy with no mutant, and so always runs alone.
    writes: AtomicBool,
}

impl Home {
    fn writes(&self) -> bool {
        self.writes.load(Ordering::Relaxed)
    }
}

/// The instrumented build of a package and its tests. If several were built, it shows the one that
/// is in [focus](Self::focus).
#[derive(Debug)]
pub struct Harness {
    builder: Builder,
    /// The code of the builder's first packages. The others only have tests.
    members: Vec<Instrumented>,
    /// The position of the package whose sites and mutants it shows.
    focus: usize,
    /// The positions of the packages whose tests it shows.
    judges: BTreeSet<usize>,
    /// What Cargo said of the untouched code, and of the tests.
    outputs: [Output; 2],
    swap: Swap,
    workplace: Workplace,
    /// The arguments of `cargo test` that choose the targets.
    targets: Vec<String>,
    /// Parts of the names of tests to leave out.
    skipped: Vec<String>,
    executables: Vec<Executable>,
    /// The tests of every package.
    listing: Vec<Listed>,
    /// Where the doctests are in it, once they are built.
    doctests: Option<Range<usize>>,
    tests: Vec<Test>,
    homes: Vec<Home>,
    unrun: Vec<(Test, Exclusion)>,
    /// Held for writing by a test that must run alone.
    floor: RwLock<()>,
    _lock: File,
}

impl Harness {
    /// The package.
    pub fn package(&self) -> &Package {
        self.member(self.focus)
    }

    /// The sites and mutants of its library and binaries.
    pub fn table(&self) -> &SiteTable {
        self.instrumented().program.table()
    }

    /// The user's own text of each file in the table.
    pub fn sources(&self) -> &[SourceFile] {
        &self.instrumented().sources.files
    }

    /// The code that has no probes or no mutants.
    pub fn unmeasured(&self) -> Vec<Unmeasured> {
        self.instrumented().unmeasured()
    }

    /// Whether rustc refused a mutant. Another that is not viable may well compile as an edit.
    pub fn is_refused(&self, mutant: MutantId) -> bool {
        self.instrumented().program.is_refused(mutant)
    }

    /// The pattern of each `#[mutants::exclude_re]`, with the code that it encloses.
    pub fn exclusions(&self) -> &[(Span, String)] {
        self.instrumented().program.exclusions()
    }

    /// The functions that the compiler may run, where no mutant can be switched on.
    pub fn compile_time_functions(&self) -> Result<BTreeSet<FunctionId>, Error> {
        let judges = Vec::from_iter(self.judges.iter().map(|&it| self.member(it)));
        if self.builder.is_in_a_tool(self.package(), &judges) {
            return Ok((0..self.table().functions.len() as FunctionId).collect());
        }
        // Another member may have a constant that calls this one.
        let own = &self.package().metadata.id;
        let others = self.code_units().filter(|it| it.package != *own);
        let others = Vec::from_iter(others.flat_map(|it| self.texts_of(it)));
        let texts = self.executables.iter().flat_map(|it| &it.texts);
        let texts = Vec::from_iter(texts.chain(&others).map(String::as_str));
        Ok(self.instrumented().program.compile_time_functions(&texts)?)
    }

    /// Whether mutants can write only to the copy, their temporary folder and the build folder.
    pub fn is_confined(&self) -> bool {
        self.workplace.is_confined
    }

    /// Whether mutants are edited in, and not switched on.
    pub fn is_for_edits(&self) -> bool {
        !self.swap.flavour.has_probes()
    }

    /// Whether tests run in a copy of the workspace.
    pub fn has_copy(&self) -> bool {
        self.workplace.has_copy()
    }

    /// What the user should know about where tests run.
    pub fn warnings(&self) -> &[String] {
        &self.workplace.warnings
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
            names
                .entry(self.homes[test].executable)
                .or_default()
                .extend(name);
        }
        let files = names.iter().flat_map(|(&home, names)| {
            let texts = self.executables[home].texts.iter();
            texts.map(move |text| literals_in(text, names))
        });
        files.flatten().collect()
    }

    /// The names and words in the body of each test, as far as its source shows them.
    pub fn words_of_tests(&self) -> Result<Vec<BTreeSet<String>>, Error> {
        let mut words = BTreeMap::<_, BTreeSet<String>>::new();
        for (position, executable) in self.executables.iter().enumerate() {
            for text in executable.texts.iter().filter(|it| it.contains("test]")) {
                for function in dissect(text)?.functions.into_iter().filter(|it| it.is_test) {
                    words
                        .entry((position, function.name))
                        .or_default()
                        .extend(function.body.words);
                }
            }
        }
        let of = |(test, home): (&Test, &Home)| {
            let name = test.name.rsplit("::").next().unwrap_or_default();
            words
                .get(&(home.executable, name.to_owned()))
                .cloned()
                .unwrap_or_default()
        };
        Ok(self.tests.iter().zip(&self.homes).map(of).collect())
    }

    /// Whether [`Runner::run`] can take both tests at once.
    pub fn can_share_process(&self, test: TestId, other: TestId) -> bool {
        let home = |test: TestId| Some(self.homes.get(test).filter(|it| !it.writes())?.executable);
        home(test) == home(other) && home(test).is_some_and(|it| !self.executables[it].does_io)
    }

    /// Does `job` on each item, as many at once as the package's `--jobs`. Results keep their order.
    pub fn each<T: Sync, R: Send, E: From<Error> + Send>(
        &self,
        items: &[T],
        job: impl Fn(&mut Runner, &T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        let runner = || Ok(Runner::new(self)?);
        parallel::map(self.package().jobs(), items, runner, job)
    }

    fn instrumented(&self) -> &Instrumented {
        &self.members[self.focus]
    }

    /// The builder's package at a position.
    fn member(&self, position: usize) -> &Package {
        let mut packages = self.builder.packages();
        packages.nth(position).unwrap_or(&self.builder.package)
    }

    /// The libraries and binaries of every member that the tests may use.
    fn code_units(&self) -> impl Iterator<Item = &Unit> {
        let [code, tests] = &self.outputs;
        let all = code.units.iter().chain(&code.dependencies.units);
        let all = all.chain(&tests.dependencies.units);
        all.filter(|it| it.form == UnitKind::Code)
    }

    fn texts_of(&self, unit: &Unit) -> Vec<String> {
        let workspace = &self.package().workspace_root;
        let read = |input| fs::read_to_string(workspace.join(input));
        unit.inputs.iter().flat_map(read).collect()
    }
}
