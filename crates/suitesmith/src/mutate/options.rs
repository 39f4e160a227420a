use std::path::PathBuf;

use crate::project::{self, Package, harness};
use crate::trial::{Error, Filter, Tests};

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
    /// Whose tests are run.
    pub judges: Judges,
    /// Whether code that the compiler runs is mutated too, at the cost of a build for each mutant:
    /// procedural macros, constants, and the mutants that would be set apart.
    pub rebuild: bool,
    /// The file from which verdicts are kept if they cannot have changed, and to which new ones go
    /// as they are found.
    pub state: Option<PathBuf>,
}

/// The members whose tests judge a package's mutants.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Judges {
    /// Itself alone.
    #[default]
    Own,
    /// Itself, and those of these names.
    With(Vec<String>),
    /// All of the workspace.
    Workspace,
}

impl Options {
    /// For a build in which no test runs.
    pub(super) fn idle(filter: &Filter) -> Self {
        let tests = Tests {
            targets: Some(Vec::new()),
            // There is nothing to confine.
            unconfined: true,
            ..Tests::default()
        };
        Self {
            tests,
            filter: filter.clone(),
            ..Self::default()
        }
    }

    pub(super) fn build(&self, package: &Package) -> Result<harness::Options, Error> {
        let mut build = self.tests.options(Some(&self.filter));
        build.doctests = self.doctests;
        build.judges = self.judges.of(package)?;
        build.notes_reads = self.state.is_some();
        Ok(build)
    }

    /// Whether doctests are to be named as left out.
    pub(super) fn leaves_doctests(&self) -> bool {
        !self.doctests && self.tests.targets.is_none()
    }
}

impl Judges {
    /// Those beside the package itself.
    pub(super) fn of(&self, package: &Package) -> Result<Vec<Package>, Error> {
        if *self == Self::Own {
            return Ok(Vec::new());
        }
        let mut members = package.neighbours()?;
        if let Self::With(names) = self {
            let known = Vec::from_iter(members.iter().map(|it| it.name().to_owned()));
            if let Some(name) = names.iter().find(|it| !known.contains(it)).cloned() {
                return Err(project::Error::UnknownPackage {
                    name,
                    members: known,
                }
                .into());
            }
            members.retain(|it| names.iter().any(|name| name == it.name()));
        }
        members.retain(|it| it.name() != package.name());
        Ok(members)
    }
}
