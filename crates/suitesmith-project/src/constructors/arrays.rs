//! Arrays and tuples.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Call, List, Model, Shape};
use crate::syntax::{Expr, Head, Node, Ty};

pub struct ArraysAndTuples;

impl Constructor for ArraysAndTuples {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        if ty.head == Head::Tuple {
            return Some(Alternative::matched("", tuple(ty), &ty.args).into());
        }
        let (item, length) = array(ty)?;
        (length <= 64).then(|| Shape::Sequence(item.clone(), List::Array(length)))
    }

    fn calls(&self, ty: &Ty, model: &Model) -> Option<Vec<Call>> {
        if ty.head == Head::Tuple && ty.args.len() > 1 {
            return Some(vec![Call::constructor(tuple(ty), &ty.args, ty)]);
        }
        let (item, length) = array(ty)?;
        let (code, inputs) = match length {
            1..=8 => (Expr::new(Node::Array, Expr::arguments(length)), length),
            _ if model.is_plain(item) => (
                Expr::argument(0).under(Node::Repeat, [Expr::token(length)]),
                1,
            ),
            _ => return None,
        };
        Some(vec![Call::constructor(
            code,
            &vec![item.clone(); inputs],
            ty,
        )])
    }
}

fn tuple(ty: &Ty) -> Expr {
    Expr::new(Node::Tuple, Expr::arguments(ty.args.len()))
}

/// The item and the length of an array.
fn array(ty: &Ty) -> Option<(&Ty, usize)> {
    match (&ty.head, &ty.args.get(1)?.head) {
        (Head::Array, Head::Const(length)) => Some((&ty.args[0], length.parse().ok()?)),
        _ => None,
    }
}
