//! Where any value would do, one that a person might have chosen.

use suitesmith_core::sequence::{Statement, Test, Value, Variable};

use crate::model::Role;
use crate::subject::Subject;

const MAX_EXAMPLES: usize = 3;
const MAX_LENGTH: usize = 32;

/// Words in the name of a parameter, and a text that suits it.
const TEXTS: &[(&[&str], &str)] = &[
    (&["email", "address", "sender"], "alice@example.com"),
    (&["url", "uri", "link"], "https://example.com/"),
    (&["host", "domain", "hostname"], "example.com"),
    (&["path", "file", "filename"], "notes.txt"),
    (
        &["name", "user", "username", "customer", "author", "owner"],
        "alice",
    ),
    (&["key", "k", "field", "label", "tag"], "colour"),
    (&["value", "v", "val"], "red"),
];
const ANY_TEXTS: [&str; 2] = ["hello", "world"];

/// The same for numbers.
const NUMBERS: &[(&[&str], i128)] = &[
    (&["port"], 8080),
    (&["year"], 2024),
    (&["month"], 6),
    (&["day"], 15),
    (&["hour", "hours"], 12),
    (
        &["minute", "minutes", "second", "seconds", "secs", "age"],
        30,
    ),
    (&["cents", "price", "amount"], 100),
    (&["radix", "base"], 10),
    (&["capacity", "cap", "limit", "size", "width", "height"], 8),
    (&["count", "quantity", "len", "length"], 3),
];

/// What to try in place of the literal at `position`, the best first.
pub(super) fn values(subject: &Subject, test: &Test, position: usize) -> Vec<Value> {
    let passed = test.statements.iter().find_map(|it| {
        let input = it
            .arguments()
            .iter()
            .position(|it| *it == position as Variable)?;
        Some((subject.call(it.operation()?), input))
    });
    let (Statement::Primitive(ty, own), Some((call, input))) = (&test.statements[position], passed)
    else {
        return Vec::new();
    };
    // A helper's parameters have no names of their own.
    let is_called = |names: &[&str]| {
        call.inputs[input]
            .name
            .rsplit('_')
            .next()
            .is_some_and(|it| call.role == Role::Target && names.contains(&it))
    };
    let mut all = match own {
        // The shrinker has left a text empty only where that matters.
        Value::Text(text) if !text.is_empty() && !call.examples.contains(text) => {
            let examples = call
                .examples
                .iter()
                .filter(|it| it.len() <= MAX_LENGTH)
                .take(MAX_EXAMPLES);
            let named = TEXTS
                .iter()
                .filter(|(names, _)| is_called(names))
                .map(|(_, it)| *it);
            let texts = examples
                .map(|it| &**it)
                .chain(named)
                .chain(ANY_TEXTS)
                .map(str::to_owned);
            // Often only its length matters.
            let letters = ('a'..='z').cycle().take(text.len()).collect();
            let texts = texts.chain(Some(letters).filter(|_| text.len() > 1));
            Vec::from_iter(texts.map(|it| Value::Text(it.into())))
        }
        Value::Integer(_) => NUMBERS
            .iter()
            .filter(|(names, _)| is_called(names))
            .map(|(_, it)| Value::Integer(*it))
            .collect(),
        _ => Vec::new(),
    };
    // Two values that differ must not look alike by chance.
    let is_taken = |value: &Value| {
        test.statements
            .iter()
            .any(|it| matches!(it, Statement::Primitive(_, other) if other == value))
    };
    all.retain(|it| it.fits(&subject.api, *ty) && !is_taken(it));
    all
}
