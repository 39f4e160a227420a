//! Search in your own process, with no subcommand and no second build.
//!
//! Put [`instrument`](crate::instrument) on a function or an inline module, or
//! [`instrument_crate!`](crate::instrument_crate) in a test file, and hand its `PROBES` to an
//! [`Explorer`]. Any number of searches can run at once, as they do under `cargo test`.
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

mod allowance;
#[cfg(feature = "arbitrary")]
mod arbitrary;
#[cfg(any(feature = "arbitrary", feature = "proptest"))]
mod bytes;
mod description;
mod error;
mod evidence;
mod explorer;
mod failure;
mod jobs;
mod minimise;
mod model;
mod probes;
#[cfg(feature = "proptest")]
pub(crate) mod proptest;
mod recorder;
mod regressions;
mod session;
mod space;
mod subject;
mod values;

#[cfg(feature = "proptest")]
pub use self::proptest::{Searched, SearchedTree};
pub use error::Error;
pub use evidence::{Checked, Evidence, Found};
pub use explorer::Explorer;
pub use failure::{Cause, Failure};
pub use model::Machine;
pub use probes::Probes;
pub use suitesmith_macros::Input;
#[doc(hidden)]
pub use suitesmith_runtime as __runtime;
pub use values::Input;

/// What `#[derive(Input)]` expands to. It changes together with that macro.
#[doc(hidden)]
pub mod __derive {
    pub use std::option::Option;
    pub use std::vec::Vec;

    pub use suitesmith_core::api::Form;
    pub use suitesmith_core::sequence::Value;

    pub use super::values::{Literal, Ranged, Types};
}
