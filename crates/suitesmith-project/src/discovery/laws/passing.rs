//! How a value that a law holds is passed to a call, and is still there afterwards.

use crate::library::{Answer, Library, Solver};
use crate::model::Call;
use crate::syntax::{Data, Expr, Head, Node, Passing, Ty};

/// An argument of type `want` from the input at `position`, which is a reference to a `have`.
pub fn lent(library: &Library, position: usize, have: &Ty, want: &Ty) -> Option<Expr> {
    let solver = Solver::new(library);
    let can_clone = solver.has(have, "clone::Clone") != Answer::No;
    let clone = can_clone.then(|| Expr::hole(position, Passing::Receiver).method("clone", []));
    match want.referent() {
        Some((referent, _)) if referent.erased() != have.erased() => None,
        Some((_, false)) => Some(Expr::argument(position)),
        Some((_, true)) => Some(clone?.unary("&mut ")),
        None if solver.is_copy(have) => Some(Expr::place(position)),
        None => clone,
    }
}

/// Gives `argument` the form that its place in a call needs.
fn passed(argument: Expr, passing: Passing) -> Expr {
    match (passing, &argument.node) {
        (Passing::Argument | Passing::Operand, _) => argument,
        (_, Node::Hole(position, Passing::Argument)) => Expr::hole(*position, passing),
        (Passing::Receiver, _) => argument.borrowed().unwrap_or(argument),
        (Passing::Place, _) => argument.dereferenced(),
    }
}

/// The code of the call with these arguments.
pub fn applied(call: &Call, arguments: &[Expr]) -> Expr {
    let mut code = call
        .code
        .filled(&|n, passing| passed(arguments[n].clone(), passing));
    // `text.parse()` borrows by itself.
    if let (Node::Method(_), "FromStr") = (&code.node, &*call.of) {
        code.args[0] = passed(code.args[0].clone(), Passing::Receiver);
    }
    code
}

/// The inputs that a law needs to make the call any number of times, and the arguments then.
pub fn repeatable(library: &Library, call: &Call) -> Option<(Vec<Ty>, Vec<Expr>)> {
    let each = call
        .inputs
        .iter()
        .enumerate()
        .map(|(position, input)| match input.ty.referent() {
            Some((_, false)) => Some((input.ty.clone(), Expr::argument(position))),
            None if input.ty.is_scalar() => Some((input.ty.clone(), Expr::argument(position))),
            _ if matches!(
                input.ty.peeled().head,
                Head::Closure { .. } | Head::Stub | Head::Sampled(_) | Head::OneOf(_)
            ) =>
            {
                None
            }
            _ => {
                let held = input.ty.referent().map_or(&input.ty, |(it, _)| it);
                Some((held.shared(), lent(library, position, held, &input.ty)?))
            }
        });
    each.collect()
}

/// An argument of type `want` from the variable `name`, which holds a `have`.
pub fn converted(library: &Library, name: &str, have: &Ty, want: &Ty) -> Option<Expr> {
    let (value, solver) = (Expr::token(name), Solver::new(library));
    let (have, want) = (&have.erased(), &want.erased());
    let copy = |value: Expr, ty: &Ty| match solver.has(ty, "clone::Clone") {
        _ if solver.is_copy(ty) => Some(value),
        Answer::No => None,
        _ => Some(value.method("clone", [])),
    };
    if have == want {
        return copy(value, have);
    }
    if *want == have.shared() {
        return Some(value.unary("&"));
    }
    let is_borrowed = matches!(want.referent(), Some((it, false)) if it.is_unsized());
    let is_owned = matches!(want.std_name(), Some("String" | "Vec"));
    Some(match (Data::of(have)?, Data::of(want)?) {
        _ if !is_borrowed && !is_owned => return None,
        (Data::Bytes, Data::Text) => return None,
        (Data::Text, Data::Bytes) if is_borrowed => value.method("as_bytes", []),
        (Data::Text, Data::Bytes) => value.method("as_bytes", []).method("to_vec", []),
        _ if is_borrowed => value.unary("&"),
        (Data::Text, _) => value.method("to_string", []),
        (Data::Bytes, _) => value.method("to_vec", []),
    })
}
