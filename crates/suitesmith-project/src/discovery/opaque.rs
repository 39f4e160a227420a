//! Results whose type a test cannot name, and can use only through its traits.

use std::collections::BTreeSet;

use crate::library::{Impl, Library, Origin};
use crate::syntax::{Bindings, Head, Ty};

/// The standard traits through which such a value can be seen.
const USABLE: &[&str] = &["Iterator", "Display", "Debug"];

/// A result of a private type as the `impl Trait` that it amounts to. Any other stays as it is.
pub fn as_impl_trait(library: &Library, output: &Ty) -> Ty {
    let bound = |within: &Impl| {
        let mut bindings = Bindings::new();
        let mut bound = within.of.clone()?;
        let is_usable = bound.std_name().is_some_and(|it| USABLE.contains(&it))
            || library.is_local_trait(&bound);
        let types = within.types.iter().cloned();
        bound
            .args
            .extend(types.map(|(name, ty)| ty.bound_to(&name)));
        (is_usable && within.subject.unify(output, &mut bindings))
            .then(|| bound.substitute(&bindings))
    };
    let impls = library
        .impls
        .iter()
        .filter(|it| it.subject.head == output.head);
    match (&output.head, Vec::from_iter(impls.filter_map(bound))) {
        (Head::Private(_), bounds) if !bounds.is_empty() => Ty::new(Head::Impl, bounds),
        _ => output.clone(),
    }
}

/// Gives each returned `Box<dyn Trait>` or `impl Trait` the methods of its traits.
pub fn add_trait_objects(library: &mut Library) {
    let outputs = Vec::from_iter(library.outputs().map(|it| as_impl_trait(library, it)));
    let is_boxed = |ty: &Ty| {
        ty.std_name() == Some("Box") && ty.first_arg().is_some_and(|it| it.head == Head::Dyn)
    };
    let returned = outputs
        .iter()
        .flat_map(Ty::walk)
        .filter(|ty| !ty.is_generic());
    let objects = returned.filter(|ty| ty.head == Head::Impl || is_boxed(ty));
    for subject in BTreeSet::from_iter(objects.map(Ty::erased)) {
        for of in subject.walk().into_iter().take(3) {
            let Some(declared) = of
                .path()
                .and_then(|path| library.traits.get(path))
                .filter(|it| it.origin == Origin::Own)
            else {
                continue;
            };
            let methods = declared.required.iter().filter(|it| it.has_receiver());
            let implied = Impl::implied(of, &subject, methods.cloned().collect());
            library.impls.push(implied);
        }
    }
}
