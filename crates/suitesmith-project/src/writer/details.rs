//! Words that tell apart tests of the same call and outcome.

use std::collections::BTreeMap;

use heck::ToSnakeCase;
use suitesmith_core::api::TypeId;
use suitesmith_core::sequence::{Statement, Value, Variable};

use crate::discovery::forms::Syntax;
use crate::discovery::model::Model;
use crate::refine::claim::part_types;
use crate::subject::Subject;
use crate::suite::Case;

/// The most characters of a literal that go into a name.
const MAX_QUOTED: usize = 24;

/// For a test of the call at `focus`. Any of them may be empty.
pub(super) fn of(subject: &Subject, case: &Case, focus: Variable) -> [String; 4] {
    let literals = || {
        case.test.statements.iter().filter_map(|it| match it {
            Statement::Primitive(ty, value) => Some((*ty, value)),
            Statement::Apply(..) => None,
        })
    };
    let variant = literals().find_map(|(ty, value)| variant(&subject.model, ty, value));
    [
        ("via", helper(subject, case)),
        ("for", variant.map(str::to_owned)),
        ("by", observer(subject, case, focus)),
        ("with", quoted(literals().map(|(_, value)| value))),
    ]
    .map(|(word, detail)| detail.map_or_else(String::new, |it| format!("{word}_{it}")))
}

/// Of the functions that the test does not call itself, the one that it is most needed for.
fn helper(subject: &Subject, case: &Case) -> Option<String> {
    let table = subject.table();
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for site in case.needs.iter().filter_map(|need| need.site(table)) {
        let function = &table.functions[table.sites[site as usize].function as usize];
        *counts
            .entry(function.name.rsplit("::").next()?)
            .or_default() += 1;
    }
    let is_called = |name: &str| {
        let suffix = format!("::{name}");
        case.calls(subject).any(|call| call.item.ends_with(&suffix))
    };
    counts.retain(|name, _| !is_called(name));
    let (name, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    Some(name.to_owned())
}

/// The first variant of one of the crate's own enums.
fn variant<'a>(model: &'a Model, id: TypeId, value: &Value) -> Option<&'a str> {
    let ty = model.ty(id);
    let own = match (&ty.syntax, value, ty.ty.std_name()) {
        (Syntax::Variants(cases), Value::Variant(position, _), None) => {
            cases.get(*position as usize)
        }
        _ => None,
    };
    let own = own.map(|case| &*case.name).filter(|name| !name.is_empty());
    let mut parts = part_types(model, id, value).into_iter().zip(value.parts());
    own.or_else(|| parts.find_map(|(ty, part)| variant(model, ty, part)))
}

/// The call through which the last assertion looks.
fn observer(subject: &Subject, case: &Case, focus: Variable) -> Option<String> {
    let variable = case.claims.keys().next_back().filter(|it| **it != focus)?;
    let operation = case.test.statements[usize::from(*variable)].operation()?;
    Some(subject.call(operation).stem.clone())
}

/// The texts and numbers that it passes, if they are so few that a name can hold them.
fn quoted<'a>(literals: impl Iterator<Item = &'a Value>) -> Option<String> {
    fn words(value: &Value) -> String {
        match value {
            Value::Text(text) if text.is_ascii() => text.to_string(),
            Value::Integer(number @ ..0) => format!("minus {}", number.unsigned_abs()),
            Value::Integer(number) => number.to_string(),
            Value::Bool(truth) => truth.to_string(),
            _ => Vec::from_iter(value.parts().iter().map(words)).join(" "),
        }
    }
    let quoted = Vec::from_iter(literals.map(words))
        .join(" ")
        .to_snake_case();
    Some(quoted).filter(|it| (1..=MAX_QUOTED).contains(&it.len()) && it.split('_').count() <= 2)
}
