//! The search for values that break a law, and what it means for the tests that pass.

mod history;
mod search;
mod tallies;
mod unlawful;

pub(super) use search::LawSearch;
pub(super) use tallies::Tallies;
