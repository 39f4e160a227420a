//! What a test can call on one type.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use suitesmith_core::sequence::Sequences;

use crate::library::{Answer, Solver};
use crate::model::{Call, Model, Role};
use crate::syntax::{Expr, Head, Ty};

pub struct Methods<'a> {
    pub model: &'a Model,
    pub ty: &'a Ty,
    /// Those that take it, or a reference to it, first.
    pub calls: Vec<&'a Call>,
}

impl<'a> Methods<'a> {
    /// For each of the crate's types that a test can make, those with the most methods first.
    pub fn all(model: &'a Model, sequences: &Sequences) -> Vec<Self> {
        let mut by_type: BTreeMap<Ty, Vec<&Call>> = BTreeMap::new();
        for call in model.operations.iter().map(|it| &it.call) {
            if let (Some(first), None) = (call.inputs.first(), &call.guarded) {
                by_type
                    .entry(first.ty.peeled().erased())
                    .or_default()
                    .push(call);
            }
        }
        let can_supply = |ty: &Ty| {
            model
                .ids
                .get(ty)
                .is_some_and(|it| sequences.can_supply(*it))
        };
        let types = model
            .types
            .iter()
            .filter(|it| it.storable)
            .map(|it| &it.ty)
            .filter(|ty| {
                (model.library.is_own(ty) || ty.head == Head::Impl)
                    && (can_supply(ty) || can_supply(&ty.shared()))
            });
        let mut all = Vec::from_iter(types.map(|ty| Self {
            model,
            ty,
            calls: by_type.remove(ty).unwrap_or_default(),
        }));
        all.sort_by_key(|it| Reverse(it.calls.len()));
        all
    }

    /// The method of a trait that takes nothing but values of the type, or numbers.
    pub fn get(&self, of: &str, name: &str) -> Option<&'a Call> {
        let is_it = |it: &&Call| it.of == of && it.stem == name;
        let is_homogeneous = |call: &&Call| {
            let mut types = call.inputs.iter().map(|it| it.ty.peeled());
            !of.starts_with("Partial") || types.all(|it| it.erased() == *self.ty)
        };
        self.calls
            .iter()
            .copied()
            .filter(is_it)
            .find(is_homogeneous)
    }

    /// The method of this name that takes only `&self`.
    pub fn getter(&self, name: &str) -> Option<&'a Call> {
        self.getters().find(|it| it.stem == name)
    }

    pub fn getters(&self) -> impl Iterator<Item = &'a Call> {
        self.calls.iter().copied().filter(|call| {
            let only_reads =
                matches!(&call.inputs[..], [only] if only.ty.erased() == self.ty.shared());
            only_reads && call.role == Role::Target && call.has_receiver() && !call.deprecated
        })
    }

    /// Whether `ty` may have a trait of the standard library, given by its path below `std`.
    pub fn has(&self, ty: &Ty, std_trait: &str) -> bool {
        Solver::new(&self.model.library).has(ty, std_trait) != Answer::No
    }

    pub fn item_of(&self, iterator: &Ty) -> Option<Ty> {
        Solver::new(&self.model.library).item(iterator)
    }

    /// Whether these impls could break a law. Derived ones do only through the impls of a field,
    /// and the types of public fields are checked by themselves.
    pub fn may_break(&self, calls: &[&Call]) -> bool {
        let is_written = calls.iter().any(|it| it.role == Role::Target);
        is_written || !self.model.is_plain(self.ty) && self.model.library.compares_by_hand
    }

    /// So many shared references to values of the type.
    pub fn references(&self, count: usize) -> Vec<Ty> {
        vec![self.ty.shared(); count]
    }
}

/// The code of a call on the inputs at these positions.
pub fn on(call: &Call, positions: &[usize]) -> Expr {
    call.code
        .filled(&|n, passing| Expr::hole(positions[n], passing))
}
