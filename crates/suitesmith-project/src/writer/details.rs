//! Words that tell apart tests of the same call and outcome.

use std::collections::BTreeMap;

use heck::ToSnakeCase;
use suitesmith_core::api::TypeId;
use suitesmith_core::sequence::{Statement, Value, Variable};

use super::conditions;
use crate::case::TestCase;
use crate::model::Model;
use crate::subject::Subject;
use crate::syntax::{Head, Ty, last_segment};

/// The most characters of a literal that go into a name.
const MAX_QUOTED: usize = 24;

pub(super) const KINDS: usize = 8;
const NUMBERS: [&str; 11] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
];

/// For a test of the call at `focus`, the most telling first. Any of them may be empty.
pub(super) fn of(subject: &Subject, case: &TestCase, focus: Variable) -> [String; KINDS] {
    let literals = || {
        case.test.statements.iter().filter_map(|it| match it {
            Statement::Primitive(ty, value) => Some((*ty, value)),
            Statement::Apply(..) => None,
        })
    };
    let variant = literals().find_map(|(ty, value)| variant(&subject.model, ty, value));
    [
        ("", conditions::of(subject, case)),
        (
            "with",
            literals()
                .find_map(|(_, value)| oddity(value))
                .map(str::to_owned),
        ),
        ("for", variant.map(str::to_owned)),
        ("via", helper(subject, case)),
        ("on", operand(subject, case, focus)),
        ("by", observer(subject, case, focus)),
        (
            "with",
            case.conditions.first().map(|it| it.replace("feature", "")),
        ),
        ("with", quoted(literals().map(|(_, value)| value))),
    ]
    .map(|(word, detail)| detail.map_or_else(String::new, |it| format!("{word}_{it}")))
}

/// What is special about a float.
fn oddity(value: &Value) -> Option<&'static str> {
    let Value::Float(bits) = value else {
        return value.parts().iter().find_map(oddity);
    };
    Some(match f64::from_bits(*bits) {
        number if number.is_nan() => "nan",
        f64::INFINITY => "infinity",
        f64::NEG_INFINITY => "negative_infinity",
        number if number == 0.0 && number.is_sign_negative() => "negative_zero",
        _ => return None,
    })
}

/// The type of its last argument, which tells the impls of one trait apart.
fn operand(subject: &Subject, case: &TestCase, focus: Variable) -> Option<String> {
    let call = subject.call(case.test.statements.get(usize::from(focus))?.operation()?);
    let words = |ty: &Ty| match &ty.head {
        Head::Reference { .. } => "ref".to_owned(),
        Head::Slice => "slice".to_owned(),
        Head::Array => "array".to_owned(),
        _ => ty.name().to_owned(),
    };
    let ty = call.inputs.last().map_or(&call.output, |it| &it.ty);
    Some(
        Vec::from_iter(
            ty.walk()
                .into_iter()
                .map(words)
                .filter(|it| !it.is_empty())
                .take(2),
        )
        .join("_"),
    )
}

/// Of the functions that the test does not call itself, the one that it is most needed for.
fn helper(subject: &Subject, case: &TestCase) -> Option<String> {
    let table = subject.table();
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for site in case.requirements.iter().filter_map(|it| it.site(table)) {
        let function = &table.functions[subject.function_at(site) as usize];
        *counts.entry(last_segment(&function.name)).or_default() += 1;
    }
    let is_called = |name: &str| {
        let suffix = format!("::{name}");
        subject
            .calls(&case.test)
            .any(|call| call.item.ends_with(&suffix))
    };
    counts.retain(|name, _| !is_called(name));
    let (name, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    Some(name.to_owned())
}

/// The first variant of one of the crate's own enums.
fn variant<'a>(model: &'a Model, id: TypeId, value: &Value) -> Option<&'a str> {
    let own = model
        .alternative(id, value)
        .filter(|it| !it.name.is_empty() && model.ty(id).ty.std_name().is_none());
    let mut parts = model.parts(id, value).into_iter();
    own.map(|it| &*it.name)
        .or_else(|| parts.find_map(|(ty, part)| variant(model, ty, part)))
}

/// The call through which the last assertion looks.
fn observer(subject: &Subject, case: &TestCase, focus: Variable) -> Option<String> {
    let variable = case
        .assertions
        .keys()
        .next_back()
        .filter(|it| **it != focus)?;
    let operation = case.test.statements[usize::from(*variable)].operation()?;
    Some(subject.call(operation).stem.clone())
}

/// The texts and numbers that it passes, if they are so few that a name can hold them.
fn quoted<'a>(literals: impl Iterator<Item = &'a Value>) -> Option<String> {
    fn words(value: &Value) -> String {
        match value {
            Value::Text(text) if text.is_ascii() => text.to_string(),
            Value::Integer(number) => {
                let word = NUMBERS
                    .get(number.unsigned_abs() as usize)
                    .unwrap_or(&"many");
                format!("{}{word}", if *number < 0 { "minus " } else { "" })
            }
            Value::Bool(truth) => truth.to_string(),
            _ => Vec::from_iter(value.parts().iter().map(words)).join(" "),
        }
    }
    let quoted = Vec::from_iter(literals.map(words))
        .join(" ")
        .to_snake_case();
    // A name that ends in a number looks like one that ends in a counter.
    let quoted = quoted
        .trim_end_matches(|it: char| it.is_ascii_digit() || it == '_')
        .to_owned();
    Some(quoted).filter(|it| (1..=MAX_QUOTED).contains(&it.len()) && it.split('_').count() <= 2)
}
