//! The module in which a test stands.

use suitesmith_core::api::OperationId;
use suitesmith_core::sequence::Test;

use super::Subject;
use crate::library::Visibility;
use crate::syntax::Name;

impl Subject {
    /// Whether a test can call some functions from outside the crate, and others only from inside.
    #[doc(hidden)]
    pub fn is_partly_private(&self) -> bool {
        let is_private = |id: &OperationId| self.call(*id).visibility.module().is_some();
        self.targets.iter().any(is_private) && !self.targets.iter().all(is_private)
    }

    /// Where all the calls of a test can be named.
    pub(crate) fn visibility(&self, test: &Test) -> Visibility {
        let calls = self.calls(test);
        calls.fold(Visibility::Public, |all, it| all.and(&it.visibility))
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
