//! A value survives serde, in the first of these formats that the package can name.

use super::clause::Clause;
use super::methods::Methods;
use super::round_trip::RoundTrip;
use crate::library::{Answer, Impl, Solver};
use crate::model::{Call, Law, Role};
use crate::syntax::{Bindings, Expr, Ty};

/// Each has `to_string` and `from_str`.
const FORMATS: &[&str] = &["serde_json", "ron", "serde_yaml", "toml"];

pub fn clauses(methods: &Methods<'_>) -> Vec<Clause> {
    let clause = || {
        let [serialize, deserialize] = impls(methods)?;
        let (format, ty) = (format(methods)?, methods.ty);
        let forth = call(
            methods,
            serialize,
            Expr::item(&format!("{format}::to_string")),
            ty.shared(),
            Ty::string(),
        )?;
        let from_str = Expr::item(&format!("{format}::from_str")).with_types(vec![ty.clone()]);
        let back = call(methods, deserialize, from_str, Ty::str_ref(), ty.clone())?;
        RoundTrip::new(methods.model, &forth, &back)?.clause(Law::Serde)
    };
    Vec::from_iter(clause())
}

/// The item that cannot be checked for want of a format, and why.
pub fn lacks_format(methods: &Methods<'_>) -> Option<(String, String)> {
    impls(methods).filter(|_| format(methods).is_none())?;
    let reason = "the package names no format for serde; add `serde_json` to its dev-dependencies";
    Some((
        item(methods.ty, "Serialize", "serialize"),
        reason.to_owned(),
    ))
}

fn format<'a>(methods: &Methods<'a>) -> Option<&'a str> {
    let dependencies = &methods.model.library.surroundings.dependencies;
    FORMATS
        .iter()
        .find_map(|it| Some(&*dependencies.get(*it)?.name))
}

fn impls<'a>(methods: &Methods<'a>) -> Option<[&'a Impl; 2]> {
    let library = &methods.model.library;
    let applies = |it: &&Impl| {
        let mut bindings = Bindings::new();
        it.of
            .iter()
            .flat_map(Ty::path)
            .any(|it| it.starts_with("serde"))
            && it.subject.unify(methods.ty, &mut bindings)
            && Solver::new(library).all_hold(&it.generics.predicates, &bindings) != Answer::No
    };
    let find = |name: &'static str| library.impls_for(methods.ty, name).find(applies);
    Some([find("Serialize")?, find("Deserialize")?])
}

fn item(ty: &Ty, of: &str, method: &str) -> String {
    format!("<{} as {of}>::{method}", ty.path().unwrap_or_default())
}

fn call(methods: &Methods<'_>, within: &Impl, callee: Expr, input: Ty, output: Ty) -> Option<Call> {
    let function = within.functions.first()?;
    let output = Ty::std("result::Result", [output, Ty::unit()]);
    Some(Call {
        item: item(methods.ty, within.of.as_ref()?.name(), &function.name),
        location: function.location.clone(),
        docs: [function.docs.clone(), within.docs.clone()],
        ..Call::helper(
            &function.name,
            callee.call(Expr::arguments(1)),
            &[input],
            output,
        )
        .in_role(Role::Target)
    })
}
