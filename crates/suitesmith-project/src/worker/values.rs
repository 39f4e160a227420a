//! The worker's code that reads a literal of each type, and shows a value of it.

use suitesmith_core::api::{OperationId, TypeId};

use crate::model::{Alternative, List, Reading, Shape, Type};
use crate::printer::Printer;
use crate::syntax::{Expr, Passing};

/// What one line of the worker is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    /// The library may have an allocator, or a clock, of its own.
    Allocator,
    Clock,
    /// The one at this position, among those of the model.
    Stub(usize),
    Type(TypeId),
    Literal(TypeId),
    Show(TypeId),
    /// The variant of an enum at this position.
    Variant(TypeId, u32),
    Operation(OperationId),
}

/// The lines of a function's body, and the variant of an enum that each is for.
pub(super) type Body = Vec<(Option<u32>, String)>;

/// The variable that holds the argument or the field at this position.
pub(super) fn local(position: usize, _: Passing) -> Expr {
    Expr::token(format!("a{position}"))
}

/// Reads a value from `i`.
pub(super) fn literal(printer: Printer<'_>, ty: &Type) -> Option<Body> {
    let mut parts = ty.core.form.parts().into_iter();
    let line = match &ty.shape {
        Shape::Opaque => return None,
        Shape::Bool => "i.bool()".to_owned(),
        Shape::Char => "i.char()".to_owned(),
        Shape::Float => "i.float() as _".to_owned(),
        Shape::Integer(..) => "i.integer() as _".to_owned(),
        Shape::Text(build) => format!(
            "let a0 = i.text(); {}",
            printer.expr(&build.as_ref()?.filled(&local))
        ),
        Shape::Sequence(_, list) => {
            let conversion = match list {
                List::Vec => "",
                List::StaticSlice => ".leak()",
                List::Array(_) => ".try_into().ok().unwrap()",
                List::BorrowedSlice => return None,
                List::Collection { .. } => ".into_iter().collect()",
            };
            format!("i.sequence(l{}){conversion}", parts.next()?)
        }
        Shape::Variants(all) => {
            return Some(matching(
                "i.variant()",
                all,
                "unreachable!()",
                |position, it| {
                    let fields = (0..it.fields.len()).zip(parts.by_ref());
                    let fields =
                        String::from_iter(fields.map(|(n, ty)| format!("let a{n} = l{ty}(i); ")));
                    let built =
                        printer.expr(&it.stored.as_ref().unwrap_or(&it.build).filled(&local));
                    Some(format!("{position} => {{ {fields}{built} }}"))
                },
            ));
        }
    };
    Some(vec![(None, line)])
}

/// Shows `v` to `o`.
pub(super) fn show(printer: Printer<'_>, ty: &Type) -> Option<Body> {
    let mut parts = ty.core.form.parts().into_iter();
    let line = match &ty.shape {
        Shape::Opaque => return None,
        Shape::Sequence(_, List::Collection { is_ordered, .. }) if !is_ordered => return None,
        Shape::Bool => "o.bool(*v)".to_owned(),
        Shape::Char => "o.char(*v)".to_owned(),
        Shape::Float => "o.float(*v as f64)".to_owned(),
        Shape::Integer(..) => "o.integer(*v as i128)".to_owned(),
        Shape::Text(_) => "o.text(v)".to_owned(),
        Shape::Sequence(..) => {
            let item = parts.next()?;
            format!("if o.sequence(v.len()) {{ for item in v.iter() {{ s{item}(item, o) }} }}")
        }
        Shape::Variants(all) => {
            return Some(matching("v", all, "o.opaque()", |position, it| {
                let types: Vec<TypeId> = parts.by_ref().take(it.fields.len()).collect();
                let (pattern, fields) = reading(printer, it)?;
                let shown = fields
                    .iter()
                    .zip(&types)
                    .map(|(field, ty)| format!("s{ty}({field}, o); "));
                let (count, shown) = (types.len(), String::from_iter(shown));
                Some(format!(
                    "{pattern} => if o.variant({position}, {count}) {{ {shown}}},"
                ))
            }));
        }
    };
    Some(vec![(None, line)])
}

/// A `match` with a line for each arm.
fn matching(
    scrutinee: &str,
    all: &[Alternative],
    otherwise: &str,
    mut arm: impl FnMut(u32, &Alternative) -> Option<String>,
) -> Body {
    let mut lines = vec![(None, format!("match {scrutinee} {{"))];
    for (position, alternative) in (0..).zip(all) {
        let is_variant = all.len() > 1 && matches!(alternative.reading, Reading::Pattern);
        lines.extend(arm(position, alternative).map(|it| (is_variant.then_some(position), it)));
    }
    lines.push((None, format!("_ => {otherwise} }}")));
    lines
}

/// The head of an arm for `v: &T`, and a reference to each field within that arm.
fn reading(printer: Printer<'_>, alternative: &Alternative) -> Option<(String, Vec<String>)> {
    let of_value = |it: &Expr| printer.expr(&it.filled(&|_, _| Expr::token("v")));
    match &alternative.reading {
        Reading::None => None,
        Reading::Pattern => {
            let fields = (0..alternative.fields.len()).map(|n| format!("a{n}"));
            Some((
                printer.expr(&alternative.build.filled(&local)),
                fields.collect(),
            ))
        }
        Reading::Accessors { guard, fields } => {
            let guard = String::from_iter(guard.iter().map(|it| format!(" && {}", of_value(it))));
            Some((
                format!("_ if true{guard}"),
                fields.iter().map(of_value).collect(),
            ))
        }
    }
}
