//! The calls that make one value, and ways to get a value that is the same or nearly so.
//!
//! Values that are drawn apart are almost never equal, and most laws say nothing of those.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use suitesmith_core::Rng;
use suitesmith_core::api::{OperationId, TypeId};
use suitesmith_core::sequence::{Access, Sequences, Statement, Test, Value, Variable, Variables};

use crate::refine::observers::Observers;
use crate::refine::offspring::child;
use crate::subject::Subject;

/// So that three histories and a law fit in one test.
const MAX_STATEMENTS: usize = 36;
/// Most variations of a test leave a given value as it was.
const ATTEMPTS: usize = 8;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct History {
    pub test: Test,
    pub value: Variable,
}

/// The test that checks a law on these values.
pub(super) fn joined(histories: &[History], law: OperationId) -> Test {
    let (mut statements, mut values) = (Vec::new(), Vec::new());
    for history in histories {
        let start = statements.len() as Variable;
        let moved = |it: &Statement| renumbered(it, |old| old.saturating_add(start));
        statements.extend(history.test.statements.iter().map(moved));
        values.push(history.value.saturating_add(start));
    }
    statements.push(Statement::apply(law, values));
    statements.into()
}

fn renumbered(statement: &Statement, new: impl Fn(Variable) -> Variable) -> Statement {
    match statement {
        Statement::Primitive(..) => statement.clone(),
        Statement::Apply(id, arguments) => {
            Statement::apply(*id, arguments.iter().map(|it| new(*it)))
        }
    }
}

/// The same statements in this order, and where `value` has gone.
fn rearranged(test: &Test, order: &[Variable], value: Variable) -> Option<History> {
    let new = |old: Variable| {
        order
            .iter()
            .position(|it| *it == old)
            .map(|it| it as Variable)
    };
    let statement = |old: &Variable| {
        renumbered(&test.statements[usize::from(*old)], |it| {
            new(it).unwrap_or(Variable::MAX)
        })
    };
    let test = Vec::from_iter(order.iter().map(statement)).into();
    Some(History {
        test,
        value: new(value)?,
    })
}

pub(super) struct Historian<'a> {
    pub subject: &'a Subject,
    observers: Observers<'a>,
    sequences: Sequences,
}

impl<'a> Historian<'a> {
    pub fn new(subject: &'a Subject, sequences: Sequences) -> Self {
        let observers = Observers::new(subject);
        Self {
            subject,
            observers,
            sequences,
        }
    }

    /// The type of the value, behind a reference if it is one.
    pub fn type_of(&self, test: &Test, variable: Variable) -> Option<TypeId> {
        let ty = test
            .statements
            .get(usize::from(variable))?
            .result(&self.subject.api)?;
        Some(self.subject.model.behind(ty))
    }

    pub fn random(&self, ty: TypeId, rng: &mut Rng) -> Option<History> {
        let test = self.sequences.argument(ty, rng)?;
        self.history(&test, test.statements.len().checked_sub(1)? as Variable)
    }

    /// The history of a variable after each call that makes or changes it.
    pub fn stages(&self, test: &Test, variable: Variable) -> Vec<History> {
        let touches = |(position, statement): &(Variable, &Statement)| {
            *position == variable || statement.arguments().contains(&variable)
        };
        let stage = |(position, _): (Variable, &Statement)| {
            self.history(
                &test.statements[..=usize::from(position)].to_vec().into(),
                variable,
            )
        };
        let mut all = Vec::from_iter(test.numbered().filter(touches).filter_map(stage));
        all.dedup();
        all
    }

