//! A future that is ready at once.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Shape};
use crate::syntax::{Expr, Ty};

pub struct Futures;

impl Constructor for Futures {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        let build = Expr::item("std::future::ready").call(Expr::arguments(1));
        (ty.path()? == "std::future::Ready").then(|| Alternative::new(build, &ty.args).into())
    }
}
