//! `Borrow` promises that the borrowed form compares and hashes as its owner does. Maps rely on it.

use super::clause::{Clause, helper};
use super::methods::{Methods, on};
use crate::model::{Call, Contract, Law};
use crate::printer::Printer;
use crate::syntax::{Expr, Ty};

pub fn clauses(methods: &Methods<'_>) -> Vec<Clause> {
    let borrows = methods.calls.iter().filter(|it| it.of == "Borrow");
    borrows.flat_map(|it| of_impl(methods, it)).collect()
}

fn of_impl(methods: &Methods<'_>, borrow: &Call) -> Vec<Clause> {
    let Some((form, _)) = borrow.output.referent() else {
        return Vec::new();
    };
    let name = Printer::short(&methods.model.library).ty(form);
    let borrowed = |position: usize| {
        let of = Ty::std("borrow::Borrow", [form.erased()]);
        Expr::associated(&of, "borrow").call([Expr::argument(position)])
    };
    let clause = |verb: &str, count: usize, own: &Call, left: Expr, right: Expr| {
        let sentence = format!("a value must {verb} as the `{name}` that it borrows as");
        let contract = Contract::new(Law::Borrow, sentence, left, right);
        let title = format!("should_{verb}_as_its_borrowed_form");
        Clause::new(&title, contract, &methods.references(count), &[borrow, own])
    };
    let shared = |of: &str, method: &str, path: &str| {
        methods.get(of, method).filter(|_| methods.has(form, path))
    };
    let hash = shared("Hash", "hash", "hash::Hash").map(|it| {
        let [left, right] = [Expr::argument(0), borrowed(0)].map(|it| helper("hash_of", [it]));
        clause("hash", 1, it, left, right)
    });
    let eq = shared("PartialEq", "eq", "cmp::Eq").filter(|_| methods.has(methods.ty, "cmp::Eq"));
    let eq = eq.map(|it| {
        clause(
            "equate",
            2,
            it,
            on(it, &[0, 1]),
            borrowed(0).binary("==", borrowed(1)),
        )
    });
    let order = shared("Ord", "cmp", "cmp::Ord").map(|it| {
        let right =
            Expr::associated(&Ty::std("cmp::Ord", []), "cmp").call([borrowed(0), borrowed(1)]);
        clause("sort", 2, it, on(it, &[0, 1]), right)
    });
    [hash, eq, order].into_iter().flatten().collect()
}
