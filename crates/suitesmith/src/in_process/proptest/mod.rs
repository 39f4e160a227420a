//! Search and proptest: through any of its strategies, or as one of them.

mod check;
pub(crate) mod forks;
mod room;
mod searched;
mod steering;

pub(crate) use room::word;
pub use searched::{Searched, SearchedTree};
