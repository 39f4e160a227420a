//! API discovery: from what a crate declares to the calls that a test can make.
//!
//! Each call becomes a line of the worker, and one that does not compile is dropped. So nothing
//! here needs to be exact, only likely.

mod accessors;
mod builder;
mod candidates;
mod constants;
mod forgery;
mod functions;
mod instances;
mod laws;
mod opaque;
mod regions;
mod resolution;
mod serde;
mod std_traits;
mod std_types;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

use suitesmith_core::api::Kind;

pub use laws::LawFinder;

use self::instances::Declaration;
use crate::constructors;
use crate::library::{Impl, Library, Origin, Stub};
use crate::model::{Call, Model, Role};
use crate::syntax::{Head, Ty};

/// Deeper types get no helpers, since helpers bring yet more types.
const MAX_DEPTH: usize = 8;

/// Functions for which `excluded` holds are left out without a word.
pub fn discover(mut library: Library, excluded: &dyn Fn(&str) -> bool) -> Model {
    opaque::add_trait_objects(&mut library);
    add_stubs_for_default_methods(&mut library);
    let library = Arc::new(library);
    let mut model = Model {
        library: Arc::clone(&library),
        ..Model::default()
    };
    for name in &library.macros {
        model.refuse(name, "it is a macro");
    }
    add_functions(&library, &mut model, excluded);
    for (origin, call) in constants::constants(&library) {
        add(&mut model, origin, call);
    }
    add_helpers(&mut model);
    forgery::mark(&mut model);
    model
}

fn add(model: &mut Model, origin: Origin, call: Call) {
    match origin {
        Origin::Dependency => model.makers.push(call),
        _ => builder::add(model, call),
    }
}

/// The default methods of a trait that nothing fit implements are called on a stub.
fn add_stubs_for_default_methods(library: &mut Library) {
    let has_defaults = library.traits.iter().filter(|(_, it)| {
        it.origin == Origin::Own && !it.provided.is_empty() && it.parameters.is_empty()
    });
    let implied = has_defaults.filter_map(|(path, _)| {
        let of = Ty::named(path, []);
        let is_needed = !library.impls_of(&of).any(|it| library.is_fit_for_tests(it));
        let stub = Stub::meeting(library, std::slice::from_ref(&of)).filter(|_| is_needed)?;
        Some(Impl::implied(&of, &stub, Vec::new()))
    });
    let implied = Vec::from_iter(implied);
    library.impls.extend(implied);
}

fn add_functions(library: &Library, model: &mut Model, excluded: &dyn Fn(&str) -> bool) {
    let is_private = |ty: &Ty| ty.any(&|head| matches!(head, Head::Private(_)));
    let mut declarations = Declaration::all(library);
    declarations.retain(|declaration| {
        if declaration.function.origin != Origin::Own {
            let function = declaration.function;
            return !function.is_unsafe && !function.inputs.iter().any(|(_, it)| is_private(it));
        }
        let item = functions::item_name(library, declaration);
        match declaration.within {
            _ if excluded(&item) => {}
            _ if item == "crate::main" => model.refuse(&item, "it is the program itself"),
            Some(it) if it.derived && it.of.as_ref().is_some_and(|of| of.std_name().is_none()) => {}
            Some(it) if it.of.is_none() && is_private(&it.subject) => {
                model.refuse(&item, "a test cannot name its type");
            }
            Some(it) if it.of.iter().chain([&it.subject]).any(is_private) => {}
            _ if declaration.function.is_unsafe => model.refuse(&item, "it is an `unsafe fn`"),
            _ if serde::is_of_serde(declaration) => match serde::call(library, declaration) {
                Some(call) => builder::add(model, call),
                None => model.refuse(
                    &item,
                    "a test calls it only through `serde_json`, on a type that is not generic",
                ),
            },
            _ => return true,
        }
        false
    });
    let instances = instances::instantiate(library, &declarations);
    for (declaration, instances) in declarations.iter().zip(instances) {
        let origin = declaration.function.origin;
        if instances.is_empty()
            && origin == Origin::Own
            && declaration.within.is_none_or(|it| !it.derived)
        {
            let item = functions::item_name(library, declaration);
            model.refuse(&item, "no type was found that meets its bounds");
        }
        for call in instances
            .iter()
            .flat_map(|it| functions::calls(library, it))
        {
            add(model, origin, call);
        }
    }
}

/// Adds helpers for every type that some operation takes or gives, theirs included.
fn add_helpers(model: &mut Model) {
    let with_referent = |ty: &Ty| {
        let both = [Some(ty.erased()), ty.referent().map(|(it, _)| it.erased())];
        both.into_iter().flatten()
    };
    let (mut made, mut taken, mut seen) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let mut next = 0;
    while let Some(operation) = model.operations.get(next) {
        next += 1;
        let call = &operation.call;
        let mut helpers = Vec::new();
        // What only takes results apart is no reason to build its input.
        let needs_inputs = matches!(call.role, Role::Target | Role::Lend | Role::SetUp)
            || matches!(call.kind, Kind::Constructor | Kind::Assignment);
        for input in call.inputs.iter().filter(|_| needs_inputs) {
            for ty in with_referent(&input.ty) {
                if ty.depth() < MAX_DEPTH && made.insert(ty.clone()) {
                    helpers.extend(constructors::calls(
                        &regions::name_elided(&ty, "made"),
                        model,
                    ));
                }
            }
            if let Some((changed, true)) = input.ty.referent()
                && !changed.is_unsized()
                && seen.insert(changed.erased())
                && model.has_form(changed)
            {
                helpers.push(accessors::look(changed));
            }
        }
        let result = operation
            .core
            .result
            .iter()
            .flat_map(|_| with_referent(&call.output));
        let borrowed = call
            .inputs
            .iter()
            .filter_map(|it| Some(it.ty.referent()?.0.erased()));
        for ty in result.chain(borrowed).filter(|ty| ty.depth() < MAX_DEPTH) {
            if call.role != Role::Look && taken.insert(ty.clone()) {
                helpers.extend(accessors::accessors(&ty, model));
            }
        }
        for helper in helpers {
            builder::add(model, helper);
        }
    }
}
