//! A few closures of each signature: constant, passing an argument on, and testing a number.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Shape};
use crate::syntax::{Expr, Head, Node, Ty};

pub struct Closures;

impl Constructor for Closures {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        let (&Head::Closure { pointer }, [Ty { args: inputs, .. }, output]) =
            (&ty.head, &ty.args[..])
        else {
            return None;
        };
        // `used` is the position of the parameter that the body calls `x`.
        let closure = |used: Option<usize>, body: Expr, fields: &[Ty]| {
            let names = (0..inputs.len()).map(|it| if used == Some(it) { "x" } else { "_" });
            let names = Vec::from_iter(names);
            Alternative {
                stored: (!pointer).then(|| stored(names.clone(), inputs, &body)),
                ..Alternative::new(body.clone().under(Node::Closure(names), []), fields)
            }
        };
        let constant = |body: Expr| closure(None, body, &[]);
        let mut all = match output.name() {
            _ if output.is_unit() => vec![constant(Expr::new(Node::Tuple, []))],
            "bool" => [true, false].map(Expr::token).map(constant).into(),
            _ if pointer && output.is_scalar() => {
                vec![constant(Expr::associated(output, "default").call([]))]
            }
            _ if pointer => Vec::new(),
            _ => vec![closure(
                None,
                Expr::argument(0),
                std::slice::from_ref(output),
            )],
        };
        for (position, input) in inputs.iter().enumerate() {
            if input == output {
                all.push(closure(Some(position), Expr::token("x"), &[]));
            } else if input.peeled().integer_range().is_some() && output.is_primitive("bool") {
                let number = (1..input.depth()).fold(Expr::token("x"), |it, _| it.unary("*"));
                let is_even = number
                    .binary("%", Expr::token(2))
                    .binary("==", Expr::token(0));
                all.push(closure(Some(position), is_even, &[]));
            }
        }
        Some(Shape::Variants(all))
    }
}

/// The worker's form of a closure, which may be called many times and must outlive the test.
fn stored(names: Vec<&'static str>, inputs: &[Ty], body: &Expr) -> Expr {
    let cloned =
        |position, _| Expr::token("Clone::clone").call([Expr::argument(position).unary("&")]);
    // Only with its types given does a closure take borrows of any lifetime.
    let closure = body.filled(&cloned).under(Node::MoveClosure(names), []);
    Expr::token("leak").call([closure.with_types(inputs.to_vec())])
}
