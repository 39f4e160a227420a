//! Types, bounds and generics from rustdoc's JSON.

use std::cell::RefCell;
use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::description::{Crates, Description};
use super::items::{Generics, Parameter};
use super::json::{id, inner, items, tagged, text};
use super::paths::foreign_path;
use crate::syntax::{Bindings, ELIDED, Head, Name, Ty};

pub struct Lowering<'a> {
    pub own: &'a Description,
    pub crates: &'a Crates,
    /// The ids of the other crates that have been named so far.
    pub used: RefCell<BTreeSet<u64>>,
}

impl<'a> Lowering<'a> {
    pub fn new(own: &'a Description, crates: &'a Crates) -> Self {
        let used = RefCell::default();
        Self { own, crates, used }
    }

    pub fn item(&self, reference: &Json) -> &'a Json {
        &self.own.document["index"][id(reference)]
    }

    pub fn ty(&self, json: &Json) -> Ty {
        let all = |list: &Json| items(list).iter().map(|ty| self.ty(ty)).collect::<Vec<_>>();
        match tagged(json) {
            _ if json.is_null() => Ty::unit(),
            ("resolved_path", path) => self.path(path),
            ("primitive", name) if name == "never" => Ty::unit(),
            ("primitive", name) => Ty::primitive(text(name)),
            ("generic", name) => Ty::leaf(Head::Parameter(text(name).into())),
            ("tuple", parts) => Ty::new(Head::Tuple, all(parts)),
            ("slice", element) => self.ty(element).slice(),
            ("array", array) => Ty::new(
                Head::Array,
                [self.ty(&array["type"]), constant(text(&array["len"]))],
            ),
            ("borrowed_ref", reference) => Ty::new(
                Head::Reference {
                    mutable: reference["is_mutable"] == true,
                },
                [
                    Ty::lifetime(reference["lifetime"].as_str().unwrap_or(ELIDED)),
                    self.ty(&reference["type"]),
                ],
            ),
            ("qualified_path", path) => {
                let of = Some(&path["trait"])
                    .filter(|of| !of.is_null())
                    .map(|of| self.path(of));
                let args = [self.ty(&path["self_type"])].into_iter().chain(of);
                Ty::new(Head::Projection(text(&path["name"]).into()), args)
            }
            ("impl_trait", bounds) => Ty::new(Head::Impl, self.bounds(bounds)),
            ("dyn_trait", object) => Ty::new(
                Head::Dyn,
                items(&object["traits"])
                    .iter()
                    .map(|it| self.path(&it["trait"])),
            ),
            ("function_pointer", pointer) => {
                let inputs = items(&pointer["sig"]["inputs"])
                    .iter()
                    .map(|input| self.ty(&input[1]));
                let args = [
                    Ty::new(Head::Tuple, inputs),
                    self.ty(&pointer["sig"]["output"]),
                ];
                Ty::new(Head::Closure { pointer: true }, args)
            }
            ("raw_pointer", _) => Ty::leaf(Head::Unsupported("a raw pointer")),
            _ => Ty::leaf(Head::Unsupported("an unusual type")),
        }
    }

    /// A named type or trait, with aliases expanded and defaults filled in.
    pub fn path(&self, path: &Json) -> Ty {
        let (key, args) = (id(&path["id"]), self.arguments(&path["args"]));
        let owner = self.own.document["paths"][&key]["crate_id"].as_u64();
        let Some(owner) = owner.filter(|it| *it != 0) else {
            return self.declared(&key, args, text(&path["path"]));
        };
        self.used.borrow_mut().insert(owner);
        let defined = self.own.defined(&key);
        if let Some((other, key)) = self.crates.find(&defined) {
            return Lowering::new(other, self.crates).declared(key, args, "");
        }
        let guess = foreign_path(
            &defined,
            defined.first().and_then(|it| self.crates.name(it)),
        );
        let exported = self.own.paths.items.get(&key).map(|it| &it.0);
        std_alias(
            exported
                .filter(|_| !guess.starts_with("std::"))
                .unwrap_or(&guess),
            args,
        )
    }

    /// One of this crate's own. `written` is its name where nothing better is known.
    fn declared(&self, key: &str, mut args: Vec<Ty>, written: &str) -> Ty {
        let defined = self.own.defined(key);
        let (kind, details) = inner(&self.own.document["index"][key]);
        let mut bindings = Bindings::new();
        for (position, (name, default)) in self.parameters(&details["generics"]).iter().enumerate()
        {
            let given = args.get(position).map(|arg| &arg.head);
            if name.starts_with('\'') && !matches!(given, Some(Head::Lifetime(_))) {
                args.insert(position, Ty::lifetime(ELIDED));
            } else if matches!(given, None | Some(Head::Binding(_))) {
                // A trait's default, `Self`, is known only at the impl.
                let Some(default) = default.as_ref().filter(|_| kind != "trait") else {
                    break;
                };
                args.insert(position, default.substitute(&bindings));
            }
            bindings.insert(name.clone(), args[position].clone());
        }
        match self.own.paths.items.get(key) {
            _ if kind == "type_alias" => self.ty(&details["type"]).substitute(&bindings),
            Some((public, _)) => Ty::named(public, args),
            None if defined.is_empty() => Ty::new(Head::Private(written.into()), args),
            None => Ty::new(Head::Private(defined.join("::").into()), args),
        }
    }

    /// The lifetimes and parameters of a definition in order, each with its default.
    pub fn parameters(&self, generics: &Json) -> Vec<(Name, Option<Ty>)> {
        let parameter = |json: &Json| {
            let default = match tagged(&json["kind"]) {
                (_, details) if details["default"].is_null() => None,
                ("const", details) => Some(constant(text(&details["default"]))),
                // It may name the very definition that is being read.
                (_, details) if details["default"].to_string().contains("\"Self\"") => None,
                (_, details) => Some(self.ty(&details["default"])),
            };
            (text(&json["name"]).into(), default)
        };
        items(&generics["params"]).iter().map(parameter).collect()
    }

    pub fn generics(&self, json: &Json) -> Generics {
        let mut generics = Generics::default();
        let mut require = |subject: Ty, bounds: Vec<Ty>| {
            generics
                .predicates
                .extend(bounds.into_iter().map(|bound| (subject.clone(), bound)));
        };
        let lifetimes = |list: &Json| {
            items(list)
                .iter()
                .map(|it| Ty::lifetime(text(it)))
                .collect()
        };
        let mut parameters = Vec::new();
        for parameter in items(&json["params"]) {
            let name: Name = text(&parameter["name"]).into();
            match tagged(&parameter["kind"]) {
                ("lifetime", it) => require(Ty::lifetime(&name), lifetimes(&it["outlives"])),
                ("type", it) if it["is_synthetic"] == true => {}
                (kind, it) => {
                    require(
                        Ty::leaf(Head::Parameter(name.clone())),
                        self.bounds(&it["bounds"]),
                    );
                    let constant = (kind == "const").then(|| self.ty(&it["type"]));
                    parameters.push(Parameter {
                        name,
                        constant,
                        anonymous: false,
                    });
                }
            }
        }
        for predicate in items(&json["where_predicates"]) {
            match tagged(predicate) {
                ("bound_predicate", it) => {
                    require(self.ty(&it["type"]), self.bounds(&it["bounds"]))
                }
                ("lifetime_predicate", it) => {
                    require(
                        Ty::lifetime(text(&it["lifetime"])),
                        lifetimes(&it["outlives"]),
                    );
                }
                _ => {}
            }
        }
        generics.parameters = parameters;
        generics
    }

    pub fn bounds(&self, list: &Json) -> Vec<Ty> {
        let bound = |json: &Json| match tagged(json) {
            ("trait_bound", it) if it["modifier"] != "maybe" => Some(self.path(&it["trait"])),
            ("outlives", lifetime) => Some(Ty::lifetime(text(lifetime))),
            _ => None,
        };
        items(list).iter().filter_map(bound).collect()
    }

    fn arguments(&self, json: &Json) -> Vec<Ty> {
        match tagged(json) {
            ("angle_bracketed", it) => {
                let given = items(&it["args"]).iter().map(|arg| match tagged(arg) {
                    ("lifetime", name) => Ty::lifetime(text(name)),
                    ("const", value) => constant(text(&value["expr"])),
                    (_, ty) => self.ty(ty),
                });
                let bound = items(&it["constraints"]).iter().filter_map(|constraint| {
                    let ty = constraint["binding"]["equality"].get("type")?;
                    Some(self.ty(ty).bound_to(text(&constraint["name"])))
                });
                given.chain(bound).collect()
            }
            ("parenthesized", it) => vec![
                Ty::new(
                    Head::Tuple,
                    items(&it["inputs"]).iter().map(|ty| self.ty(ty)),
                ),
                self.ty(&it["output"]).bound_to("Output"),
            ],
            _ => Vec::new(),
        }
    }
}

fn constant(expression: &str) -> Ty {
    let is_name = expression.starts_with(char::is_uppercase)
        && expression.chars().all(|c| c.is_alphanumeric() || c == '_');
    Ty::leaf(if is_name {
        Head::Parameter(expression.into())
    } else {
        Head::Const(expression.into())
    })
}

/// Expands the standard library's aliases, which rustdoc leaves as they were written.
fn std_alias(path: &str, args: Vec<Ty>) -> Ty {
    let result = |ok: Ty, error: &str| Ty::named("std::result::Result", [ok, Ty::named(error, [])]);
    match (path, &args[..], path.strip_prefix("std::num::NonZero")) {
        ("std::fmt::Result", [], _) => result(Ty::unit(), "std::fmt::Error"),
        ("std::io::Result", [ok], _) => result(ok.clone(), "std::io::Error"),
        (_, [], Some(integer)) if !integer.is_empty() => Ty::named(
            "std::num::NonZero",
            [Ty::primitive(&integer.to_lowercase())],
        ),
        _ => Ty::named(path, args),
    }
}
