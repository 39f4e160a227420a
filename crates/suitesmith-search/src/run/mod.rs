//! The loop that every algorithm shares, and what it keeps.

mod archive;
mod budget;
mod checkpoint;
mod engine;
mod frontier;
mod keeper;
mod ledger;
mod outcome;

pub use archive::Archive;
pub use budget::{Budget, Cancellation};
pub use checkpoint::Checkpoint;
pub(crate) use engine::{Engine, Observer, Recorder};
pub(crate) use frontier::Frontier;
pub(crate) use ledger::Ledger;
pub use outcome::{Milestone, Outcome, Progress};
