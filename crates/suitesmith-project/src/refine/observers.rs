//! Statements that bring a test's results and final state into sight.

use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::api::{OperationId, TypeId};
use suitesmith_core::sequence::{Access, Statement, Test, Variable, Variables};

use super::observed::ObservedTest;
use crate::model::{Observer, Role};
use crate::run::Step;
use crate::subject::Subject;
use crate::syntax::Head;

/// How many ways to look at one value, at each step away from the test's own statements.
const BREADTH: [usize; 4] = [10, 10, 3, 2];
const MAX_STATEMENTS: usize = 80;
/// A type with so many telling observers has no need of its `Debug` text.
const ENOUGH: usize = 4;

pub(super) struct Observers<'a> {
    subject: &'a Subject,
    /// By the type looked at, the clearest first.
    observers: BTreeMap<TypeId, Vec<OperationId>>,
    /// What takes a value apart or shows it again, by its type.
    helpers: BTreeMap<TypeId, Vec<(Role, OperationId)>>,
    /// The `Debug` texts of types that have enough else to show.
    needless: BTreeSet<OperationId>,
}

/// A test, and for each statement how many observers lead to it.
#[derive(Clone)]
pub(super) struct Layered {
    pub test: Test,
    depths: Vec<usize>,
}

impl Layered {
    pub fn new(test: Test) -> Self {
        Self {
            depths: vec![0; test.statements.len()],
            test,
        }
    }

    pub fn observers(&self) -> Variables {
        (0..)
            .zip(&self.depths)
            .filter(|(_, depth)| **depth > 0)
            .map(|(variable, _)| variable)
            .collect()
    }

    /// Removes statements of the deepest layer. Gives false if one is of another.
    pub fn remove(&mut self, removed: Variables, depth: usize) -> bool {
        let possible = depth > 0
            && removed
                .iter()
                .all(|it| self.depths.get(usize::from(it)) == Some(&depth));
        if possible {
            self.test = self.test.without(removed);
            removed
                .iter()
                .for_each(|variable| _ = self.depths.remove(variable.into()));
        }
        possible
    }
}

