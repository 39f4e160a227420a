//! Ranges.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Shape};
use crate::syntax::{Expr, Ty};

pub struct Ranges;

impl Constructor for Ranges {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        let (first, open) = (Expr::argument(0), Expr::token(""));
        let both = [&ty.args[..], &ty.args].concat();
        let ends = ["start", "end"];
        let only = match ty.std_name()? {
            "Range" => Alternative::new(first.binary("..", Expr::argument(1)), &both)
                .read_by(ends.map(|it| Expr::receiver().field(it).unary("&"))),
            "RangeInclusive" => Alternative::new(first.binary("..=", Expr::argument(1)), &both)
                .read_by(ends.map(|it| Expr::receiver().method(it, []))),
            "RangeFrom" => Alternative::new(first.binary("..", open), &ty.args),
            "RangeTo" => Alternative::new(open.binary("..", first), &ty.args),
            "RangeToInclusive" => Alternative::new(open.binary("..=", first), &ty.args),
            "RangeFull" => Alternative::new(Expr::full_range(), &[]),
            _ => return None,
        };
        Some(only.into())
    }
}
