use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Value, Variable, Variables};
use crate::api::{Api, Kind, OperationId, TypeId};

/// The variables that a statement passes, in order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arguments(SmallVec<[Variable; 16]>);

impl std::ops::Deref for Arguments {
    type Target = [Variable];

    fn deref(&self) -> &[Variable] {
        &self.0
    }
}

impl std::ops::DerefMut for Arguments {
    fn deref_mut(&mut self) -> &mut [Variable] {
        &mut self.0
    }
}

impl FromIterator<Variable> for Arguments {
    fn from_iter<I: IntoIterator<Item = Variable>>(variables: I) -> Self {
        Self(variables.into_iter().collect())
    }
}

impl Arguments {
    pub(super) fn push(&mut self, variable: Variable) {
        self.0.push(variable);
    }
}

/// One step of a test.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Statement {
    /// A value of a type, written down.
    Primitive(TypeId, Value),
    /// A constructor, call, field read or assignment, on earlier variables.
    Apply(OperationId, Arguments),
}

impl Statement {
    /// Applies an operation.
    pub fn apply(operation: OperationId, arguments: impl IntoIterator<Item = Variable>) -> Self {
        Self::Apply(operation, arguments.into_iter().collect())
    }

    /// Which of the five kinds it is, if `api` knows its operation.
    pub fn kind(&self, api: &Api) -> Option<Kind> {
        match self {
            Self::Primitive(..) => Some(Kind::Primitive),
            Self::Apply(id, _) => Some(api.operations().get(*id as usize)?.kind),
        }
    }

    /// The type of the variable that it defines.
    pub fn result(&self, api: &Api) -> Option<TypeId> {
        match self {
            Self::Primitive(ty, _) => Some(*ty),
            Self::Apply(id, _) => api.operations().get(*id as usize)?.result,
        }
    }

    /// Its operation, unless it is a primitive.
    pub fn operation(&self) -> Option<OperationId> {
        match self {
            Self::Primitive(..) => None,
            Self::Apply(id, _) => Some(*id),
        }
    }

    /// The variables that it uses.
    pub fn arguments(&self) -> &[Variable] {
        match self {
            Self::Primitive(..) => &[],
            Self::Apply(_, arguments) => arguments,
        }
    }

    fn renumbered(&self, new: impl Fn(Variable) -> Variable) -> Self {
        match self {
            Self::Primitive(..) => self.clone(),
            Self::Apply(id, arguments) => Self::apply(*id, arguments.iter().map(|old| new(*old))),
        }
    }
}

/// A sequence of statements.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Test {
    /// The statements, in the order in which they run.
    pub statements: Vec<Statement>,
}

impl From<Vec<Statement>> for Test {
    fn from(statements: Vec<Statement>) -> Self {
        Self { statements }
    }
}

impl Test {
    /// The most statements that a test can hold.
    pub const CAPACITY: usize = 128;

    /// The variables that some statement uses.
    pub fn used(&self) -> Variables {
        self.statements
            .iter()
            .flat_map(Statement::arguments)
            .copied()
            .collect()
    }

    /// The test without these statements, all that needs them, and literals left unused.
    #[must_use]
    pub fn without(&self, removed: Variables) -> Self {
        let mut kept = Variables::default();
        let mut used = Variables::default();
        for (variable, statement) in self.numbered() {
            let arguments: Variables = statement.arguments().iter().copied().collect();
            if !removed.contains(variable) && (arguments - kept).is_empty() {
                kept.insert(variable);
                used = used | arguments;
            }
        }
        let wanted = |(variable, statement): &(Variable, &Statement)| {
            kept.contains(*variable)
                && (used.contains(*variable) || statement.operation().is_some())
        };
        self.only(
            self.numbered()
                .filter(wanted)
                .map(|(variable, _)| variable)
                .collect(),
        )
    }

    /// The statement that defines `variable`, after the earlier ones that may have shaped it.
    #[must_use]
    pub fn slice(&self, variable: Variable) -> Self {
        let mut needed = Variables::from_iter([variable]);
        let earlier = || self.numbered().take(usize::from(variable) + 1);
        loop {
            let before = needed;
            for (position, statement) in earlier() {
                // A method may change its receiver.
                let receiver = statement.arguments().first().filter(|first| {
                    let made = self.statements.get(usize::from(**first));
                    needed.contains(**first) && made.and_then(Statement::operation).is_some()
                });
                if needed.contains(position) || receiver.is_some() {
                    needed.insert(position);
                    needed = needed | statement.arguments().iter().copied().collect();
                }
            }
            if needed == before {
                return self.only(needed);
            }
        }
    }

    /// The test with `inserted` placed before `position`. The new statements name variables by
    /// the positions that they have in the result.
    #[must_use]
    pub fn with_inserted(&self, position: usize, inserted: &[Statement]) -> Self {
        let (head, tail) = self
            .statements
            .split_at(position.min(self.statements.len()));
        let shift = Variable::try_from(inserted.len()).unwrap_or(Variable::MAX);
        let moved = |old: Variable| match usize::from(old) < position {
            true => old,
            false => old.saturating_add(shift),
        };
        let tail = tail.iter().map(|statement| statement.renumbered(moved));
        head.iter()
            .chain(inserted)
            .cloned()
            .chain(tail)
            .collect::<Vec<_>>()
            .into()
    }

    /// Each statement with the variable that it defines.
    pub fn numbered(&self) -> impl Iterator<Item = (Variable, &Statement)> {
        (0..Self::CAPACITY as Variable).zip(&self.statements)
    }

    fn only(&self, kept: Variables) -> Self {
        let statements = self
            .numbered()
            .filter(|(variable, _)| kept.contains(*variable));
        let renumbered = statements.map(|(_, statement)| statement.renumbered(|v| kept.rank(v)));
        renumbered.collect::<Vec<_>>().into()
    }
}