impl<'a> Observers<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        let mut this = Self {
            subject,
            observers: BTreeMap::new(),
            helpers: BTreeMap::new(),
            needless: BTreeSet::new(),
        };
        for (id, operation) in (0..).zip(&subject.model.operations) {
            let [parameter] = operation.core.parameters[..] else {
                continue;
            };
            let ty = &subject.model.ty(parameter.ty).core;
            let seen = ty.referent.map_or(parameter.ty, |referent| referent.ty);
            match operation.call.role {
                Role::Look => this.helpers.entry(seen).or_default().push((Role::Look, id)),
                role @ (Role::Unwrap(_) | Role::Collect) => this
                    .helpers
                    .entry(parameter.ty)
                    .or_default()
                    .push((role, id)),
                _ if operation.call.observer.is_some()
                    && ty.copy
                    && operation.core.result != Some(seen) =>
                {
                    this.observers.entry(seen).or_default().push(id)
                }
                _ => {}
            }
        }
        let is_telling = |id: OperationId| {
            let result = subject.api.operations()[id as usize].result;
            subject.model.has_form(&subject.call(id).output)
                || result.is_some_and(|it| this.helper(it, Role::Collect).is_some())
        };
        let is_debug = |id: &OperationId| subject.call(*id).observer == Some(Observer::Debug);
        let (mut observers, mut needless) = (this.observers.clone(), BTreeSet::new());
        for ids in observers.values_mut() {
            let better = ids.iter().filter(|it| is_telling(**it) && !is_debug(it));
            if better.count() >= ENOUGH {
                needless.extend(ids.extract_if(.., |it| is_debug(it)));
            }
            ids.sort_by_key(|id| (!is_telling(*id), subject.call(*id).observer));
        }
        this.observers = observers;
        this.needless = needless;
        this
    }

    /// The statements that a search has added, and whose `Debug` text is not to be asserted.
    pub fn needless_texts(&self, test: &Test) -> Variables {
        let is_needless =
            |it: &Statement| it.operation().is_some_and(|id| self.needless.contains(&id));
        let texts = test.numbered().filter(|(_, it)| is_needless(it));
        texts.map(|(variable, _)| variable).collect()
    }

    /// Adds this observer to no more tests.
    pub fn forget(&mut self, observer: OperationId) {
        for observers in self.observers.values_mut() {
            observers.retain(|it| *it != observer);
        }
    }

    /// Adds the observers of the values at `depth`. Gives whether there were any.
    pub fn deepen(&self, layered: &mut Layered, observed: &ObservedTest, depth: usize) -> bool {
        let (test, Some(&breadth), None) = (
            &observed.test,
            BREADTH.get(depth),
            observed.expected_panic(),
        ) else {
            return false;
        };
        let ty =
            |variable: Variable| test.statements[usize::from(variable)].result(&self.subject.api);
        if depth == 0 {
            for (variable, ty) in self
                .changed(test)
                .iter()
                .filter_map(|it| Some((it, ty(it)?)))
            {
                let look = self
                    .helper(self.subject.model.behind(ty), Role::Look)
                    .filter(|_| self.subject.model.is_plain(&self.subject.model.ty(ty).ty));
                let operations = look.map_or_else(|| self.of(ty, None, breadth), |look| vec![look]);
                self.insert(
                    layered,
                    layered.test.statements.len(),
                    variable,
                    &operations,
                    1,
                );
            }
        }
        let used = test.used();
        for variable in (0..test.statements.len() as Variable)
            .rev()
            .filter(|it| !used.contains(*it))
        {
            let position = usize::from(variable);
            let is_open = layered.depths[position] == depth
                && !observed.assertions[position]
                    .as_ref()
                    .is_some_and(|it| it.is_whole());
            if let (true, Some(ty), Step::Done { class, .. }) =
                (is_open, ty(variable), &observed.run.steps[position])
            {
                self.insert(
                    layered,
                    position + 1,
                    variable,
                    &self.of(ty, Some(*class), breadth),
                    depth + 1,
                );
            }
        }
        layered.test.statements.len() > test.statements.len()
    }

    /// The variables that some statement may have changed.
    pub fn changed(&self, test: &Test) -> Variables {
        let plan = test.plan(&self.subject.api).unwrap_or_default();
        test.statements
            .iter()
            .zip(&plan)
            .fold(Variables::default(), |all, (statement, step)| {
                all | self.changed_by(statement, step.accesses())
            })
    }

    pub fn changed_by(&self, statement: &Statement, accesses: &[Access]) -> Variables {
        // A method that returns nothing is called for its effect, even through `&self`.
        let is_command = statement.operation().is_some_and(|it| {
            self.subject.call(it).output.is_unit() && self.subject.call(it).has_receiver()
        });
        // A stub records its calls.
        let is_stub = |position: usize| {
            let call = statement.operation().map(|it| self.subject.call(it));
            call.is_some_and(|it| {
                it.observer.is_none() && it.inputs[position].ty.peeled().head == Head::Stub
            })
        };
        let changes = |(position, (_, access)): &(usize, (&Variable, &Access))| {
            **access != Access::Move
                && (access.is_exclusive() || is_command && *position == 0 || is_stub(*position))
        };
        statement
            .arguments()
            .iter()
            .zip(accesses)
            .enumerate()
            .filter(changes)
            .map(|(_, (variable, _))| *variable)
            .collect()
    }

    fn helper(&self, ty: TypeId, role: Role) -> Option<OperationId> {
        self.helpers
            .get(&ty)?
            .iter()
            .find(|(own, _)| *own == role)
            .map(|(_, id)| *id)
    }

    fn of(&self, ty: TypeId, class: Option<u8>, breadth: usize) -> Vec<OperationId> {
        let unwrap = class.and_then(|class| self.helper(ty, Role::Unwrap(class.into())));
        if unwrap.is_some() && self.subject.model.ty(ty).ty.std_name().is_some() {
            return unwrap.into_iter().collect();
        }
        let all = self
            .observers
            .get(&self.subject.model.behind(ty))
            .into_iter()
            .flatten()
            .copied();
        // `Debug` may show what no other does.
        let is_debug = |id: &OperationId| self.subject.call(*id).observer == Some(Observer::Debug);
        let observers = all
            .clone()
            .take(breadth)
            .chain(all.skip(breadth).filter(is_debug));
        observers
            .chain(self.helper(ty, Role::Collect).or(unwrap))
            .collect()
    }

    fn insert(
        &self,
        layered: &mut Layered,
        position: usize,
        variable: Variable,
        operations: &[OperationId],
        depth: usize,
    ) {
        if operations.is_empty() || layered.depths.len() + operations.len() > MAX_STATEMENTS {
            return;
        }
        // An observer must not move a test further into the crate.
        let home = self.subject.visibility(&layered.test);
        let statements: Vec<Statement> = operations
            .iter()
            .filter(|id| home.clone().and(&self.subject.call(**id).visibility) == home)
            .map(|id| Statement::apply(*id, [variable]))
            .collect();
        let test = layered.test.with_inserted(position, &statements);
        if test.plan(&self.subject.api).is_ok() {
            layered.test = test;
            layered
                .depths
                .splice(position..position, statements.iter().map(|_| depth));
        }
    }
}
