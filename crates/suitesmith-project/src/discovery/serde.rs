//! The crate's own impls of serde's traits, which a test calls through JSON.

use suitesmith_core::api::Kind;

use super::functions::item_name;
use super::instances::Declaration;
use crate::library::Library;
use crate::model::{Call, Role};
use crate::syntax::{Expr, Ty};

pub fn is_of_serde(declaration: &Declaration<'_>) -> bool {
    let of = declaration.within.and_then(|it| it.of.as_ref());
    of.is_some_and(|it| {
        matches!(it.name(), "Serialize" | "Deserialize")
            && it.path().is_some_and(|it| it.starts_with("serde"))
    })
}

/// Gives `None` if a test cannot name `serde_json`.
pub fn call(library: &Library, declaration: &Declaration<'_>) -> Option<Call> {
    let (function, surroundings) = (declaration.function, &library.surroundings);
    let subject = declaration.subject.as_ref().filter(|it| !it.is_generic())?;
    let item = |name: &str| Some(Expr::item(&surroundings.path("serde_json", name)?));
    let error = Ty::named(&surroundings.path("serde_json", "Error")?, []);
    let (callee, input, output) = match &*function.name {
        "serialize" => (item("to_string")?, subject.shared(), Ty::string()),
        _ => {
            let texts = Ty::sampled(surroundings.texts.iter().cloned());
            (
                item("from_str")?.with_types(vec![subject.clone()]),
                texts,
                subject.clone(),
            )
        }
    };
    let output = Ty::std("result::Result", [output, error]);
    Some(Call {
        item: item_name(library, declaration),
        owner: subject.name().to_owned(),
        stem: function.name.clone(),
        location: function.location.clone(),
        ..Call::constructor(callee.call(Expr::arguments(1)), &[input], &output)
            .of_kind(Kind::Call)
            .in_role(Role::Target)
    })
}
