//! The laws that a subject promises.

use suitesmith_core::api::OperationId;
use suitesmith_core::sequence::Test;

use super::Subject;
use crate::model::{Contract, Law};

impl Subject {
    /// Whether this name among [`Scope::invariants`](super::Scope::invariants) is that of a function
    /// that can be checked.
    pub fn has_invariant(&self, name: &str) -> bool {
        let mut invariants = self.contracts().filter(|(_, it)| it.law == Law::Invariant);
        invariants.any(|(id, _)| self.call(id).is_named(name))
    }

    /// Each operation that checks a law.
    pub(crate) fn contracts(&self) -> impl Iterator<Item = (OperationId, &Contract)> {
        let operations = (0..).zip(&self.model.operations);
        operations.filter_map(|(id, it)| Some((id, it.call.contract.as_deref()?)))
    }

    /// The law that a test ends by checking.
    pub(crate) fn law_of(&self, test: &Test) -> Option<(OperationId, &Contract)> {
        let id = test.statements.last()?.operation()?;
        Some((id, self.call(id).contract.as_deref()?))
    }
}
