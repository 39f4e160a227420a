use suitesmith_core::sites::{MutantId, Operator, SiteId};

use crate::syntax::Cfg;

/// How a crate is compiled, and what to put into it.
#[derive(Debug, Clone)]
pub struct Options {
    pub(crate) edition: u16,
    pub(crate) cfg: Cfg,
    pub(crate) mutants: bool,
    pub(crate) operators: Vec<Operator>,
    pub(crate) roots: Vec<String>,
    /// The path of the runtime, in a build that cannot be retried.
    pub(crate) embedding: Option<String>,
    /// The numbers by which probes name site 0 and mutant 0.
    pub(crate) first_site: u64,
    pub(crate) first_mutant: MutantId,
    pub(crate) initialisers: bool,
}

impl Options {
    /// `cfg` is what `rustc --print cfg` prints, with the crate's features and the settings of its
    /// build script. `test` is always taken to be off.
    pub fn new(edition: u16, cfg: &str) -> Self {
        Self {
            edition,
            cfg: Cfg::new(cfg),
            mutants: false,
            operators: Operator::ALL.to_vec(),
            roots: Vec::new(),
            embedding: None,
            first_site: 0,
            first_mutant: 0,
            initialisers: false,
        }
    }

    /// Whether to compile mutants in. They are off by default.
    #[must_use]
    pub fn mutants(mut self, mutants: bool) -> Self {
        self.mutants = mutants;
        self
    }

    /// Compiles in only the mutants of these operators. The others keep their ids, and are not viable.
    #[must_use]
    pub fn operators(mut self, operators: &[Operator]) -> Self {
        self.operators = operators.to_vec();
        self
    }

    /// The paths of further crate roots among the files, such as those of a package's binaries.
    #[must_use]
    pub fn roots(mut self, paths: impl IntoIterator<Item = String>) -> Self {
        self.roots = paths.into_iter().collect();
        self
    }

    /// For a build that cannot be retried, as in a procedural macro: only forms of probe that need
    /// no retreat, no mutants and no `const fn`. Probes call the runtime crate by the path
    /// `runtime`, and number their sites from `base`. Of `cfg`, it knows only that `test` is off.
    #[must_use]
    pub fn embedded(mut self, runtime: &str, base: u64) -> Self {
        self.cfg = Cfg::unknown();
        self.embedding = Some(runtime.to_owned());
        self.first_site = base;
        self
    }

    /// Has probes count from these numbers, so that several crates can share one trace. The table
    /// still counts from 0.
    #[doc(hidden)]
    #[must_use]
    pub fn numbered_from(mut self, site: SiteId, mutant: MutantId) -> Self {
        self.first_site = site.into();
        self.first_mutant = mutant;
        self
    }

    /// Whether the value of each constant, static and variant counts as a function, and so has
    /// mutants. Those serve only as edits: the rendered text would not compile.
    #[doc(hidden)]
    #[must_use]
    pub fn initialisers(mut self, initialisers: bool) -> Self {
        self.initialisers = initialisers;
        self
    }
}
