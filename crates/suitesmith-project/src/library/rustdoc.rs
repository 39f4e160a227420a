//! Reads a crate's items from rustdoc's JSON.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value as Json;

use super::description::{Crates, Description};
use super::items::{
    Constant, Definition, Function, Generics, Impl, Library, Origin, Parameter, Style, Trait,
    Variant,
};
use super::json::{has_attribute, inner, items, location, tagged, text};
use super::lower::Lowering;
use super::paths::{identifier, visibility};
use super::visibility::Visibility;
use crate::syntax::{Head, Name, Ty};

static STRING: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"[( ]"([^"\\\n]{1,80})"[,).;]"#).ok());

/// The crate's own items. `crates` tell it about the other types that these name.
pub fn read(own: &Description, crates: &Crates) -> Library {
    read_with(&Lowering::new(own, crates))
}

/// The name and the compiled file of each other crate that the items name.
pub fn used_crates(own: &Description) -> Vec<(String, PathBuf)> {
    let none = Crates::default();
    let reader = Lowering::new(own, &none);
    read_with(&reader);
    let used = reader.used.take().into_iter();
    used.map(|it| &own.document["external_crates"][it.to_string()])
        .map(|it| (text(&it["name"]).to_owned(), text(&it["path"]).into()))
        .collect()
}

fn read_with(reader: &Lowering<'_>) -> Library {
    let paths = &reader.own.paths;
    let restricted = paths.items.values().filter(|it| it.1 != Visibility::Public);
    let mut library = Library {
        name: reader.own.name.clone(),
        visibilities: restricted
            .map(|(path, it)| (path.as_str().into(), it.clone()))
            .collect(),
        module_files: paths.module_files.clone(),
        ..Library::default()
    };
    for (key, item) in reader.own.items() {
        if inner(item).0 == "impl" {
            library.impls.extend(read_impl(reader, item));
        } else if let Some((path, _)) = paths.items.get(key) {
            add_item(&mut library, reader, path, item);
        }
    }
    library
}

fn add_item(library: &mut Library, reader: &Lowering<'_>, path: &str, item: &Json) {
    let (kind, details) = inner(item);
    let parameters = reader.parameters(&details["generics"]);
    let members = |field: &str| items(&details[field]).iter().map(|id| reader.item(id));
    match kind {
        "function" => library
            .functions
            .push(function(reader, item, path.to_owned())),
        "struct" | "enum" => {
            let variants = match kind {
                "enum" => members("variants").map(|it| variant(reader, it)).collect(),
                _ => vec![Variant {
                    name: String::new(),
                    ..variant(reader, item)
                }],
            };
            let definition = Definition {
                origin: Origin::Own,
                docs: text(&item["docs"]).into(),
                examples: examples(item),
                parameters,
                is_enum: kind == "enum",
                variants,
            };
            library.definitions.insert(path.into(), definition);
        }
        "trait" => {
            let [required, provided] = [false, true].map(|has_body| {
                let methods = members("items").filter(|it| inner(it).1["has_body"] == has_body);
                methods
                    .map(|it| function(reader, it, name_of(it)))
                    .collect()
            });
            let parameters = parameters.into_iter().map(|(name, _)| name).collect();
            let of_kind =
                |kind: &'static str| members("items").filter(move |it| inner(it).0 == kind);
            let types = of_kind("assoc_type")
                .map(|it| (name_of(it), reader.bounds(&inner(it).1["bounds"])));
            library.traits.insert(
                path.into(),
                Trait {
                    origin: Origin::Own,
                    supertraits: reader.bounds(&details["bounds"]),
                    types: types.collect(),
                    is_demanding: details["is_unsafe"] == true
                        || of_kind("assoc_const").any(|it| inner(it).1["value"].is_null()),
                    parameters,
                    required,
                    provided,
                },
            );
        }
        "constant" | "static" if details["is_mutable"] != true && details["is_unsafe"] != true => {
            let ty = reader.ty(&details["type"]);
            library.constants.push(Constant {
                visibility: Visibility::Public,
                name: path.into(),
                ty,
                is_static: kind == "static",
            });
        }
        "type_alias" if parameters.is_empty() => {
            library
                .aliases
                .push((path.into(), reader.ty(&details["type"])));
        }
        "macro" => library.macros.push(path.into()),
        _ => {}
    }
}

fn read_impl(reader: &Lowering<'_>, item: &Json) -> Option<Impl> {
    let details = inner(item).1;
    // rustdoc repeats each blanket impl for every type that it applies to.
    if !details["blanket_impl"].is_null() || details["is_negative"] == true {
        return None;
    }
    let mut read = Impl {
        origin: Origin::Own,
        docs: text(&item["docs"]).into(),
        generics: reader.generics(&details["generics"]),
        of: Some(&details["trait"])
            .filter(|of| !of.is_null())
            .map(|of| reader.path(of)),
        subject: reader.ty(&details["for"]),
        functions: Vec::new(),
        types: Vec::new(),
        constants: Vec::new(),
        derived: has_attribute(item, "automatically_derived"),
    };
    for member in items(&details["items"]).iter().map(|id| reader.item(id)) {
        let name = name_of(member);
        match inner(member) {
            ("function", _) => read.functions.push(function(reader, member, name)),
            ("assoc_type", it) => read.types.push((name, reader.ty(&it["type"]))),
            ("assoc_const", it) => {
                read.constants.push(Constant {
                    visibility: visibility(member, &reader.own.name),
                    name,
                    ty: reader.ty(&it["type"]),
                    is_static: false,
                });
            }
            _ => {}
        }
    }
    Some(read)
}

fn variant(reader: &Lowering<'_>, item: &Json) -> Variant {
    let (style, fields, stripped) = match tagged(&inner(item).1["kind"]) {
        ("tuple", fields) => (
            Style::Tuple,
            items(fields),
            items(fields).contains(&Json::Null),
        ),
        (_, Json::Null) => (Style::Unit, &[][..], false),
        (_, it) => (
            Style::Braces,
            items(&it["fields"]),
            it["has_stripped_fields"] == true,
        ),
    };
    let fields = fields.iter().filter(|id| !id.is_null());
    // A field that is less visible than its struct guards some invariant.
    let is_open = |field: &&Json| {
        visibility(field, "") == Visibility::Public
            || field["visibility"] == "crate" && item["visibility"] == "crate"
    };
    let (fields, closed): (Vec<&Json>, Vec<&Json>) =
        fields.map(|id| reader.item(id)).partition(is_open);
    Variant {
        name: name_of(item),
        style,
        fields: fields
            .into_iter()
            .map(|field| (name_of(field), reader.ty(inner(field).1)))
            .collect(),
        complete: !stripped && closed.is_empty() && !has_attribute(item, "non_exhaustive"),
    }
}

fn function(reader: &Lowering<'_>, item: &Json, name: String) -> Function {
    let details = inner(item).1;
    let mut generics = reader.generics(&details["generics"]);
    let inputs = items(&details["sig"]["inputs"]).iter().map(|input| {
        (
            text(&input[0]).to_owned(),
            name_impl_traits(&reader.ty(&input[1]), &mut generics),
        )
    });
    Function {
        origin: Origin::Own,
        visibility: visibility(item, &reader.own.name),
        docs: text(&item["docs"]).into(),
        examples: examples(item),
        name,
        inputs: inputs.collect(),
        generics,
        output: reader.ty(&details["sig"]["output"]),
        is_unsafe: details["header"]["is_unsafe"] == true,
        is_async: details["header"]["is_async"] == true,
        deprecated: !item["deprecation"].is_null(),
        panics: about_panics(text(&item["docs"])),
        location: location(item),
    }
}

/// Turns each `impl Trait` of an argument into the generic parameter that it is. A trait object
/// behind the argument's own pointer gets one too, as the call coerces it.
fn name_impl_traits(ty: &Ty, generics: &mut Generics) -> Ty {
    let pointer = ty.referent().is_some() || matches!(ty.std_name(), Some("Box" | "Rc" | "Arc"));
    let object = ty
        .first_arg()
        .filter(|pointee| pointer && pointee.head == Head::Dyn);
    ty.map(&mut |ty| {
        (ty.head == Head::Impl || Some(ty) == object).then(|| {
            let bounds: Vec<Ty> = ty
                .args
                .iter()
                .map(|it| name_impl_traits(it, generics))
                .collect();
            let name: Name = format!("impl {}", generics.parameters.len()).into();
            let parameter = Ty::leaf(Head::Parameter(name.clone()));
            generics
                .predicates
                .extend(bounds.into_iter().map(|bound| (parameter.clone(), bound)));
            generics.parameters.push(Parameter {
                name,
                constant: None,
                anonymous: true,
            });
            parameter
        })
    })
}

/// A `# Panics` section, or a paragraph that starts with that word, in lower case.
fn about_panics(docs: &str) -> Option<String> {
    let docs = docs.to_lowercase();
    let opens = |line: &&str| {
        line.trim_start_matches(['#', '*', ' '])
            .starts_with("panic")
    };
    let mut lines = docs
        .lines()
        .skip_while(|line| !opens(line) || line.contains("panic!("));
    let first = lines.next()?;
    let rest = lines.take_while(|line| !line.starts_with(['#', '`']));
    Some(
        [first]
            .into_iter()
            .chain(rest)
            .collect::<Vec<_>>()
            .join(" "),
    )
}

fn name_of(item: &Json) -> String {
    identifier(text(&item["name"]))
}

fn examples(item: &Json) -> Vec<Name> {
    let strings = STRING
        .iter()
        .flat_map(|it| it.captures_iter(text(&item["docs"])));
    strings.map(|it| it[1].into()).take(16).collect()
}
