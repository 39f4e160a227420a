//! Types that hold nothing.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Shape};
use crate::syntax::{Expr, Ty};

pub struct Markers;

impl Constructor for Markers {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        let is_marker = matches!(ty.path()?, "std::marker::PhantomData" | "std::fmt::Error");
        is_marker.then(|| Alternative::new(Expr::of_type(ty), &[]).read_by([]).into())
    }
}
