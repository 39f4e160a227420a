//! Control dependence, branch distances and coverage criteria for search-based testing.
//!
//! This crate judges traces and never makes them. [`Coverage`] joins an executor and some
//! [`criteria`] into the goals of a search, and [`Tally`] counts what a finished suite covers.
//!
//! ```
//! use suitesmith_fitness::core::sites::{Edge, Function, Site, SiteKind, SiteTable};
//! use suitesmith_fitness::core::trace::{Hit, Trace};
//! use suitesmith_fitness::core::{ExecutionError, Executor, Goals};
//! use suitesmith_fitness::{Coverage, CriterionKind};
//!
//! // The sites of `fn f(x: i32) { if x == 42 {} }`, as an instrumenter would list them.
//! let mut table = SiteTable::default();
//! table.functions.push(Function::default());
//! for kind in [SiteKind::Entry, SiteKind::Condition] {
//!     let mut site = Site::default();
//!     (site.kind, site.probed) = (kind, true);
//!     table.sites.push(site);
//! }
//! table.edges.push(Edge { from: 0, outcome: None, to: Some(1) });
//!
//! struct CallF;
//! impl Executor<i32> for CallF {
//!     fn execute(&mut self, tests: &[&i32]) -> Result<Vec<Trace>, ExecutionError> {
//!         let run = |&&x: &&i32| {
//!             let distances = [f64::from(x == 42), f64::from(x.abs_diff(42))];
//!             let mut trace = Trace::default();
//!             trace.hits.push(Hit { site: 1, count: 1, distances, direct: [false; 2] });
//!             trace
//!         };
//!         Ok(tests.iter().map(run).collect())
//!     }
//! }
//!
//! let criteria = CriterionKind::build_all(&[CriterionKind::Branch], &table, &[]);
//! let results = Coverage::new(CallF, criteria).evaluate(&[&7, &41, &42])?;
//! assert!(results[1].missed[0].1 < results[0].missed[0].1);
//! assert_eq!(results[2].covered, [1]);
//! # Ok::<(), ExecutionError>(())
//! ```

pub mod criteria;
pub mod diagnosis;

mod approach;
mod catalogue;
mod coverage;
mod dependence;
mod distance;
mod flow;
mod kind;
mod lcov;
mod marks;
mod measures;
mod open;
mod structure;
mod tally;

pub use coverage::Coverage;
pub use dependence::{ConditionOutcome, DependenceGraph};
pub use distance::normalise;
pub use kind::{Channels, CriterionKind, UnknownCriterion};
pub use measures::Measures;
pub use structure::Structure;
pub use suitesmith_core as core;
pub use tally::{Ratio, SourceLine, Summary, Tally};

/// The name that [`Structure`] had in the first release.
#[deprecated(note = "use `Structure`")]
pub type Program = Structure;

/// The name that [`ConditionOutcome`] had in the first release.
#[deprecated(note = "use `ConditionOutcome`")]
pub type Outcome = ConditionOutcome;
