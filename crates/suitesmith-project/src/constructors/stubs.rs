//! Stubs, and the scripts of their methods.

use super::Constructor;
use crate::library::{Answer, Solver, Stub, StubMethod};
use crate::model::{Call, Model, Observer, Role};
use crate::syntax::{Expr, Head, Node, Ty};

pub struct Stubs;

impl Constructor for Stubs {
    fn calls(&self, ty: &Ty, model: &Model) -> Option<Vec<Call>> {
        let stub = (ty.head == Head::Stub).then(|| Stub::new(&model.library, ty))?;
        let new = Call::constructor(Expr::associated(ty, "default").call([]), &[], ty);
        let seen = Call::helper(
            "calls",
            Expr::receiver().method("calls", []),
            &[ty.shared()],
            Ty::string().vec(),
        );
        let mut calls = vec![
            new.in_role(Role::SetUp),
            seen.observing(Observer::Inspector).using("calls"),
        ];
        for method in stub.methods().filter(|it| it.is_scripted) {
            let results = results(&method.output, Solver::new(&model.library));
            calls.extend(results.into_iter().map(|it| scripting(ty, method, it)));
        }
        Some(calls)
    }
}

/// A result, and the type of the hole in it if it has one.
type Scripted = (Expr, Option<Ty>);

fn scripting(stub: &Ty, method: &StubMethod, (value, hole): Scripted) -> Call {
    let inputs = Vec::from_iter([stub.shared()].into_iter().chain(hole));
    let code = Expr::receiver().method(&method.scripter(), [value]);
    Call::helper(&method.scripter(), code, &inputs, Ty::unit())
        .in_role(Role::SetUp)
        .using("script")
}

/// With a call for each, the search needs fewer steps to put an object into `Ok(Some(_))`.
fn results(ty: &Ty, solver: Solver<'_>) -> Vec<Scripted> {
    let wrapped = |name: &str, inner: &Ty| {
        let wrap = |(value, hole): Scripted| (Expr::token(name).call([value]), hole);
        Vec::from_iter(results(inner, solver).into_iter().map(wrap))
    };
    match (ty.std_name(), &ty.args[..]) {
        (Some("Result"), [ok, error]) => [wrapped("Ok", ok), wrapped("Err", error)].concat(),
        (Some("Option"), [some]) => {
            [vec![(Expr::token("None"), None)], wrapped("Some", some)].concat()
        }
        _ if ty.is_unit() => vec![(Expr::new(Node::Tuple, []), None)],
        (Some("Vec"), [item]) if solver.has(item, "marker::Copy") != Answer::Yes => {
            let one = Expr::new(Node::Array, [Expr::argument(1)]).under(Node::Vec, []);
            vec![
                (one, Some(item.clone())),
                (Expr::argument(1), Some(ty.clone())),
            ]
        }
        _ => vec![(Expr::argument(1), Some(ty.clone()))],
    }
}
