//! Cuts a test that a search made into tests that each do one thing.

use suitesmith_core::api::Api;
use suitesmith_core::sequence::{Access, Statement, Test, Value, Variable, Variables};

use super::observers::Observers;
use crate::case::weight;
use crate::model::Observer;
use crate::run::{Run, Step};
use crate::subject::Subject;

const MAX_LOOKS: usize = 3;

/// The statements that really ran.
pub(crate) fn executed(test: &Test, run: &Run) -> Test {
    let unreached: Variables = test
        .numbered()
        .map(|(variable, _)| variable)
        .filter(|it| usize::from(*it) > run.at)
        .collect();
    test.without(run.skipped() | unreached)
}

/// The same, with the run as that test would have it.
pub(super) fn trimmed(test: &Test, mut run: Run) -> (Test, Run) {
    let trimmed = executed(test, &run);
    if trimmed.statements.len() < test.statements.len() {
        let mut done = run
            .steps
            .into_iter()
            .filter(|it| matches!(it, Step::Done { .. }));
        let step = |statement: &Statement| {
            statement
                .operation()
                .map_or(Some(Step::Literal), |_| done.next())
        };
        run.steps = trimmed.statements.iter().map_while(step).collect();
        run.at = match run.at < test.statements.len() {
            true => trimmed.statements.len().saturating_sub(1),
            false => trimmed.statements.len(),
        };
    }
    (trimmed, run)
}

/// The test without a variable, whose users get `other` instead.
pub(super) fn replaced(test: &Test, variable: Variable, other: Variable) -> Test {
    let mut test = test.clone();
    for statement in &mut test.statements {
        if let Statement::Apply(_, arguments) = statement {
            let own = arguments.iter_mut().filter(|it| **it == variable);
            own.for_each(|it| *it = other);
        }
    }
    test.without(Variables::from_iter([variable]))
}

/// The groups of statements that share no value, other than a literal that none of them changes.
pub(super) fn independent(api: &Api, test: &Test) -> Vec<Test> {
    let plan = test.plan(api).unwrap_or_default();
    let uses = || {
        test.statements
            .iter()
            .zip(&plan)
            .flat_map(|(statement, step)| statement.arguments().iter().zip(step.accesses()))
    };
    let changed: Variables = uses()
        .filter(|(_, access)| **access == Access::BorrowMut)
        .map(|(variable, _)| *variable)
        .collect();
    let links = |variable: &Variable| {
        changed.contains(*variable)
            || matches!(
                test.statements[usize::from(*variable)],
                Statement::Apply(..)
            )
    };
    let mut groups: Vec<Variables> = Vec::new();
    for (variable, statement) in test.numbered().filter(|(_, it)| it.operation().is_some()) {
        let own: Variables = statement
            .arguments()
            .iter()
            .copied()
            .filter(links)
            .chain([variable])
            .collect();
        let joined = groups
            .extract_if(.., |group| !(*group & own).is_empty())
            .fold(own, |all, group| all | group);
        groups.push(joined);
    }
    let all = groups
        .iter()
        .fold(Variables::default(), |all, group| all | *group);
    groups
        .into_iter()
        .map(|group| test.without(all - group))
        .collect()
}

/// One test for each thing that this one checks. Up to three looks at a value count as one thing.
pub(super) fn checks(subject: &Subject, observers: &Observers<'_>, test: &Test) -> Vec<Test> {
    let (plan, used) = (test.plan(&subject.api).unwrap_or_default(), test.used());
    let mut groups: Vec<(Option<Variable>, Vec<Variable>)> = Vec::new();
    for ((variable, statement), step) in test.numbered().zip(&plan) {
        let Some(call) = statement.operation().map(|id| subject.call(id)) else {
            continue;
        };
        if !used.contains(variable) && observers.changed_by(statement, step.accesses()).is_empty() {
            let seen = call.observer.and(statement.arguments().first().copied());
            match groups.last_mut().filter(|(own, members)| {
                seen.is_some() && *own == seen && members.len() < MAX_LOOKS
            }) {
                Some((_, members)) => members.push(variable),
                None => groups.push((seen, vec![variable])),
            }
        }
    }
    let all: Variables = groups
        .iter()
        .flat_map(|(_, members)| members)
        .copied()
        .collect();
    let alone = |members: Vec<Variable>| {
        let mut removed = all - members.into_iter().collect();
        // What only the others needed goes with them.
        for ((variable, statement), step) in test
            .numbered()
            .zip(&plan)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            let mut users = test
                .numbered()
                .filter(|(_, it)| it.arguments().contains(&variable));
            if used.contains(variable)
                && users.all(|(user, _)| removed.contains(user))
                && observers.changed_by(statement, step.accesses()).is_empty()
            {
                removed.insert(variable);
            }
        }
        test.without(removed)
    };
    groups
        .into_iter()
        .map(|(_, members)| alone(members))
        .collect()
}

/// The test with what `change` gives in place of any part of any literal.
pub(super) fn rewritten(test: &Test, change: &dyn Fn(&Value) -> Option<Value>) -> Test {
    fn within(value: &Value, change: &dyn Fn(&Value) -> Option<Value>) -> Value {
        let parts = || value.parts().iter().map(|it| within(it, change)).collect();
        change(value).unwrap_or_else(|| match value {
            Value::Sequence(_) => Value::Sequence(parts()),
            Value::Variant(position, _) => Value::Variant(*position, parts()),
            _ => value.clone(),
        })
    }
    let statement = |statement: &Statement| match statement {
        Statement::Primitive(ty, value) => Statement::Primitive(*ty, within(value, change)),
        Statement::Apply(..) => statement.clone(),
    };
    Vec::from_iter(test.statements.iter().map(statement)).into()
}

/// About how many characters it takes to write.
pub(crate) fn size(test: &Test) -> usize {
    let size = |statement: &Statement| match statement {
        Statement::Primitive(_, value) => weight(value),
        Statement::Apply(..) => 30,
    };
    test.statements.iter().map(size).sum()
}

/// The test with another value for the literal at `position`.
pub(super) fn with_literal(test: &Test, position: usize, new: Value) -> Test {
    let mut test = test.clone();
    if let Statement::Primitive(_, value) = &mut test.statements[position] {
        *value = new;
    }
    test
}

/// The test without its `Debug` texts. An impl of the crate's own still runs, by the call that only
/// checks that there is a text.
pub(super) fn unpinned(subject: &Subject, test: &Test) -> Test {
    let (mut new, mut removed) = (test.clone(), Variables::default());
    for (variable, statement) in test.numbered().filter(|(it, _)| !test.used().contains(*it)) {
        let Some(id) = statement
            .operation()
            .filter(|it| subject.call(*it).observer == Some(Observer::Debug))
        else {
            continue;
        };
        // Discovery adds that call next.
        let next = subject.model.operations.get(id as usize + 1);
        match next.filter(|it| it.core.target && it.call.item == subject.call(id).item) {
            Some(_) => {
                new.statements[usize::from(variable)] =
                    Statement::apply(id + 1, statement.arguments().to_vec())
            }
            None => removed.insert(variable),
        }
    }
    new.without(removed)
}
