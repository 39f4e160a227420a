//! Cargo does every build, and says how every test is run.
//!
//! It builds the real workspace into a folder of ours, with the [shim](orders) as its wrapper of
//! rustc and its target runner. The shim only swaps sources and writes down launches. So features,
//! build scripts, flags, patches and the layout of the build are all Cargo's.

mod builder;
mod code;
mod compile_time;
mod config;
mod descriptions;
mod fingerprint;
mod folder;
mod guest;
mod launch;
#[path = "shim/orders.rs"]
mod orders;
mod output;
mod overlay;
mod package;
mod spare;
mod survey;
mod swap;
mod tools;

pub(crate) use builder::Builder;
pub(crate) use code::Code;
pub(crate) use descriptions::{Extern, Recipe};
pub(crate) use guest::{BINARY, Compiled, Guest, GuestKind};
pub(crate) use launch::Launch;
pub(crate) use output::{Diagnostic, Output, Unit, UnitKind, expansions, rendered};
pub(crate) use overlay::Overlay;
pub use package::{Package, PackageSelection};
pub(crate) use package::{cargo, is_library};
pub(crate) use survey::Survey;
pub(crate) use swap::{Flavour, Swap};
