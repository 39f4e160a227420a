//! How to make a value of each type.
//!
//! To add a family of types, write a file here that implements [`Constructor`], and name it in
//! [`REGISTRY`]. `time.rs` and `net.rs` are short examples. A guess is safe: what the compiler
//! refuses is dropped.

mod arrays;
mod channels;
mod closures;
mod collections;
mod command_lines;
mod dependencies;
mod deserialised;
mod enums;
mod errors;
mod files;
mod futures;
mod io;
mod json;
mod markers;
mod net;
mod numbers;
mod own;
mod parsed;
mod pointers;
mod ranges;
mod references;
mod stubs;
mod text;
mod time;

use suitesmith_core::sequence::Value;

use crate::library::Library;
use crate::model::{Call, Model, Shape};
use crate::syntax::{Expr, Ty};

/// The first that has a shape for a type decides it. The calls of all are taken.
const REGISTRY: &[&dyn Constructor] = &[
    &parsed::Parsed,
    &json::JsonValues,
    &numbers::Numbers,
    &text::Text,
    &references::References,
    &arrays::ArraysAndTuples,
    &closures::Closures,
    &collections::Collections,
    &pointers::Pointers,
    &enums::Enums,
    &ranges::Ranges,
    &io::Io,
    &net::Addresses,
    &time::Times,
    &markers::Markers,
    &errors::Errors,
    &futures::Futures,
    &files::Files,
    &channels::Channels,
    &stubs::Stubs,
    &command_lines::CommandLines,
    &deserialised::Deserialised,
    &dependencies::Dependencies,
    &own::Declared,
];

/// One family of types. Each method gives `None` for a type of another family.
#[allow(unused_variables)]
trait Constructor {
    /// How a value is written as a literal, whose parts the search then varies.
    fn shape(&self, ty: &Ty, library: &Library) -> Option<Shape> {
        None
    }

    /// Whether a test may pass such a literal, and not only expect one.
    fn has_literals(&self, ty: &Ty) -> bool {
        true
    }

    /// Literals of that shape that are known to be worth trying, the plainest first.
    fn samples(&self, ty: &Ty, library: &Library) -> Vec<Value> {
        Vec::new()
    }

    /// Calls that make a value from other values of the test. They serve where a part of it has no
    /// literal, as in a `Vec` of objects.
    fn calls(&self, ty: &Ty, model: &Model) -> Option<Vec<Call>> {
        None
    }

    /// Whether those calls make values that matter, and that no literal can give.
    fn is_partial(&self, ty: &Ty, library: &Library) -> bool {
        false
    }
}

/// What a test can write of a type without a call.
pub struct Literals {
    pub shape: Shape,
    /// Whether a test may pass them.
    pub can_be_passed: bool,
    pub samples: Vec<Value>,
    pub is_partial: bool,
}

impl Literals {
    pub fn of(ty: &Ty, library: &Library) -> Self {
        let literals = |it: &&dyn Constructor| {
            Some(Self {
                shape: it.shape(ty, library)?,
                can_be_passed: it.has_literals(ty),
                samples: it.samples(ty, library),
                is_partial: REGISTRY.iter().any(|it| it.is_partial(ty, library)),
            })
        };
        REGISTRY
            .iter()
            .find_map(literals)
            .unwrap_or_else(Self::none)
    }

    pub fn none() -> Self {
        Self {
            shape: Shape::Opaque,
            can_be_passed: false,
            samples: Vec::new(),
            is_partial: false,
        }
    }
}

/// The calls that make an argument of a type, where literals are not enough.
pub fn calls(ty: &Ty, model: &Model) -> Vec<Call> {
    // A value may always be lent.
    if ty.referent().is_none() && model.is_all_literals(ty) {
        return Vec::new();
    }
    let answers = Vec::from_iter(REGISTRY.iter().filter_map(|it| it.calls(ty, model)));
    if answers.is_empty() && ty.path().is_some() && !ty.is_unsized() {
        let default = Expr::associated(ty, "default").call([]);
        return vec![Call::constructor(default, &[], ty)];
    }
    answers.concat()
}

/// A reference to a `&str` that lasts, by which the worker reads a text back.
fn lasting(text: Expr) -> Expr {
    Expr::token("lasting").call([text]).unary("&")
}
