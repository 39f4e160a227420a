//! What can be told about an expression or pattern without its type.

use quote::ToTokens;
use syn::{BinOp, Expr, Pat, UnOp};

use super::{is_fragment, is_metavariable, leaves};

pub(crate) fn unparenthesised(mut expr: &Expr) -> &Expr {
    while let Expr::Paren(inner) = expr {
        expr = &inner.expr;
    }
    expr
}

/// Whether it may name memory, so that reading it later, or moving it, would differ.
pub(crate) fn is_place(expr: &Expr) -> bool {
    match unparenthesised(expr) {
        Expr::Path(_) | Expr::Field(_) | Expr::Index(_) | Expr::Macro(_) => true,
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
        _ => false,
    }
}

/// What a chain of fields and elements starts from.
pub(crate) fn root(expr: &Expr) -> &Expr {
    match unparenthesised(expr) {
        Expr::Field(field) => root(&field.base),
        Expr::Index(index) => root(&index.expr),
        other => other,
    }
}

/// Whether it starts with a block, an `if` or their like, and goes on after that.
pub(crate) fn outlasts_its_block(expr: &Expr) -> bool {
    use Expr::{Block, Const, ForLoop, If, Loop, Match, Unsafe, While};
    let first = match expr {
        Expr::Assign(it) => &it.left,
        Expr::Binary(it) => &it.left,
        Expr::Call(it) => &it.func,
        Expr::Cast(it) => &it.expr,
        Expr::Index(it) => &it.expr,
        Expr::Field(it) => &it.base,
        Expr::MethodCall(it) => &it.receiver,
        Expr::Try(it) => &it.expr,
        Expr::Range(syn::ExprRange {
            start: Some(it), ..
        }) => it,
        _ => return false,
    };
    matches!(
        **first,
        Block(_) | Const(_) | ForLoop(_) | If(_) | Loop(_) | Match(_) | Unsafe(_) | While(_)
    ) || outlasts_its_block(first)
}

/// Whether it is made of literals and constants alone, so that a borrow of it may last for ever.
pub(crate) fn is_promotable(expr: &Expr) -> bool {
    match unparenthesised(expr) {
        Expr::Lit(_) => true,
        Expr::Path(path) => (path.path.segments.last()).is_some_and(|it| !is_variable(&it.ident)),
        Expr::Binary(binary) => is_promotable(&binary.left) && is_promotable(&binary.right),
        Expr::Unary(syn::ExprUnary { expr, .. })
        | Expr::Cast(syn::ExprCast { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Repeat(syn::ExprRepeat { expr, .. })
        | Expr::Field(syn::ExprField { base: expr, .. }) => is_promotable(expr),
        Expr::Index(index) => is_promotable(&index.expr) && is_promotable(&index.index),
        Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
            elems.iter().all(is_promotable)
        }
        Expr::Call(call) => is_promotable(&call.func) && call.args.iter().all(is_promotable),
        Expr::Struct(value) => value.fields.iter().all(|it| is_promotable(&it.expr)),
        _ => false,
    }
}

/// A variable or literal, or fields and dereferences of one. With `indexed`, elements too.
pub(crate) fn is_plain(expr: &Expr, indexed: bool) -> bool {
    match unparenthesised(expr) {
        Expr::Lit(_) => true,
        Expr::Path(path) => !path.path.get_ident().is_some_and(is_fragment),
        Expr::Field(field) => is_plain(&field.base, indexed),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)) && is_plain(&unary.expr, indexed),
        Expr::Index(index) => {
            indexed && is_plain(&index.expr, true) && is_plain(&index.index, true)
        }
        _ => false,
    }
}

/// Whether it only reads, taking `len` and the like at their word.
pub(crate) fn only_reads(expr: &Expr) -> bool {
    match unparenthesised(expr) {
        Expr::Binary(binary) => {
            !is_assignment(binary.op) && only_reads(&binary.left) && only_reads(&binary.right)
        }
        Expr::Unary(unary) => only_reads(&unary.expr),
        Expr::Cast(cast) => only_reads(&cast.expr),
        Expr::Field(field) => only_reads(&field.base),
        Expr::Index(index) => only_reads(&index.expr) && only_reads(&index.index),
        Expr::Reference(reference) => reference.mutability.is_none() && only_reads(&reference.expr),
        Expr::MethodCall(call) => {
            let reads = [
                "len", "is_empty", "is_some", "is_none", "is_ok", "is_err", "is_null",
            ];
            call.args.is_empty()
                && reads.iter().any(|name| call.method == name)
                && only_reads(&call.receiver)
        }
        other => is_plain(other, false),
    }
}

/// Whether both may name one variable. A macro or its argument may name any.
pub(crate) fn share_a_name(one: &Expr, other: &Expr) -> bool {
    let names = |expr: &Expr| -> Vec<_> {
        let tokens = leaves(expr.to_token_stream());
        tokens
            .filter_map(|token| match token {
                proc_macro2::TokenTree::Ident(name) => Some(name),
                _ => None,
            })
            .collect()
    };
    let (ones, others) = (names(one), names(other));
    [one, other]
        .iter()
        .any(|expr| matches!(expr, Expr::Macro(_)))
        || ones.iter().chain(&others).any(is_metavariable)
        || ones.iter().any(|name| others.contains(name))
}

pub(crate) fn is_assignment(operator: BinOp) -> bool {
    !is_comparison(operator) && symbol(operator).ends_with('=')
}

pub(crate) fn is_comparison(operator: BinOp) -> bool {
    use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    matches!(operator, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
}

pub(crate) fn is_logical(operator: BinOp) -> bool {
    matches!(operator, BinOp::And(_) | BinOp::Or(_))
}

pub(crate) fn symbol(operator: BinOp) -> String {
    operator.to_token_stream().to_string()
}

/// Whether it is a `let`, or a chain of `&&` with one in it.
pub(crate) fn binds(expr: &Expr) -> bool {
    match expr {
        Expr::Let(_) => true,
        Expr::Binary(binary) if matches!(binary.op, BinOp::And(_)) => {
            binds(&binary.right) || binds(&binary.left)
        }
        _ => false,
    }
}

/// By convention a variable is in lower case, and a constant or variant is not.
pub(crate) fn is_variable(ident: &proc_macro2::Ident) -> bool {
    !is_metavariable(ident)
        && !ident
            .to_string()
            .trim_start_matches('_')
            .starts_with(char::is_uppercase)
}

pub(crate) fn is_irrefutable(pattern: &Pat) -> bool {
    match pattern {
        Pat::Wild(_) | Pat::Rest(_) => true,
        Pat::Ident(name) => {
            is_variable(&name.ident)
                && name
                    .subpat
                    .as_ref()
                    .is_none_or(|(_, inner)| is_irrefutable(inner))
        }
        Pat::Paren(inner) => is_irrefutable(&inner.pat),
        Pat::Reference(inner) => is_irrefutable(&inner.pat),
        Pat::Tuple(tuple) => tuple.elems.iter().all(is_irrefutable),
        _ => false,
    }
}

/// The tokens of a pattern, with `_` for each variable.
pub(crate) fn outline(pattern: &Pat) -> Vec<String> {
    let tokens = leaves(pattern.to_token_stream()).filter_map(|token| match &token {
        proc_macro2::TokenTree::Ident(word) if word == "ref" || word == "mut" => None,
        proc_macro2::TokenTree::Ident(word)
            if is_variable(word) && word != "true" && word != "false" =>
        {
            Some("_".to_owned())
        }
        _ => Some(token.to_string()),
    });
    tokens.collect()
}
