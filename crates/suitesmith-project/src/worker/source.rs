//! The worker's source: one line for each thing that may not compile, so that an error names it.

use std::collections::BTreeSet;

use suitesmith_core::api::{OperationId, TypeId};
use suitesmith_runtime::record::Layout;

use crate::model::{Alternative, Callee, List, Model, Reading, Shape, Type};
use crate::printer::Printer;
use crate::syntax::{Expr, Head, Passing};

/// What one line is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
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
    refused: &BTreeSet<Part>,
) -> Vec<(Option<Part>, String)> {
    let (printer, name) = (Printer::absolute(&model.library), &model.library.name);
    let head =
        format!("#![recursion_limit = \"256\"] use ::{name} as _; use __suitesmith::worker::*;");
    let mut lines = vec![(None, head)];
    let mut add = |part: Part, text: String| lines.push((Some(part), text));
    for (part, text) in [(Part::Allocator, ALLOCATOR), (Part::Clock, CLOCK)] {
        add(
            part,
            if refused.contains(&part) { "" } else { text }.to_owned(),
        );
    }
    let mut types = String::new();
    for (id, ty) in (0..).zip(&model.types) {
        let facts = ["COPY", "NEEDS_DROP", "COMPARABLE"].map(|it| format!("Facts::<T{id}>::{it}"));
        let (stored, facts) = match ty.storable && !ty.ty.is_unsized() {
            true => (printer.storing().ty(&ty.ty), facts.join(" | ")),
            false => ("()".to_owned(), "0".to_owned()),
        };
        add(
            Part::Type(id),
            format!("type T{id} = {stored}; const F{id}: u8 = {facts};"),
        );
        let literal = literal(printer, ty).filter(|_| ty.core.literal);
        types += &match literal {
            Some(_) => format!("(F{id}, |i| Box::new(l{id}(i))), "),
            None => format!("(F{id}, |i| unreachable!()), "),
        };
        let literal = literal.as_deref().unwrap_or("unreachable!()");
        add(
            Part::Literal(id),
            format!("fn l{id}(i: &mut Input) -> T{id} {{ {literal} }}"),
        );
        let show = show(printer, ty).filter(|_| !refused.contains(&Part::Show(id)));
        let show = show.as_deref().unwrap_or("o.opaque()");
        add(
            Part::Show(id),
            format!("fn s{id}(v: &T{id}, o: &mut Observer) {{ {show} }}"),
        );
    }
    let mut operations = String::new();
    for (id, operation) in (0..).zip(&model.operations) {
        let body = call(model, operation);
        add(
            Part::Operation(id),
            format!("fn o{id}(frame: &mut Frame) -> Option<()> {{ {body} Some(()) }}"),
        );
        operations += &format!("o{id}, ");
    }
    let Layout { sites, mutants } = layout;
    let layout = format!("__suitesmith::record::Layout {{ sites: {sites}, mutants: {mutants} }}");
    let tables =
        format!("Tables {{ layout: {layout}, types: &[{types}], operations: &[{operations}] }}");
    lines.push((None, format!("static TABLES: Tables = {tables};")));
    lines.push((
        None,
        "fn main() -> std::io::Result<()> { serve(&TABLES) }".to_owned(),
    ));
    lines
}

/// The variable that holds the argument or the field at this position.
fn local(position: usize, _: Passing) -> Expr {
    Expr::token(format!("a{position}"))
}

/// Reads a value from `i`.
fn literal(printer: Printer<'_>, ty: &Type) -> Option<String> {
    let mut parts = ty.core.form.parts().into_iter();
    Some(match &ty.shape {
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
            let arm = |(position, it): (usize, &Alternative)| {
                let fields = (0..it.fields.len()).zip(parts.by_ref());
                let fields =
                    String::from_iter(fields.map(|(n, ty)| format!("let a{n} = l{ty}(i); ")));
                let built = printer.expr(&it.stored.as_ref().unwrap_or(&it.build).filled(&local));
                format!("{position} => {{ {fields}{built} }} ")
            };
            let arms = String::from_iter(all.iter().enumerate().map(arm));
            format!("match i.variant() {{ {arms}_ => unreachable!() }}")
        }
    })
}

/// Shows `v` to `o`.
fn show(printer: Printer<'_>, ty: &Type) -> Option<String> {
    let mut parts = ty.core.form.parts().into_iter();
    Some(match &ty.shape {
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
            let arm = |(position, it): (usize, &Alternative)| {
                let types: Vec<TypeId> = parts.by_ref().take(it.fields.len()).collect();
                let (pattern, fields) = reading(printer, it)?;
                let shown = fields
                    .iter()
                    .zip(&types)
                    .map(|(field, ty)| format!("s{ty}({field}, o); "));
                let (count, shown) = (types.len(), String::from_iter(shown));
                Some(format!(
                    "{pattern} => if o.variant({position}, {count}) {{ {shown}}}, "
                ))
            };
            let arms = String::from_iter(all.iter().enumerate().filter_map(arm));
            format!("match v {{ {arms}_ => o.opaque() }}")
        }
    })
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

/// Takes the arguments from `frame`, and gives it the result.
fn call(model: &Model, Callee { call, core }: &Callee) -> String {
    let mut body = String::from_iter(
        call.traits
            .iter()
            .map(|path| format!("use ::{path} as _; ")),
    );
    for (n, parameter) in core.parameters.iter().enumerate() {
        let taken = match model.ty(parameter.ty).core.referent {
            Some(referent) if referent.mutable => "exclusive",
            Some(_) => "shared",
            None => "value",
        };
        body += &format!("let a{n}: T{} = frame.{taken}({n}); ", parameter.ty);
    }
    let argument = |position: usize, passing: Passing| match passing {
        Passing::Receiver | Passing::Place => local(position, passing).unary("*"),
        Passing::Argument | Passing::Operand => local(position, passing),
    };
    let code = call
        .guarded
        .as_ref()
        .unwrap_or(&call.code)
        .filled(&argument);
    let code = Printer::absolute(&model.library).expr(&code);
    body + &match core.result {
        Some(ty) if call.output.head == Head::Impl => {
            format!("frame.give::<T{ty}>(Box::new({code}), s{ty});")
        }
        Some(ty) => format!("let result: T{ty} = {code}; frame.give(result, s{ty});"),
        None => format!("{code}; frame.give((), |_, o| o.opaque());"),
    }
}
