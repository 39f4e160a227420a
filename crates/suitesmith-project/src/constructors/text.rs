//! Owned text and paths.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Shape};
use crate::syntax::{Expr, Ty};

pub struct Text;

impl Constructor for Text {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        let from = Expr::associated(ty, "from").call(Expr::arguments(1));
        match ty.std_name()? {
            "String" => Some(Shape::Text(Some(from))),
            "Box" | "Rc" | "Arc" | "Cow" if ty.first_arg()?.is_primitive("str") => {
                Some(Shape::Text(Some(from)))
            }
            "PathBuf" | "OsString" => Some(Alternative::new(from, &[Ty::str_ref()]).into()),
            _ => None,
        }
    }
}
