//! How a test calls a function or method.

use suitesmith_core::api::Kind;

use super::instances::{Declaration, Instance};
use super::resolution::is_ambiguous;
use super::{opaque, std_traits};
use crate::library::{Library, Origin, Parameter};
use crate::model::{Call, Input, Observer, Panics, Role};
use crate::printer::Printer;
use crate::syntax::{Expr, Head, Node, Passing, Ty, last_segment};

/// The name of a declaration in reports, such as `semver::Version::parse`.
pub fn item_name(library: &Library, declaration: &Declaration<'_>) -> String {
    let name = &declaration.function.name;
    let Some(within) = declaration.within else {
        return name.clone();
    };
    let printer = Printer::short(library);
    let subject = match within.subject.path() {
        Some(path) if library.is_own(&within.subject) => path.to_owned(),
        _ => printer.ty(&within.subject),
    };
    match &within.of {
        Some(of) => format!("<{subject} as {}>::{name}", printer.ty(of)),
        None => format!("{subject}::{name}"),
    }
}

/// The ways to call an instance: usually one, but a `Display` impl has several.
pub fn calls(library: &Library, instance: &Instance<'_>) -> Vec<Call> {
    let (function, within) = (instance.declaration.function, instance.declaration.within);
    let stem = last_segment(&function.name).replace("r#", "");
    let mut call = Call {
        item: item_name(library, instance.declaration),
        owner: within.map(|it| owner(&it.subject)).unwrap_or_default(),
        of: instance.of.iter().map(Ty::name).collect(),
        docs: [
            function.docs.clone(),
            within.map(|it| it.docs.clone()).unwrap_or_default(),
        ],
        examples: function.examples.clone(),
        inputs: inputs(instance),
        outlives: instance.outlives.clone(),
        is_formatting: within.is_some() && stem == "fmt",
        panics: function
            .panics
            .clone()
            .map_or(Panics::Unknown, Panics::Documented),
        deprecated: function.deprecated,
        location: function.location.clone(),
        visibility: function.visibility.clone(),
        ..Call::helper(
            &stem,
            Expr::token(""),
            &[],
            opaque::as_impl_trait(library, &instance.output),
        )
    };
    if function.origin != Origin::Own {
        call.role = Role::SetUp;
        draw_from_examples(library, instance, &mut call);
    } else if !within.is_some_and(|it| it.derived) {
        call.role = Role::Target;
    }
    let makes_self = instance
        .subject
        .as_ref()
        .is_some_and(|it| instance.output.walk().contains(&it));
    if !function.has_receiver() && makes_self {
        call.kind = Kind::Constructor;
    }
    if let Some(calls) = std_traits::calls(library, instance, &call) {
        return calls;
    }
    call.code = code(library, instance, &mut call);
    call.observer = observer(instance, &call).filter(|_| call.role != Role::SetUp);
    let call = awaited(library, formatted(call), function.is_async);
    let with_path = with_path(&call).filter(|_| library.surroundings.has_scratch);
    [call].into_iter().chain(with_path).collect()
}

/// A dependency's docs show the texts that its functions accept.
fn draw_from_examples(library: &Library, instance: &Instance<'_>, call: &mut Call) {
    let definition = instance
        .subject
        .as_ref()
        .and_then(|it| library.definition(it));
    let mut examples = instance.declaration.function.examples.clone();
    examples.extend(definition.iter().flat_map(|it| it.examples.clone()));
    for input in call
        .inputs
        .iter_mut()
        .filter(|it| it.ty.erased() == Ty::str_ref())
    {
        if !examples.is_empty() {
            input.ty = Ty::sampled(examples.iter().cloned());
        }
    }
}

/// The same call, where a text that is named like a path gets one in a scratch folder.
fn with_path(call: &Call) -> Option<Call> {
    let is_path = |it: &Input| {
        let last_word = it.name.rsplit('_').next().unwrap_or_default();
        it.ty.erased() == Ty::str_ref()
            && ["path", "file", "filename", "dir", "folder"].contains(&last_word)
    };
    let position = call
        .inputs
        .iter()
        .position(is_path)
        .filter(|_| call.role == Role::Target)?;
    let as_text = |code: &Expr| {
        code.filled(&|n, passing| match n == position {
            true => Expr::hole(n, Passing::Receiver)
                .method("to_str", [])
                .method("unwrap", []),
            false => Expr::hole(n, passing),
        })
    };
    let mut call = call.clone();
    call.code = as_text(&call.code);
    call.guarded = call.guarded.as_ref().map(as_text);
    call.inputs[position].ty.args[1] = Ty::std("path::PathBuf", []);
    Some(call)
}

fn owner(subject: &Ty) -> String {
    match &subject.peeled().head {
        Head::Named(name) | Head::Parameter(name) => last_segment(name).to_owned(),
        _ => String::new(),
    }
}

