//! Search-based test generation for Rust: the libraries under one name, and each job as one call.
//!
//! | Feature | Adds | Default |
//! |---|---|---|
//! | `project` | The jobs on a Cargo package: `generate`, `mutate`, `locate`, `score`, `compare` | Yes |
//! | `macros` | `in_process`: probes and search under plain `cargo test` | Yes |
//! | `symbolic` | Symbolic execution | With `project` |
//! | `proptest` | Search through any proptest strategy, and `guided::proptest!` | No |
//! | `arbitrary` | Search through any `Arbitrary` type | No |
//!
//! ```
//! # #[cfg(all(unix, feature = "project"))] {
//! use suitesmith::generate::{Settings, generate};
//! use suitesmith::project::{Package, PackageSelection, write_atomically};
//! use suitesmith::search::Cancellation;
//!
//! let folder = std::env::temp_dir().join(format!("doors-{}", std::process::id()));
//! write_atomically(&folder.join("Cargo.toml"), "[package]\nname = 'doors'")?;
//! write_atomically(&folder.join("src/lib.rs"), "pub fn opens(code: u32) -> bool { code == 4711 }")?;
//!
//! let mut settings = Settings::default();
//! settings.evaluations = Some(1000);
//! generate(&Package::open(&PackageSelection::at(&folder))?, &settings, &Cancellation::new(), |_| {})?;
//!
//! let suite = std::fs::read_to_string(folder.join("tests/suitesmith.rs"))?;
//! assert!(suite.contains("assert!(opens(4711));"));
//! std::fs::remove_dir_all(folder)?;
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use suitesmith_core as core;
pub use suitesmith_faults as faults;
pub use suitesmith_fitness as fitness;
#[cfg(feature = "macros")]
pub use suitesmith_macros::{instrument, instrument_crate};
#[cfg(feature = "project")]
pub use suitesmith_project as project;
pub use suitesmith_search as search;
pub use suitesmith_stats as stats;
#[cfg(feature = "symbolic")]
pub use suitesmith_symbolic as symbolic;

#[cfg(feature = "project")]
pub mod compare;
#[cfg(feature = "project")]
pub mod diff;
#[cfg(feature = "project")]
mod effort;
#[cfg(feature = "project")]
pub mod generate;
#[cfg(feature = "proptest")]
pub mod guided;
#[cfg(feature = "macros")]
pub mod in_process;
#[cfg(feature = "project")]
pub mod locate;
#[cfg(feature = "project")]
pub mod mutate;
pub mod rank;
#[cfg(feature = "project")]
mod sarif;
#[cfg(feature = "project")]
pub mod score;
#[cfg(feature = "project")]
pub mod settings;
#[cfg(feature = "project")]
pub mod solve;
#[cfg(feature = "project")]
pub mod suggest;
#[cfg(feature = "project")]
pub mod trial;
