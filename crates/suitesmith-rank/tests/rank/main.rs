//! The crate, as its users see it.

mod files;
mod fuzz;
mod metrics;
mod rankers;
mod tcge;
mod untidy;
