//! The worker's source: one line for each thing that may not compile, so that an error names it.

use std::collections::BTreeSet;

use suitesmith_core::api::{OperationId, TypeId};
use suitesmith_runtime::record::Layout;

use crate::discovery::call::expand;
use crate::discovery::forms::{Case, List, Syntax};
use crate::discovery::model::{Callee, Model, Type};
use crate::discovery::spelling::resolve_paths;
use crate::discovery::ty::Head;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Line {
    /// The library may have an allocator, or a clock, of its own.
    Allocator,
    Clock,
    Type(TypeId),
    Literal(TypeId),
    Show(TypeId),
    Operation(OperationId),
}

const ALLOCATOR: &str = "#[global_allocator] static ALLOCATOR: Allocator = Allocator;";
const CLOCK: &str = "#[cfg(all(target_os = \"linux\", target_pointer_width = \"64\"))] #[no_mangle] \
    unsafe extern \"C\" fn clock_gettime(clock: i32, time: *mut i64) -> i32 { read_clock(clock, time) }";

pub(super) fn write(
    model: &Model,
    layout: Layout,
    refused: &BTreeSet<Line>,
) -> Vec<(Option<Line>, String)> {
    let head = format!(
        "#![recursion_limit = \"256\"] use ::{} as _; use __suitesmith::worker::*;",
        model.crate_name
    );
    let mut lines = vec![(None, head)];
    let mut add = |line: Line, text: &str| {
        lines.push((Some(line), resolve_paths(text, |path| format!("::{path}"))))
    };
    for (line, text) in [(Line::Allocator, ALLOCATOR), (Line::Clock, CLOCK)] {
        add(line, if refused.contains(&line) { "" } else { text });
    }
    let mut types = String::new();
    for (id, ty) in (0..).zip(&model.types) {
        let is_held = ty.storable && !ty.ty.is_unsized();
        let facts = format!(
            "Facts::<T{id}>::COPY | Facts::<T{id}>::NEEDS_DROP | Facts::<T{id}>::COMPARABLE"
        );
        let (stored, facts) = if is_held {
            (ty.stored.as_str(), facts.as_str())
        } else {
            ("()", "0")
        };
        add(
            Line::Type(id),
            &format!("type T{id} = {stored}; const F{id}: u8 = {facts};"),
        );
        let literal = literal(ty).filter(|_| ty.core.literal);
        let boxed = if literal.is_some() {
            format!("Box::new(l{id}(i))")
        } else {
            "unreachable!()".to_owned()
        };
        types += &format!("(F{id}, |i| {boxed}), ");
        let literal = literal.unwrap_or_else(|| "unreachable!()".to_owned());
        add(
            Line::Literal(id),
            &format!("fn l{id}(i: &mut Input) -> T{id} {{ {literal} }}"),
        );
        let show = show(ty)
            .filter(|_| !refused.contains(&Line::Show(id)))
            .unwrap_or_else(|| "o.opaque()".to_owned());
        add(
            Line::Show(id),
            &format!("fn s{id}(v: &T{id}, o: &mut Observer) {{ {show} }}"),
        );
    }
    let mut operations = String::new();
    for (id, operation) in (0..).zip(&model.operations) {
        add(
            Line::Operation(id),
            &format!(
                "fn o{id}(frame: &mut Frame) -> Option<()> {{ {} Some(()) }}",
                call(model, operation)
            ),
        );
        operations += &format!("o{id}, ");
    }
    let layout = format!(
        "__suitesmith::record::Layout {{ sites: {}, mutants: {} }}",
        layout.sites, layout.mutants
    );
    let program =
        format!("Program {{ layout: {layout}, types: &[{types}], operations: &[{operations}] }}");
    lines.push((None, format!("static PROGRAM: Program = {program};")));
    lines.push((
        None,
        "fn main() -> std::io::Result<()> { serve(&PROGRAM) }".to_owned(),
    ));
    lines
}

