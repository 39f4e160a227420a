//! Adding calls, and the types that they name, to a model.

use std::sync::Arc;

use suitesmith_core::api::{self, Form, Operation, Parameter, Referent, TypeId};

use super::regions;
use crate::constructors::Literals;
use crate::library::{Library, Solver, Visibility};
use crate::model::{Call, Callee, List, Model, Observer, Role, Shape, Type};
use crate::printer::Printer;
use crate::syntax::{Head, Name, Ty};

/// Adds the call, or notes why a test cannot make it.
pub fn add(model: &mut Model, mut call: Call) {
    if let Some(input) = call.inputs.iter().find(|it| !is_storable(it.ty.peeled())) {
        let ty = Printer::short(&model.library).ty(&input.ty);
        let reason = format!("`{}` is {ty}, which a test cannot name", input.name);
        return model.refuse_call(&call, reason);
    }
    let inputs: Vec<&Ty> = call.inputs.iter().map(|input| &input.ty).collect();
    let Some(flows) = regions::analyse(&inputs, call.has_receiver(), &call.output, &call.outlives)
    else {
        return model.refuse_call(&call, "it borrows an argument for as long as that lives");
    };
    call.visibility = visibility(&model.library, &call);
    let has_file = |module: &Name| model.library.module_files.contains_key(module);
    if call.visibility == Visibility::Nowhere || !call.visibility.module().is_none_or(has_file) {
        return model.refuse_call(&call, "no module with a file of its own can name it");
    }
    let mut core = Operation::new(&call.item, call.kind, [], None);
    for (input, (flow, forever)) in inputs.iter().zip(flows.inputs) {
        let mut parameter = Parameter::new(intern(model, input));
        parameter.flow = flow;
        parameter.forever = forever;
        core.parameters.push(parameter);
    }
    if !call.output.is_unit() && is_storable(&call.output) {
        core.result = Some(intern(model, &call.output));
    } else if call.kind != api::Kind::Assignment && !matches!(call.role, Role::Target | Role::SetUp)
    {
        return;
    } else {
        call.observer = None;
    }
    core.loans = flows.loans;
    // No test is about a `Debug` text. It only shows what nothing else does.
    core.check = call.role == Role::Law || call.observer == Some(Observer::Debug);
    core.target = call.role == Role::Target && !core.check;
    model.operations.push(Callee { call, core });
}

/// Where a test can name all that the call does.
fn visibility(library: &Library, call: &Call) -> Visibility {
    let written = Printer::paths(library, |it| it.expr(&call.code));
    let inputs = call
        .inputs
        .iter()
        .flat_map(|it| it.ty.walk())
        .filter_map(Ty::path);
    let paths = written.iter().map(String::as_str).chain(inputs);
    let paths = paths.chain(call.traits.iter().map(|it| &**it));
    paths.fold(call.visibility.clone(), |all, it| {
        all.and(library.visibility(it))
    })
}

fn intern(model: &mut Model, ty: &Ty) -> TypeId {
    let ty = ty.erased();
    if let Some(id) = model.ids.get(&ty) {
        return *id;
    }
    let id = model.types.len() as TypeId;
    model.ids.insert(ty.clone(), id);
    let storable = is_storable(ty.peeled());
    let literals = match storable {
        true => Literals::of(&ty, &model.library),
        false => Literals::none(),
    };
    let name = match ty.head {
        Head::Closure { .. } => "closure".to_owned(),
        _ => Printer::short(&model.library).ty(&ty),
    };
    let mut core = api::Type::new(name, Form::Opaque);
    core.borrows = ty.any(&|head| matches!(head, Head::Lifetime(_) | Head::Impl | Head::Dyn));
    core.samples = literals.samples;
    core.partial = literals.is_partial;
    model.types.push(Type {
        ty: ty.clone(),
        shape: literals.shape.clone(),
        storable,
        comparable: false,
        can_be_forged: false,
        core,
    });
    // Only now, as a type may contain itself.
    let referent = ty.referent().map(|(ty, mutable)| Referent {
        ty: intern(model, ty),
        mutable,
    });
    let form = form(model, &ty, &literals.shape);
    let core = &mut model.types[id as usize].core;
    core.literal = literals.can_be_passed && form != Form::Opaque;
    core.form = form;
    core.referent = referent;
    id
}

fn form(model: &mut Model, ty: &Ty, shape: &Shape) -> Form {
    let single = ty.is_primitive("f32");
    match shape {
        Shape::Opaque => Form::Opaque,
        Shape::Bool => Form::Bool,
        Shape::Char => Form::Char,
        Shape::Float => Form::Float { single },
        &Shape::Integer(min, max) => Form::Integer { min, max },
        Shape::Text(_) => Form::Text,
        Shape::Sequence(item, list) => Form::Sequence {
            element: intern(model, item),
            length: match list {
                List::Array(length) => Some(*length),
                _ => None,
            },
        },
        Shape::Variants(all) => {
            let library = Arc::clone(&model.library);
            let mut id = |field: &Ty| intern(model, &Solver::new(&library).normalise(field));
            Form::Variants(
                all.iter()
                    .map(|it| it.fields.iter().map(&mut id).collect())
                    .collect(),
            )
        }
    }
}

/// Whether the worker can name the type. It boxes an `impl Trait` that is a whole result.
fn is_storable(ty: &Ty) -> bool {
    let nameless = |head: &Head| {
        matches!(
            head,
            Head::Private(_) | Head::Unsupported(_) | Head::Parameter(_) | Head::Impl
        )
    };
    match ty.head {
        Head::Impl => !ty.args.iter().any(|bound| bound.any(&nameless)),
        _ => !ty.any(&nameless),
    }
}
