//! Whether the compiler can tell which function a call means.

use super::instances::{Declaration, Instance};
use crate::library::{Impl, Library};
use crate::syntax::Ty;

/// Whether the type and the function's name leave open which impl is meant.
pub fn is_ambiguous(library: &Library, instance: &Instance<'_>) -> bool {
    has_open_trait(instance.declaration) || has_namesake(library, instance)
}

pub fn has_inherent(library: &Library, subject: &Ty, method: &str) -> bool {
    let is_inherent = |it: &&Impl| it.of.is_none() && it.subject.head == subject.head;
    let mut functions = library
        .impls
        .iter()
        .filter(is_inherent)
        .flat_map(|it| &it.functions);
    functions.any(|function| function.name == method)
}

/// Whether a call leaves the trait's own type arguments to be inferred from its result.
fn has_open_trait(declaration: &Declaration<'_>) -> bool {
    let Some(own @ Impl { of: Some(of), .. }) = declaration.within else {
        return false;
    };
    let is_told = |name: &str| {
        declaration
            .inputs
            .iter()
            .chain([&own.subject])
            .any(|it| it.mentions(name))
    };
    let mut parameters = own.generics.parameters.iter();
    // Every type borrows as itself too.
    matches!(of.std_name(), Some("Borrow" | "BorrowMut"))
        || parameters.any(|it| of.mentions(&it.name) && !is_told(&it.name))
}

/// Whether another impl gives the same type a function of the same name.
fn has_namesake(library: &Library, instance: &Instance<'_>) -> bool {
    let (Some(own), Some(subject)) = (instance.declaration.within, &instance.subject) else {
        return false;
    };
    let mut others = library
        .impls
        .iter()
        .filter(|other| !std::ptr::eq(*other, own));
    others.any(|other| {
        let mut functions = other.functions.iter().chain(library.provided(other));
        other.subject.unify(subject, &mut Default::default())
            && functions.any(|it| it.name == instance.declaration.function.name)
    })
}
