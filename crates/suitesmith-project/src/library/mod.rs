//! What a crate declares, as rustdoc's JSON shows it.

mod items;
mod json;
mod lower;
mod paths;
mod rustdoc;
mod solver;

pub use items::{
    Constant, Definition, Function, Generics, Impl, Library, Parameter, Style, Variant,
};
pub use paths::is_keyword;
pub use rustdoc::read;
pub use solver::{Answer, Solver};
