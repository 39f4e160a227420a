//! Finds the laws that a crate promises, and makes each an operation that checks it.
//!
//! A contract is put together from the calls that the model has already. So it spells them as a
//! test does, and none calls what the user has excluded.

mod borrowing;
mod clause;
mod comparisons;
mod copies;
mod disclaimers;
mod invariants;
mod inverses;
mod iterators;
mod lengths;
mod methods;
mod operators;
mod passing;
mod round_trip;
mod serde;

use std::collections::BTreeSet;

use suitesmith_core::api::ApiError;
use suitesmith_core::sequence::Sequences;

use self::clause::Clause;
use self::methods::Methods;
use super::builder;
use crate::model::{Call, Model};
use crate::syntax::Ty;

/// Each finds one family of laws for a type.
const FAMILIES: &[fn(&Methods<'_>) -> Vec<Clause>] = &[
    comparisons::equality,
    comparisons::ordering,
    comparisons::hash,
    borrowing::clauses,
    copies::clauses,
    operators::clauses,
    iterators::clauses,
    serde::clauses,
];

/// Adds laws to a model: each for one instance of a generic type, which shows what all would.
pub struct LawFinder<'a> {
    /// The user's names of functions that must hold.
    invariants: &'a [String],
    is_wanted: &'a dyn Fn(&str) -> bool,
    /// Each law that has been added, with the types that it was added for.
    tried: BTreeSet<(Key, Vec<Ty>)>,
}

/// The item, the type and the sentence of a law.
type Key = (String, String, Option<String>);

impl<'a> LawFinder<'a> {
    pub fn new(invariants: &'a [String], is_wanted: &'a dyn Fn(&str) -> bool) -> Self {
        let tried = BTreeSet::new();
        Self {
            invariants,
            is_wanted,
            tried,
        }
    }

    /// Adds the laws that the model lacks. One that it has lost gets another instance.
    pub fn add_laws(&mut self, model: &mut Model) -> Result<(), ApiError> {
        let types = Methods::all(model, &Sequences::new(model.api()?));
        let clauses = types
            .iter()
            .flat_map(of_type)
            .chain(inverses::clauses(model));
        let mut calls = Vec::from_iter(clauses.map(Clause::into_call));
        calls.retain(|it| (self.is_wanted)(&it.item));
        calls.extend(invariants::clauses(model, self.invariants).map(Clause::into_call));
        let mut unchecked = Vec::from_iter(types.iter().filter_map(serde::lacks_format));
        unchecked.retain(|(item, _)| (self.is_wanted)(item));
        model.unchecked.extend(unchecked);

        let mut present = BTreeSet::from_iter(model.operations.iter().map(|it| key(&it.call)));
        for call in calls {
            let types = call.inputs.iter().map(|it| it.ty.clone()).collect();
            if !present.contains(&key(&call)) && self.tried.insert((key(&call), types)) {
                present.insert(key(&call));
                model.unchecked.remove(&call.item);
                builder::add(model, call);
            }
        }
        Ok(())
    }
}

fn key(call: &Call) -> Key {
    let sentence = call.contract.as_ref().map(|it| it.sentence.clone());
    (call.item.clone(), call.owner.clone(), sentence)
}

fn of_type(methods: &Methods<'_>) -> Vec<Clause> {
    let clauses = FAMILIES.iter().flat_map(|find| find(methods));
    let clauses =
        clauses.map(|it| it.unless_corrupt(methods.ty, &|n| lengths::miscounts(methods, n)));
    clauses.chain(lengths::clauses(methods)).collect()
}
