use std::io;
use std::path::{Path, PathBuf};

/// Why a job cannot be done on a package.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Cargo could not read the package. This holds its own words.
    #[error("{0}")]
    Manifest(String),
    /// The workspace has no package of the name given.
    #[error("the workspace has no package `{name}`; it has {}", members.join(", "))]
    UnknownPackage {
        /// What was asked for.
        name: String,
        /// What there is.
        members: Vec<String>,
    },
    /// The manifest is a workspace's, and no package was chosen.
    #[error("choose a package with `-p`: {}", .0.join(", "))]
    AmbiguousPackage(Vec<String>),
    /// The package has only binaries.
    #[error("`{0}` has no library that a test can link; `generate --private` tests binaries")]
    NoLibrary(String),
    /// The package is a procedural macro.
    #[error(
        "`{0}` is a procedural macro, whose code runs inside the compiler and not in a test; `mutate --rebuild` mutates it"
    )]
    ProcMacro(String),
    /// The package has no integration test of the name given.
    #[error("`{package}` has no test target `{name}`; it has {}", if known.is_empty() { "none".to_owned() } else { known.join(", ") })]
    UnknownTest {
        /// Its name.
        package: String,
        /// What was asked for.
        name: String,
        /// What there is.
        known: Vec<String>,
    },
    /// Test processes cannot share their memory with us on this system.
    #[error("a package can be run with probes only on Unix; on Windows, use WSL")]
    NeedsUnix,
    /// A test executable did not say which tests it has.
    #[error("cannot list the tests of {target}:\n{output}")]
    List {
        /// Its root file.
        target: String,
        /// What it said.
        output: String,
    },
    /// The package does not build as it stands.
    #[error("`{package}` does not build:\n{output}")]
    Build {
        /// Its name.
        package: String,
        /// What Cargo said.
        output: String,
    },
    /// Something that we wrote does not compile, and no retreat helped.
    #[error("cannot compile {what}:\n{output}")]
    Compile {
        /// Such as "the worker".
        what: &'static str,
        /// What rustc said.
        output: String,
    },
    /// The toolchain describes crates in a way that this release cannot read.
    #[error(
        "cannot read version {0} of rustdoc's JSON format; try Rust 1.95, or a newer Suitesmith"
    )]
    RustdocFormat(u64),
    /// The library has nothing that a test could call.
    #[error("`{package}` has nothing that a test can call{}", reasons.iter().map(|it| format!("\n  {it}")).collect::<String>())]
    NothingCallable {
        /// Its name.
        package: String,
        /// Why the first few items cannot be called.
        reasons: Vec<String>,
    },
    /// The process that runs tests does not work.
    #[error("the worker {0}")]
    Worker(String),
    /// The file that tests would go to is not ours to replace.
    #[error("{} {}; pass `--force` to overwrite it, or choose another `--output`", path.display(), if *edited { "has been edited since it was generated" } else { "was not written by Suitesmith" })]
    Occupied {
        /// The file.
        path: PathBuf,
        /// Whether we wrote it, and it has changed since.
        edited: bool,
    },
    /// The source is past a limit.
    #[error(transparent)]
    Instrument(#[from] suitesmith_instrument::Error),
    /// A file could not be read or written, or a program could not be started.
    #[error("cannot {action} {}", path.display())]
    Io {
        /// Such as "read".
        action: &'static str,
        /// The file or program.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// What rustdoc wrote is no JSON.
    #[error("cannot parse rustdoc's JSON: {0}")]
    RustdocSyntax(String),
    /// A stored test names a call, a type or a value that this build of the library lacks.
    #[error("the library has no {0}")]
    Missing(String),
    /// Cargo builds no binary of this name.
    #[error("Cargo builds no binary `{0}` with these features")]
    NoBinary(String),
    /// The version to compare with cannot be had, or cannot be built.
    #[error("cannot use {baseline} as the baseline: {reason}")]
    Baseline {
        /// Such as "the revision `HEAD`".
        baseline: String,
        /// Why.
        reason: String,
    },
    /// The suite that is to be updated cannot be.
    #[error("cannot update {}: {reason}", path.display())]
    Update {
        /// Its file.
        path: PathBuf,
        /// Why.
        reason: String,
    },
    /// The file of factories that the settings name cannot serve.
    #[error("cannot use the factories in {}: {reason}", path.display())]
    Factories {
        /// The file.
        path: PathBuf,
        /// Why.
        reason: String,
    },
    /// Two packages that were to be instrumented in one build compile the same file.
    #[error("{} is a source of two packages", .0.display())]
    SharedSource(PathBuf),
}

/// Names what an I/O error was about.
pub(crate) trait Doing<T> {
    fn doing(self, action: &'static str, path: impl AsRef<Path>) -> Result<T, Error>;
}

impl<T> Doing<T> for io::Result<T> {
    fn doing(self, action: &'static str, path: impl AsRef<Path>) -> Result<T, Error> {
        self.map_err(|source| Error::Io {
            action,
            path: path.as_ref().to_owned(),
            source,
        })
    }
}