    /// The statements that may have shaped the variable, up to where it is moved.
    fn history(&self, test: &Test, variable: Variable) -> Option<History> {
        let plan = test.plan(&self.subject.api).ok()?;
        let moved = |statement: &Statement, accesses: &[Access]| -> Variables {
            let pairs = statement.arguments().iter().zip(accesses);
            pairs
                .filter(|(_, it)| **it == Access::Move)
                .map(|(it, _)| *it)
                .collect()
        };
        // What is done with a result that borrows, such as an entry of a map, is done to its owner.
        let borrows = |it: &Variable| {
            let ty = test.statements[usize::from(*it)].result(&self.subject.api);
            ty.is_some_and(|it| self.subject.model.ty(it).core.borrows)
        };
        let mut effects = Vec::new();
        for ((position, statement), step) in test.numbered().zip(&plan) {
            let taken = moved(statement, step.accesses());
            if taken.contains(variable) {
                break;
            }
            let changed = self.observers.changed_by(statement, step.accesses());
            effects.push((
                position,
                statement,
                changed | taken.iter().filter(borrows).collect(),
            ));
        }
        let mut needed = Variables::from_iter([variable]);
        loop {
            let before = needed;
            for (position, statement, changed) in &effects {
                if needed.contains(*position) || !(*changed & needed).is_empty() {
                    needed = needed
                        | statement
                            .arguments()
                            .iter()
                            .copied()
                            .chain([*position])
                            .collect();
                }
            }
            if needed == before {
                break;
            }
        }
        let order = Vec::from_iter(
            effects
                .iter()
                .map(|it| it.0)
                .filter(|it| needed.contains(*it)),
        );
        rearranged(test, &order, variable).filter(|_| order.len() <= MAX_STATEMENTS)
    }

    /// Another history, which differs in one step or in the order of its steps.
    pub fn varied(&self, history: &History, rng: &mut Rng) -> History {
        let mut attempts = (0..ATTEMPTS).filter_map(|_| match rng.random_range(0..8) {
            0 => self.reordered(history, rng),
            1 | 2 => self.repeated(history, rng),
            _ => self.mutated(history, rng),
        });
        attempts
            .find(|it| it != history)
            .unwrap_or_else(|| history.clone())
    }

    fn mutated(&self, history: &History, rng: &mut Rng) -> Option<History> {
        let ty = self.type_of(&history.test, history.value);
        let test = child(&self.sequences, &history.test, rng);
        let fitting =
            (0..test.statements.len() as Variable).filter(|it| self.type_of(&test, *it) == ty);
        self.history(&test, fitting.choose(rng)?)
    }

    /// Two calls change places, or the items of a literal do.
    fn reordered(&self, history: &History, rng: &mut Rng) -> Option<History> {
        let mut test = history.test.clone();
        let (mut order, calls): (Vec<Variable>, Vec<Variable>) = (0..test.statements.len()
            as Variable)
            .partition(|it| test.statements[usize::from(*it)].operation().is_none());
        let lists = test.statements.iter_mut().filter_map(|it| match it {
            Statement::Primitive(_, Value::Sequence(items)) if items.len() > 1 => Some(items),
            _ => None,
        });
        if let Some(items) = lists
            .choose(rng)
            .filter(|_| calls.len() < 3 || rng.random())
        {
            let mut shuffled = items.to_vec();
            shuffled.shuffle(rng);
            *items = shuffled.into();
            return Some(History {
                test,
                value: history.value,
            });
        }
        let [first, second] =
            [(); 2].map(|()| (1..calls.len()).choose(rng).map(|it| it + order.len()));
        order.extend(calls);
        order.swap(first?, second?);
        let other = rearranged(&test, &order, history.value)?;
        other.test.plan(&self.subject.api).is_ok().then_some(other)
    }

    /// A call that changed a value is made again, with other literals.
    fn repeated(&self, history: &History, rng: &mut Rng) -> Option<History> {
        let statements = &history.test.statements;
        let is_made = |it: &Variable| {
            statements[usize::from(*it)].operation().is_some() || *it == history.value
        };
        let methods = statements
            .iter()
            .enumerate()
            .filter(|(_, it)| it.arguments().first().is_some_and(is_made));
        let (position, method) = *Vec::from_iter(methods).choose(rng)?;
        let old = Vec::from_iter(method.arguments().iter().copied().filter(|it| !is_made(it)));
        let mut new = Test::from(Vec::from_iter(
            old.iter().map(|it| statements[usize::from(*it)].clone()),
        ));
        self.sequences.change_literals(&mut new, rng);
        let fresh = |variable: Variable| {
            old.iter()
                .position(|it| *it == variable)
                .map_or(variable, |it| (position + it) as Variable)
        };
        new.statements.push(renumbered(method, fresh));
        let shift = if usize::from(history.value) < position {
            0
        } else {
            new.statements.len()
        };
        self.history(
            &history.test.with_inserted(position, &new.statements),
            history.value + shift as Variable,
        )
    }
}
