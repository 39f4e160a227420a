//! API discovery: from rustdoc's JSON to the operations that a test can perform.
//!
//! It proposes, and the compiler disposes: each operation becomes a line of the worker, and one
//! that does not compile is dropped. So nothing here needs to be exact, only likely.

pub mod call;
mod candidates;
mod closures;
pub mod forms;
mod functions;
mod helpers;
mod instances;
mod json;
mod library;
mod lower;
pub mod model;
pub mod paths;
mod regions;
mod rustdoc;
mod solver;
pub mod spelling;
mod std_forms;
mod std_traits;
#[cfg(test)]
mod tests;
pub mod ty;

use std::collections::BTreeSet;

use suitesmith_core::api::Kind;

use helpers::Helpers;
use instances::Declaration;
use library::{Impl, Library};
use model::Model;
use solver::Solver;
use ty::{Head, Ty};

use crate::Error;

/// Reads rustdoc's JSON. Functions for which `excluded` holds are left out without a word.
pub fn discover(json: &[u8], excluded: &dyn Fn(&str) -> bool) -> Result<Model, Error> {
    let mut library = rustdoc::read(json)?;
    add_trait_objects(&mut library);
    let library = &library;
    let mut model = Model::new(&library.name);
    for name in &library.macros {
        model.refuse(name, "it is a macro");
    }
    add_functions(library, &mut model, excluded);
    let helpers = Helpers {
        solver: Solver::new(library),
    };
    for constant in &library.constants {
        model.add(library, helpers.constant(None, constant));
    }
    for within in library
        .impls
        .iter()
        .filter(|it| it.of.is_none() && !it.subject.is_generic())
    {
        for constant in &within.constants {
            model.add(library, helpers.constant(Some(&within.subject), constant));
        }
    }
    add_helpers(library, &mut model, helpers);
    Ok(model)
}

fn add_functions(library: &Library, model: &mut Model, excluded: &dyn Fn(&str) -> bool) {
    let mut declarations = Declaration::all(library);
    declarations.retain(|declaration| {
        let item = functions::item_name(library, declaration);
        let hidden = declaration.within.is_some_and(|it| {
            it.of
                .iter()
                .chain([&it.subject])
                .any(|ty| ty.any(&|head| matches!(head, Head::Private(_))))
        });
        let wanted = !hidden && !excluded(&item);
        if wanted && declaration.function.is_unsafe {
            model.refuse(&item, "it is an `unsafe fn`");
        }
        wanted && !declaration.function.is_unsafe
    });
    for (declaration, instances) in declarations
        .iter()
        .zip(instances::instantiate(library, &declarations))
    {
        if instances.is_empty() && declaration.within.is_none_or(|it| !it.derived) {
            model.refuse(
                &functions::item_name(library, declaration),
                "no type was found that meets its bounds",
            );
        }
        for call in instances
            .iter()
            .flat_map(|instance| functions::calls(library, instance))
        {
            model.add(library, call);
        }
    }
}

/// Lets a returned `Box<dyn Trait>` or `impl Trait` be used, as its type is often private.
fn add_trait_objects(library: &mut Library) {
    let functions = library
        .functions
        .iter()
        .chain(library.impls.iter().flat_map(|it| &it.functions));
    let is_object = |ty: &&Ty| {
        ty.head == Head::Impl
            || ty.std_name() == Some("Box") && ty.first_arg().is_some_and(|it| it.head == Head::Dyn)
    };
    let returned = functions
        .flat_map(|function| function.output.walk())
        .filter(is_object);
    let objects: BTreeSet<Ty> = returned
        .filter(|ty| !ty.is_generic())
        .map(Ty::erased)
        .collect();
    for subject in objects {
        for of in subject.walk().into_iter().take(3) {
            let Some(declared) = of.path().and_then(|path| library.traits.get(path)) else {
                continue;
            };
            library.impls.push(Impl {
                generics: Default::default(),
                of: Some(of.clone()),
                subject: subject.clone(),
                functions: declared
                    .required
                    .iter()
                    .filter(|it| it.has_receiver())
                    .cloned()
                    .collect(),
                types: Vec::new(),
                constants: Vec::new(),
                derived: false,
            });
        }
    }
}

/// Adds helpers for every type that some operation takes or gives, theirs included.
fn add_helpers(library: &Library, model: &mut Model, helpers: Helpers<'_>) {
    let (mut made, mut taken, mut seen) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let mut next = 0;
    while let Some(operation) = model.operations.get(next) {
        next += 1;
        let plain = |ty: &Ty| model.is_plain(ty);
        let with_referent = |ty: &Ty| [Some(ty.erased()), ty.referent().map(|(it, _)| it.erased())];
        let mut calls = Vec::new();
        // What only takes results apart is no reason to build its input.
        if operation.core.target
            || matches!(operation.call.kind, Kind::Constructor | Kind::Assignment)
            || operation.call.stem.starts_with("as_")
        {
            for input in &operation.call.inputs {
                for ty in with_referent(&input.ty)
                    .into_iter()
                    .flatten()
                    .filter(|ty| ty.depth() < 8)
                {
                    if made.insert(ty.clone()) {
                        calls.extend(helpers.makers(&ty, &plain));
                    }
                }
                let Some((changed, true)) = input.ty.referent() else {
                    continue;
                };
                if !changed.is_unsized() && seen.insert(changed.erased()) && model.has_form(changed)
                {
                    calls.push(helpers.look(changed));
                }
            }
        }
        let result = operation
            .core
            .result
            .iter()
            .flat_map(|_| with_referent(&operation.call.output));
        let changed = operation
            .call
            .inputs
            .iter()
            .filter_map(|input| Some(input.ty.referent()?.0.erased()));
        for ty in result.flatten().chain(changed).filter(|ty| ty.depth() < 8) {
            if operation.call.role != call::Role::Look && taken.insert(ty.clone()) {
                calls.extend(helpers.takers(&ty, &plain));
            }
        }
        calls.into_iter().for_each(|call| model.add(library, call));
    }
}
