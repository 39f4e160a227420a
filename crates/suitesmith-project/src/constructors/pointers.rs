//! Smart pointers, cells and locks.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Call, Model, Shape};
use crate::syntax::{Expr, Ty};

pub struct Pointers;

impl Constructor for Pointers {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        let only = Alternative::new(new(ty), &ty.args);
        let content = Expr::receiver().unary("*").unary("*").unary("&");
        match (ty.std_name()?, &ty.args[..]) {
            ("Box" | "Rc" | "Arc", [inner]) if !inner.is_unsized() => {
                Some(only.read_by([content]).into())
            }
            ("Cell" | "RefCell" | "Mutex" | "RwLock", [_]) => Some(only.into()),
            _ => None,
        }
    }

    fn calls(&self, ty: &Ty, _: &Model) -> Option<Vec<Call>> {
        let is_pointer = matches!(
            ty.std_name()?,
            "Box" | "Rc" | "Arc" | "RefCell" | "Mutex" | "RwLock"
        );
        is_pointer.then(|| vec![Call::constructor(new(ty), &ty.args, ty)])
    }
}

fn new(ty: &Ty) -> Expr {
    Expr::associated(&ty.bare(), "new").call(Expr::arguments(1))
}
