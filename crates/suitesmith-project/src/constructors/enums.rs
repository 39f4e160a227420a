//! The standard library's enums.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Call, Model, Shape};
use crate::syntax::{Expr, Ty};

pub struct Enums;

impl Constructor for Enums {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        let args = &ty.args[..];
        let variants: &[(&str, &[Ty])] = match (ty.path()?, args) {
            ("std::option::Option", [_]) => &[("None", &[]), ("Some", args)],
            ("std::result::Result", [_, _]) => &[("Ok", &args[..1]), ("Err", &args[1..])],
            ("std::ops::Bound", [_]) => {
                &[("Unbounded", &[]), ("Included", args), ("Excluded", args)]
            }
            ("std::cmp::Ordering", _) => &[("Less", &[]), ("Equal", &[]), ("Greater", &[])],
            ("std::io::SeekFrom", _) => &[
                ("Start", &[Ty::primitive("u64")]),
                ("End", &[Ty::primitive("i64")]),
                ("Current", &[Ty::primitive("i64")]),
            ],
            _ => return None,
        };
        let alternative = |(name, fields): &(&str, &[Ty])| Alternative {
            typed: (fields.len() < args.len()).then(|| variant(ty, name, fields, args)),
            ..Alternative::matched(name, variant(ty, name, fields, &[]), fields)
        };
        Some(Shape::Variants(variants.iter().map(alternative).collect()))
    }

    fn calls(&self, ty: &Ty, _: &Model) -> Option<Vec<Call>> {
        match ty.std_name()? {
            "Option" => Some(vec![Call::constructor(
                variant(ty, "Some", &ty.args, &[]),
                &ty.args,
                ty,
            )]),
            "Result" => Some(Vec::new()),
            _ => None,
        }
    }
}

fn variant(ty: &Ty, name: &str, fields: &[Ty], types: &[Ty]) -> Expr {
    let path = match ty.name() {
        "Option" | "Result" => Expr::token(name),
        _ => Expr::associated(&ty.bare(), name),
    };
    match fields.len() {
        0 => path.with_types(types.to_vec()),
        count => path.with_types(types.to_vec()).call(Expr::arguments(count)),
    }
}
