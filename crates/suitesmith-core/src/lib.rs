//! Genomes, traces and the traits through which Suitesmith's libraries meet.
//!
//! This crate does no I/O and knows neither Cargo nor Rust's syntax. A [`Variation`] makes and
//! varies genomes, an [`Executor`] turns tests into traces, and a [`Criterion`] judges those.
//!
//! ```
//! use suitesmith_core::{BitStrings, Variation, stream};
//!
//! // A (1+1) evolutionary algorithm fills a string with ones.
//! let (bits, mut rng) = (BitStrings::new(20), stream(7, 0));
//! let ones = |genome: &[bool]| genome.iter().filter(|bit| **bit).count();
//! let mut parent = bits.random(&mut rng);
//! for _ in 0..2000 {
//!     let mut child = parent.clone();
//!     bits.mutate(&mut child, &mut rng);
//!     if ones(&child) >= ones(&parent) {
//!         parent = child;
//!     }
//! }
//! assert_eq!(ones(&parent), 20);
//! ```

pub mod api;
pub mod laws;
pub mod sequence;
pub mod sites;
#[cfg(feature = "proptest")]
pub mod strategy;
pub mod trace;
mod value;
pub mod vector;

mod bits;
mod constant;
mod criterion;
mod executor;
mod goals;
mod positional;
mod random;
mod real;
mod suite;
mod variation;
mod version;

pub use bits::BitStrings;
pub use constant::Constant;
pub use criterion::Criterion;
pub use executor::{ExecutionError, Executor};
pub use goals::{Evaluation, GoalId, Goals, Objective};
/// The version of `rand` whose traits [`Rng`] implements.
pub use rand;
pub use random::{Rng, stream};
pub use suite::{Suite, Suites};
pub use variation::{Construction, Dimension, Genes, Inputs, Numeric, Variation};
pub use version::Version;
