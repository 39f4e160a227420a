//! The types of which a test can make a value that their own constructor would refuse.

use std::collections::BTreeSet;

use crate::model::{Call, Model, Role};

pub fn mark(model: &mut Model) {
    let checks = |call: &&Call| {
        let made = &call.output.success().head;
        let takes_one = call.inputs.iter().any(|it| it.ty.peeled().head == *made);
        call.role == Role::Target && call.output.is_fallible() && !call.has_receiver() && !takes_one
    };
    let calls = model.operations.iter().map(|it| &it.call).filter(checks);
    let checked = BTreeSet::from_iter(calls.map(|it| &it.output.success().head));
    for ty in &mut model.types {
        let variants = model
            .library
            .definition(&ty.ty)
            .map_or(&[][..], |it| &it.variants);
        ty.can_be_forged = checked.contains(&ty.ty.head)
            && model.library.is_own(&ty.ty)
            && variants.iter().any(|it| !it.fields.is_empty());
    }
}
