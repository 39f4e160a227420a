//! All the forms of an operator give one result: `a + b`, `&a + &b` and `a += b`.

use std::collections::BTreeMap;

use super::clause::{Clause, helper};
use super::methods::Methods;
use super::passing::lent;
use crate::model::{Call, Contract, Law, Promise, Role};
use crate::printer::Printer;
use crate::syntax::{Expr, Node, Ty};

/// A crate of numbers has each operator for a dozen types, mostly from one macro.
const MAX_RIGHT_TYPES: usize = 3;

pub fn clauses(methods: &Methods<'_>) -> Vec<Clause> {
    let mut forms: BTreeMap<&str, BTreeMap<(bool, Ty), Vec<&Call>>> = BTreeMap::new();
    for call in methods.calls.iter().filter(|it| it.role == Role::Target) {
        if let (Node::Binary(_), [_, right], false) =
            (&call.code.node, &call.inputs[..], is_comparison(call))
        {
            let right = right.ty.peeled().erased();
            let operator = forms
                .entry(call.stem.trim_end_matches("_assign"))
                .or_default();
            operator
                .entry((right != *methods.ty, right))
                .or_default()
                .push(call);
        }
    }
    let groups = forms
        .into_values()
        .flat_map(|it| it.into_values().take(MAX_RIGHT_TYPES));
    let pairs = groups.flat_map(|forms| {
        let plain = forms.iter().copied().find(|it| !is_assignment(it));
        let others = forms
            .into_iter()
            .filter(move |it| plain.is_some_and(|plain| !std::ptr::eq(*it, plain)));
        others.filter_map(move |other| clause(methods, plain?, other))
    });
    pairs.collect()
}

fn is_comparison(call: &Call) -> bool {
    matches!(&*call.of, "PartialEq" | "PartialOrd" | "Hash" | "IndexMut")
}

fn is_assignment(call: &Call) -> bool {
    call.of.ends_with("Assign")
}

fn clause(methods: &Methods<'_>, plain: &Call, other: &Call) -> Option<Clause> {
    let result = if is_assignment(other) {
        methods.ty
    } else {
        &other.output
    };
    let is_comparable = result.erased() == plain.output.erased()
        && methods.model.library.is_own(result)
        && methods.has(result, "cmp::PartialEq");
    if !is_comparable {
        return None;
    }
    let inputs = Vec::from_iter(plain.inputs.iter().map(|it| it.ty.peeled().shared()));
    let library = &methods.model.library;
    let operands = |call: &Call| {
        let operand = |n: usize| lent(library, n, inputs[n].peeled(), &call.inputs[n].ty);
        Some([operand(0)?, operand(1)?])
    };
    let value = |call: &Call| {
        let [left, right] = operands(call)?;
        if !is_assignment(call) {
            return Some(Expr::new(call.code.node.clone(), [left, right]));
        }
        let change = Expr::new(
            call.code.node.clone(),
            [Expr::token("it").unary("*"), right],
        );
        let changed = lent(library, 0, methods.ty, methods.ty)?;
        Some(helper("changed", [changed, change.closure("it")]))
    };
    let spelled = |call: &Call| {
        let side = |n: usize, name: &str| match call.inputs[n].ty.referent() {
            Some((_, false)) => Expr::token(name).unary("&"),
            _ => Expr::token(name),
        };
        Printer::short(library).expr(&Expr::new(
            call.code.node.clone(),
            [side(0, "a"), side(1, "b")],
        ))
    };
    let sentence = format!(
        "`{}` must give what `{}` does",
        spelled(other),
        spelled(plain)
    );
    let contract = Contract::new(Law::Operator, sentence, value(other)?, value(plain)?);
    let title = format!("{}_should_agree_with_its_other_forms", other.stem);
    Some(Clause::new(
        &title,
        contract.promised(Promise::Customary),
        &inputs,
        &[other, plain],
    ))
}
