//! Tests as sequences of statements over an [`Api`](crate::api::Api).
//!
//! Every test that [`Sequences`] makes is well typed and obeys moves and borrows, as
//! [`Test::plan`] defines them.

mod builder;
mod bytes;
mod catalogue;
mod fragments;
mod fuzzed;
mod inputs;
mod literals;
mod numbers;
mod numeric;
mod ownership;
mod seeds;
mod shrink;
mod test;
mod text;
mod typing;
mod variables;
mod variation;

pub use crate::value::Value;
pub use ownership::{Access, Plan, Step, Violation};
pub use seeds::Seeds;
#[doc(hidden)]
pub use shrink::shorter;
pub use test::{Arguments, Statement, Test};
pub use variables::{Variable, Variables};
pub use variation::Sequences;
