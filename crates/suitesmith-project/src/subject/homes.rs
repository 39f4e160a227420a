//! The module in which a test stands.

use suitesmith_core::api::{OperationId, TypeId};
use suitesmith_core::sequence::{Statement, Test, Value};

use super::Subject;
use crate::library::Visibility;
use crate::syntax::Name;

impl Subject {
    /// Whether a test can call some functions from outside the crate, and others only from inside.
    #[doc(hidden)]
    pub fn is_partly_private(&self) -> bool {
        let is_private = |id: &OperationId| self.call(*id).is_private();
        self.targets.iter().any(is_private) && !self.targets.iter().all(is_private)
    }

    /// Where all the calls and literals of a test can be named.
    pub(crate) fn visibility(&self, test: &Test) -> Visibility {
        let needs = test.statements.iter().map(|statement| match statement {
            Statement::Primitive(ty, value) => self.visibility_of(*ty, value),
            Statement::Apply(operation, _) => self.call(*operation).visibility.clone(),
        });
        needs.fold(Visibility::Public, |all, it| all.and(&it))
    }

    /// Where a value can be written out.
    pub(crate) fn visibility_of(&self, ty: TypeId, value: &Value) -> Visibility {
        let (model, library) = (&self.model, &self.model.library);
        if library.visibilities.is_empty() || *value == Value::Opaque {
            return Visibility::Public;
        }
        let own = library.visibility(model.ty(ty).ty.path().unwrap_or_default());
        let parts = model.parts(ty, value).into_iter();
        parts.fold(own.clone(), |all, (ty, part)| {
            all.and(&self.visibility_of(ty, part))
        })
    }

    /// Whether each group of calls that share values can stand in some module.
    pub(crate) fn can_place_parts(&self, test: &Test) -> bool {
        if self.model.library.visibilities.is_empty() {
            return true;
        }
        let mut needs = vec![Visibility::Public; test.statements.len()];
        for (position, statement) in test.statements.iter().enumerate() {
            let Some(operation) = statement.operation() else {
                continue;
            };
            let arguments = statement.arguments().iter().map(|it| usize::from(*it));
            let made = arguments.filter(|it| test.statements[*it].operation().is_some());
            let own = self.call(operation).visibility.clone();
            let joint = made.clone().fold(own, |all, it| all.and(&needs[it]));
            made.chain([position])
                .for_each(|it| needs[it] = joint.clone());
        }
        !needs.contains(&Visibility::Nowhere)
    }

    /// The module of what the test is about, or else the outermost that can hold it. An
    /// integration test has none.
    pub(crate) fn home(&self, test: &Test) -> Option<Name> {
        let needed = self.visibility(test);
        let outermost = needed.module()?;
        let location = self.target(test).and_then(|it| it.call.location.as_ref());
        let mut modules = self.model.library.module_files.iter();
        let own = modules.find(|(_, file)| location.is_some_and(|it| it.0 == **file));
        let can_hold = |module: &&Name| {
            Visibility::Within((*module).clone()).and(&needed).module() == Some(module)
        };
        Some(
            own.map(|(module, _)| module)
                .filter(can_hold)
                .unwrap_or(outermost)
                .clone(),
        )
    }
}
