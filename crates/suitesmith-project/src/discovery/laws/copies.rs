//! The laws of `Clone`.

use super::clause::{Clause, helper};
use super::methods::{Methods, on};
use crate::model::{Contract, Law, Role};
use crate::syntax::Expr;

pub fn clauses(methods: &Methods<'_>) -> Vec<Clause> {
    let (Some(clone), Some(eq)) = (
        methods.get("Clone", "clone"),
        methods.get("PartialEq", "eq"),
    ) else {
        return Vec::new();
    };
    let mut all = Vec::new();
    if clone.role == Role::Target {
        let contract = Contract::new(
            Law::Clone,
            "a clone must equal its original",
            on(clone, &[0]),
            Expr::place(0),
        );
        let clause = Clause::new(
            "clone_should_equal_original",
            contract,
            &methods.references(1),
            &[clone],
        );
        all.push(clause.calling(&[eq]));
    }
    if let Some(clone_from) = methods.get("Clone", "clone_from") {
        let change = Expr::token("it").method("clone_from", [Expr::argument(1)]);
        let left = helper("changed", [on(clone, &[0]), change.closure("it")]);
        let sentence = "after `a.clone_from(&b)`, `a` must equal `b`";
        let contract = Contract::new(Law::Clone, sentence, left, Expr::place(1));
        let clause = Clause::new(
            "clone_from_should_equal_source",
            contract,
            &methods.references(2),
            &[clone_from],
        );
        all.push(clause.calling(&[clone, eq]));
    }
    all
}
