//! How a test calls a function or method.

use suitesmith_core::api::Kind;

use super::call::{Call, Input, Role, View, placeholders};
use super::instances::{Declaration, Instance};
use super::library::Library;
use super::spelling::Speller;
use super::std_traits;
use super::ty::{Head, Ty};

/// The name of a declaration in reports, such as `semver::Version::parse`.
pub fn item_name(library: &Library, declaration: &Declaration<'_>) -> String {
    let name = &declaration.function.name;
    let Some(within) = declaration.within else {
        return name.clone();
    };
    let speller = Speller::for_tests(library);
    let subject = match within.subject.path() {
        Some(path) if library.definition(&within.subject).is_some() => path.to_owned(),
        _ => speller.describe(&within.subject),
    };
    match &within.of {
        Some(of) => format!("<{subject} as {}>::{name}", speller.describe(of)),
        None => format!("{subject}::{name}"),
    }
}

/// The ways to call an instance: usually one, but a `Display` impl has several.
pub fn calls(library: &Library, instance: &Instance<'_>) -> Vec<Call> {
    let Declaration {
        function, within, ..
    } = instance.declaration;
    let derived = within.is_some_and(|it| it.derived);
    let mut call = Call {
        item: item_name(library, instance.declaration),
        stem: function
            .name
            .rsplit("::")
            .next()
            .unwrap_or_default()
            .replace("r#", ""),
        kind: Kind::Call,
        role: if derived { Role::Helper } else { Role::Target },
        code: String::new(),
        guarded: None,
        traits: Vec::new(),
        inputs: inputs(instance),
        output: instance.output.clone(),
        outlives: instance.outlives.clone(),
        view: None,
        panics: function.panics.clone(),
        deprecated: function.deprecated,
        location: function.location.clone(),
    };
    let makes_self = instance
        .output
        .walk()
        .iter()
        .any(|ty| Some(*ty) == instance.subject.as_ref());
    if !function.has_receiver() && makes_self {
        call.kind = Kind::Constructor;
    }
    if let Some(calls) = std_traits::calls(library, instance, &call) {
        return calls;
    }
    spell(library, instance, &mut call);
    if let [only] = &call.inputs[..]
        && function.has_receiver()
        && only.ty.referent().is_none_or(|(_, mutable)| !mutable)
        && !call.output.is_unit()
        && !call.deprecated
        && instance
            .of
            .as_ref()
            .is_none_or(|of| of.std_name().is_none() || call.stem == "len")
    {
        call.view = Some(match call.stem.contains("capacity") {
            true => View::Capacity,
            false => View::Inspector,
        });
    }
    vec![awaited(formatted(call), function.is_async)]
}

fn inputs(instance: &Instance<'_>) -> Vec<Input> {
    let declaration = instance.declaration;
    let parameters = &declaration.function.generics.parameters;
    let declared = declaration.inputs();
    let input = |(position, ((name, _), ty)): (usize, (&(String, Ty), &Ty))| {
        let mut open = parameters
            .iter()
            .filter(|it| declared[position].mentions(&it.name));
        let pinned = open.all(|it| {
            declared[..position]
                .iter()
                .any(|earlier| earlier.mentions(&it.name))
        });
        Input {
            name: name.clone(),
            ty: ty.clone(),
            pinned,
        }
    };
    declaration
        .function
        .inputs
        .iter()
        .zip(&instance.inputs)
        .enumerate()
        .map(input)
        .collect()
}

fn spell(library: &Library, instance: &Instance<'_>, call: &mut Call) {
    let speller = Speller::for_tests(library);
    let function = instance.declaration.function;
    let (name, count) = (&function.name, call.inputs.len());
    let name = format!("{name}{}", turbofish(speller, instance));
    let all = placeholders(0..count);
    let Some(subject) = &instance.subject else {
        call.code = format!("«{}»{}({all})", function.name, turbofish(speller, instance));
        return;
    };
    // Numbers gain methods with each Rust release, and those would win over a trait's.
    let by_dot = function.has_receiver()
        && (instance.of.is_none()
            || !subject.peeled().is_scalar() && !is_ambiguous(library, instance));
    call.code = match &instance.of {
        _ if by_dot => {
            call.traits.extend(
                instance
                    .of
                    .iter()
                    .filter_map(|of| of.path().map(Into::into)),
            );
            let borrows = function.inputs[0].1.referent().is_some();
            format!(
                "{}.{name}({})",
                if borrows { "$r0" } else { "$v0" },
                placeholders(1..count)
            )
        }
        Some(of) if function.has_receiver() => {
            call.inputs[0].pinned = false;
            format!("{}::{name}({all})", speller.qualifier(of))
        }
        Some(of) if subject.is_scalar() || is_ambiguous(library, instance) => {
            format!(
                "<{} as {}>::{name}({all})",
                speller.ty(subject),
                speller.ty(of)
            )
        }
        of => {
            call.traits
                .extend(of.iter().filter_map(|of| of.path().map(Into::into)));
            format!("{}::{name}({all})", speller.qualifier(subject))
        }
    };
}

