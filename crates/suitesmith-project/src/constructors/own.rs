//! Structs and enums of the crate and its dependencies, as far as their fields are public.

use super::Constructor;
use crate::library::{Library, Style, Variant};
use crate::model::{Alternative, Call, Model, Shape};
use crate::syntax::{Expr, Node, Ty};

pub struct Declared;

impl Constructor for Declared {
    fn shape(&self, ty: &Ty, library: &Library) -> Option<Shape> {
        let mut variants = library.definition(ty)?.variants_of(ty);
        // A type that grows as it recurses would have no end of parts.
        variants.retain(|it| it.complete && ty.depth() < 6);
        let alternative = |it: &Variant| Alternative {
            typed: Some(construction(ty, it)),
            ..Alternative::matched(&it.name, construction(&ty.bare(), it), &it.types())
        };
        Some(match &variants[..] {
            [] => Shape::Opaque,
            variants => Shape::Variants(variants.iter().map(alternative).collect()),
        })
    }

    fn calls(&self, ty: &Ty, model: &Model) -> Option<Vec<Call>> {
        let mut variants = model.library.definition(ty)?.variants_of(ty);
        variants.retain(|it| {
            it.complete && !it.types().iter().all(|field| model.is_all_literals(field))
        });
        let call =
            |it: &Variant| Call::constructor(construction(ty, it), &it.types(), ty).pinned(true);
        Some(variants.iter().map(call).collect())
    }
}

fn construction(ty: &Ty, variant: &Variant) -> Expr {
    let path = match &*variant.name {
        "" => Expr::of_type(ty),
        name => Expr::associated(ty, name),
    };
    let holes = Expr::arguments(variant.fields.len());
    let names = variant.fields.iter().map(|(name, _)| name.clone());
    match variant.style {
        Style::Unit => path,
        Style::Tuple => path.call(holes),
        Style::Braces => path.under(Node::Struct(names.collect()), holes),
    }
}
