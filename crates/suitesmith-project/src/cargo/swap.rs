//! Other sources in place of a package's own.

use std::path::PathBuf;

use super::orders::{Key, Orders};
use super::{Overlay, Package};
use crate::error::Error;
use crate::files::digest;

/// The builds of one package that are kept side by side, so that each stays fresh.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flavour {
    /// The package's own tests, with probes.
    Probes,
    /// The same with mutants.
    Mutants,
    /// The same with neither, to learn whether they are why a test fails.
    Unprobed,
    /// The library that a worker calls, with probes and mutants.
    Generate,
    GenerateWithoutMutants,
    GenerateWithoutProbes,
    /// The library with all its items public.
    GeneratePrivate,
    /// The same for a binary, which is compiled as a library.
    GenerateBinary,
}

impl Flavour {
    /// The folder for its own files.
    pub fn folder(self, package: &Package) -> PathBuf {
        package.directory().join(match self {
            Self::Probes => "probes",
            Self::Mutants => "mutants",
            Self::Unprobed => "unprobed",
            Self::Generate => "generate",
            Self::GenerateWithoutMutants => "generate-without-mutants",
            Self::GenerateWithoutProbes => "generate-without-probes",
            Self::GeneratePrivate => "generate-private",
            Self::GenerateBinary => "generate-binary",
        })
    }

    /// Cargo names each build by a hash of its profile. A setting that changes nothing else, and
    /// for this package alone, gives each flavour its own files over the same dependencies.
    pub(super) fn profile(self, package: &Package) -> [String; 2] {
        const DEFAULT_CODEGEN_UNITS: u8 = 16;
        let (name, units) = (package.name(), DEFAULT_CODEGEN_UNITS + 1 + self as u8);
        ["dev", "test"].map(|it| format!("profile.{it}.package.\"{name}\".codegen-units={units}"))
    }

    /// Whether a worker calls it, and not the package's own tests.
    pub(super) fn is_searched(self) -> bool {
        !matches!(self, Self::Probes | Self::Mutants | Self::Unprobed)
    }

    fn flags(self) -> &'static [&'static str] {
        if !self.is_searched() {
            return &[];
        }
        // A search wants every check, and backtraces that name lines.
        &[
            "-Cdebug-assertions=on",
            "-Coverflow-checks=on",
            "-Cdebuginfo=line-tables-only",
            "-Cstrip=none",
        ]
    }
}

/// How one flavour is compiled.
#[derive(Debug)]
pub(crate) struct Swap {
    pub flavour: Flavour,
    /// The variables that the compiler must not see.
    pub hidden: Vec<String>,
    pub(super) overlay: Overlay,
    runtime: PathBuf,
    /// The folder that the code takes for its package's, if that is not the real one.
    home: Option<PathBuf>,
    sources: String,
}

impl Swap {
    pub(super) fn new(
        flavour: Flavour,
        overlay: Overlay,
        runtime: PathBuf,
        home: Option<PathBuf>,
    ) -> Self {
        Self {
            flavour,
            hidden: Vec::new(),
            overlay,
            runtime,
            home,
            sources: String::new(),
        }
    }

    /// Gives each file of the overlay its text.
    pub fn write(&mut self, texts: &[String]) -> Result<(), Error> {
        self.sources = digest(texts);
        self.overlay.write(texts)
    }

    /// Changes whenever the package must be compiled again for our sake.
    pub fn digest(&self) -> String {
        digest([format!(
            "{} {:?} {:?}",
            self.sources, self.runtime, self.home
        )])
    }

    pub(super) fn add_to(&self, orders: &mut Orders) {
        orders.add(Key::Overlay, self.overlay.root().display());
        orders.add(Key::Workspace, self.overlay.workspace().display());
        orders.add(Key::Runtime, self.runtime.display());
        orders.add_all(Key::SwapFlag, self.flavour.flags());
        orders.add_all(Key::Hidden, &self.hidden);
        // A test may run Cargo in the copy, which must get the same build.
        for key in [Key::Home, Key::Package] {
            orders.add_all(key, self.home.iter().map(|it| it.display()));
        }
    }
}
