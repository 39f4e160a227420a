//! Cargo builds the package once, as it is, and we note how it called rustc. Every other build
//! repeats that call with changes. So features, build scripts, flags and patches are all Cargo's.

mod build;
mod compile;
mod fingerprint;
mod invocation;
mod package;
mod spare;

pub(crate) use build::Unit;
pub(crate) use compile::{Diagnostic, rendered};
pub(crate) use invocation::Invocation;
pub use package::{Package, Selection};
