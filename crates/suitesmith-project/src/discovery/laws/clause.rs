//! A contract with all that its operation needs.

use std::sync::Arc;

use super::disclaimers::DEPARTURE;
use crate::helpers::HELPERS;
use crate::model::{Call, Contract, Input, Promise, Role, Symptom};
use crate::syntax::{Expr, Node, Ty};

pub struct Clause {
    contract: Contract,
    /// All of the operation but its code.
    call: Call,
}

impl Clause {
    /// `title` ends the name of its test. A breach is laid to the first of `judged` that the crate
    /// spells out, or else to the first.
    pub fn new(title: &str, mut contract: Contract, inputs: &[Ty], judged: &[&Call]) -> Self {
        let written = judged.iter().find(|it| it.role == Role::Target);
        let blamed = written.unwrap_or(&judged[0]);
        if DEPARTURE.is_on(judged) {
            contract.promise = Promise::Doubtful("its docs say that it departs from the law");
        }
        contract.judged = judged.iter().map(|it| it.item.clone()).collect();
        let names = ["a", "b", "c"]
            .into_iter()
            .chain(std::iter::repeat("value"));
        let call = Call {
            item: blamed.item.clone(),
            owner: blamed.owner.clone(),
            location: blamed.location.clone(),
            inputs: names
                .zip(inputs)
                .map(|(name, ty)| Input::new(name, &ty.erased()))
                .collect(),
            ..Call::helper(title, Expr::token(""), &[], Contract::outcome()).in_role(Role::Law)
        };
        Self { contract, call }.calling(judged)
    }

    /// Notes calls that it makes.
    pub fn calling(mut self, calls: &[&Call]) -> Self {
        for other in calls {
            self.call.traits.extend_from_slice(&other.traits);
            self.call.visibility = self.call.visibility.and(&other.visibility);
        }
        self
    }

    /// Gives the inputs these names, in a test and in a report.
    pub fn naming(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        for (input, name) in self.call.inputs.iter_mut().zip(names) {
            input.name = name.into();
        }
        self
    }

    /// Makes it a law of this type, whichever has the function that is blamed.
    pub fn of_type(mut self, ty: &Ty) -> Self {
        ty.name().clone_into(&mut self.call.owner);
        self
    }

    /// Lays a breach to another law where an input of this type `is_corrupt`.
    pub fn unless_corrupt(mut self, ty: &Ty, is_corrupt: &dyn Fn(usize) -> Option<Expr>) -> Self {
        let own = self
            .call
            .inputs
            .iter()
            .enumerate()
            .filter(|(_, it)| it.ty == ty.shared());
        let symptoms =
            own.filter_map(|(position, _)| Some((Symptom::Corrupt, is_corrupt(position)?)));
        self.contract.symptoms.splice(..0, symptoms);
        self
    }

    pub fn into_call(self) -> Call {
        let Self { contract, mut call } = self;
        call.code = code(&contract, &call.inputs);
        let is_called = |name: &&str| {
            let function = if *name == "claim" { "claims_of" } else { name };
            calls_helper(&call.code, function)
        };
        call.helpers = HELPERS
            .iter()
            .map(|(name, _)| *name)
            .filter(is_called)
            .collect();
        call.contract = Some(Arc::new(contract));
        call.pinned(false)
    }
}

fn calls_helper(code: &Expr, name: &str) -> bool {
    code.node == Node::Call && code.args[0] == Expr::token(name)
        || code.args.iter().any(|it| calls_helper(it, name))
}

/// What the worker runs: the runtime's `law!`.
fn code(contract: &Contract, inputs: &[Input]) -> Expr {
    let array = |items: Vec<Expr>| Expr::new(Node::Array, items);
    let distances = contract
        .distances
        .clone()
        .map(|it| it.unwrap_or(Expr::token("0.0")));
    let via = contract.via.iter().map(|it| Expr::token(it.name));
    let shown = (0..inputs.len())
        .filter(|it| inputs[*it].is_shown())
        .map(Expr::argument);
    let check = Expr::macro_call(
        "law",
        [
            contract.premise.clone().unwrap_or(Expr::token("true")),
            contract.left.clone(),
            contract.right.clone(),
            array(distances.to_vec()),
            array(contract.symptoms.iter().map(|(_, it)| it.clone()).collect()),
            array(shown.chain(via).collect()),
        ],
    );
    match &contract.via {
        Some(via) => {
            let value = via.guarded.as_ref().unwrap_or(&via.code).clone();
            value.under(Node::Match, [Expr::token(via.name), check])
        }
        None => check,
    }
}

/// `shown!(value)`: its `Debug` text, in the worker alone.
pub fn shown(value: Expr) -> Expr {
    Expr::macro_call("shown", [value])
}

/// A call of a helper, or of a function of the worker's prelude.
pub fn helper(name: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::token(name).call(arguments)
}
