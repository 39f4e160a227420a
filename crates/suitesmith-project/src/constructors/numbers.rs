//! Primitives, and the standard library's wrappers of numbers.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Shape};
use crate::syntax::{Expr, Head, Ty};

pub struct Numbers;

impl Constructor for Numbers {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        if let Some((min, max)) = ty.integer_range() {
            return Some(Shape::Integer(min, max));
        }
        Some(match (&ty.head, ty.std_name(), ty.name()) {
            (Head::Primitive(_), _, "bool") => Shape::Bool,
            (Head::Primitive(_), _, "char") => Shape::Char,
            (Head::Primitive(_), _, "f32" | "f64") => Shape::Float,
            (_, Some("Wrapping" | "Saturating" | "Reverse"), _) => {
                let build = Expr::of_type(&ty.bare()).call(Expr::arguments(1));
                Alternative::matched("", build, &ty.args).into()
            }
            (_, Some("NonZero"), _) => {
                let integer = ty.first_arg()?;
                let positive = Ty::bounded(integer.name(), 1, integer.integer_range()?.1);
                let build = Expr::associated(ty, "new").call(Expr::arguments(1));
                let value = Expr::receiver().method("get", []).unary("&");
                Alternative::new(build.method("unwrap", []), &[positive])
                    .read_by([value])
                    .into()
            }
            _ => return None,
        })
    }
}
