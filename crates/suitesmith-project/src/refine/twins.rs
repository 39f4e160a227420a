//! Shrinks the values that a law compares. They are made by nearly the same steps, and stay equal
//! only if each step changes in all of them.

use suitesmith_core::api::Api;
use suitesmith_core::sequence::{Statement, Test, Value, Variable};

use super::parts;

/// Whether it ends with a law on several values.
fn checks_a_law(api: &Api, test: &Test) -> bool {
    let last = test.statements.last().and_then(Statement::operation);
    last.map(|it| &api.operations()[it as usize])
        .is_some_and(|it| it.check && it.parameters.len() > 1)
}

/// The test without a call, and without the same call on any other receiver.
pub(super) fn without_call(api: &Api, test: &Test, position: usize) -> Option<Test> {
    let own = &test.statements[position];
    let is_twin = |it: &Statement| {
        it.operation() == own.operation() && it.arguments().get(1..) == own.arguments().get(1..)
    };
    let twins = test.numbered().filter(|(_, it)| is_twin(it));
    checks_a_law(api, test).then(|| test.without(twins.map(|(it, _)| it).collect()))
}

/// Tests that share the literal with an earlier one, or simplify a part of it wherever that stands.
pub(super) fn simpler(api: &Api, test: &Test, position: usize) -> Vec<Test> {
    let (own @ Statement::Primitive(_, value), true) =
        (&test.statements[position], checks_a_law(api, test))
    else {
        return Vec::new();
    };
    let earlier = test.numbered().take(position).find(|(_, it)| *it == own);
    let mut tests =
        Vec::from_iter(earlier.map(|(it, _)| parts::replaced(test, position as Variable, it)));
    if let Value::Sequence(items) = value {
        tests.extend(
            items
                .iter()
                .map(|item| parts::rewritten(test, &|it| without_item(it, item))),
        );
    }
    for old in leaves(value) {
        for new in plainer(old) {
            tests.push(parts::rewritten(test, &|it| {
                (it == old).then(|| new.clone())
            }));
        }
    }
    tests
}

fn without_item(list: &Value, item: &Value) -> Option<Value> {
    let Value::Sequence(items) = list else {
        return None;
    };
    let position = items.iter().position(|it| it == item)?;
    Some(Value::Sequence(
        [&items[..position], &items[position + 1..]].concat().into(),
    ))
}

fn leaves(value: &Value) -> Vec<&Value> {
    match value.parts() {
        [] => vec![value],
        parts => parts.iter().flat_map(leaves).collect(),
    }
}

/// A few, so that values which must differ still can.
fn plainer(value: &Value) -> Vec<Value> {
    match value {
        Value::Integer(own) => (0..4)
            .filter(|it| *it < own.saturating_abs())
            .map(Value::Integer)
            .collect(),
        Value::Text(own) => {
            let letters = ["a", "b", "c"]
                .into_iter()
                .filter(|it| (1, *it) < (own.len(), &**own));
            letters.map(|it| Value::Text(it.into())).collect()
        }
        _ => Vec::new(),
    }
}
