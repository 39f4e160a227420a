//! Inputs whose structure the search knows.

mod arguments;
mod literal;
mod ranged;
mod shrink;
mod standard;

pub(super) use arguments::Arguments;
pub use literal::{Input, Literal, Types};
pub use ranged::Ranged;
#[cfg(feature = "proptest")]
pub(super) use shrink::Shrinker;
