//! Search algorithms for any genome and objective, under one runner.
//!
//! Pick a genome from [`core`] or bring your own, say what is to be minimised or
//! covered, and hand both to a [`Runner`] with one of the [`algorithms`].
//!
//! ```
//! use suitesmith_search::core::vector::{Domain, Scalar, Vectors};
//! use suitesmith_search::algorithms::Pso;
//! use suitesmith_search::{Budget, Runner};
//!
//! // Which sides make `3 * a + b == 1234 && a == b + 6` true?
//! let sides = Vectors::new([Domain::Integer { min: 0, max: 10_000 }; 2])?;
//! let distance = |sides: &Vec<Scalar>| {
//!     let (a, b) = (sides[0].real(), sides[1].real());
//!     (3.0 * a + b - 1234.0).abs() + (a - b - 6.0).abs()
//! };
//!
//! let mut runner = Runner::new(Budget::evaluations(50_000)).seed(7);
//! let outcome = runner.minimise(&mut Pso::default(), &sides, distance)?;
//! assert_eq!(outcome.best(), Some((&[310, 304].map(Scalar::Integer).to_vec(), 0.0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[macro_use]
mod settings;

pub mod algorithms;
pub mod black_box;
pub mod covering;

mod algorithm;
mod catalogue;
mod error;
mod functions;
mod individual;
mod run;
mod runner;
mod selection;
mod steps;
mod stop_reason;

pub use algorithm::{Algorithm, Search};
pub use catalogue::{AlgorithmKind, Recipe, UnknownAlgorithm};
pub use error::{Error, Halt};
pub use functions::{Distances, Parallel};
pub use individual::{Individual, Preference};
pub use run::{Archive, Budget, Cancellation, Checkpoint, Milestone, Outcome, Progress};
pub use runner::Runner;
pub use selection::Selection;
pub use steps::Run;
pub use stop_reason::StopReason;
pub use suitesmith_core as core;
