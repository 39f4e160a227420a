//! A real Cargo package: its metadata, its builds with probes, and the tests that run in them.
//!
//! This is the only crate of Suitesmith that knows Cargo. All that it builds goes under the
//! package's `target/suitesmith/`.

pub mod harness;

mod cargo;
mod discovery;
mod error;
mod execution;
mod files;
mod instrumented;
mod process;
mod refine;
mod scratch;
mod subject;
mod suite;
mod writer;

pub use cargo::{Package, Selection};
pub use error::Error;
pub use execution::{Attempt, Workers};
pub use files::write_atomically;
pub use process::PeakMemory;
pub use refine::{Aims, Draft, Finding};
pub use subject::{Scope, Skipped, Subject};
pub use suite::{Destination, Source, Suite};
pub use suitesmith_runtime::record::Channels;
