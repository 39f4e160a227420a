//! A real Cargo package: its metadata, its builds with probes, and the tests that run in them.
//!
//! This is the only crate of Suitesmith that knows Cargo. All that it builds goes under the
//! package's `target/suitesmith/`. A [`Subject`] is a library built with probes, and [`Workers`]
//! run tests on it for any search. The `suitesmith` crate does whole jobs with them.
//!
//! ```
//! use suitesmith_project::{Package, PackageSelection, write_atomically};
//!
//! let folder = std::env::temp_dir().join(format!("teens-{}", std::process::id()));
//! write_atomically(&folder.join("Cargo.toml"), "[package]\nname = 'teens'")?;
//! write_atomically(&folder.join("src/lib.rs"), "pub fn is_teen(age: u8) -> bool { age > 12 }")?;
//!
//! let package = Package::open(&PackageSelection::at(&folder))?;
//! # #[cfg(unix)] {
//! let subject = suitesmith_project::Subject::build(&package, &Default::default())?;
//! assert_eq!(subject.table().functions[0].name, "is_teen");
//! assert!(subject.table().mutants.iter().any(|it| it.replacement == ">="));
//! # }
//! std::fs::remove_dir_all(folder)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// What is hidden serves the `suitesmith` crate, and may change in any release.
#[doc(hidden)]
pub mod harness;

mod baseline;
mod cargo;
mod case;
mod constructors;
mod corpus;
mod declaration;
mod difference;
mod discovery;
mod error;
mod execution;
mod files;
mod fuzz;
mod helpers;
mod instrumented;
mod library;
mod memo;
mod model;
mod oracle;
mod parallel;
mod paths;
mod printer;
mod process;
mod refine;
mod run;
mod scratch;
mod sources;
mod stored;
mod subject;
mod suite;
mod swapping;
mod syntax;
mod update;
mod verification;
mod worker;
mod writer;

pub use baseline::Baseline;
pub use cargo::{Package, PackageSelection};
pub use case::{Finding, FindingKind, Likelihood, NamedValue, Place};
pub use corpus::Corpus;
pub use difference::{ApiChanges, Difference, UnreachedChange};
#[doc(hidden)]
pub use difference::{Compared, DifferenceHunt, Side, Versions};
pub use error::Error;
pub use execution::Workers;
#[doc(hidden)]
pub use execution::{Attempt, Obstacle};
pub use files::write_atomically;
pub use fuzz::Samples;
#[doc(hidden)]
pub use fuzz::{Fuzzed, Fuzzer};
pub use model::Law;
#[doc(hidden)]
pub use process::PeakMemory;
pub use refine::Aims;
#[doc(hidden)]
pub use refine::{Draft, Evidence, Picker};
pub use stored::StoredTest;
pub use subject::{Scope, Skipped, Subject};
#[doc(hidden)]
pub use suite::{Destination, TestModule};
pub use suite::{Source, Suite};
pub use suitesmith_core as core;
pub use suitesmith_runtime::record::Channels;
#[doc(hidden)]
pub use update::{Proposal, Update};

/// The name that [`PackageSelection`] had in the first release.
#[deprecated(note = "use `PackageSelection`")]
pub type Selection = PackageSelection;
