//! Small programs, instrumented, compiled by rustc and run.

mod accounting;
mod behaviour;
mod distances;
mod harness;
#[cfg(feature = "lower")]
mod lower;
mod measures;
mod mutants;
mod survey;
