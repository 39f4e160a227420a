//! Reads a crate's items from rustdoc's JSON.

use serde::Deserialize;
use serde_json::Value as Json;

use super::items::{
    Constant, Definition, Function, Generics, Impl, Library, Parameter, Style, Trait, Variant,
};
use super::json::{has_attribute, inner, items, tagged, text};
use super::lower::Lowering;
use super::paths::{identifier, public_paths};
use crate::Error;
use crate::syntax::{Head, Name, Ty};

/// The format of Rust 1.95. Later ones are read as long as they keep the fields used here.
const OLDEST_FORMAT: u64 = 57;

pub fn read(json: &[u8]) -> Result<Library, Error> {
    // Types may nest as deeply as rustc allows.
    let mut parser = serde_json::Deserializer::from_slice(json);
    parser.disable_recursion_limit();
    let document =
        Json::deserialize(&mut parser).map_err(|it| Error::RustdocSyntax(it.to_string()))?;
    let version = document["format_version"].as_u64().unwrap_or(0);
    let root = &document["index"][document["root"].to_string()];
    if version < OLDEST_FORMAT || !root["inner"]["module"]["items"].is_array() {
        return Err(Error::RustdocFormat(version));
    }
    let name = identifier(text(&root["name"]));
    let reader = Lowering {
        paths: public_paths(&document, &name),
        document: &document,
    };
    let mut library = Library {
        name,
        ..Library::default()
    };

    // In source order, which no change to rustdoc's numbering can disturb.
    let mut index: Vec<_> = document["index"]
        .as_object()
        .into_iter()
        .flatten()
        .collect();
    index.retain(|(_, item)| item["crate_id"] == 0);
    index.sort_by_cached_key(|(key, item)| (location(item), key.parse::<u64>().ok()));
    for (key, item) in index {
        let (kind, details) = inner(item);
        if kind == "function" && !details["sig"]["inputs"].is_array() {
            return Err(Error::RustdocFormat(version));
        }
        if kind == "impl" {
            library.impls.extend(read_impl(&reader, item));
        } else if let Some(path) = reader.paths.get(key) {
            add_item(&mut library, &reader, path, item);
        }
    }
    Ok(library)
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
            library.traits.insert(
                path.into(),
                Trait {
                    parameters,
                    required,
                    provided,
                },
            );
        }
        "constant" | "static" if details["is_mutable"] != true && details["is_unsafe"] != true => {
            let ty = reader.ty(&details["type"]);
            library.constants.push(Constant {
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
            _ if member["visibility"] != "public" && read.of.is_none() => {}
            ("function", _) => read.functions.push(function(reader, member, name)),
            ("assoc_type", it) => read.types.push((name, reader.ty(&it["type"]))),
            ("assoc_const", it) => {
                read.constants.push(Constant {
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
    let fields = fields
        .iter()
        .filter(|id| !id.is_null())
        .map(|id| reader.item(id));
    Variant {
        name: name_of(item),
        style,
        fields: fields
            .map(|field| (name_of(field), reader.ty(inner(field).1)))
            .collect(),
        complete: !stripped && !has_attribute(item, "non_exhaustive"),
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

fn location(item: &Json) -> Option<(String, u32)> {
    let line = item["span"]["begin"][0].as_u64()?.try_into().ok()?;
    Some((text(&item["span"]["filename"]).to_owned(), line))
}
