//! An assertion as a person would write it.

use suitesmith_core::sequence::Value;

use super::literal::{Known, Literals};
use crate::case::{Assertion, Expected};
use crate::model::{List, Shape, Type};
use crate::syntax::{Expr, Node};

pub(super) fn write(literals: &Literals<'_>, actual: Expr, assertion: &Assertion) -> Expr {
    let ty = literals.model.ty(assertion.ty);
    let place = (0..assertion.references).fold(actual.clone(), |it, _| it.dereferenced());
    let receiver = actual.borrowed().unwrap_or(actual);
    let asks = |method: &str| holds(receiver.clone().method(method, []));
    let equal = |left: Expr, right: Expr| Expr::macro_call("assert_eq", [left, right]);
    match &assertion.expected {
        Expected::Equal(Value::Bool(true)) => holds(place),
        Expected::Equal(Value::Bool(false)) => holds(place.unary("!")),
        Expected::Equal(Value::Text(text))
            if matches!(ty.ty.std_name(), Some("Box" | "Rc" | "Arc")) =>
        {
            equal(place.unary("*").unary("&"), Expr::text(text))
        }
        Expected::Equal(Value::Text(text)) => equal(place, Expr::text(text)),
        Expected::Equal(Value::Sequence(items)) if items.is_empty() => asks("is_empty"),
        Expected::Equal(value @ Value::Sequence(_)) if compares_with_arrays(ty) => {
            equal(place, array(literals, ty, value))
        }
        Expected::Equal(value) => equal(place, literals.write(assertion.ty, value, Known::Exactly)),
        Expected::Near { value, exponent } => {
            let sign = if *value < 0.0 { "+" } else { "-" };
            let error = place.binary(sign, Expr::token(format!("{:?}", value.abs())));
            holds(
                error
                    .method("abs", [])
                    .binary("<", Expr::token(format!("1e{exponent}"))),
            )
        }
        Expected::NotANumber => asks("is_nan"),
        Expected::Length(0) => asks("is_empty"),
        Expected::Length(length) => equal(receiver.method("len", []), Expr::token(length)),
        Expected::Matches(value) => match literals.model.alternative(assertion.ty, value) {
            Some(variant)
                if matches!(ty.ty.std_name(), Some("Option" | "Result")) && is_bare(value) =>
            {
                asks(&format!("is_{}", variant.name.to_lowercase()))
            }
            _ => holds(Expr::macro_call(
                "matches",
                [receiver, pattern(literals, assertion.ty, value)],
            )),
        },
    }
}

/// The assertion on `left == right`. `assert_eq!` must be able to print both.
pub(super) fn equality(sides: Vec<Expr>, assertion: &Assertion, is_printable: bool) -> Expr {
    match (assertion.holds(&Value::Bool(true)), is_printable) {
        (true, true) => Expr::macro_call("assert_eq", sides),
        (false, true) => Expr::macro_call("assert_ne", sides),
        (true, false) => holds(Expr::new(Node::Binary("=="), sides)),
        (false, false) => holds(Expr::new(Node::Binary("!="), sides)),
    }
}

fn holds(condition: Expr) -> Expr {
    Expr::macro_call("assert", [condition])
}

/// Whether nothing is said of its parts.
fn is_bare(value: &Value) -> bool {
    value.parts().iter().all(|it| *it == Value::Opaque)
}

/// The pattern for a value whose opaque parts match anything.
fn pattern(literals: &Literals<'_>, ty: u32, value: &Value) -> Expr {
    let Some(build) = literals.model.alternative(ty, value).map(|it| &it.build) else {
        return literals.pattern(ty, value);
    };
    let (parts, rest) = (literals.model.parts(ty, value), [Expr::token("..")]);
    let is_wordy = parts.len() > 1 && is_bare(value);
    match build.node {
        Node::Call if is_wordy => build.args[0].clone().call(rest),
        Node::Struct(_) if is_wordy => build.args[0].clone().under(Node::Struct(Vec::new()), rest),
        _ => build.filled(&|n, _| pattern(literals, parts[n].0, parts[n].1)),
    }
}

fn compares_with_arrays(ty: &Type) -> bool {
    !matches!(ty.shape, Shape::Sequence(_, List::Collection { .. }))
        || ty.ty.std_name() == Some("VecDeque")
}

fn array(literals: &Literals<'_>, ty: &Type, value: &Value) -> Expr {
    // A `String` and a `Cow` compare with a `&str`.
    let text = |item: &Value| match (item, literals.element(ty).ty.std_name()) {
        (Value::Text(text), Some("String" | "Cow")) => Some(Expr::text(text)),
        _ => None,
    };
    let texts: Option<Vec<Expr>> = value.parts().iter().map(text).collect();
    match (texts, literals.byte_string(ty, value)) {
        (Some(texts), _) => Expr::new(Node::Array, texts),
        (_, Some(bytes)) if ty.core.referent.is_some() => bytes,
        (_, Some(bytes)) => bytes.unary("*"),
        _ => literals.array(ty, value, Known::Exactly),
    }
}
