//! Other sources in place of a package's own.

use std::collections::BTreeMap;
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
    /// The package's own tests, with no probes and one mutant edited in.
    Edited,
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
            Self::Edited => "edited",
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
        !matches!(
            self,
            Self::Probes | Self::Mutants | Self::Unprobed | Self::Edited
        )
    }

    pub fn has_probes(self) -> bool {
        !matches!(
            self,
            Self::Unprobed | Self::GenerateWithoutProbes | Self::Edited
        )
    }

    fn flags(self) -> &'static [&'static str] {
        if self == Self::Edited {
            // Each build serves one run of the tests.
            return &["-Copt-level=0"];
        }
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
    /// The folder that the code of each package takes for its own, if that is not the real one.
    homes: Vec<PathBuf>,
    /// A digest of the texts of each package that has any, by its name.
    sources: BTreeMap<String, String>,
}

impl Swap {
    pub(super) fn new(
        flavour: Flavour,
        overlay: Overlay,
        runtime: PathBuf,
        homes: Vec<PathBuf>,
    ) -> Self {
        Self {
            flavour,
            hidden: Vec::new(),
            overlay,
            runtime,
            homes,
            sources: BTreeMap::new(),
        }
    }

    /// Gives each file of the overlay its text. They come by package, in the overlay's order.
    pub fn write(&mut self, packages: &[(&str, Vec<String>)]) -> Result<(), Error> {
        let digests = packages
            .iter()
            .map(|(name, texts)| ((*name).to_owned(), digest(texts)));
        self.sources = digests.collect();
        let texts = packages.iter().flat_map(|(_, texts)| texts.iter().cloned());
        self.overlay.write(&Vec::from_iter(texts))
    }

    /// Changes whenever any package must be compiled again for our sake.
    pub fn digest(&self) -> String {
        digest(self.sources.keys().map(|it| self.digest_of(it)))
    }

    /// The same for one package.
    pub(super) fn digest_of(&self, package: &str) -> String {
        let sources = self.sources.get(package);
        digest([format!("{sources:?} {:?} {:?}", self.runtime, self.homes)])
    }

    pub(super) fn add_to(&self, orders: &mut Orders) {
        orders.add(Key::Overlay, self.overlay.root().display());
        orders.add(Key::Workspace, self.overlay.workspace().display());
        orders.add(Key::Runtime, self.runtime.display());
        orders.add_all(Key::SwapFlag, self.flavour.flags());
        orders.add_all(Key::Hidden, &self.hidden);
        orders.add_all(Key::Home, self.homes.iter().map(|it| it.display()));
    }
}
