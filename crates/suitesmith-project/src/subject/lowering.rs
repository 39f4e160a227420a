//! What symbolic execution needs to know of a subject.

use suitesmith_core::api::OperationId;
use suitesmith_instrument::{Options, ir, lower};

use super::Subject;
use crate::error::Error;
use crate::model::Role;

impl Subject {
    /// The library's functions in the symbolic IR, with the ids of [`Self::table`].
    pub fn lower(&self) -> Result<ir::Program, Error> {
        let survey = &self.instrumented.survey;
        let options = Options::new(survey.edition, &survey.cfg);
        Ok(lower(
            &self.instrumented.sources.files,
            &options,
            self.table(),
        )?)
    }

    /// If an operation only takes the content out of a variant, that variant's position.
    pub fn unwraps(&self, operation: OperationId) -> Option<u32> {
        match self.model.operations.get(operation as usize)?.call.role {
            Role::Unwrap(variant) => Some(variant),
            _ => None,
        }
    }

    /// Whether an operation only lends a vector as a slice, or a `String` as a `str`.
    pub fn lends(&self, operation: OperationId) -> bool {
        let callee = self.model.operations.get(operation as usize);
        callee.is_some_and(|it| it.call.role == Role::Lend)
    }
}
