//! The user's own functions from `&T` to `bool`, which must hold of every value.

use super::clause::Clause;
use super::methods::on;
use crate::model::{Call, Contract, Law, Model};

/// A name is a function's path, or the end of it.
pub fn clauses<'a>(model: &'a Model, names: &'a [String]) -> impl Iterator<Item = Clause> + 'a {
    let calls = model.operations.iter().map(|it| &it.call);
    calls
        .filter(|call| names.iter().any(|it| call.is_named(it)))
        .filter_map(clause)
}

fn clause(call: &Call) -> Option<Clause> {
    let [input] = &call.inputs[..] else {
        return None;
    };
    let (ty, false) = input
        .ty
        .referent()
        .filter(|_| call.output.is_primitive("bool"))?
    else {
        return None;
    };
    let sentence = format!("`{}` must hold after every call", call.stem);
    let contract = Contract::that(Law::Invariant, sentence, on(call, &[0]));
    let title = format!("should_keep_{}", call.stem);
    Some(
        Clause::new(&title, contract, &[ty.shared()], &[call])
            .naming(["self"])
            .of_type(ty),
    )
}
