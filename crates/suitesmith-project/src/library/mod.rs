//! What a crate declares, as rustdoc's JSON shows it, and what else its tests may use.

mod adoption;
mod command_line;
mod description;
mod documents;
mod items;
mod json;
mod lower;
mod paths;
mod patterns;
mod rustdoc;
mod skipping;
mod solver;
mod stub;
mod surroundings;
mod visibility;

pub use command_line::words;
pub use description::{Crates, Description};
pub use documents::{as_toml, by_keys, by_types};
pub use items::{
    Constant, Definition, Function, Generics, Impl, Library, Origin, Parameter, Style, Variant,
};
pub use paths::{Reach, is_keyword};
pub use patterns::matching_texts;
pub use rustdoc::{read, used_crates};
pub use skipping::skipping_types;
pub use solver::{Answer, Solver};
pub use stub::{Asynchrony, Stub, StubMethod};
pub use surroundings::{Dependency, Surroundings};
pub use visibility::Visibility;
