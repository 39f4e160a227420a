//! Types that hold nothing.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Shape};
use crate::syntax::{Expr, Ty};

pub struct Markers;

impl Constructor for Markers {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        (ty.std_name()? == "PhantomData").then(|| Alternative::new(Expr::of_type(ty), &[]).into())
    }
}
