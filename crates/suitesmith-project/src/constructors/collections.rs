//! Vectors, sets, maps and boxed slices.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Call, List, Model, Shape};
use crate::syntax::{Expr, Head, Node, Ty};

pub struct Collections;

impl Constructor for Collections {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        let from = |item: &Ty, items: Expr, is_ordered: bool| {
            let build = Box::new(Expr::associated(ty, "from").call([items]));
            Shape::Sequence(item.clone(), List::Collection { build, is_ordered })
        };
        let (first, array) = (ty.first_arg()?, Expr::argument(0));
        Some(match (ty.std_name()?, ty.type_args().count()) {
            ("Vec", 1) => Shape::Sequence(first.clone(), List::Vec),
            ("VecDeque" | "BTreeSet" | "LinkedList", 1) => from(first, array, true),
            ("HashSet" | "BinaryHeap", 1) => from(first, array, false),
            ("BTreeMap" | "HashMap", 2) => {
                from(&Ty::new(Head::Tuple, ty.args.clone()), array, false)
            }
            ("Box" | "Rc" | "Arc" | "Cow", 1) if first.head == Head::Slice => {
                from(first.first_arg()?, array.under(Node::Vec, []), true)
            }
            _ if ty.path() == Some("std::vec::IntoIter") => {
                Alternative::new(into_iter(), &[first.vec()]).into()
            }
            _ => return None,
        })
    }

    fn calls(&self, ty: &Ty, _: &Model) -> Option<Vec<Call>> {
        let item = ty.first_arg()?;
        let vector = |length: usize| {
            let code = Expr::new(Node::Array, Expr::arguments(length)).under(Node::Vec, []);
            Call::constructor(code, &vec![item.clone(); length], ty)
        };
        match (ty.std_name()?, ty.type_args().count()) {
            ("Vec", 1) => Some((1..=3).map(vector).collect()),
            ("IntoIter", 1) => Some(vec![Call::constructor(into_iter(), &[item.vec()], ty)]),
            _ => None,
        }
    }
}

fn into_iter() -> Expr {
    Expr::operand(0).method("into_iter", [])
}