fn observer(instance: &Instance<'_>, call: &Call) -> Option<Observer> {
    let only_reads =
        matches!(&call.inputs[..], [only] if !matches!(only.ty.referent(), Some((_, true))));
    let is_own = instance
        .of
        .as_ref()
        .is_none_or(|of| of.std_name().is_none() || call.stem == "len");
    let is_observer =
        only_reads && is_own && call.has_receiver() && !call.output.is_unit() && !call.deprecated;
    is_observer.then_some(match call.stem.contains("capacity") {
        true => Observer::Capacity,
        false => Observer::Inspector,
    })
}

fn inputs(instance: &Instance<'_>) -> Vec<Input> {
    let (function, declared) = (instance.declaration.function, &instance.declaration.inputs);
    let input = |(position, ty): (usize, &Ty)| {
        let mut open = function
            .generics
            .parameters
            .iter()
            .filter(|it| declared[position].mentions(&it.name));
        let is_told = |it: &Parameter| {
            declared[..position]
                .iter()
                .any(|earlier| earlier.mentions(&it.name))
        };
        let mut input = Input::new(&function.inputs[position].0, ty);
        input.pinned = open.all(is_told);
        input
    };
    instance.inputs.iter().enumerate().map(input).collect()
}

/// The code of the call. It also notes the trait that this needs in scope.
fn code(library: &Library, instance: &Instance<'_>, call: &mut Call) -> Expr {
    let function = instance.declaration.function;
    let (name, types) = (&function.name, turbofish(instance));
    let arguments = Expr::arguments(call.inputs.len());
    let Some(subject) = &instance.subject else {
        return Expr::item(name).with_types(types).call(arguments);
    };
    // Numbers gain methods with each Rust release, and those would win over a trait's.
    let needs_trait = |ty: &Ty| ty.is_scalar() || is_ambiguous(library, instance);
    let path = match &instance.of {
        Some(of) if function.has_receiver() && needs_trait(subject.peeled()) => {
            call.inputs[0].pinned = false;
            Expr::associated(of, name)
        }
        Some(of) if !function.has_receiver() && needs_trait(subject) => Expr::new(
            Node::Associated(subject.clone(), Some(of.clone()), name.clone()),
            [],
        ),
        of => {
            call.traits
                .extend(of.iter().filter_map(|of| of.path().map(Into::into)));
            if function.has_receiver() {
                let borrows = function.inputs[0].1.referent().is_some();
                let receiver = if borrows {
                    Expr::receiver()
                } else {
                    Expr::operand(0)
                };
                return receiver.method(name, arguments.skip(1)).with_types(types);
            }
            Expr::associated(subject, name)
        }
    };
    path.with_types(types).call(arguments)
}

/// The function's own type arguments, if the arguments do not imply them all.
fn turbofish(instance: &Instance<'_>) -> Vec<Ty> {
    let function = instance.declaration.function;
    let is_bound = |binding: &str, it: &Parameter| {
        let mut types = function
            .generics
            .predicates
            .iter()
            .filter_map(|(_, bound)| bound.binding(binding));
        types.any(|ty| ty.mentions(&it.name))
    };
    let is_implied = |it: &Parameter| {
        is_bound("Item", it) || function.inputs.iter().any(|(_, ty)| ty.mentions(&it.name))
    };
    let named = function
        .generics
        .parameters
        .iter()
        .filter(|it| !it.anonymous);
    if named
        .clone()
        .all(|it| is_implied(it) || is_bound("Output", it))
    {
        return Vec::new();
    }
    let argument = |it: &Parameter| match instance.bindings.get(&it.name) {
        Some(ty) if !is_implied(it) || it.constant.is_some() => ty.clone(),
        _ => Ty::inferred(),
    };
    named.map(argument).collect()
}

/// Only formatting makes a `Formatter`, so a function that takes one runs inside `to_string`.
fn formatted(mut call: Call) -> Call {
    let is_formatter = |input: &Input| input.ty.peeled().std_name() == Some("Formatter");
    if call.inputs.last().is_some_and(is_formatter) && call.output.std_name() == Some("Result") {
        call.inputs.pop();
        let body = call
            .code
            .filled(&|position, passing| match position == call.inputs.len() {
                true => Expr::token("f"),
                false => Expr::hole(position, passing),
            });
        let closure = body.closure("f");
        call.code = Expr::item("std::fmt::from_fn")
            .call([closure])
            .method("to_string", []);
        call.output = Ty::string();
    }
    call
}

fn awaited(library: &Library, mut call: Call, is_async: bool) -> Call {
    let is_future = call.output.head == Head::Impl || call.output.std_name() == Some("Pin");
    match call.output.future_output() {
        Some(output) if is_future => call.output = output.clone(),
        _ if is_async => {}
        _ => return call,
    }
    if library.surroundings.tokio().is_some() {
        let waited = Expr::token("wait").call([call.code.clone()]);
        call.code = call.code.awaited();
        return call.guarded_by(waited.tried());
    }
    let output = Expr::token("block_on").call([call.code]);
    call.code = output.clone().method("unwrap", []);
    call.guarded_by(output.tried()).using("block_on")
}
