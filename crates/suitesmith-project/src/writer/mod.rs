//! Test cases as a Rust file.

mod assertion;
mod body;
mod conditions;
mod details;
mod first;
mod gate;
mod imports;
mod law;
mod line;
mod listing;
mod literal;
mod numbers;
mod piece;
mod remark;
mod sections;
mod set_up;
mod support;
mod title;
mod variables;

pub(crate) use line::Line;
pub(crate) use listing::{Function, Listing, MODULE};
pub(crate) use literal::value;
