//! The types for want of which functions were never called.

use std::collections::BTreeSet;

use suitesmith_core::sites::FunctionId;

use super::Workers;
use crate::printer::Printer;
use crate::syntax::{Head, Ty};

/// A function that no test has called, and the type of an argument that none could make.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Obstacle {
    /// The type, by its whole path.
    pub ty: String,
    /// The function.
    pub function: FunctionId,
    /// Whether only a test inside the crate can call it.
    pub is_private: bool,
}

impl Workers<'_> {
    /// What has kept functions from being called so far.
    #[doc(hidden)]
    pub fn obstacles(&self) -> Vec<Obstacle> {
        let (subject, model) = (self.subject, &self.subject.model);
        let (ran, idle): (Vec<_>, Vec<_>) = (0..)
            .zip(&model.operations)
            .partition(|(id, _)| self.throttle.has_run(*id));
        let called = BTreeSet::from_iter(ran.iter().filter_map(|(id, _)| subject.function(*id)));
        let made = BTreeSet::from_iter(ran.iter().map(|(_, it)| it.call.output.peeled().erased()));
        let is_missing = |ty: &Ty| {
            let has_literals = model
                .ids
                .get(ty)
                .is_some_and(|it| model.ty(*it).core.literal);
            // Nobody could write a function that returns it.
            let is_nameless = ty.is_unsized() || ty.any(&|it| matches!(it, Head::Closure { .. }));
            !(made.contains(ty) || is_nameless || has_literals && model.is_plain(ty))
        };
        let obstacles = idle.into_iter().filter_map(|(id, it)| {
            let function = subject
                .function(id)
                .filter(|own| it.core.target && !called.contains(own))?;
            let ty = it
                .call
                .inputs
                .iter()
                .map(|it| it.ty.peeled().erased())
                .find(is_missing)?;
            let ty = Printer::long(&model.library).ty(&ty);
            let is_private = it.call.is_private();
            Some(Obstacle {
                ty,
                function,
                is_private,
            })
        });
        Vec::from_iter(BTreeSet::from_iter(obstacles))
    }
}