/// Reads a value from `i`.
fn literal(ty: &Type) -> Option<String> {
    let parts = ty.core.form.parts();
    Some(match &ty.syntax {
        Syntax::Opaque => return None,
        Syntax::Bool => "i.bool()".to_owned(),
        Syntax::Char => "i.char()".to_owned(),
        Syntax::Float => "i.float() as _".to_owned(),
        Syntax::Integer(..) => "i.integer() as _".to_owned(),
        Syntax::Text(template) => expand(template.as_ref()?, |_, _| "i.text()".to_owned()),
        Syntax::Sequence { kind, .. } => {
            let items = format!("i.sequence(l{})", parts.first()?);
            match kind {
                List::Vec => items,
                List::StaticSlice => format!("{items}.leak()"),
                List::Array(_) => format!("{items}.try_into().ok().unwrap()"),
                List::BorrowedSlice => return None,
                List::Collection { .. } => format!("{items}.into_iter().collect()"),
            }
        }
        Syntax::Variants(cases) => {
            let mut parts = parts.into_iter();
            let arm = |(position, case): (usize, &Case)| {
                let fields = (0..case.fields.len()).zip(parts.by_ref());
                let fields: String = fields
                    .map(|(n, ty)| format!("let a{n} = l{ty}(i); "))
                    .collect();
                let built = expand(case.stored.as_ref().unwrap_or(&case.build), |_, n| {
                    format!("a{n}")
                });
                format!("{position} => {{ {fields}{built} }} ")
            };
            format!(
                "match i.variant() {{ {}_ => unreachable!() }}",
                cases.iter().enumerate().map(arm).collect::<String>()
            )
        }
    })
}

/// Shows `v` to `o`.
fn show(ty: &Type) -> Option<String> {
    let parts = ty.core.form.parts();
    Some(match &ty.syntax {
        Syntax::Opaque
        | Syntax::Sequence {
            kind: List::Collection { ordered: false, .. },
            ..
        } => return None,
        Syntax::Bool => "o.bool(*v)".to_owned(),
        Syntax::Char => "o.char(*v)".to_owned(),
        Syntax::Float => "o.float(*v as f64)".to_owned(),
        Syntax::Integer(..) => "o.integer(*v as i128)".to_owned(),
        Syntax::Text(_) => "o.text(v)".to_owned(),
        Syntax::Sequence { .. } => format!(
            "if o.sequence(v.len()) {{ for item in v.iter() {{ s{}(item, o) }} }}",
            parts.first()?
        ),
        Syntax::Variants(cases) => {
            let mut parts = parts.into_iter();
            let arm = |(position, case): (usize, &Case)| {
                let types: Vec<TypeId> = parts.by_ref().take(case.fields.len()).collect();
                let (pattern, fields) = case.parts.as_ref()?;
                let shown: String = fields
                    .iter()
                    .zip(types)
                    .map(|(field, ty)| format!("s{ty}({field}, o); "))
                    .collect();
                Some(format!(
                    "{pattern} => if o.variant({position}, {}) {{ {shown}}}, ",
                    fields.len()
                ))
            };
            format!(
                "match v {{ {}_ => o.opaque() }}",
                cases.iter().enumerate().filter_map(arm).collect::<String>()
            )
        }
    })
}

/// Takes the arguments from `frame`, and gives it the result.
fn call(model: &Model, operation: &Callee) -> String {
    let Callee { call, core } = operation;
    let mut body: String = call
        .traits
        .iter()
        .map(|path| format!("use «{path}» as _; "))
        .collect();
    for (n, parameter) in core.parameters.iter().enumerate() {
        let taken = match model.ty(parameter.ty).core.referent {
            Some(referent) if referent.mutable => "exclusive",
            Some(_) => "shared",
            None => "value",
        };
        body += &format!("let a{n}: T{} = frame.{taken}({n}); ", parameter.ty);
    }
    let code = expand(
        call.guarded.as_ref().unwrap_or(&call.code),
        |form, n| match form {
            'r' | 'p' => format!("(*a{n})"),
            _ => format!("a{n}"),
        },
    );
    body + &match core.result {
        Some(ty) if call.output.head == Head::Impl => {
            format!("frame.give::<T{ty}>(Box::new({code}), s{ty});")
        }
        Some(ty) => format!("let result: T{ty} = {code}; frame.give(result, s{ty});"),
        None => format!("{code}; frame.give((), |_, o| o.opaque());"),
    }
}
