//! What Suitesmith links into the code under test: probes, the mutant switch, fuel and the worker.
//!
//! Instrumented code calls the probes, and [`record`] collects what they saw. The crate has no
//! dependencies and carries its own [`SOURCES`], so bare `rustc` can build it beside any crate.
//!
//! ```
//! use suitesmith_runtime::probe;
//! use suitesmith_runtime::record::{self, Channels, Hit, Layout, Local};
//!
//! let mut bytes = Vec::new();
//! Local::new(Layout { sites: 1, mutants: 0 }, 0).scope(|| {
//!     record::begin_test(Channels::HITS | Channels::DISTANCES, 1000, None);
//!     // What `7 == 10` becomes.
//!     probe::compare(0, b'=', 7 == 10, &&7, &&10);
//!     record::finish_test(&mut bytes);
//! });
//!
//! let mut hits: Vec<Hit> = Vec::new();
//! record::read(&bytes, &mut hits)?;
//! assert_eq!(hits[0].distances, [0.0, 3.0]);
//! # Ok::<(), record::Malformed>(())
//! ```

#![allow(unsafe_code, unexpected_cfgs)]
#![cfg_attr(suitesmith_const, feature(core_intrinsics, const_eval_select))]
#![cfg_attr(suitesmith_const, allow(internal_features))]

#[doc(hidden)]
pub mod probe;
pub mod record;
#[cfg(unix)]
mod shared;
#[cfg(not(suitesmith_no_worker))]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod wire;
#[cfg(all(unix, not(suitesmith_no_worker)))]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod worker;

/// The `--cfg` names that let probes run inside a `const fn`.
///
/// They need `RUSTC_BOOTSTRAP` to name this crate. If the build fails, leave them out: only
/// `const fn`s then go unprobed.
pub const STANDALONE_CFGS: &[&str] = &["suitesmith_const"];

/// The `--cfg` name that puts a probe's flag into its caller. That makes a fuzzer much faster,
/// and a build slower.
#[doc(hidden)]
pub const INLINE_CFG: &str = "suitesmith_inline";

/// The `--cfg` name that leaves the worker out, which takes a third off the build.
#[doc(hidden)]
pub const NO_WORKER_CFG: &str = "suitesmith_no_worker";

macro_rules! sources {
    ($($path:literal,)*) => { &[$(($path, include_str!($path))),*] };
}

/// This crate's source files, as path under `src/` and text. The root is `lib.rs`.
pub const SOURCES: &[(&str, &str)] = sources![
    "lib.rs",
    "probe/control.rs",
    "probe/distance.rs",
    "probe/measure.rs",
    "probe/mod.rs",
    "probe/mutation.rs",
    "probe/place.rs",
    "probe/view.rs",
    "record/attach.rs",
    "record/cells.rs",
    "record/channels.rs",
    "record/flags.rs",
    "record/format.rs",
    "record/inherit.rs",
    "record/localisation.rs",
    "record/memory.rs",
    "record/mod.rs",
    "record/neighbours.rs",
    "record/operands.rs",
    "record/routes.rs",
    "record/sieve.rs",
    "record/walk.rs",
    "shared.rs",
    "wire.rs",
    "worker/allocator.rs",
    "worker/frame.rs",
    "worker/guard.rs",
    "worker/interpreter.rs",
    "worker/laws.rs",
    "worker/mod.rs",
    "worker/no_guard.rs",
    "worker/panics.rs",
    "worker/paths.rs",
    "worker/prelude.rs",
    "worker/process.rs",
    "worker/values.rs",
];
