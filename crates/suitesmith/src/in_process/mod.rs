//! Search in your own process, with no subcommand and no second build.
//!
//! Put [`instrument`](crate::instrument) on a function or an inline module, and hand its `PROBES`
//! to an [`Explorer`]. Any number of searches can run at once, as they do under `cargo test`.
//!
//! ```
//! use suitesmith::in_process::Explorer;
//!
//! #[suitesmith::instrument]
//! fn fee(weight: u32, express: bool) -> u32 {
//!     match weight / 10 {
//!         7_301 if express => 0,
//!         units => 5 + units,
//!     }
//! }
//!
//! let explorer = Explorer::new(fee::PROBES);
//! let found = explorer.cover(|(weight, express)| fee(weight, express))?;
//! assert!(found.missed.is_empty());
//!
//! let broken = explorer.falsify(|(weight, express)| fee(weight, express) > 0)?;
//! assert_eq!(broken.unwrap().input, (73_010, true));
//! # Ok::<(), suitesmith::in_process::Error>(())
//! ```

mod arguments;
mod description;
mod error;
mod explorer;
mod failure;
mod input;
mod jobs;
mod probes;
mod recorder;
mod session;
mod shrink;
#[cfg(feature = "proptest")]
mod strategy;

pub use error::Error;
pub use explorer::Explorer;
pub use failure::{Cause, Failure};
pub use input::Input;
pub use jobs::Found;
pub use probes::Probes;
#[cfg(feature = "proptest")]
pub use strategy::{Searched, SearchedTree};
#[doc(hidden)]
pub use suitesmith_runtime as __runtime;
