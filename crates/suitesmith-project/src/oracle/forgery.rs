//! Values that a test has made behind the back of the code that checks them.

use suitesmith_core::api::{Kind, TypeId};
use suitesmith_core::sequence::{Statement, Test, Value};

use crate::model::{Call, Law, Model, Role};
use crate::subject::Subject;
use crate::syntax::{Data, Head, Ty};

pub(super) const DOUBT: &str =
    "a public field, a setting or an unchecked function may have made the value invalid";
/// Words in the name of a function that leaves the checks to its caller.
const UNCHECKED: &[&str] = &["ffi", "raw", "retain", "unchecked", "unsafe", "unvalidated"];

/// Whether the test may make a value that the constructor of its type would refuse.
pub(crate) fn is_forged(subject: &Subject, test: &Test) -> bool {
    let (model, law) = (&subject.model, subject.law_of(test).map(|(_, it)| it));
    // An invariant says which values are valid. So does the inverse in a round trip, by making them.
    let is_strict = law.is_some_and(|it| matches!(it.law, Law::Invariant | Law::RoundTrip));
    let can_be_forged = |id: TypeId| {
        let ty = model.ty(id);
        ty.can_be_forged || is_strict && is_open(model, &ty.ty)
    };
    // A codec can be set to write what it does not read.
    let inputs = subject
        .law_of(test)
        .map_or(&[][..], |(id, _)| &subject.call(id).inputs);
    let has_codec =
        is_strict && inputs.len() > 1 && inputs.iter().any(|it| Data::of(&it.ty).is_some());
    test.statements.iter().any(|statement| match statement {
        Statement::Primitive(ty, value) => has_fields(model, *ty, value, &can_be_forged),
        Statement::Apply(id, _) => {
            let call = subject.call(*id);
            let id_of = |ty: &Ty| model.ids.get(&ty.peeled().erased()).copied();
            match written(call).and_then(id_of) {
                _ if law.is_some_and(|it| it.inverse.as_ref() == Some(&call.item)) => false,
                // A default is often a placeholder.
                Some(ty) if call.of == "Default" => model.ty(ty).can_be_forged,
                Some(ty) if call.role == Role::Helper => is_put_together(call) && can_be_forged(ty),
                _ if call.role != Role::Target => false,
                _ if is_unchecked(call) || law.is_some() && takes_a_maker(call) => true,
                Some(ty) if has_codec => {
                    model.library.is_own(&model.ty(ty).ty) && !call.inputs.is_empty()
                }
                Some(ty) => model.ty(ty).can_be_forged && takes_raw_data(model, call),
                None => false,
            }
        }
    })
}

fn is_open(model: &Model, ty: &Ty) -> bool {
    let definition = model
        .library
        .definition(ty)
        .filter(|_| model.library.is_own(ty));
    definition.is_some_and(|it| it.variants.iter().any(|it| !it.fields.is_empty()))
}

/// Whether a literal fills the fields of such a type.
fn has_fields(
    model: &Model,
    ty: TypeId,
    value: &Value,
    can_be_forged: &dyn Fn(TypeId) -> bool,
) -> bool {
    let parts = model.parts(ty, value);
    !parts.is_empty() && can_be_forged(ty)
        || parts
            .into_iter()
            .any(|(ty, part)| has_fields(model, ty, part, can_be_forged))
}

/// What a call makes or changes, unless it has a way to refuse.
fn written(call: &Call) -> Option<&Ty> {
    match call.inputs.first().and_then(|it| it.ty.referent()) {
        _ if call.output.is_fallible() => None,
        Some((changed, true)) => Some(changed),
        _ => Some(&call.output),
    }
}

/// Whether it fills fields, as `Point { x, y }` and `point.x = x` do.
fn is_put_together(call: &Call) -> bool {
    match call.kind {
        Kind::Constructor => call.of.is_empty() && !call.inputs.is_empty(),
        kind => kind == Kind::Assignment,
    }
}

fn takes_raw_data(model: &Model, call: &Call) -> bool {
    call.inputs
        .iter()
        .any(|it| !model.library.is_own(it.ty.peeled()))
}

/// Whether it takes a closure that makes a value or an order. Such a closure mostly has laws of
/// its own to keep, and ours keep none.
fn takes_a_maker(call: &Call) -> bool {
    let closures = call
        .inputs
        .iter()
        .map(|it| it.ty.peeled())
        .filter(|it| matches!(it.head, Head::Closure { .. }));
    closures
        .filter_map(|it| it.args.get(1))
        .any(|it| !it.is_unit() && !it.is_primitive("bool"))
}

fn is_unchecked(call: &Call) -> bool {
    // `retain` by itself filters a collection, and `from_bits_retain` keeps unknown bits.
    call.stem
        .split('_')
        .skip(1)
        .any(|it| UNCHECKED.contains(&it))
        || call.stem.starts_with("raw_")
}