/// The function's own type arguments, if the arguments do not imply them all.
fn turbofish(speller: Speller<'_>, instance: &Instance<'_>) -> String {
    let function = instance.declaration.function;
    let implied = |name: &str| {
        let by_bound = function.generics.predicates.iter().any(|(_, bound)| {
            bound
                .binding("Item")
                .is_some_and(|item| item.mentions(name))
        });
        by_bound || function.inputs.iter().any(|(_, ty)| ty.mentions(name))
    };
    let by_closure = |name: &str| {
        let mut outputs = function
            .generics
            .predicates
            .iter()
            .filter_map(|(_, it)| it.binding("Output"));
        outputs.any(|output| output.mentions(name))
    };
    let named = || {
        function
            .generics
            .parameters
            .iter()
            .filter(|it| !it.anonymous)
    };
    if named().all(|it| implied(&it.name) || by_closure(&it.name)) {
        return String::new();
    }
    let arguments = named().map(|it| match instance.bindings.get(&it.name) {
        Some(ty) if !implied(&it.name) || it.constant.is_some() => speller.ty(ty),
        _ => "_".to_owned(),
    });
    format!("::<{}>", arguments.collect::<Vec<_>>().join(", "))
}

/// Whether the type and the function's name leave open which impl is meant.
pub fn is_ambiguous(library: &Library, instance: &Instance<'_>) -> bool {
    has_open_trait(instance.declaration) || has_namesake(library, instance)
}

/// Whether a call leaves the trait's own type arguments to be inferred from its result.
fn has_open_trait(declaration: &Declaration<'_>) -> bool {
    let Some((own, of)) = declaration
        .within
        .and_then(|it| Some((it, it.of.as_ref()?)))
    else {
        return false;
    };
    let is_open = |name: &str| {
        of.mentions(name)
            && !own.subject.mentions(name)
            && !declaration.inputs().iter().any(|it| it.mentions(name))
    };
    // Every type borrows as itself too.
    matches!(of.std_name(), Some("Borrow" | "BorrowMut"))
        || own.generics.parameters.iter().any(|it| is_open(&it.name))
}

/// Whether another impl gives the same type a function of the same name.
fn has_namesake(library: &Library, instance: &Instance<'_>) -> bool {
    let (Some(own), Some(subject)) = (instance.declaration.within, &instance.subject) else {
        return false;
    };
    let name = &instance.declaration.function.name;
    library
        .impls
        .iter()
        .filter(|other| !std::ptr::eq(*other, own))
        .any(|other| {
            let declared = other
                .of
                .as_ref()
                .and_then(|of| library.traits.get(of.path()?));
            let mut functions = other
                .functions
                .iter()
                .chain(declared.iter().flat_map(|it| &it.provided));
            other.subject.unify(subject, &mut Default::default())
                && functions.any(|it| it.name == *name)
        })
}

/// Only formatting makes a `Formatter`, so a function that takes one runs inside `to_string`.
fn formatted(mut call: Call) -> Call {
    let is_formatter = |input: &Input| input.ty.peeled().std_name() == Some("Formatter");
    if call.inputs.last().is_some_and(is_formatter) && call.output.std_name() == Some("Result") {
        call.inputs.pop();
        let inner = call.code.replace(&format!("$a{}", call.inputs.len()), "f");
        call.code = format!("«std::fmt::from_fn»(|f| {inner}).to_string()");
        call.output = Ty::string();
    }
    call
}

fn awaited(mut call: Call, is_async: bool) -> Call {
    let future = call
        .output
        .args
        .iter()
        .find(|bound| bound.std_name() == Some("Future"));
    match future.and_then(|bound| bound.binding("Output")) {
        Some(output) if call.output.head == Head::Impl => call.output = output.clone(),
        _ if is_async => {}
        _ => return call,
    }
    let code = &call.code;
    call.guarded = Some(format!("block_on({code})?"));
    call.code = format!("block_on({code}).unwrap()");
    call
}
