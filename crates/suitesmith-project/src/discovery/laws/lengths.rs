//! `is_empty`, `len` and the items agree.

use super::clause::{Clause, helper};
use super::disclaimers::OTHER_COUNT;
use super::methods::{Methods, on};
use crate::model::{Call, Contract, Law, Promise};
use crate::syntax::Expr;

pub fn clauses(methods: &Methods<'_>) -> Vec<Clause> {
    let Some(len) = len(methods) else {
        return Vec::new();
    };
    let clause = |title: &str, contract: Contract, judged: &[&Call]| {
        let contract = contract.promised(match OTHER_COUNT.is_on(judged) {
            true => Promise::Doubtful("its docs say what else it counts"),
            false => Promise::Customary,
        });
        Clause::new(title, contract, &methods.references(1), judged).naming(["self"])
    };
    let is_empty = methods
        .getter("is_empty")
        .filter(|it| it.output.is_primitive("bool"));
    let is_empty = is_empty.map(|it| {
        let sentence = "`is_empty()` must say whether `len()` is 0";
        let is_zero = on(len, &[0]).binary("==", Expr::token(0));
        let contract = Contract::new(Law::Length, sentence, on(it, &[0]), is_zero);
        clause("is_empty_should_agree_with_len", contract, &[it, len])
    });
    let iter = iter(methods).map(|it| {
        let sentence = "`len()` must count the items of `iter()`";
        let count = helper("by_next", [on(it, &[0])]).method("count", []);
        let contract = Contract::new(Law::Length, sentence, on(len, &[0]), count);
        clause("len_should_count_the_items", contract, &[len]).calling(&[it])
    });
    is_empty.into_iter().chain(iter).collect()
}

/// Whether the input at this position has another length than it has items.
pub fn miscounts(methods: &Methods<'_>, position: usize) -> Option<Expr> {
    let both = [len(methods)?, iter(methods)?];
    let [len, iter] = both.map(|it| on(it, &[position]));
    let is_plain = |call: &&Call| call.traits.is_empty() && !call.is_private();
    both.iter()
        .all(is_plain)
        .then(|| len.binary("!=", iter.method("count", [])))
}

fn len<'a>(methods: &Methods<'a>) -> Option<&'a Call> {
    methods
        .getter("len")
        .filter(|it| it.output.is_primitive("usize"))
}

fn iter<'a>(methods: &Methods<'a>) -> Option<&'a Call> {
    methods
        .getter("iter")
        .filter(|it| methods.item_of(&it.output).is_some())
}
