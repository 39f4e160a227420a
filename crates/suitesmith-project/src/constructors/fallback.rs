//! Any other named type may have a default.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Call, Model, Shape};
use crate::syntax::{Expr, Ty};

pub struct Fallback;

impl Constructor for Fallback {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        (ty.std_name()? == "PhantomData").then(|| Alternative::new(Expr::of_type(ty), &[]).into())
    }

    fn calls(&self, ty: &Ty, _: &Model) -> Option<Vec<Call>> {
        let default = Expr::associated(ty, "default").call([]);
        ty.path().map(|_| vec![Call::constructor(default, &[], ty)])
    }
}
