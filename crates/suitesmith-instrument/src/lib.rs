//! Puts probes and switchable mutants into Rust source text.
//!
//! Text goes in, and text and a [`SiteTable`](suitesmith_core::sites::SiteTable) come out. This
//! crate does no I/O and knows neither Cargo nor types. The caller compiles what
//! [`InstrumentedCrate::render`] gives, with `--cap-lints allow` and `--extern __suitesmith=` a build of
//! `suitesmith-runtime`, and hands any errors to [`InstrumentedCrate::retreat`] until there are none.
//!
//! ```
//! use suitesmith_instrument::{Options, InstrumentedCrate, SourceFile};
//!
//! let text = "pub fn is_teen(age: u8) -> bool { age > 12 && age < 20 }";
//! let file = SourceFile { path: "src/lib.rs".into(), text: text.into() };
//! let program = InstrumentedCrate::new(vec![file], &Options::new(2024, "unix").mutants(true))?;
//!
//! let table = program.table();
//! assert_eq!(table.decisions[0].conditions.len(), 2);
//! assert!(table.mutants.iter().any(|mutant| mutant.replacement == "||"));
//! assert_eq!(program.render()[0].lines().count(), 1);
//! # Ok::<(), suitesmith_instrument::Error>(())
//! ```

mod body;
mod calls;
mod compile_time;
mod dissection;
mod items;
#[cfg(feature = "lower")]
mod lower;
mod omissions;
mod options;
mod outline;
mod patch;
mod program;
mod publish;
mod reachable;
mod render;
mod retreat;
mod routes;
mod skips;
mod source_file;
mod survey;
mod syntax;

#[doc(hidden)]
pub use calls::arguments_of;
#[doc(hidden)]
pub use dissection::{Dissection, FunctionText, Tokens, dissect};
#[cfg(feature = "lower")]
pub use lower::lower;
pub use options::Options;
#[doc(hidden)]
pub use outline::{Definition, outline};
pub use program::{Error, InstrumentedCrate};
#[doc(hidden)]
pub use publish::published;
#[doc(hidden)]
pub use reachable::reachable;
pub use render::Rendered;
pub use retreat::{CompileError, ErrorSpan};
pub use source_file::SourceFile;
pub use suitesmith_core as core;
#[cfg(feature = "lower")]
pub use suitesmith_symbolic::ir;
pub use survey::literals_in;

/// The name that [`InstrumentedCrate`] had in the first release.
#[deprecated(note = "use `InstrumentedCrate`")]
pub type Program = InstrumentedCrate;
