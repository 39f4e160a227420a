//! Running tests in worker processes, which may crash without harm to the search.

mod attempts;
mod codec;
mod lessons;
mod mutant_pool;
mod pool;
mod run;
mod verdict;
mod worker;
mod workers;

pub use attempts::Attempt;
pub(crate) use run::{End, Job, Run, Step};
pub(crate) use verdict::{Failure, Verdict};
pub(crate) use worker::Launcher;
pub use workers::Workers;
