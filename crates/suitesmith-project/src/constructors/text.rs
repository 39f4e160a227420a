//! Owned text, paths, and text that is drawn from samples.

use suitesmith_core::sequence::Value;

use super::{Constructor, lasting};
use crate::library::Library;
use crate::model::{Alternative, Shape};
use crate::syntax::{Expr, Head, Ty};

pub struct Text;

impl Constructor for Text {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        let from = Expr::associated(ty, "from").call(Expr::arguments(1));
        Some(match (&ty.head, ty.std_name()) {
            (Head::Sampled(_), _) => Shape::Text(Some(Expr::argument(0))),
            (Head::OneOf(texts), _) => Shape::Variants(
                texts
                    .iter()
                    .map(|it| Alternative::new(Expr::text(it), &[]))
                    .collect(),
            ),
            (_, Some("String")) => Shape::Text(Some(from)),
            (_, Some("Box" | "Rc" | "Arc" | "Cow")) if ty.first_arg()?.is_primitive("str") => {
                Shape::Text(Some(from))
            }
            (_, Some("PathBuf" | "OsString")) => {
                let text = Expr::receiver().method("to_str", []);
                let guard = vec![text.clone().method("is_some", [])];
                let only = Alternative::new(from, &[Ty::str_ref()]);
                only.read_if(guard, [lasting(text.method("unwrap", []))])
                    .into()
            }
            _ => return None,
        })
    }

    fn samples(&self, ty: &Ty, _: &Library) -> Vec<Value> {
        match &ty.head {
            Head::Sampled(samples) => samples.iter().cloned().map(Value::Text).collect(),
            _ => Vec::new(),
        }
    }
}
