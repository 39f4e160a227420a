//! The statements that check a law.

use crate::model::Contract;
use crate::syntax::{Expr, Passing, Stmt};

/// `assert_eq!` must be able to print both sides.
pub(super) fn write(
    contract: &Contract,
    argument: &dyn Fn(usize, Passing) -> Expr,
    is_printable: bool,
) -> Vec<Stmt> {
    let [left, right] = [&contract.left, &contract.right].map(|it| it.filled(argument));
    let assertion = match is_printable {
        _ if right == Expr::token("true") => Expr::macro_call("assert", [left]),
        true => Expr::macro_call("assert_eq", [left, right]),
        false => Expr::macro_call("assert", [left.binary("==", right)]),
    };
    let via = contract
        .via
        .iter()
        .map(|it| Stmt::Let(it.name.to_owned(), it.code.filled(argument)));
    let check = match &contract.premise {
        Some(premise) => Stmt::If(Box::new(premise.filled(argument)), assertion),
        None => Stmt::Expr(assertion),
    };
    via.chain([check]).collect()
}
