//! The callable API of a crate: the core's model, with the code for each part of it.

mod call;
mod contract;
mod shape;

use std::collections::BTreeMap;
use std::sync::Arc;

use suitesmith_core::api::{self, Api, ApiError, Form, Operation, OperationId, TypeId};
use suitesmith_core::sequence::Value;

pub use call::{Call, Input, Observer, Panics, Role};
pub use contract::{Contract, Law, Promise, Symptom, Via};
pub use shape::{Alternative, List, Reading, Shape};

use crate::library::Library;
use crate::syntax::Ty;

/// For a type and one of its variants, the operation that takes the content out.
pub type Unwrappers = BTreeMap<(TypeId, u32), OperationId>;

#[derive(Debug, Default)]
pub struct Model {
    pub library: Arc<Library>,
    pub types: Vec<Type>,
    pub operations: Vec<Callee>,
    /// Calls of dependencies, of which a few become operations where a type needs them.
    pub makers: Vec<Call>,
    /// For each item that has lost a way to be called, why.
    pub refusals: BTreeMap<String, String>,
    /// For each item that has a law which cannot be checked, why.
    pub unchecked: BTreeMap<String, String>,
    /// The id of each type, with its lifetimes erased.
    pub ids: BTreeMap<Ty, TypeId>,
}

#[derive(Debug)]
pub struct Type {
    pub ty: Ty,
    pub shape: Shape,
    /// Whether the worker can hold a value of it at all.
    pub storable: bool,
    /// Whether `assert_eq!` takes it.
    pub comparable: bool,
    /// Whether it has public fields, and also a constructor that refuses some values.
    pub can_be_forged: bool,
    pub core: api::Type,
}

#[derive(Debug)]
pub struct Callee {
    pub call: Call,
    pub core: Operation,
}

impl Model {
    pub fn ty(&self, id: TypeId) -> &Type {
        &self.types[id as usize]
    }

    /// What a reference points at, or else the type itself.
    pub fn behind(&self, id: TypeId) -> TypeId {
        self.ty(id).core.referent.map_or(id, |it| it.ty)
    }

    pub fn unwrappers(&self) -> Unwrappers {
        let each = (0..)
            .zip(&self.operations)
            .filter_map(|(id, it)| match it.call.role {
                Role::Unwrap(variant) => Some(((it.core.parameters.first()?.ty, variant), id)),
                _ => None,
            });
        each.collect()
    }

    pub fn api(&self) -> Result<Api, ApiError> {
        let types = self.types.iter().map(|it| it.core.clone());
        let operations = self.operations.iter().map(|it| it.core.clone());
        Api::new(types.collect(), operations.collect())
    }

    pub fn refuse(&mut self, item: &str, reason: impl Into<String>) {
        let entry = self.refusals.entry(item.to_owned());
        entry.or_insert_with(|| reason.into());
    }

    pub fn refuse_call(&mut self, call: &Call, reason: impl Into<String>) {
        match call.role {
            Role::Target => self.refuse(&call.item, reason),
            Role::Law => _ = self.unchecked.insert(call.item.clone(), reason.into()),
            _ => {}
        }
    }

    /// Removes the operations for which `reason` gives one.
    pub fn remove(&mut self, reason: impl Fn(OperationId, &Callee) -> Option<String>) {
        for (id, operation) in (0..).zip(std::mem::take(&mut self.operations)) {
            match reason(id, &operation) {
                Some(reason) => self.refuse_call(&operation.call, reason),
                None => self.operations.push(operation),
            }
        }
    }

    /// Whether a value owns its state and takes calls to make.
    pub fn is_object(&self, id: TypeId) -> bool {
        let ty = self.ty(id);
        let is_wrapper = ty.ty.is_fallible();
        let takes_calls = ty.core.partial || !self.is_plain_within(id, &mut Vec::new());
        ty.core.referent.is_none() && !is_wrapper && takes_calls
    }

    /// Whether every value of the type can be written down and read back.
    pub fn is_plain(&self, ty: &Ty) -> bool {
        let id = self.ids.get(&ty.erased());
        id.is_some_and(|id| self.is_plain_within(*id, &mut Vec::new()))
    }

    /// Whether a test can make every value of the type that matters as a literal.
    pub fn is_all_literals(&self, ty: &Ty) -> bool {
        let mut parts = Vec::new();
        let id = self.ids.get(&ty.erased());
        id.is_some_and(|id| self.is_plain_within(*id, &mut parts))
            && parts
                .iter()
                .map(|it| &self.ty(*it).core)
                .all(|it| it.literal && !it.partial)
    }

    /// Whether anything of the type's values can be read back.
    pub fn has_form(&self, ty: &Ty) -> bool {
        let id = self.ids.get(&ty.erased());
        id.is_some_and(|id| self.ty(*id).core.form != Form::Opaque)
    }

    /// The way in which a value is written, if its type has variants.
    pub fn alternative(&self, id: TypeId, value: &Value) -> Option<&Alternative> {
        match (&self.ty(id).shape, value) {
            (Shape::Variants(all), Value::Variant(position, _)) => all.get(*position as usize),
            _ => None,
        }
    }

    /// The parts of a value, each with its type.
    pub fn parts<'v>(&self, id: TypeId, value: &'v Value) -> Vec<(TypeId, &'v Value)> {
        let types = match (&self.ty(id).core.form, value) {
            (Form::Sequence { element, .. }, Value::Sequence(items)) => vec![*element; items.len()],
            (Form::Variants(all), Value::Variant(position, _)) => {
                all.get(*position as usize).cloned().unwrap_or_default()
            }
            _ => Vec::new(),
        };
        types.into_iter().zip(value.parts()).collect()
    }

    fn is_plain_within(&self, id: TypeId, open: &mut Vec<TypeId>) -> bool {
        if open.contains(&id) {
            return true;
        }
        open.push(id);
        let form = &self.ty(id).core.form;
        let mut parts = form.parts().into_iter();
        *form != Form::Opaque && parts.all(|part| self.is_plain_within(part, open))
    }
}
