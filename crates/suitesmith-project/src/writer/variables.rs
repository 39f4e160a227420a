//! Names for variables.

use std::collections::BTreeSet;

use heck::ToSnakeCase;
use suitesmith_core::sequence::Statement;

use crate::library::is_keyword;
use crate::model::Shape;
use crate::subject::Subject;
use crate::syntax::Head;

/// Names that tests use bare, beside those of the prelude's types and traits.
pub(super) const RESERVED: &[&str] = &[
    "Some",
    "None",
    "Ok",
    "Err",
    "drop",
    "fits",
    "hash_of",
    "block_on",
    "run_async",
    "Scratch",
    "Script",
    "Calls",
    "LengthClaim",
    "f",
    "x",
];

/// A name that is not yet `taken`: for the type if it is the crate's, or else for the parameter
/// that the variable is passed to.
pub(super) fn name(
    subject: &Subject,
    statement: &Statement,
    parameter: Option<&String>,
    taken: &mut BTreeSet<String>,
) -> String {
    let parameter = parameter.map(|it| it.trim_start_matches("r#").to_snake_case());
    let parameter = parameter.filter(|it| it.len() > 1 && it.starts_with(char::is_alphabetic));
    let stem = statement.result(&subject.api).map(|id| {
        let ty = subject.model.ty(id);
        let peeled = ty.ty.peeled();
        match (peeled.std_name(), &ty.shape) {
            _ if peeled.head == Head::Stub => peeled.args[0].name().to_snake_case(),
            _ if matches!(peeled.head, Head::Helper(_)) => peeled.name().to_snake_case(),
            _ if peeled.is_channel() => "ends".to_owned(),
            (None, _) if peeled.path().is_some() => peeled.name().to_snake_case(),
            _ if parameter.is_some() => parameter.unwrap_or_default(),
            (Some("Option" | "Result"), _) => "result".to_owned(),
            (Some("String"), _) | (_, Shape::Text(_)) => "text".to_owned(),
            (Some("Vec"), _) | (_, Shape::Sequence(..)) => "items".to_owned(),
            (Some(name), _) => name.to_snake_case(),
            _ => "value".to_owned(),
        }
    });
    unique(&stem.unwrap_or_default(), taken)
}

/// `stem`, or the first of `stem_2`, `stem_3` and so on that is free.
pub(super) fn unique(stem: &str, taken: &mut BTreeSet<String>) -> String {
    let is_primitive = stem.starts_with(['u', 'i', 'f']) && stem[1..].parse::<u8>().is_ok();
    let stem = match stem {
        "" => "value".to_owned(),
        "self" | "super" | "crate" => format!("{stem}_value"),
        _ if is_keyword(stem) || is_primitive => format!("{stem}_value"),
        _ => stem.to_owned(),
    };
    let mut names =
        std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
    names
        .find(|name| taken.insert(name.clone()))
        .unwrap_or(stem)
}
