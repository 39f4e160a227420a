//! The search library as a crate that sees only its public API uses it.

mod ageing;
mod black_box;
mod catalogue;
mod covering;
mod genetic;
mod guidance;
mod local_search;
mod many_objective;
mod runner;
mod safe;
mod spy;
mod steering;
