//! A dependency's types, made as its own users make them.

use super::Constructor;
use crate::library::Origin;
use crate::model::{Call, Model, Role};
use crate::syntax::{Expr, Head, STATIC, Ty};

/// The most calls of each kind for one type.
const MAX_CALLS: usize = 5;

pub struct Dependencies;

impl Constructor for Dependencies {
    fn calls(&self, ty: &Ty, model: &Model) -> Option<Vec<Call>> {
        model
            .library
            .definition(ty)
            .filter(|it| it.origin == Origin::Dependency)?;
        let from = |function: &str, input: Ty| {
            let code = Expr::associated(ty, function).call(Expr::arguments(1));
            Some(vec![
                Call::constructor(code, &[input], ty).in_role(Role::SetUp),
            ])
        };
        match model.library.known_as(ty)? {
            "anyhow::Error" => from("msg", Ty::str_ref().with_lifetime(STATIC)),
            "bytes::Bytes" => from("from", Ty::primitive("u8").vec()),
            "bytes::BytesMut" => from("from", Ty::primitive("u8").slice().shared()),
            // Only the crate's own definition of its command line fits its code.
            name if name.starts_with("clap") => Some(Vec::new()),
            _ => Some(simplest(&ty.erased(), model)),
        }
    }
}

fn simplest(ty: &Ty, model: &Model) -> Vec<Call> {
    let makes = |call: &Call| {
        let made = call.output.success().erased();
        made == *ty || made.head == Head::Tuple && made.args.contains(ty)
    };
    let fills = |call: &Call| call.inputs[0].ty.peeled().erased() == *ty;
    let serves = |call: &&Call| {
        if call.has_receiver() {
            fills(call)
        } else {
            makes(call)
        }
    };
    let mut calls = Vec::from_iter(model.makers.iter().filter(serves));
    calls.sort_by_key(|call| {
        let inputs = call.inputs.iter().filter(|it| it.name != "self");
        let objects = inputs
            .flat_map(|it| it.ty.walk())
            .filter(|it| it.path().is_some());
        (
            objects.count(),
            !["new", "parse"].contains(&&*call.stem),
            call.inputs.len(),
        )
    });
    let of_kind = |kind: (bool, bool)| {
        let alike = calls
            .iter()
            .filter(move |it| (it.has_receiver(), it.inputs.is_empty()) == kind);
        alike.take(MAX_CALLS).map(|it| (*it).clone())
    };
    [(false, false), (false, true), (true, false)]
        .into_iter()
        .flat_map(of_kind)
        .collect()
}
