//! How to make a value of each type.
//!
//! To add a family of types, write a file here that implements [`Constructor`], and name it in
//! [`REGISTRY`]. `time.rs` and `net.rs` are short examples. A guess is safe: what the compiler
//! refuses is dropped.

mod arrays;
mod closures;
mod collections;
mod enums;
mod fallback;
mod io;
mod net;
mod numbers;
mod own;
mod pointers;
mod ranges;
mod references;
mod text;
mod time;

use crate::library::Library;
use crate::model::{Call, Model, Shape};
use crate::syntax::Ty;

/// The first that answers for a type decides.
const REGISTRY: &[&dyn Constructor] = &[
    &own::OwnTypes,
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
    &fallback::Fallback,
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

    /// Calls that make a value from other values of the test. They serve where a part of it has no
    /// literal, as in a `Vec` of objects.
    fn calls(&self, ty: &Ty, model: &Model) -> Option<Vec<Call>> {
        None
    }
}

/// The shape of a type, and whether a test may pass its literals.
pub fn shape(ty: &Ty, library: &Library) -> (Shape, bool) {
    let mut shapes = REGISTRY
        .iter()
        .filter_map(|it| Some((it.shape(ty, library)?, it.has_literals(ty))));
    shapes.next().unwrap_or((Shape::Opaque, false))
}

/// The calls that make an argument of a type, where literals are not enough.
pub fn calls(ty: &Ty, model: &Model) -> Vec<Call> {
    // A value may always be lent.
    if ty.referent().is_none() && model.is_plain(ty) {
        return Vec::new();
    }
    let calls = REGISTRY.iter().find_map(|it| it.calls(ty, model));
    calls.unwrap_or_default()
}
